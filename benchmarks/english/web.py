"""Labels the names in EWT's web text: the transformer's, corrected by the treebank and a list."""

import collections
import functools
import itertools
from collections.abc import Iterator, Mapping
from pathlib import Path

from benchmarks.english import gold, transformer
from benchmarks.english.gold import FORM, HEAD, RELATION, UPOS, XPOS, Named, Row
from seqlabel.corpus.lines import read_lines
from seqlabel.text.tags import Segment, segments_of, without_overlaps

_SHORT = 3  # tokens, of a sentence that gives the transformer no context
_LONGEST = 7  # tokens, of a listed name
_AT_A_PLACE = ("at", "to", "in", "into", "near", "by")


def named(split: str) -> Iterator[Named]:
    sentences = gold.rows_of("ewt", split)
    readings = transformer.read([[row[FORM] for row in rows] for rows in sentences])
    answers = [segments_of(each.tags) for each in readings]
    usual = _usual_labels(sentences, answers)
    for rows, answer in zip(sentences, answers, strict=True):
        tokens, spans = [row[FORM] for row in rows], []
        for span in gold.reconciled(tokens, [*answer, *_overlooked(rows, answer, usual)]):
            if any(map(_is_proper, rows[span.start : span.end])):
                known = usual.get(_key(rows, span)) if len(rows) <= _SHORT else None
                spans += _parts(rows, _whole(rows, span._replace(label=known or span.label)))
        spans = sorted([*_listed(rows), *spans], key=lambda each: each.start - each.end)
        yield tokens, sorted(each for each in without_overlaps(spans) if each.label != "-")


@functools.cache
def _corrections() -> dict[str, str]:
    lines = read_lines(Path(__file__).with_name("corrections.txt"))
    rows = (line.split("\t") for line in lines if "\t" in line)
    return {name: label for label, names in rows for name in names.split("|")}


def _listed(rows: list[Row]) -> Iterator[Segment]:
    """Yield the listed names. Universal NER calls a shop a place where someone goes to it."""
    for start, size in itertools.product(range(len(rows)), range(1, _LONGEST + 1)):
        own = rows[start : (end := start + size)]
        label = _corrections().get(" ".join(row[FORM] for row in own))
        if label and end <= len(rows) and any(map(_is_proper, own)):
            before = [row[FORM].lower() for row in rows[:start] if row[FORM].lower() != "the"]
            if label == "SHOP":
                label = "LOC" if before and before[-1] in _AT_A_PLACE else "ORG"
            yield Segment(start, end, label)


def _is_proper(row: Row) -> bool:
    return row[UPOS] == "PROPN"


def _key(rows: list[Row], span: Segment) -> str:
    return " ".join(row[FORM] for row in rows[span.start : span.end]).lower()


def _usual_labels(sentences: list[list[Row]], answers: list[list[Segment]]) -> dict[str, str]:
    """Return the label that each name has in most of the sentences that give it a context."""
    votes = collections.defaultdict(collections.Counter)
    for rows, answer in zip(sentences, answers, strict=True):
        for span in answer if len(rows) > _SHORT else ():
            votes[_key(rows, span)][gold.LABELS.get(span.label, "")] += 1
    return {name: each.most_common(1)[0][0] for name, each in votes.items()}


def _overlooked(
    rows: list[Row], answer: list[Segment], usual: Mapping[str, str]
) -> Iterator[Segment]:
    """Yield the runs of proper nouns that the transformer left alone, but knows from elsewhere,
    or that the tree shows to be a given name and a surname."""
    taken = {at for span in answer for at in range(span.start, span.end)}
    is_free = [_is_proper(row) and at not in taken for at, row in enumerate(rows)]
    for is_run, places in itertools.groupby(range(len(rows)), is_free.__getitem__):
        first, *rest = places
        run = Segment(first, first + 1 + len(rest), "")
        is_person = rest and all(rows[at][RELATION] == "flat" for at in rest)
        if is_run:
            yield run._replace(label=usual.get(_key(rows, run), "PER" if is_person else ""))


def _whole(rows: list[Row], span: Segment) -> Segment:
    """Extend a name to what the tree joins to it. Shops are called `Joe's` and `Joe's Pizza`."""
    start, end, label = span
    inside = range(start, end)
    root = next(at for at in inside if int(rows[at][HEAD]) - 1 not in inside)
    head, relation = int(rows[root][HEAD]) - 1, rows[root][RELATION]
    if end < len(rows) and rows[end][XPOS] == "POS":
        if relation != "nmod:poss":
            return Segment(start, end + 1, "LOC" if label == "PER" else label)
        if label != "LOC" and head > end and all(map(_is_proper, rows[end + 1 : head + 1])):
            return Segment(start, head + 1, "ORG") if head - end < 4 else span
    if label == "ORG" and relation == "compound" and head == end and _is_proper(rows[head]):
        return Segment(start, end + 1, label)
    return span


def _parts(rows: list[Row], span: Segment) -> list[Segment]:
    """Cut a place from the larger one that follows it with no comma, as in `austin texas`."""
    last = span.end - 1
    is_apart = rows[last][RELATION] in ("appos", "nmod:unmarked", "nmod:npmod", "list")
    if span.label == "LOC" and is_apart and span.start < int(rows[last][HEAD]) <= last:
        return [span._replace(end=last), span._replace(start=last)]
    return [span]
