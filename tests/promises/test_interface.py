"""What has been offered stays on offer.

`interface.txt` has a line for each call, command and table of options. A release may add to it:
`python -m tests.promises.test_interface` prints today's. No word is ever taken out.
"""

import dataclasses
import importlib
import inspect
from pathlib import Path

import pytest
import typer.main

from seqlabel import bundled
from seqlabel.cli import application
from seqlabel.features import FEATURES
from seqlabel.nn.encoders import ENCODERS
from seqlabel.nn.networks import Classifier, Labeller, Ranker, Translator
from seqlabel.options import options_of
from seqlabel.pretraining.options import PretrainOptions
from seqlabel.store.recipe import Card, Recipe, Training
from seqlabel.tasks import TASKS

MODULES = ["seqlabel", "seqlabel.chain", "seqlabel.features", "seqlabel.nn"]
# Only the library constructs these.
NOT_CONSTRUCTED = {"Model", "SentenceStream", "Symbols", "SymbolOptions", "Objective"}
# The docs describe only some members of these.
MEMBERS = {
    "Chain": ["score"],
    "Posterior": ["log_probability"],
    "Symbols": ["symbols"],
    "Encoder": [],
    "Objective": ["legal_transitions"],
}


def parameters(function):
    """`0:text` goes by place or by name, and `jobs=` has a default."""
    found = [
        each for each in inspect.signature(function).parameters.values() if each.name != "self"
    ]
    return [
        f"{place}:" * (each.kind != each.KEYWORD_ONLY)
        + each.name
        + "=" * (each.default != each.empty)
        for place, each in enumerate(found)
    ]


def calls():
    for module in map(importlib.import_module, MODULES):
        for name in module.__all__:
            item, dotted = getattr(module, name), f"{module.__name__}.{name}"
            is_error = inspect.isclass(item) and issubclass(item, Exception)
            is_called = callable(item) and not is_error and name not in NOT_CONSTRUCTED
            yield dotted, parameters(item) if is_called else []
            if inspect.isclass(item) and not is_error:
                yield from members(item, dotted)


def jieba_layer():
    """Its arguments are jieba's, which tests/compat checks. ChineseAnalyzer needs Whoosh."""
    for part in ("", ".analyse", ".posseg"):
        module = importlib.import_module(f"seqlabel.compat.jieba{part}")
        yield module.__name__, [f"{name}=" for name in module.__all__ if name != "ChineseAnalyzer"]


def members(kind, dotted):
    own = [name for name in vars(kind) if not name.startswith("_")]
    for name in MEMBERS.get(kind.__name__, own):
        member = getattr(kind, name)
        if inspect.isroutine(member) or isinstance(member, property):
            yield f"{dotted}.{name}", parameters(member) if callable(member) else []


def commands(command, name):
    flags = [flag for each in command.params for flag in each.opts if flag.startswith("-")]
    needed = [each.opts[0] for each in command.params if each.required]
    yield name, [flag + "=" * (flag not in needed) for flag in flags]
    for key, each in getattr(command, "commands", {}).items():
        yield from commands(each, f"{name} {key}")


def tables():
    kinds = {
        "task": {name: task.predictor for name, task in TASKS.items()},
        "embedder": FEATURES,
        "encoder": ENCODERS,
    }
    every = {"recipe": Recipe, "training": Training, "card": Card, "pretraining": PretrainOptions}
    for network in (Labeller, Classifier, Ranker, Translator):
        kinds[f"{network.__name__.lower()} objective"] = network.objectives
        every[f"{network.__name__.lower()} head"] = network.Head
    every |= {f"{a} {b}": options_of(part) for a in kinds for b, part in kinds[a].items()}
    for name, options in every.items():
        yield name, [f"{field.name}=" for field in dataclasses.fields(options)]
    for names in (bundled.models, bundled.recipes, bundled.vectors, bundled.studies):
        yield f"bundled {names.__name__}", [f"{name}=" for name in sorted(names())]


def offered():
    flags = commands(typer.main.get_command(application()), "$")
    return dict([*calls(), *jieba_layer(), *flags, *tables()])


@pytest.fixture(scope="module")
def released():
    lines = Path(__file__).with_name("interface.txt").read_text(encoding="utf-8").splitlines()
    return {name: words.split() for name, _, words in (line.partition(" |") for line in lines)}


def test_nothing_is_taken_away_and_nothing_new_is_required(released):
    today = offered()
    for name, words in released.items():
        assert {*words} <= {*today[name], *(word.removesuffix("=") for word in today[name])}, name
        assert {word for word in today[name] if not word.endswith("=")} <= {*words}, name


def test_what_is_new_has_been_written_down(released):
    assert offered() == released


if __name__ == "__main__":
    for name, words in offered().items():
        print(name, "|", *words)
