"""Reads and checks corpora of whole texts: classified, ranked or translated."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterator
from typing import NamedTuple

from seqlabel.corpus.fields import FIELDS, Layout, Naming, grade_of
from seqlabel.corpus.formats import Corpus, read_corpus
from seqlabel.corpus.report import Report, at_lines, digest
from seqlabel.corpus.source import BadLine, TableRow
from seqlabel.corpus.table import Field, size_of
from seqlabel.errors import excerpt
from seqlabel.paths import AnyPath
from seqlabel.text.pieces import MAX_SENTENCE, printable, too_long

MAX_GRADE = 100
SCORED = (*FIELDS["ranking"][:2], Field("score prediction similarity relevance 得分"))

_LOPSIDED = 10  # how many times as long as its other side a text may be, in bytes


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

    def is_swapped(rows: list[list[str]]) -> bool:
        columns = ({row[column] for row in rows} for column in (0, 1))
        first, second = ((-len(own & {*labels}), len(own), sum(map(len, own))) for own in columns)
        return first > second

    def parse(rows: list[TableRow]) -> Iterator[Classified]:
        return (Classified(text, label_of(label), line) for line, (label, text) in rows)

    return read_corpus(
        path, "table", format, encoding, Layout(FIELDS["classification"], naming, parse, is_swapped)
    )


def read_queries(
    path: AnyPath,
    naming: Naming,
    format: str | None,
    encoding: str | None,
    are_scores: bool = False,
) -> Corpus[Query]:
    """Group the rows by their query. The rows of one query need not be adjacent. If `are_scores`,
    the file is a ranker's, and any number may stand in the place of a grade."""
    number = _score if are_scores else _grade

    def parse(rows: list[TableRow]) -> Iterator[Query]:
        queries: dict[str, Query] = {}
        for line, (text, document, *grade) in rows:
            query = queries.setdefault(text, Query(text, line, [], [] if grade else None))
            query.documents.append(document)
            if query.grades is not None:
                query.grades.append(number(grade[0], line))
        return iter(queries.values())

    layout = Layout(SCORED if are_scores else FIELDS["ranking"], naming, parse)
    return read_corpus(path, "table", format, encoding, layout, name_classes=False)


def read_translated(
    path: AnyPath, naming: Naming, format: str | None, encoding: str | None
) -> Corpus[Translated]:
    def parse(rows: list[TableRow]) -> Iterator[Translated]:
        for line, (text, translation) in rows:
            if (size := max(len(text), len(translation))) > MAX_SENTENCE:
                raise BadLine(line, f"found a text of {too_long(size)}")
            if not printable(translation):
                raise BadLine(line, "the target has nothing printable. Remove the row.")
            yield Translated(text, translation, line)

    return read_corpus(
        path, "table", format, encoding, Layout(FIELDS["translation"], naming, parse)
    )


def label_of(field: str) -> str:
    """Normalise a label. pandas writes the label 1 as 1.0 once its column has had a gap."""
    return re.sub(r"^(-?\d+)\.0$", r"\1", unicodedata.normalize("NFC", " ".join(field.split())))


def _score(field: str, line: int) -> float:
    if (score := grade_of(field)) is None:
        raise BadLine(line, f"the score is {excerpt(field)}; expected a number.")
    return score


def _grade(field: str, line: int) -> float:
    grade = grade_of(field)
    if grade is None or not 0 <= grade <= MAX_GRADE:
        raise BadLine(
            line,
            f"the relevance is {excerpt(field)}; expected a number from 0, for no match, to "
            f"{MAX_GRADE}. If the row is a header, name the columns query, document and relevance.",
        )
    return grade


def check_classified(corpus: Corpus[Classified]) -> Report:
    rows, warnings = corpus.sentences, []
    labels = Counter(row.label for row in rows)
    if len(rows) > 5 * len(labels) and (lone := [row for row in rows if labels[row.label] == 1]):
        warnings.append(
            f"{at_lines([row.line for row in lone])}: a label that no other row has, such as "
            f"{excerpt(lone[0].label)}. Is it misspelt, or a header?"
        )
    spellings: dict[str, str] = {}
    if alike := [
        row for row in rows if spellings.setdefault(row.label.lower(), row.label) != row.label
    ]:
        warnings.append(
            f"{at_lines([row.line for row in alike])}: a label that differs from an earlier one "
            f"only in case, such as {excerpt(alike[0].label)}. They count as two."
        )
    first: dict[str, str] = {}
    if torn := [row.line for row in rows if first.setdefault(row.text, row.label) != row.label]:
        warnings.append(f"{at_lines(torn)}: the same text has another label earlier.")
    counts = {
        "texts": len(rows),
        "labels": len(labels),
        "characters": sum(len(row.text) for row in rows),
    }
    sha256 = digest(f"{row.label}\t{row.text}" for row in rows)
    shown = _shown(label=rows[0].label, text=rows[0].text)
    by_label = dict(labels.most_common())
    return Report(corpus.name, corpus.format, sha256, counts, warnings, "", by_label, shown)


def check_queries(corpus: Corpus[Query]) -> Report:
    queries, warnings = corpus.sentences, []
    if vain := [each.line for each in queries if each.grades and not any(each.grades)]:
        warnings.append(f"{at_lines(vain)}: the query has no relevant document, and no NDCG.")
    counts = {"queries": len(queries), "pairs": sum(len(each.documents) for each in queries)}
    grades = Counter(grade for each in queries for grade in each.grades or ())
    labels = {f"{grade:g}": grades[grade] for grade in sorted(grades)}
    sha256 = digest(ascii((each.text, each.documents, each.grades)) for each in queries)
    scheme = "graded" if grades else "clicked"
    shown = _shown(query=queries[0].text, document=queries[0].documents[0])
    return Report(corpus.name, corpus.format, sha256, counts, warnings, scheme, labels, shown)


def check_translated(corpus: Corpus[Translated]) -> Report:
    pairs, warnings = corpus.sentences, []
    if lopsided := [each.line for each in pairs if _is_lopsided(each)]:
        warnings.append(f"{at_lines(lopsided)}: one side is over {_LOPSIDED} times as long.")
    counts = {"pairs": len(pairs), "characters": sum(len(each.text) for each in pairs)}
    sha256 = digest(f"{each.text}\t{each.translation}" for each in pairs)
    shown = _shown(source=pairs[0].text, target=pairs[0].translation)
    return Report(corpus.name, corpus.format, sha256, counts, warnings, first_row=shown)


def _shown(**fields: str) -> str:
    return " and ".join(f"the {name} {excerpt(value)}" for name, value in fields.items())


def _is_lopsided(pair: Translated) -> bool:
    short, long = sorted(map(size_of, pair[:2]))
    return long > _LOPSIDED * short
