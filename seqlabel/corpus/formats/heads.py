"""The format `heads`: Universal Propositions 1.0, where an argument is its head word."""

from collections.abc import Iterator

from seqlabel.corpus.formats import conllu
from seqlabel.corpus.formats.propbank import columns_of, sentence_of, with_roles
from seqlabel.corpus.labelled import Labelled
from seqlabel.corpus.source import Sample, Source, TableRow, mostly
from seqlabel.text.tags import PREDICATE, Segment

_EMPTY: tuple[list[str], ...] = ([], [""], ["_"])


def matches(sample: Sample) -> bool:
    return mostly(sample, lambda row: row[0].isdigit() and len(row) > 7 and row[6].isdigit())


def read(source: Source) -> Iterator[Labelled]:
    """English has CoNLL-U's ten columns and the roleset. The other languages have eight, a Y at
    each predicate, and the roleset."""
    for block, _ in conllu.blocks(source.lines):
        rows = conllu.words(block, None)
        first = 10 if all(row.fields[8:9] in (["Y"], ["_"]) for row in rows) else 11
        places = [at for at, row in enumerate(rows) if row.fields[first - 1 : first] not in _EMPTY]
        width = first + len(places)
        padded = [TableRow(line, fields + ["_"] * (width - len(fields))) for line, fields in rows]
        if not places:  # English then has an empty column, or none
            padded = [TableRow(line, fields[:width]) for line, fields in padded]
        found = []
        for place, roles in zip(places, columns_of(padded, first, width), strict=True):
            heads = [Segment(at, at + 1, role) for at, role in enumerate(roles)]
            arguments = [each for each in heads if each.label not in ("_", "", PREDICATE)]
            found.append((Segment(place, place + 1, PREDICATE), arguments))
        yield with_roles(sentence_of(padded, 5), found)
