"""The report of a corpus check: its format, counts and warnings."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from seqlabel.corpus.source import Corpus
from seqlabel.corpus.source import at_lines as at_lines

_SHORT = 30  # bytes; such lines recur by chance


@dataclass(frozen=True)
class Report:
    file: str
    format: str
    sha256: str  # of what was read, so the same for every encoding and line end
    counts: dict[str, int]  # the first two are its size
    warnings: list[str]
    scheme: str = ""
    labels: dict[str, int] = field(default_factory=dict)
    first_row: str = ""  # of a table, as its fields were told apart

    @property
    def layout(self) -> str:
        return ", ".join(filter(None, [self.format, self.scheme]))


def digest(lines: Iterable[str]) -> str:
    sha256 = hashlib.sha256()
    for line in lines:
        sha256.update(f"{line}\n".encode(errors="surrogatepass"))
    return sha256.hexdigest()


def overlap(first: Corpus[Any], second: Corpus[Any]) -> list[int]:
    """Return the lines of `second` whose text is also in `first`, ignoring short texts."""
    seen = {sentence.text for sentence in first.sentences}
    shared = (each for each in second.sentences if each.text in seen)
    return [each.line for each in shared if len(each.text.encode(errors="replace")) > _SHORT]
