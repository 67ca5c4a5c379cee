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
    short, long = sorted(len(side.encode(errors="replace")) for side in pair[:2])
    return long > _LOPSIDED * short
