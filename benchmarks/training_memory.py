"""The peak memory of `words-fast` on copies of PKU, from file to model.

Each run prepares the whole corpus, trains on a sample of it, and scores the held-out tenth.
"""

import argparse
import tempfile
from pathlib import Path

from benchmarks import corpora, measure
from seqlabel.corpus.lines import read_lines

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("copies", type=int, nargs="*", default=[1, 10, 55])
    parser.add_argument("--sample", type=int, default=10_000, help="sequences; 0 is a whole epoch")
    chosen = parser.parse_args()
    pku = "".join(line + "\n" for line in read_lines(corpora.segmented("pku").train))
    settings = ["epochs=1", "refit=false", f"epoch_examples={chosen.sample}"]
    measure.heading("copies of PKU", "M characters", "seconds", "peak MB")
    with tempfile.TemporaryDirectory() as folder:
        for copies in chosen.copies:
            with (text := Path(folder, "text.txt")).open("w", encoding="utf-8") as file:
                file.writelines([pku] * copies)
            cost = measure.python(
                *("-m", "seqlabel", "train", "words-fast", "--train", text),
                *("--output", Path(folder, "model")),
                *(f"--set=training.{each}" for each in settings),
            )
            size = copies * len("".join(pku.split())) / 1e6
            measure.row(str(copies), f"{size:.1f}", f"{cost.seconds:.0f}", f"{cost.megabytes:.0f}")
