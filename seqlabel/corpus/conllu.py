"""Reads the text and the tokens of CoNLL-U."""

import itertools
import re
from collections.abc import Iterator
from typing import NamedTuple

from seqlabel.corpus.formats import BadLine, Lines, mostly
from seqlabel.errors import excerpt

_ID = re.compile(r"(?P<first>[0-9]{1,9})(?:-(?P<last>[0-9]{1,9})|(?P<empty>\.[0-9]+))?")


class Sentence(NamedTuple):
    text: str
    words: list[str]
    line: int
    opens_paragraph: bool


def is_likely(sample: list[tuple[int, str]]) -> bool:
    if mostly(sample, lambda row: len(row) > 2 and _ID.fullmatch(row[0]) and "_" in row[2:]):
        return True
    return any(line.count("\t") == 9 and line.startswith(("1\t", "1-")) for _, line in sample)


def read(lines: Lines) -> Iterator[Sentence]:
    for is_blank, group in itertools.groupby(lines, lambda line: not line[1].strip()):
        block = [] if is_blank else list(group)
        if rows := [line for line in block if not line[1].lstrip().startswith("#")]:
            yield _sentence(rows, any(re.match(r"# *new(par|doc)", line) for _, line in block))


def _sentence(rows: list[tuple[int, str]], opens_paragraph: bool) -> Sentence:
    """The surface tokens: a multi-word token stands for its words, and empty nodes have no text."""
    text, words = "", []
    expected = 1
    covered = 0
    for number, line in rows:
        fields = line.strip().split("\t") if "\t" in line.strip() else line.split(maxsplit=9)
        identifier = _ID.fullmatch(fields[0].strip())
        if len(fields) != 10 or not identifier or not fields[1].strip():
            raise BadLine(
                number,
                f"found {excerpt(line)}, with {len(fields)} field(s); expected CoNLL-U's 10, "
                "between tabs, starting with an ID and a form. Mend the line.",
            )
        if identifier["empty"]:
            continue
        position = int(identifier["first"])
        if position != expected:
            raise BadLine(
                number,
                f"found the ID {position}; expected {expected}. Number each sentence's words "
                "from 1, and leave a blank line between sentences only.",
            )
        if position > covered:
            covered = int(identifier["last"] or position)
            words += fields[1].split()
            text += fields[1].strip() + ("" if "SpaceAfter=No" in fields[9].split("|") else " ")
        expected += not identifier["last"]
    if not words:
        raise BadLine(rows[0][0], "found a sentence of empty nodes alone. Add its words.")
    return Sentence(text.rstrip(), words, rows[0][0], opens_paragraph)
