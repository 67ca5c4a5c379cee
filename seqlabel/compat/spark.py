"""Spark column functions. The model, with its user words, goes to each executor once."""

from collections.abc import Callable
from typing import Any

from seqlabel.errors import MissingExtraError
from seqlabel.loading import loaded
from seqlabel.model import Model
from seqlabel.paths import AnyPath

try:
    from pyspark.sql import SparkSession
    from pyspark.sql.functions import udf
except ModuleNotFoundError as error:
    raise MissingExtraError.of("pyspark", "spark") from error

_SPANS = "array<struct<start: long, end: long, text: string, label: string, score: double>>"


def split(model: Model | AnyPath) -> Any:
    """`Model.split`, as a function from a column of strings to a column of arrays."""
    return _column_function(model, Model.split, "array<string>")


def spans(model: Model | AnyPath) -> Any:
    """`Model.spans` likewise. Each span is a struct with the fields of `Span`."""
    return _column_function(model, _records, _SPANS)


def _records(model: Model, text: str) -> list[tuple[int, int, str, str, float | None]]:
    return [(each.start, each.end, each.text, each.label, each.score) for each in model.spans(text)]


def _column_function(
    model: Model | AnyPath, method: Callable[[Model, str], Any], schema: str
) -> Any:
    context = SparkSession.active().sparkContext
    shared = context.broadcast(loaded(model))

    def seqlabel(text: str | None) -> Any:
        return None if text is None else method(shared.value, text)

    return udf(seqlabel, schema, useArrow=False)
