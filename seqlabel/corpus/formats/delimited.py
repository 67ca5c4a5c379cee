"""The formats `tsv` and `csv`: tables of whole texts."""

import contextlib
from collections.abc import Iterable
from typing import Any

from seqlabel.corpus import fields, table
from seqlabel.corpus.source import BadLine, Sample, Source


def is_tsv(sample: Sample) -> bool:
    return table.delimiter_of(sample) == "\t"


def read_tsv(source: Source, layout: fields.Layout) -> Iterable[Any]:
    return fields.read(source, layout, list(table.split_rows(source.lines, "\t")))


def read_csv(source: Source, layout: fields.Layout) -> Iterable[Any]:
    delimiter = table.delimiter_of(source.sample, ";,")
    return fields.read(source, layout, list(table.split_rows(source.lines, delimiter)))


def likely_task(sample: Sample) -> str | None:
    rows = []
    with contextlib.suppress(BadLine):  # the sample may end within a field
        for row in table.split_rows(sample, table.delimiter_of(sample)):
            rows.append(row)
    return fields.likely_task(rows)
