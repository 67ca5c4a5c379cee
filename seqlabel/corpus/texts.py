"""The corpora of whole texts: with a label, with documents to rank, or with a translation."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from seqlabel.corpus.fields import Field, Layout, read_fields
from seqlabel.corpus.formats import BadLine, Corpus, Row
from seqlabel.corpus.lines import AnyPath
from seqlabel.errors import excerpt
from seqlabel.text.pieces import printable

MAX_GRADE = 100
MAX_SENTENCE = 1000  # characters, to translate or as a translation

LABEL = Field("label", "labels class category topic sentiment intent tag target y 标签 类别 分类")
TEXT = Field(
    "text", "sentence content review comment message title headline 文本 内容 句子 评论 标题"
)
QUERY = Field("query", "question 查询 问题")
DOCUMENT = Field("document", "doc passage answer candidate title text sentence 文档 答案 标题")
RELEVANCE = Field("relevance", "grade label score rel clicked 相关度 相关性 标签", is_optional=True)
SOURCE = Field("source", "src original 原文")
TARGET = Field("target", "tgt trg translation reference 译文")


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
    path: AnyPath, fields: Sequence[str], format: str | None, encoding: str | None
) -> Corpus[Classified]:
    """Without a header, the label is the field that has fewer different values, or shorter ones."""

    def is_swapped(rows: Sequence[Row]) -> bool:
        first, second = ({row.fields[column] for row in rows} for column in (0, 1))
        return sum(map(len, first)) > sum(map(len, second))

    def parse(rows: list[Row]) -> Iterator[Classified]:
        return (Classified(text, " ".join(label.split()), line) for line, (label, text) in rows)

    return read_fields(path, Layout((LABEL, TEXT), fields, is_swapped), parse, format, encoding)


def read_queries(
    path: AnyPath, fields: Sequence[str], format: str | None, encoding: str | None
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

    return read_fields(path, Layout((QUERY, DOCUMENT, RELEVANCE), fields), parse, format, encoding)


def read_translated(
    path: AnyPath, fields: Sequence[str], format: str | None, encoding: str | None
) -> Corpus[Translated]:
    def parse(rows: list[Row]) -> Iterator[Translated]:
        for line, (text, translation) in rows:
            if (size := max(len(text), len(translation))) > MAX_SENTENCE:
                raise BadLine(line, f"found a text of {too_long(size)}")
            if not printable(translation):
                raise BadLine(line, "the target has nothing printable. Remove the row.")
            yield Translated(text, translation, line)

    return read_fields(path, Layout((SOURCE, TARGET), fields), parse, format, encoding)


def too_long(size: int) -> str:
    return f"{size:,} characters; expected {MAX_SENTENCE:,} at most. Cut it into sentences."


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
