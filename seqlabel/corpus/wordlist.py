"""Reads word lists: a word a line, or jieba's `word [frequency] [tag]`."""

import importlib.util
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from seqlabel.corpus.lines import AnyPath, name_of, read_lines
from seqlabel.errors import InputError, MissingExtraError, excerpt
from seqlabel.text.forced import MAX_LENGTH

WordSource = AnyPath | Iterable[str]

# After a word in Latin letters, only one of jieba's own tags is taken for a tag: the last part of
# `machine learning` is not one.
_JIEBA_TAG = "eng|nrfg|nrt|[a-z]g|a[dn]|df|mq|n[rstwxz]|r[rz]|u[djlvz]|v[dinq]|[a-z]"
_FIELDS = re.compile(
    rf"""(?P<word>.+?)
    (?: \s+ (?P<frequency>[0-9]{{1,18}}) (?: \s+ (?P<tag>[A-Za-z_][A-Za-z0-9_-]*) )?
      | (?: (?<=[^\x00-\u2e7f]) \s+ (?=[a-z]+$) | \s*\t\s* | \s+ (?=(?:{_JIEBA_TAG})$) )
        (?P<lone_tag>[A-Za-z_]+)
    )?""",
    re.VERBOSE | re.DOTALL,
)


class Entry(NamedTuple):
    word: str
    frequency: int | None = None
    tag: str | None = None


def read_entries(source: WordSource) -> Iterator[Entry]:
    """The entries of a file, or of strings, each of which is a word just as it stands."""
    if isinstance(source, str | os.PathLike):
        yield from parse_entries(read_lines(source, option=None), name_of(source))
    else:
        for number, word in enumerate(source, 1):
            if word := _checked(word, "word list, entry", number):
                yield Entry(word)


def parse_entries(lines: Iterable[str], name: str) -> Iterator[Entry]:
    """The entries in the lines of the file `name`."""
    where = f"{name}, line"
    for number, line in enumerate(lines, 1):
        if line := _checked(line, where, number):
            yield _parse(line)


def jieba_entries() -> Iterator[Entry]:
    """The dictionary of the installed jieba, which is not imported."""
    package = importlib.util.find_spec("jieba")
    if package is None or package.origin is None:
        raise MissingExtraError.of("jieba", "train")
    return read_entries(Path(package.origin).with_name("dict.txt"))


def _checked(word: object, where: str, number: int) -> str:
    if not isinstance(word, str):
        raise InputError(f"{where} {number}: found {word!r}; expected a string.")
    word = word.strip()
    if len(word) > MAX_LENGTH:
        raise InputError(
            f"{where} {number}: {excerpt(word)} has {len(word):,} characters; a word may have "
            f"{MAX_LENGTH:,}. Give one word a line."
        )
    return word


def _parse(line: str) -> Entry:
    fields = _FIELDS.fullmatch(line)
    assert fields  # any line is at least a word
    word, frequency, tag, lone_tag = fields.groups()
    word = word.partition("\t")[0].rstrip()  # a table may have further columns
    return Entry(word, int(frequency) if frequency else None, tag or lone_tag)
