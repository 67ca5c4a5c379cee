"""Looks over the corpora of whole texts."""

from collections import Counter

from seqlabel.corpus.formats import Corpus
from seqlabel.corpus.report import Report, at_lines, digest
from seqlabel.corpus.texts import Classified, Query, Translated
from seqlabel.errors import excerpt

_LOPSIDED = 10  # how many times as long as its other side a text may be, in bytes


def check_classified(corpus: Corpus[Classified]) -> Report:
    rows, warnings = corpus.sentences, []
    labels = Counter(row.label for row in rows)
    if len(rows) > 5 * len(labels) and (lone := [row for row in rows if labels[row.label] == 1]):
        warnings.append(
            f"{at_lines([row.line for row in lone])}: a label that no other row has, such as "
            f"{excerpt(lone[0].label)}. Is it misspelt, or a header?"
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
    return Report(
        corpus.name, corpus.format, sha256, counts, warnings, labels=dict(labels.most_common())
    )


def check_queries(corpus: Corpus[Query]) -> Report:
    queries, warnings = corpus.sentences, []
    if vain := [each.line for each in queries if each.grades and not any(each.grades)]:
        warnings.append(f"{at_lines(vain)}: the query has no relevant document, and no NDCG.")
    counts = {"queries": len(queries), "pairs": sum(len(each.documents) for each in queries)}
    grades = Counter(grade for each in queries for grade in each.grades or ())
    labels = {f"{grade:g}": grades[grade] for grade in sorted(grades)}
    sha256 = digest(ascii((each.text, each.documents, each.grades)) for each in queries)
    scheme = "graded" if grades else "clicked"
    return Report(corpus.name, corpus.format, sha256, counts, warnings, scheme, labels)


def check_translated(corpus: Corpus[Translated]) -> Report:
    pairs, warnings = corpus.sentences, []
    if lopsided := [each.line for each in pairs if _is_lopsided(each)]:
        warnings.append(f"{at_lines(lopsided)}: one side is over {_LOPSIDED} times as long.")
    counts = {"pairs": len(pairs), "characters": sum(len(each.text) for each in pairs)}
    sha256 = digest(f"{each.text}\t{each.translation}" for each in pairs)
    return Report(corpus.name, corpus.format, sha256, counts, warnings)


def _is_lopsided(pair: Translated) -> bool:
    short, long = sorted(len(side.encode(errors="replace")) for side in pair[:2])
    return long > _LOPSIDED * short
