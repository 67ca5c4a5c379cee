"""The corpora of whole texts: with a label, with documents to rank, or with a translation."""

import math
import re
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from seqlabel.corpus.fields import Layout, Naming, read_fields
from seqlabel.corpus.formats import BadLine, Corpus, Row
from seqlabel.corpus.headers import DOCUMENT, LABEL, QUERY, RELEVANCE, SOURCE, TARGET, TEXT
from seqlabel.corpus.lines import AnyPath
from seqlabel.errors import excerpt
from seqlabel.text.pieces import MAX_SENTENCE, printable, too_long

MAX_GRADE = 100


class Classified(NamedTuple):
    text: str
    label: str
    line: int


class Query(NamedTuple):
    text: str
    line: int
    documents: list[str]
    grades: list[float] | None  # None where the documents were clicked, and no others are given


class Translated(NamedTuple):
    text: str
    translation: str
    line: int


def read_classified(
    path: AnyPath,
    naming: Naming,
    format: str | None,
    encoding: str | None,
    labels: Collection[str] = (),
) -> Corpus[Classified]:
    """Without a header, the label is the field that has more of the `labels` that are known, or
    else fewer different values, or else shorter ones."""

    def is_swapped(rows: Sequence[Row]) -> bool:
        columns = ({row.fields[column] for row in rows} for column in (0, 1))
        first, second = ((-len(own & {*labels}), len(own), sum(map(len, own))) for own in columns)
        return first > second

    def parse(rows: list[Row]) -> Iterator[Classified]:
        return (Classified(text, _label(label), line) for line, (label, text) in rows)

    return read_fields(path, Layout((LABEL, TEXT), naming, is_swapped), parse, format, encoding)


def read_queries(
    path: AnyPath, naming: Naming, format: str | None, encoding: str | None
) -> Corpus[Query]:
    """The rows of a query need not stand together."""

    def parse(rows: list[Row]) -> Iterator[Query]:
        queries: dict[str, Query] = {}
        for line, (text, document, *grade) in rows:
            query = queries.setdefault(text, Query(text, line, [], [] if grade else None))
            query.documents.append(document)
            if query.grades is not None:
                query.grades.append(_grade(grade[0], line))
        return iter(queries.values())

    return read_fields(path, Layout((QUERY, DOCUMENT, RELEVANCE), naming), parse, format, encoding)


def read_translated(
    path: AnyPath, naming: Naming, format: str | None, encoding: str | None
) -> Corpus[Translated]:
    def parse(rows: list[Row]) -> Iterator[Translated]:
        for line, (text, translation) in rows:
            if (size := max(len(text), len(translation))) > MAX_SENTENCE:
                raise BadLine(line, f"found a text of {too_long(size)}")
            if not printable(translation):
                raise BadLine(line, "the target has nothing printable. Remove the row.")
            yield Translated(text, translation, line)

    return read_fields(path, Layout((SOURCE, TARGET), naming), parse, format, encoding)


def _label(field: str) -> str:
    """pandas writes the label 1 as 1.0 once its column has had a gap."""
    return re.sub(r"^(-?\d+)\.0$", r"\1", unicodedata.normalize("NFC", " ".join(field.split())))


def _grade(field: str, line: int) -> float:
    try:
        grade = float({"true": "1", "false": "0"}.get(field.lower(), field).replace(",", "."))
    except ValueError:
        grade = math.nan
    if not 0 <= grade <= MAX_GRADE:
        raise BadLine(
            line,
            f"the relevance is {excerpt(field)}; expected a number from 0, for no match, to "
            f"{MAX_GRADE}. If the row is a header, name the columns query, document and relevance.",
        )
    return grade
