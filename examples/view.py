"""Writes a web page of all that is found in a text, and prints where it is."""

import tempfile
from pathlib import Path

import seqlabel

document = seqlabel.analyze("Ada Lovelace sent her notes to London. 李明昨天访问了北京大学。")
page = Path(tempfile.mkdtemp(), "view.html")
page.write_text(document.to_html(), encoding="utf-8")
print(page.as_uri())
