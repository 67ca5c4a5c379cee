"""Recipes: small TOML files that name a task and its parts, and say how to train them."""

import copy
import dataclasses
import os
import re
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from seqlabel import bundled
from seqlabel.errors import InputError, OptionError, suggest
from seqlabel.options import between, look_up, one_of, options_of, read_options, table_of
from seqlabel.paths import AnyPath
from seqlabel.terms import Source

OTHER_FILES = "default"  # in `data_terms`, stands for the files that no other key matches

_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_-]*")
_UNITS = ("char", "token")

Parts = Mapping[str, Callable[..., Any]]  # a user's own embedders, encoders and objectives, by kind


@dataclass(frozen=True)
class Part:
    """A task, embedder, encoder or objective. Whoever builds it checks its options."""

    kind: str
    options: Mapping[str, Any] = field(default_factory=dict)
    plug_in: Callable[..., Any] | None = None  # takes the place of any built-in part of that kind

    def is_built_in(self, *kinds: str) -> bool:
        return self.plug_in is None and self.kind in kinds

    def resolve(self, kinds: Mapping[str, Any], where: str) -> tuple[Any, Any]:
        """Return this part's class in `kinds`, and an instance of that class's `Options`."""
        kind: Any = self.plug_in or look_up(kinds, self.kind, f"{where}.kind")
        return kind, read_options(options_of(kind), self.options, where)

    def spelled_out(self, kinds: Mapping[str, Any], where: str) -> "Part":
        return dataclasses.replace(self, options=table_of(self.resolve(kinds, where)[1]))

    def table(self) -> dict[str, Any]:
        return {"kind": self.kind, **self.options}


@dataclass(frozen=True)
class Training:
    epochs: int = between(1, 10_000, default=8)
    patience: int = between(0, 10_000, default=0)
    tolerance: float = between(0.0, 100.0, default=0.0)
    epoch_examples: int = between(0, 10**12, default=0)
    optimiser: str = one_of(("adamw", "muon", "adagrad", "sgd"), default="adamw")
    schedule: str = one_of(("linear", "constant"), default="linear")
    learning_rate: float = between(1e-9, 100.0, default=0.006)
    init_learning_rate: float = between(1e-9, 100.0, default=0.002)
    clip: float = between(0.0, 1e6, default=0.0)
    averaged: bool = False
    bfloat16: bool = False
    weight_decay: float = between(0.0, 10.0, default=0.01)
    batch_units: int = between(1, 1_000_000, default=4096)
    min_batches: int = between(1, 1_000_000, default=150)
    max_length: int = between(8, 100_000, default=128)
    swapped_marks: float = between(0.0, 1.0, default=0.0)
    swapped_names: float = between(0.0, 20.0, default=0.0)
    name_lists: tuple[str, ...] = ()  # each is LABEL=FILE
    recased: float = between(0.0, 1.0, default=0.0)
    holdout: float = between(0.0, 0.5, default=0.1)
    refit: bool = False
    seed: int = between(0, 2**32 - 1, default=0)

    def __post_init__(self) -> None:
        for each, (label, path) in zip(self.name_lists, self.lists_by_label, strict=True):
            if not (label and path):
                raise OptionError(f"name_lists has {each!r}; expected such as 'ORG=firms.txt'.")
        if self.name_lists and not self.swapped_names:
            raise OptionError("name_lists is set, but swapped_names is 0. Set that too, as to 1.")

    @property
    def lists_by_label(self) -> list[tuple[str, str]]:
        """The label and the path of each of `name_lists`."""
        return [each.partition("=")[::2] for each in self.name_lists]


@dataclass(frozen=True)
class Card:
    description: str = ""
    terms: str = ""  # in the maker's own words
    # The terms of the inputs, by path or pattern. A model's card keeps them, not its recipe.
    data_terms: Mapping[str, Source] = field(default_factory=dict)

    @classmethod
    def of(cls, table: Mapping[str, Any]) -> "Card":
        words = dict(table)
        declared = read_data_terms(words.pop("data_terms", {}))
        return dataclasses.replace(read_options(cls, words, "card"), data_terms=declared)

    def table(self) -> dict[str, Any]:
        return {"description": self.description, "terms": self.terms}


@dataclass(frozen=True)
class Recipe:
    task: Part
    embedders: Mapping[str, Part]
    encoder: Part
    objective: Part
    training: Training = Training()
    card: Card = Card()
    segmenter: str = ""  # for embedders of words, where the task's units are characters
    head: Mapping[str, Any] = field(default_factory=dict)  # in the tasks of whole texts

    @classmethod
    def of(cls, table: Mapping[str, Any], parts: Parts | None = None) -> "Recipe":
        def plugged(part: Part) -> Part:
            return dataclasses.replace(part, plug_in=parts.get(part.kind)) if parts else part

        known = [each.name for each in dataclasses.fields(cls)]
        for key in table:
            if key not in known:
                raise OptionError(f"unknown key {key}. {suggest(key, known)}")
        for key in ("task", "embedders", "encoder", "objective"):
            if not table.get(key):
                raise OptionError(
                    f"the key {key} is missing. `seqlabel info words-fast` shows one."
                )
        if not isinstance(segmenter := table.get("segmenter", ""), str):
            raise OptionError(f"segmenter is {segmenter!r}; expected a model of words, or 'jieba'.")
        embedders = {}
        for name, part in _table(table, "embedders").items():
            if part is False:  # a setting has taken it out
                continue
            if not _NAME.fullmatch(name):
                raise OptionError(
                    f"an embedder is named {name!r}; expected letters, digits, - or _."
                )
            embedders[name] = plugged(_part(part, f"embedders.{name}", name))
        if not embedders:
            raise OptionError("every embedder is false. Keep at least one.")
        return cls(
            _part(table["task"], "task"),
            embedders,
            plugged(_part(table["encoder"], "encoder")),
            plugged(_part(table["objective"], "objective")),
            read_options(Training, _table(table, "training"), "training"),
            Card.of(_table(table, "card")),
            segmenter,
            _table(table, "head"),
        )

    @property
    def plug_ins(self) -> Parts:
        parts = (*self.embedders.values(), self.encoder, self.objective)
        return {part.kind: part.plug_in for part in parts if part.plug_in}

    def table(self) -> dict[str, Any]:
        return {
            "task": self.task.table(),
            "embedders": {name: part.table() for name, part in self.embedders.items()},
            "encoder": self.encoder.table(),
            **({"head": dict(self.head)} if self.head else {}),
            "objective": self.objective.table(),
            "training": table_of(self.training),
            "card": self.card.table(),
        } | ({"segmenter": self.segmenter} if self.segmenter else {})


def read_recipe(
    source: AnyPath | Mapping[str, Any],
    settings: Mapping[str, Any] | None = None,
    parts: Parts | None = None,
) -> Recipe:
    """Read a bundled recipe, a TOML file or its tables. The table `by.char` or `by.token` is
    applied as the task's unit says, and then `settings`, whose keys are dotted."""
    if not isinstance(source, Mapping):
        source = read_toml(source, bundled.recipes(), "recipe")
    table = copy.deepcopy(dict(source))
    variants = {unit: _table(_table(table, "by"), unit) for unit in _table(table, "by")}
    for unit in variants.keys() - _UNITS:
        raise OptionError(f"unknown key by.{unit}. {suggest(unit, _UNITS)}")
    table.pop("by", None)
    chosen = _set_all(copy.deepcopy(table), settings or {}).get("task")
    is_by_char = isinstance(chosen, dict) and chosen.get("unit") == "char"
    # Until the data has settled the unit, tokens stand in for it.
    variant = variants.get("char" if is_by_char else "token", {})
    return Recipe.of(_set_all(_set_all(table, dotted(variant)), settings or {}), parts)


def read_data_terms(given: Any) -> dict[str, Source]:
    """Read the terms of all of a user's files, or a table of terms by path or pattern."""
    declared = {}
    for name, each in (given if isinstance(given, Mapping) else {OTHER_FILES: given}).items():
        fields = vars(each) if isinstance(each, Source) else each
        fields = fields if isinstance(fields, Mapping) else {"terms": fields}
        declared[os.fspath(name)] = read_options(Source, fields, f"data_terms.{name}")
    return declared


def _set_all(table: dict[str, Any], settings: Mapping[str, Any]) -> dict[str, Any]:
    for key, value in settings.items():
        _set(table, key, value)
    return table


def dotted(table: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """Flatten nested tables into settings, such as `training.epochs`."""
    settings: dict[str, Any] = {}
    for key, value in table.items():
        is_table = isinstance(value, dict) and value
        settings |= dotted(value, f"{prefix}{key}.") if is_table else {prefix + key: value}
    return settings


def read_toml(source: AnyPath, names: Mapping[str, AnyPath], noun: str) -> dict[str, Any]:
    """Read a file, or the bundled one that has this name. `noun` says what it is."""
    from seqlabel.corpus.lines import read_lines  # to load a model needs no reader

    path = names.get(source, source) if isinstance(source, str) else source
    if not os.path.exists(path):
        raise OptionError(f"no such file or bundled {noun}. {suggest(os.fspath(source), names)}")
    try:
        return parse_toml("".join(line.rstrip() + "\n" for line in read_lines(path, option=None)))
    except InputError as error:
        raise OptionError(str(error).removeprefix(os.fspath(path)).lstrip(":, ")) from None
    except (ValueError, RecursionError) as error:
        raise OptionError(f"the {noun} is not valid TOML: {error}. Mend that line.") from None


def parse_toml(text: str) -> dict[str, Any]:
    if sys.version_info >= (3, 11):
        import tomllib
    else:
        import tomli as tomllib
    return tomllib.loads(text)


def _set(table: dict[str, Any], setting: str, value: Any) -> None:
    *path, last = setting.split(".")
    for key in path:
        if key in ("task", "encoder", "objective") and isinstance(table.get(key), str):
            table[key] = {"kind": table[key]}
        table = table.setdefault(key, {})
        if not isinstance(table, dict):
            raise OptionError(f"cannot set {setting}: {key} is a value, not a table.")
    # A later setting may change the value.
    table[last] = os.fspath(value) if isinstance(value, os.PathLike) else copy.deepcopy(value)


def _table(parent: Mapping[str, Any], key: str) -> dict[str, Any]:
    value = parent.get(key, {})
    if not isinstance(value, dict):
        raise OptionError(f"{key} is {value!r}; expected a table, under the heading [{key}].")
    return value


def _part(value: Any, where: str, default_kind: str | None = None) -> Part:
    if isinstance(value, str):
        return Part(value)
    options = dict(value) if isinstance(value, dict) else None
    if options is None or not isinstance(kind := options.pop("kind", default_kind), str):
        raise OptionError(f"{where} is {value!r}; expected a name, or a table with the key kind.")
    return Part(kind, options)
