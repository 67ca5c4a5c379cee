"""Reads CoNLL-U: its text and tokens, or its words with their fields."""

import itertools
import re
from collections.abc import Iterator
from typing import NamedTuple

from seqlabel.corpus.formats import BadLine, Lines, Row, mostly, paragraphs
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
    return itertools.starmap(_sentence, blocks(lines))


def blocks(lines: Lines) -> Iterator[tuple[list[tuple[int, str]], list[str]]]:
    """Each sentence's numbered rows, and its comments."""
    for block in paragraphs(lines):
        if rows := [line for line in block if not line[1].lstrip().startswith("#")]:
            yield rows, [line.strip() for _, line in block if line.lstrip().startswith("#")]


def comment(comments: list[str], key: str) -> str | None:
    matches = (re.fullmatch(rf"#\s*{key}\s*=\s*(.*)", each) for each in comments)
    return next((match[1] for match in matches if match), None)


def words(rows: list[tuple[int, str]], width: int | None = 10) -> list[Row]:
    """The syntactic words: neither multi-word tokens nor empty nodes. Other formats number their
    words in the same way, and have any width."""
    return [row for row in _parsed(rows, width) if row.fields[0].isdigit()]


def _parsed(rows: list[tuple[int, str]], width: int | None) -> Iterator[Row]:
    """Without the empty nodes, which have no text."""
    expected = 1
    for number, line in rows:
        line = line.strip()
        fields = line.split("\t") if "\t" in line else line.split(maxsplit=(width or 0) - 1)
        fields = [field.strip() for field in fields]
        identifier = _ID.fullmatch(fields[0])
        if len(fields) != (width or max(len(fields), 2)) or not identifier or not fields[1]:
            count = "CoNLL-U's 10" if width else "several"
            raise BadLine(
                number,
                f"found {excerpt(line)}, with {len(fields)} field(s); expected {count}, "
                "between tabs, starting with an ID and a form. Mend the line.",
            )
        if identifier["empty"]:
            continue
        if (position := int(identifier["first"])) != expected:
            raise BadLine(
                number,
                f"found the ID {position}; expected {expected}. Number each sentence's words "
                "from 1, and leave a blank line between sentences only.",
            )
        yield Row(number, fields)
        expected += not identifier["last"]
    if expected == 1:
        raise BadLine(rows[0][0], "found a sentence of empty nodes alone. Add its words.")


def _sentence(rows: list[tuple[int, str]], comments: list[str]) -> Sentence:
    """The surface tokens: a multi-word token stands for its words."""
    text, tokens = "", []
    covered = 0
    for _, fields in _parsed(rows, 10):
        first, _dash, last = fields[0].partition("-")
        if int(first) > covered:
            covered = int(last or first)
            tokens += fields[1].split()
            text += fields[1] + ("" if "SpaceAfter=No" in fields[9].split("|") else " ")
    opens_paragraph = any(re.match(r"# *new(par|doc)", each) for each in comments)
    return Sentence(text.rstrip(), tokens, rows[0][0], opens_paragraph)
