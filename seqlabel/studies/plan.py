"""Reads a study file, and lists its runs: conditions × shares of the data × variants × seeds."""

import itertools
import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from seqlabel import bundled
from seqlabel.errors import OptionError
from seqlabel.options import look_up
from seqlabel.paths import AnyPath, GrainPath, corpus_paths
from seqlabel.store.recipe import read_toml
from seqlabel.studies.layers import STUDY, Layer

MAX_RUNS = 100_000

_SEED = "$SEED"  # as a setting's value, the seed of the run


@dataclass(frozen=True)
class Run:
    """All that one trained model depends on."""

    recipe: AnyPath | Mapping[str, Any]
    settings: Mapping[str, Any]
    train: tuple[AnyPath, ...]
    dev: tuple[AnyPath, ...]
    init: AnyPath | None
    share: float  # of the training examples or, above 1, their number
    withhold: float
    seed: int
    match: "tuple[Run, str] | None" = None  # the run to equal in size, and the setting to change


@dataclass(frozen=True)
class Condition:
    """The data on which some variants are compared, and what to report of them."""

    name: str
    runs: Mapping[tuple[float, str], Sequence[Run]]  # by share and variant, one for each seed
    tests: Mapping[str, AnyPath]
    vocabulary: AnyPath | None
    baselines: Sequence[str]
    scores: Sequence[str]  # none stands for the task's main score
    lengths: Sequence[int]


@dataclass(frozen=True)
class Plan:
    name: str
    description: str
    conditions: Sequence[Condition]


def read_plan(
    source: AnyPath | Mapping[str, Any],
    files: Mapping[str, Any],
    settings: Mapping[str, Any],
    only_variants: Sequence[str] | None = None,
    only_conditions: Sequence[str] | None = None,
) -> Plan:
    """Read a study. `files` has the caller's `train`, `dev` and `test`, or None for each."""
    name = "" if isinstance(source, Mapping) else os.fspath(source)
    try:
        given = {key: corpus_paths(own, key) for key, own in files.items() if own is not None}
        study = _read(source) | Layer(given, {})
        last = Layer.of(settings, STUDY, Path(), merges=False)
        variants = _variants(study | last)
        conditions = study.values.get("conditions") or {"": Layer({}, {})}
        for each in only_variants or ():
            look_up(variants, each, "variant")
        chosen = {each: look_up(conditions, each, "condition") for each in only_conditions or ()}
        for key in given:
            if all(key in each.values for each in (chosen or conditions).values()):
                raise OptionError(f"each condition names its own {key}. Leave out --{key}.")
        planned = [
            _condition(each, study | own, variants, last, only_variants)
            for each, own in (chosen or conditions).items()
        ]
        if not any(each.runs for each in planned):
            raise OptionError("no chosen condition has a chosen variant. Choose others.")
    except OptionError as error:
        raise OptionError(f"study {name}".strip() + f": {error}") from None
    description = study.values.get("description", "")
    return Plan(Path(name).stem or "study", description, [each for each in planned if each.runs])


def share_name(share: float) -> str:
    return f"{share:,} examples" if share > 1 else f"{100 * share:g}%"


def _read(source: AnyPath | Mapping[str, Any], depth: int = 0) -> Layer:
    """Read a study, on top of the one that it extends."""
    if isinstance(source, Mapping):
        layer = Layer.of(source, STUDY, Path())
    else:
        try:
            table = read_toml(source, bundled.studies(), "study")
        except OptionError as error:
            where = f"extends {os.fspath(source)!r}: " if depth else ""
            raise OptionError(f"{where}{error}") from None
        layer = Layer.of(table, STUDY, Path(source).parent)
    if "extends" not in layer.values:
        return layer
    if depth > 20:
        raise OptionError("extends leads in a circle. Name another study.")
    return _read(layer.values["extends"], depth + 1) | layer


def _variants(study: Layer) -> dict[str, Layer]:
    """Return each named variant at each point of the grid."""
    named: Mapping[str, Layer] = study.values.get("variants") or {"": Layer({}, {})}
    grid: Mapping[str, Sequence[tuple[Any, Layer]]] = study.values.get("grid", {})
    ends = [key.rpartition(".")[2] for key in grid]
    keys = ends if len(set(ends)) == len(ends) else list(grid)
    variants = {}
    for (name, layer), *point in itertools.product(named.items(), *grid.values()):
        labels = [name] if name else []
        for key, (value, own) in zip(keys, point, strict=True):
            labels.append(f"{key}={value if isinstance(value, str) else json.dumps(value)}")
            layer |= own
        if "match" in layer.values:  # the other variant at the same point
            target, by = layer.values["match"]
            layer |= Layer({"match": (", ".join([target, *labels[1:]]), by)}, {})
        variants[", ".join(labels) or "base"] = layer
        if len(variants) > MAX_RUNS:
            raise OptionError(f"the grid has over {MAX_RUNS:,} points. Give fewer values.")
    return variants


def _condition(
    name: str,
    shared: Layer,
    variants: Mapping[str, Layer],
    last: Layer,
    only_variants: Sequence[str] | None,
) -> Condition:
    """`last` holds the caller's settings, which override the condition's and the variants'."""
    values = (shared | last).values
    listed = values.get("compare", variants)
    baselines = values.get("baselines", [*listed][:1])
    for each in (*listed, *baselines):
        look_up(variants, each, "variant")
    names = [each for each in listed if not only_variants or each in only_variants]

    def run_of(variant: str, share: float, seed: int, is_target: bool = False) -> Run:
        layer = shared | look_up(variants, variant, "variant") | last
        own, match = layer.values, None
        if "match" in own:
            if is_target:
                raise OptionError(f"{variant} is itself matched to another variant. Name that one.")
            match = run_of(own["match"][0], share, seed, True), own["match"][1]
        if not (train := corpus_paths(own.get("train", []), "train")):
            raise OptionError("there is no training file. Pass --train FILE, or set train.")
        if not ("recipe" in own or any(key.startswith("task") for key in layer.settings)):
            raise OptionError('there is no recipe. Set one, as in recipe = "words-fast".')
        settings = {key: seed if each == _SEED else each for key, each in layer.settings.items()}
        dev = corpus_paths(own.get("dev", []), "dev")
        data = tuple(train), tuple(dev), own.get("init"), share, own.get("withhold", 0.0)
        return Run(own.get("recipe", {}), settings | {"training.seed": seed}, *data, seed, match)

    shares, seeds = values.get("shares", [1]), values.get("seeds", range(3))
    if len(shares) * len(names) * len(seeds) > MAX_RUNS:
        raise OptionError(f"there are over {MAX_RUNS:,} runs. Give fewer seeds or variants.")
    runs = {
        (share, variant): [run_of(variant, share, seed) for seed in seeds]
        for share, variant in itertools.product(shares, names)
    }
    return Condition(
        name,
        runs,
        _tests(values.get("test", [])),
        values.get("vocabulary"),
        [each for each in baselines if each in names and len(names) > 1],
        values.get("scores", []),
        values.get("lengths", []),
    )


def _tests(given: Any) -> dict[str, AnyPath]:
    """Name each test set: as the user did, or else by its file."""
    paths = corpus_paths(given, "test")
    if not paths:
        raise OptionError("there is no test file. Pass --test FILE, or set test.")
    tests = {}
    stems = [Path(path).name.partition(".")[0] for path in paths]
    for path, stem in zip(paths, stems, strict=True):
        name = stem if stem and stems.count(stem) == 1 else os.fspath(path)
        if isinstance(path, GrainPath):
            name, path = path.grain, path.path
        if name in tests:
            raise OptionError(f"two test sets are named {name!r}. Give each a name of its own.")
        tests[name] = path
    return tests
