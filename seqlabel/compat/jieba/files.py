"""Reads the files that jieba's users keep: dictionaries, stop words and IDF tables."""

import math
import os
import re
from collections.abc import Iterable, Iterator

from seqlabel.corpus.lines import read_lines
from seqlabel.corpus.wordlist import parse_entries, read_entries
from seqlabel.errors import InputError, excerpt
from seqlabel.paths import AnyPath
from seqlabel.text.entry import Entry

Lines = Iterable[str | bytes]

_IDF_ROW = re.compile(r"(?P<word>[^\t]*\S)\s+(?P<weight>\S+)")  # a word holds no tab


class MissingFile(InputError, FileNotFoundError):
    """Programs that were written for jieba catch the built-in error."""


def existing(path: AnyPath) -> str:
    """The absolute path, which stays good if the program changes its folder."""
    absolute = os.path.abspath(path)
    if not os.path.exists(absolute):
        raise MissingFile(f"{absolute}: no such file. Check the path.")
    return absolute


def read_dictionary(source: AnyPath | Lines) -> list[Entry]:
    """From a path, an open file or a list of lines."""
    if isinstance(source, str | os.PathLike):
        return list(read_entries(existing(source)))
    name = str(getattr(source, "name", "the dictionary"))
    return list(parse_entries(_decoded(source, name), name))


def read_stop_words(path: AnyPath) -> set[str]:
    return {word for line in read_lines(existing(path), option=None) if (word := line.strip())}


def read_idf(path: AnyPath) -> dict[str, float]:
    """Each line has a word and then its weight."""
    weights = {}
    name = existing(path)
    for number, line in enumerate(map(str.strip, read_lines(name, option=None)), 1):
        if not line:
            continue
        row = _IDF_ROW.fullmatch(line)
        if not row or (weight := _number(row["weight"])) is None:
            raise InputError(
                f"{name}, line {number}: found {excerpt(line)}; expected a word, a space and a "
                "number, such as '北京 4.67'. Mend or remove the line."
            )
        weights[row["word"]] = weight
    if not weights:
        raise InputError(f"{name}: the file is empty. Expected a word and its IDF on each line.")
    return weights


def _number(text: str) -> float | None:
    try:
        number = float(text)
    except ValueError:
        return None
    return number if math.isfinite(number) else None


def _decoded(lines: Lines, name: str) -> Iterator[str]:
    number = 1
    try:
        for line in lines:
            yield (line.decode() if isinstance(line, bytes) else line).removeprefix("\ufeff")
            number += 1
    except UnicodeDecodeError as error:
        raise InputError(
            f"{name}, line {number} or later: found bytes that are not {error.encoding}. Pass the "
            "file's path instead of the open file, and its encoding will be recognised."
        ) from None
