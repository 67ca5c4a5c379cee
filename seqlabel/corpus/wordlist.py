"""Reads word lists: a word a line, or jieba's `word [frequency] [tag]`."""

import importlib.util
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from seqlabel.corpus.lines import name_of, read_lines
from seqlabel.errors import InputError, MissingExtraError, excerpt
from seqlabel.text.entry import Entry as Entry  # pickles of earlier releases look for it here
from seqlabel.text.entry import WordSource
from seqlabel.text.forced import MAX_LENGTH

_FREQUENCY, _TAG = "[0-9]{1,18}", "[A-Za-z_][A-Za-z0-9_-]*"
# After a word in Latin letters, less passes for a tag: the last parts of `machine learning` and
# `Windows 10 x64` are not tags.
_JIEBA_TAG = "eng|nrfg|nrt|[a-z]g|a[dn]|df|mq|n[rstwxz]|r[rz]|u[djlvz]|v[dinq]|[a-z]"
_SPACED = re.compile(
    rf"""(?P<word> .+? (?P<is_chinese>(?<=[^\x00-\u2e7f]))? )
    (?: \s+ (?P<frequency>{_FREQUENCY}) (?: \s+ (?P<tag>(?(is_chinese){_TAG}|[A-Za-z_]+)) )?
      | \s+ (?P<lone_tag>(?(is_chinese)[a-z]+|(?:{_JIEBA_TAG})))
    )?""",
    re.VERBOSE | re.DOTALL,
)
# A table may have further columns, and may write 5 as 5.0.
_COLUMNS = re.compile(rf"\s*(?:({_FREQUENCY})(?:\.0+)?(?:\s+|$))?(?:({_TAG})(?:\s|$))?")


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
            yield _parse_columns(line) if "\t" in line else _parse_spaced(line)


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


def _parse_spaced(line: str) -> Entry:
    fields = _SPACED.fullmatch(line)
    assert fields  # any line is at least a word
    return _entry(fields["word"], fields["frequency"], fields["tag"] or fields["lone_tag"])


def _parse_columns(line: str) -> Entry:
    word, _, rest = line.partition("\t")
    fields = _COLUMNS.match(rest)
    assert fields  # both are optional
    return _entry(word, *fields.groups())


def _entry(word: str, frequency: str | None, tag: str | None) -> Entry:
    return Entry(word.rstrip(), int(frequency) if frequency else None, tag)
