"""Reads a table of a recipe into a frozen dataclass, strictly."""

import dataclasses
import json
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeVar

import numpy as np

from seqlabel.errors import OptionError, suggest

T = TypeVar("T")

_NOUNS = {
    bool: "true or false",
    int: "a whole number",
    float: "a number",
    str: "a string",
    tuple: "a list",
}


@dataclasses.dataclass(frozen=True)
class NoOptions:
    pass


def between(low: T, high: T, *, default: T) -> T:
    """Declare a numeric field with its inclusive range."""
    return dataclasses.field(default=default, metadata={"range": (low, high)})


def one_of(choices: Iterable[str], *, default: str) -> str:
    """Declare a field that holds one of some names."""
    return dataclasses.field(default=default, metadata={"choices": tuple(choices)})


def check_distinct(labels: Sequence[str], limit: int) -> None:
    if not all(labels) or not len(set(labels)) == len(labels) <= limit:
        raise OptionError(f"labels must be different, not empty, and {limit:,} at most.")


def read_options(cls: type[T], table: Mapping[str, Any], where: str) -> T:
    """Check `table` against the fields of `cls`. A field has the type of its default.

    `where` is the table's dotted name. Further checks belong in `cls.__post_init__`, which
    raises OptionError with a message that starts with the field's name.
    """
    fields = {field.name: field for field in dataclasses.fields(cls)}  # type: ignore[arg-type]
    for key in table:
        if key not in fields:
            raise OptionError(f"unknown key {where}.{key}. {suggest(key, fields)}")
    try:
        return cls(**{key: _read_value(fields[key], value) for key, value in table.items()})
    except OptionError as error:
        raise OptionError(f"{where}.{error}".removeprefix(".")) from None


def table_of(options: Any) -> dict[str, Any]:
    """Return the fields of an options dataclass, with the types that a model file gives back."""
    return json.loads(json.dumps(dataclasses.asdict(options)))  # type: ignore[no-any-return]


def options_of(part: object) -> type[Any]:
    return getattr(part, "Options", NoOptions)


def check_fields(cls: type, where: str) -> None:
    """Raise OptionError unless `read_options` can fill a class that a user has written."""
    if not dataclasses.is_dataclass(cls):
        raise OptionError(f"the Options of {where!r} are {cls!r}; expected a dataclass.")
    for field in dataclasses.fields(cls):
        if type(field.default) not in _NOUNS:
            raise OptionError(
                f"the option {field.name} of {where!r} needs a default that is a bool, an int, a "
                "float, a str or a tuple."
            )


def look_up(table: Mapping[str, T], name: object, what: str) -> T:
    """Return `table[name]`, or raise an OptionError that lists the choices."""
    if not isinstance(name, str) or name not in table:
        raise OptionError(f"unknown {what} {name!r}. {suggest(str(name), table)}")
    return table[name]


def _read_value(field: "dataclasses.Field[Any]", value: Any) -> Any:
    kind: type[Any] = type(field.default)
    value, expected = _plain(value), _NOUNS[kind]
    if isinstance(field.default, tuple):
        like = type(field.default[0]) if field.default else str
        if like is str and isinstance(value, list):  # a column or a label may be a number
            value = [str(item) if type(item) is int else item for item in value]
        fits = isinstance(value, list) and all(_fits(item, like) for item in value)
        expected += " of strings" if like is str else f" such as {list(field.default)}"
    else:
        fits = _fits(value, kind)
    if "range" in field.metadata:
        low, high = field.metadata["range"]
        fits = fits and low <= value <= high
        expected += f" from {low} to {high}"
    if not fits:
        raise OptionError(f"{field.name} is {value!r}; expected {expected}.")
    choices = field.metadata.get("choices")
    if choices and value not in choices:
        raise OptionError(f"{field.name} is {value!r}. {suggest(value, choices)}")
    return kind(value)


def _plain(value: Any) -> Any:
    """Convert a value to the type that TOML would give it."""
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    if isinstance(value, np.generic):
        return value.item()
    return os.fspath(value) if isinstance(value, os.PathLike) else value


def _fits(value: object, kind: type) -> bool:
    return type(value) is kind or (kind is float and type(value) is int)
