"""The format `columns`, CoNLL's: a token a line, and a blank line between sentences."""

import collections
import dataclasses
import itertools
import re
from collections.abc import Iterator, Sequence

from seqlabel.corpus.labelled import Labelled, Tagged, labelled
from seqlabel.corpus.source import BadLine, Sample, Source, TableRow, mostly, paragraphs
from seqlabel.errors import excerpt
from seqlabel.text import scheme

_COMMENT = re.compile(r"#\s*\w[\w. -]* =(\s|$)|# *new(doc|par)\s*$")
_PLACED = re.compile(r"[^\x00-\x7f][0-9]+")
_SAMPLE = 2000  # the rows from which the layout is told


def matches(sample: Sample) -> bool:
    widths = collections.Counter(len(line.split()) for _, line in sample if line[0] != "#")
    width = max(widths, key=widths.__getitem__, default=2)
    return width > 1 and mostly(sample, lambda row: len(row) == width)


def likely_task(sample: Sample) -> str | None:
    has_tags = mostly(sample, lambda row: len(row) < 10 and any(map(scheme.parse, row[1:])))
    return "entities" if has_tags else None


def read(source: Source, task: str, column: int) -> Iterator[Labelled]:
    """Unless `column` numbers one, the tags are in the last column that suits the task."""
    blocks = list(paragraphs(line for line in source.lines if not line[1].startswith("-DOCSTART-")))
    start = itertools.islice(itertools.chain(*blocks), _SAMPLE)
    rows = [line.split() for _, line in start if not line.startswith("#")] or [["#", "O"]]
    width = collections.Counter(map(len, rows)).most_common(1)[0][0]
    is_numbered = width > 2 and all(row[0].isdigit() for row in rows)

    def is_comment(line: tuple[int, str]) -> bool:
        """`#` may also be a token, or begin one."""
        text = line[1]
        is_row = not is_numbered and len(text.split()) == width and not _COMMENT.match(text)
        return text.startswith("#") and not is_row and (is_numbered or "\t" not in text)

    bodies = (itertools.dropwhile(is_comment, block) for block in blocks)
    sentences = [own for body in bodies if (own := [_row(*line, max(width, 2)) for line in body])]
    sample = [row.fields for row in itertools.islice(itertools.chain(*sentences), _SAMPLE)]

    def suits(number: int) -> bool:
        has_spans = 2 * sum(bool(scheme.parse(row[number - 1])) for row in sample) > len(sample)
        return has_spans == (task != "pos")

    numbers = range(max(width, 2), is_numbered + 1, -1)
    column = column or next(filter(suits, numbers), numbers[0])
    return labelled(tagged(sentences, is_numbered + 1, column), task)


def tagged(sentences: Sequence[Sequence[TableRow]], token: int, tag: int) -> Iterator[Tagged]:
    """Pair the tokens with their tags, given the numbers of the two columns from 1."""
    # The Weibo corpus writes each character with its place in a word: 科0
    firsts = [row.fields[token - 1] for rows in sentences[:50] for row in rows]
    has_places = 2 * sum(bool(_PLACED.fullmatch(each)) for each in firsts) > len(firsts)
    for rows in sentences:
        columns = dict(enumerate(zip(*(row.fields for row in rows), strict=True), 1))
        if tag not in columns:
            expected = f"expected tags in column {tag}. Name another."
            raise BadLine(rows[0].line, f"found {len(columns)} columns; {expected}")
        tokens, tags = columns[token], columns.pop(tag)
        if has_places:
            tokens = tuple(each.rstrip("0123456789") or each[0] for each in tokens)
        sentence = dataclasses.replace(Labelled.of_tokens(tokens, rows[0].line), columns=columns)
        yield Tagged(sentence, tags, [row.line for row in rows])


def _row(number: int, line: str, width: int) -> TableRow:
    """Split a line. A token may be white space, or hold a space if tabs separate the fields."""
    choices: Sequence[list[str]] = [line.split()]
    if len(choices[0]) != width:
        by_tabs = [field.strip() or " " for field in line.rstrip().split("\t")]
        choices = [by_tabs, [" "] * line[0].isspace() + choices[0]]
    for fields in choices:
        if len(fields) == width:
            return TableRow(number, fields)
    raise BadLine(
        number,
        f"found {excerpt(line)}, with {len(line.split())} field(s); expected {width}, as on the "
        "other lines: a token and its tags. Fix the line.",
    )
