"""Reads CoNLL's columns: a token on each line, and a blank line between sentences."""

import collections
import dataclasses
import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from seqlabel.corpus.formats import BadLine, Lines, Row, mostly, paragraphs
from seqlabel.corpus.labelled import Labelled, Tagged
from seqlabel.errors import excerpt
from seqlabel.text import scheme

_COMMENT = re.compile(r"#\s*\w[\w. -]* =(\s|$)|# *new(doc|par)\s*$")
_PLACED = re.compile(r"[^\x00-\x7f][0-9]+")
_SAMPLE = 2000  # the rows from which the layout is told


@dataclass(frozen=True)
class Table:
    sentences: list[list[Row]]
    token: int  # the index of that column

    @classmethod
    def read(cls, lines: Lines) -> "Table":
        kept = (line for line in lines if not line[1].startswith("-DOCSTART-"))
        blocks = list(paragraphs(kept))
        sample = itertools.islice(itertools.chain.from_iterable(blocks), _SAMPLE)
        rows = [line.split() for _, line in sample if not line.startswith("#")] or [["#", "O"]]
        width = collections.Counter(map(len, rows)).most_common(1)[0][0]
        is_numbered = width > 2 and all(row[0].isdigit() for row in rows)

        def is_comment(line: tuple[int, str]) -> bool:
            """`#` may also be a token, or begin one."""
            text = line[1]
            is_row = not is_numbered and len(text.split()) == width and not _COMMENT.match(text)
            return text.startswith("#") and not is_row and (is_numbered or "\t" not in text)

        bodies = (itertools.dropwhile(is_comment, block) for block in blocks)
        sentences = [[_row(*line, max(width, 2)) for line in body] for body in bodies]
        return cls(list(filter(None, sentences)), int(is_numbered))

    def has_spans_in(self, index: int) -> bool:
        sample = list(itertools.islice(itertools.chain(*self.sentences), _SAMPLE))
        return 2 * sum(bool(scheme.parse(row.fields[index])) for row in sample) > len(sample)

    def tag_column(self, number: int, wants_spans: bool) -> int:
        """The index of the one that is named, or else of the last with the right kind of tag."""
        line, fields = self.sentences[0][0]
        if number:
            return index_of(number, len(fields), line)
        others = range(len(fields) - 1, self.token, -1)
        return next((i for i in others if self.has_spans_in(i) == wants_spans), others[0])

    def tagged(self, index: int) -> Iterator[Tagged]:
        # The Weibo corpus writes each character with its place in a word: 科0
        firsts = [row.fields[self.token] for rows in self.sentences[:50] for row in rows]
        has_places = 2 * sum(bool(_PLACED.fullmatch(each)) for each in firsts) > len(firsts)
        for rows in self.sentences:
            columns = dict(enumerate(zip(*(row.fields for row in rows), strict=True), 1))
            tokens, found = columns[self.token + 1], columns.pop(index + 1)
            if has_places:
                tokens = tuple(token.rstrip("0123456789") or token[0] for token in tokens)
            sentence = dataclasses.replace(
                Labelled.of_tokens(tokens, rows[0].line), columns=columns
            )
            yield Tagged(sentence, found, [row.line for row in rows])


def is_likely(sample: list[tuple[int, str]]) -> bool:
    widths = collections.Counter(len(line.split()) for _, line in sample if line[0] != "#")
    width = max(widths, key=widths.__getitem__, default=2)
    return width > 1 and mostly(sample, lambda row: len(row) == width)


def index_of(number: int, width: int, line: int) -> int:
    if number > width:
        raise BadLine(
            line, f"found {width} columns; expected tags in column {number}. Name another."
        )
    return number - 1


def _row(number: int, line: str, width: int) -> Row:
    """A token may hold a space if tabs part the fields, and may be white space itself."""
    choices: Sequence[list[str]] = [line.split()]
    if len(choices[0]) != width:
        by_tabs = [field.strip() or " " for field in line.rstrip().split("\t")]
        choices = [by_tabs, [" "] * line[0].isspace() + choices[0]]
    for fields in choices:
        if len(fields) == width:
            return Row(number, fields)
    raise BadLine(
        number,
        f"found {excerpt(line)}, with {len(line.split())} field(s); expected {width}, as on the "
        "other lines: a token and its tags. Mend the line.",
    )
