"""The tables of a study file. The study, a condition and a variant each override the one before."""

import dataclasses
import os
import re
from collections.abc import Callable, Mapping, Set
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from seqlabel import bundled
from seqlabel.errors import OptionError, suggest
from seqlabel.store.recipe import Recipe, dotted

# The keys that each table may have, besides those of a recipe.
VARIANT = {"recipe", "train", "dev", "init", "match"}
CONDITION = VARIANT - {"match"} | {"test", "vocabulary", "seeds", "shares", "withhold"}
CONDITION |= {"compare", "baselines", "scores", "lengths"}
STUDY = CONDITION | {"description", "extends", "variants", "grid", "conditions"}

_OF_RECIPE = {field.name for field in dataclasses.fields(Recipe)}


@dataclass(frozen=True)
class Layer:
    values: Mapping[str, Any]  # of a study's own keys
    settings: Mapping[str, Any]  # of the recipe, by dotted key, in the order in which they apply

    @classmethod
    def of(
        cls, table: Any, keys: Set[str], folder: Path, where: str = "", merges: bool = True
    ) -> "Layer":
        """Check a table, whose files are named relative to `folder`. Its tables of settings change
        only the keys that they name, unless `merges` is false or their own key is dotted."""
        values: dict[str, Any] = {}
        settings: dict[str, Any] = {}
        for key, value in _table(table, where).items():
            name = f"{where}.{key}".removeprefix(".")
            if key in keys:
                values[key] = _READERS[key](value, name, folder)
            elif key.partition(".")[0] in _OF_RECIPE:
                own = dotted({key: value}) if merges and "." not in key else {key: value}
                settings |= {each: _setting(own[each], name, folder) for each in own}
            else:
                raise OptionError(f"unknown key {name}. {suggest(key, {*keys, *_OF_RECIPE})}")
        if "training.seed" in settings:
            raise OptionError("training.seed is set. List the seeds as in seeds = [0, 1, 2].")
        return cls(values, settings)

    def __or__(self, later: "Layer") -> "Layer":
        kept = {key: value for key, value in self.settings.items() if key not in later.settings}
        return Layer({**self.values, **later.values}, {**kept, **later.settings})


def _check(is_fit: object, value: Any, name: str, expected: str) -> Any:
    if not is_fit:
        raise OptionError(f"{name} is {value!r}; expected {expected}.")
    return value


def _table(value: Any, name: str) -> Mapping[str, Any]:
    return _check(isinstance(value, Mapping), value, name, "a table")  # type: ignore[no-any-return]


def _text(value: Any, name: str, folder: Path) -> Any:
    return _check(isinstance(value, str), value, name, "a string")


def _file(value: Any, name: str, folder: Path) -> str:
    _check(isinstance(value, str | os.PathLike), value, name, "a file's name")
    path: str = os.path.expandvars(os.path.expanduser(value))
    if (unset := re.match(r"\$\{?(\w+)", path)) and not (folder / path).exists():
        raise OptionError(f"{name} is {value!r}, but the environment has no {unset[1]}. Set it.")
    return os.fspath(folder / path)


def _files(value: Any, name: str, folder: Path) -> Any:
    """Read one file, a list, or a table of either by name."""
    if isinstance(value, Mapping):
        return {key: _files(each, f"{name}.{key}", folder) for key, each in value.items()}
    return [_file(each, name, folder) for each in _listed(value)]


def _bundled_or_file(names: Callable[[], Mapping[str, Path]]) -> Callable[[Any, str, Path], Any]:
    def read(value: Any, name: str, folder: Path) -> Any:
        is_whole = isinstance(value, Mapping) or (isinstance(value, str) and value in names())
        return value if is_whole else _file(value, name, folder)

    return read


def _setting(value: Any, name: str, folder: Path) -> Any:
    """A setting names a file of the study's own if it begins with ./ or ../, or with $NAME/."""
    is_file = isinstance(value, str) and re.match(r"(\.\.?|\$\w+|\$\{\w+\})/", value)
    return _file(value, name, folder) if is_file else value


def _listed(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple | range) else [value]


def _list_of(expected: str, fits: Callable[[Any], bool]) -> Callable[[Any, str, Path], list[Any]]:
    def read(value: Any, name: str, folder: Path) -> list[Any]:
        items = _listed(value)
        _check(all(map(fits, items)) and len(set(items)) == len(items), value, name, expected)
        _check(items or name.endswith("baselines"), value, name, expected)
        return items

    return read


def _is_share(value: Any) -> bool:
    return (type(value) is float and 0 < value <= 1) or (type(value) is int and value > 0)


def _seeds(value: Any, name: str, folder: Path) -> Any:
    expected = "how many, up to 1,000, or a list of different seeds such as [0, 1, 2]"
    if type(value) is int:
        return range(_check(0 < value <= 1000, value, name, expected))
    return _list_of(expected, lambda each: type(each) is int and each >= 0)(value, name, folder)


def _withhold(value: Any, name: str, folder: Path) -> Any:
    is_fit = type(value) in (int, float) and 0 <= value <= 0.5
    return _check(is_fit, value, name, "a share of the text from 0 to 0.5")


def _match(value: Any, name: str, folder: Path) -> tuple[str, str]:
    is_fit = isinstance(value, Mapping) and value.keys() == {"variant", "by"}
    is_fit = is_fit and all(isinstance(each, str) for each in value.values())
    _check(is_fit, value, name, '{ variant = "NAME", by = "embedders.char.width" } or the like')
    return value["variant"], value["by"]


def _layers(keys: Set[str]) -> Callable[[Any, str, Path], dict[str, Layer]]:
    return lambda value, name, folder: {
        key: Layer.of(each, keys, folder, f"{name}.{key}")
        for key, each in _table(value, name).items()
    }


def _grid(value: Any, name: str, folder: Path) -> dict[str, list[tuple[Any, Layer]]]:
    grid = {}
    for key, values in dotted(_table(value, name)).items():
        is_fit = isinstance(values, list) and 0 < len(values) == len({*map(repr, values)})
        _check(is_fit, values, f"{name}.{key}", "a list of different values")
        keys = VARIANT - {"match"}
        grid[key] = [(each, Layer.of({key: each}, keys, folder, name)) for each in values]
    return grid


_NAMES = _list_of("a list of different names", lambda each: isinstance(each, str))
_READERS: dict[str, Callable[[Any, str, Path], Any]] = {
    "description": _text,
    "extends": _bundled_or_file(bundled.studies),
    "recipe": _bundled_or_file(bundled.recipes),
    "init": _bundled_or_file(bundled.models),
    "train": _files,
    "dev": _files,
    "test": _files,
    "vocabulary": _file,
    "seeds": _seeds,
    "shares": _list_of("shares up to 1 or whole numbers of examples, such as [0.1, 1]", _is_share),
    "withhold": _withhold,
    "match": _match,
    "compare": _NAMES,
    "baselines": _NAMES,
    "scores": _NAMES,
    "lengths": _list_of("numbers of characters", lambda each: type(each) is int and each > 0),
    "variants": _layers(VARIANT),
    "conditions": _layers(CONDITION),
    "grid": _grid,
}
