"""An entry of a word list. `corpus.wordlist` reads them, and prediction needs only the type."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from seqlabel.paths import AnyPath

WordSource = AnyPath | Iterable[str]  # a file, or the words themselves
NameSource = AnyPath | Mapping[str, WordSource]  # a file of names and labels, or names by label


class Entry(NamedTuple):
    word: str
    frequency: int | None = None
    tag: str | None = None
