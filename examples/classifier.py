"""Trains a classifier on a small table, as a spreadsheet saves it, and asks it about new texts."""

from pathlib import Path
from tempfile import TemporaryDirectory

import seqlabel

TABLE = """text;label
The striker scored twice in the final;sport
"The team won; its fans sang all night";sport
The coach praised the goalkeeper;sport
The bank raised its rates again;money
Shares fell as the market closed;money
Investors sold their bonds;money
"""

with TemporaryDirectory() as folder:
    path = Path(folder, "news.csv")
    path.write_text(TABLE, encoding="utf-8")
    model = seqlabel.train("classify-fnn", train=path, settings={"training.epochs": 20})

for text in ("The team's coach scored", "The bank sold shares"):
    found = model.classify(text)
    print(f"{found.label} {found.score:.2f} {text}")
