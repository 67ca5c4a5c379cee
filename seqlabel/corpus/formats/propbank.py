"""The format `propbank`: numbered words, with a column of BIO tags for each predicate."""

import dataclasses
import re
from collections.abc import Iterator, Sequence

from seqlabel.corpus.formats import conllu
from seqlabel.corpus.labelled import Labelled, Proposition, check_tags
from seqlabel.corpus.source import BadLine, Sample, Source, TableRow, mostly
from seqlabel.text import scheme
from seqlabel.text.tags import PREDICATE, Segment, is_legal, segments_of

_FIRST = 4  # the columns before the predicates': number, word, part of speech, roleset
_ROLESET = re.compile(r"\s[^\W\d][\w-]*\.\d\d(\s|$)")  # such as come.03


def matches(sample: Sample) -> bool:
    return mostly(sample, lambda row: row[0].isdigit() and all(map(scheme.parse, row[_FIRST:])))


def likely_task(sample: Sample) -> str | None:
    return "roles" if any(_ROLESET.search(line) for _, line in sample) else None


def read(source: Source) -> Iterator[Labelled]:
    for block, _ in conllu.blocks(source.lines):
        rows = conllu.words(block, None)
        numbers = [row.line for row in rows]
        found = []
        illegal: dict[Segment, int] = {}
        sentence = sentence_of(rows, 3)
        for index, tags in enumerate(columns_of(rows, _FIRST, len(rows[0].fields)), 1):
            check_tags(tags, numbers)
            segments = segments_of(tags)
            predicates = [each for each in segments if each.label == PREDICATE]
            if not predicates:
                raise BadLine(numbers[0], f"the column of predicate {index} has no B-V. Add it.")
            found.append((predicates[0], [each for each in segments if each.label != PREDICATE]))
            illegal |= {
                sentence.placed(each): numbers[each.start]
                for each in segments
                if not is_legal(each, tags, "BIO")
            }
        yield dataclasses.replace(with_roles(sentence, found), scheme="BIO", illegal=illegal)


def columns_of(rows: Sequence[TableRow], first: int, width: int) -> list[tuple[str, ...]]:
    for line, fields in rows:
        if len(fields) != width or width < first:
            raise BadLine(
                line, f"found {len(fields)} fields; expected {max(width, first)}. Fix the line."
            )
    return list(zip(*(fields[first:] for _, fields in rows), strict=True))


def sentence_of(rows: Sequence[TableRow], columns: int) -> Labelled:
    """Keep the first few columns, which may be features. The others give the answer away."""
    own = dict(enumerate(zip(*(fields[:columns] for _, fields in rows), strict=False), 1))
    return dataclasses.replace(Labelled.of_tokens(own[2], rows[0].line), columns=own)


def with_roles(sentence: Labelled, found: Sequence[tuple[Segment, list[Segment]]]) -> Labelled:
    propositions = [
        Proposition(sentence.placed(predicate), sorted(set(map(sentence.placed, arguments))))
        for predicate, arguments in found
    ]
    return dataclasses.replace(sentence, propositions=propositions)
