"""What a look over a corpus finds."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from seqlabel.corpus.formats import Corpus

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
    """The lines of `second` that `first` has too, but for short ones."""
    seen = {sentence.text for sentence in first.sentences}
    shared = (each for each in second.sentences if each.text in seen)
    return [each.line for each in shared if len(each.text.encode(errors="replace")) > _SHORT]


def at_lines(lines: Sequence[int]) -> str:
    shown = ", ".join(map(str, lines[:3]))
    more = f" and {len(lines) - 3:,} more" if len(lines) > 3 else ""
    return f"line{'s' if len(lines) > 1 else ''} {shown}{more}"
