"""The format `spaced`: a sentence a line, with white space between its words."""

import re
from collections.abc import Iterator

from seqlabel.corpus.formats import conllu, jsonl
from seqlabel.corpus.labelled import Sentence
from seqlabel.corpus.source import Sample, Source, mostly

_TAG = r"[BIMESO](-\S+)?"
_COLUMNS = re.compile(rf"(\S+ ){{1,3}}{_TAG}|[0-9]+ \S+ {_TAG}( \S+){{1,2}}")


def matches(sample: Sample) -> bool:
    """Any text splits at spaces, so rule out the formats that would be misread."""
    has_tags = mostly(sample, lambda row: _COLUMNS.fullmatch(" ".join(row)))
    return not (has_tags or jsonl.matches(sample) or conllu.has_numbered_rows(sample))


def read(source: Source) -> Iterator[Sentence]:
    return (Sentence.of(line.split(), number) for number, line in source.lines if line.strip())
