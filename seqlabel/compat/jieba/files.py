"""Reads the files that jieba's users keep: dictionaries, stop words and IDF tables."""

import os
from collections.abc import Iterable, Iterator

from seqlabel.corpus.source import BadLine, Source
from seqlabel.corpus.table import Field, read_scored
from seqlabel.corpus.wordlist import WORD, parse_entries, read_entries
from seqlabel.errors import InputError
from seqlabel.paths import AnyPath
from seqlabel.text.entry import Entry

Lines = Iterable[str | bytes]

_IDF = Field("idf weight 权重")
_IDF_ROW = "a word, a space and a number, such as '北京 4.67'"


class MissingFile(InputError, FileNotFoundError):
    """Programs that were written for jieba catch the built-in error."""


def existing(path: AnyPath) -> str:
    """The absolute path, which stays good if the program changes its folder."""
    absolute = os.path.abspath(path)
    if not os.path.exists(absolute):
        raise MissingFile(f"{absolute}: no such file. Check the path.")
    return absolute


def read_dictionary(source: AnyPath | Lines) -> list[Entry]:
    """Read the entries of a path, an open file or a list of lines."""
    if isinstance(source, str | os.PathLike):
        return list(read_entries(existing(source)))
    name = str(getattr(source, "name", "the dictionary"))
    return list(parse_entries(Source(name, _decoded(source, name))))


def read_stop_words(path: AnyPath) -> set[str]:
    return {entry.word for entry in read_entries(existing(path))}


def read_idf(path: AnyPath) -> dict[str, float]:
    """Read a table of words and their weights."""
    weights = {}
    with Source.open(existing(path)) as source:
        for line, (word,), (weight, *others) in read_scored(source, (WORD, _IDF), _IDF_ROW):
            if others:
                raise BadLine(line, "found several numbers. Name the columns word and idf.")
            weights[word] = weight
    if not weights:
        raise InputError(f"{source.name}: the file is empty. Expected {_IDF_ROW}.")
    return weights


def _decoded(lines: Lines, name: str) -> Iterator[str]:
    number = 1
    try:
        for line in lines:
            text = line.decode() if isinstance(line, bytes) else line
            yield text.removeprefix("\ufeff").rstrip("\r\n")
            number += 1
    except UnicodeDecodeError as error:
        raise InputError(
            f"{name}, line {number} or later: found bytes that are not {error.encoding}. Pass the "
            "file's path instead of the open file, and its encoding will be recognised."
        ) from None
