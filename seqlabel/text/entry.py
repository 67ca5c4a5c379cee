"""An entry of a word list. `corpus.wordlist` reads them, and prediction needs only the type."""

from collections.abc import Iterable
from typing import NamedTuple

from seqlabel.paths import AnyPath

WordSource = AnyPath | Iterable[str]  # a file, or the words themselves


class Entry(NamedTuple):
    word: str
    frequency: int | None = None
    tag: str | None = None
