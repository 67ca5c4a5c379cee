"""Where a run stands after an epoch, and the file that lets it go on from there."""

import contextlib
import math
import os
from dataclasses import dataclass, field
from typing import Any

from seqlabel.arrays import Arrays, nest, unnest
from seqlabel.corpus.lines import AnyPath
from seqlabel.errors import OptionError
from seqlabel.store.archive import Archive, checking, read_header
from seqlabel.store.recipe import Parts, Recipe, Training
from seqlabel.training.preparing import completed

_FREE_TO_CHANGE = ("card", "segmenter")  # in the recipe; a segmenter is known by its fingerprint
_MODELS = ("starting model", "segmenter")  # when one differs, so may the recipe


@dataclass
class Checkpoint:
    """The state of a run, which chooses the best epoch on dev and may then refit on all data."""

    inputs: dict[str, Any]  # a run may resume only with the same
    stage: str = "choose"
    epoch: int = 0  # the last one finished in this stage
    best_epoch: int = 0
    best_scores: dict[str, float] = field(default_factory=dict)
    peak: float = 0.0  # the highest dev score so far
    curve: list[dict[str, Any]] = field(default_factory=list)
    best_weights: Arrays = field(default_factory=dict)
    learner: Arrays = field(default_factory=dict)

    def consider(
        self, epoch: int, scores: dict[str, float], main: str, options: Training, floor: float
    ) -> None:
        """Record an epoch's dev scores. A later epoch within the tolerance of the peak wins too,
        as it has had the lower rate: but not below `floor`, and not with early stopping."""
        peak = max(self.peak, self.best_scores[main]) if self.best_scores else -1
        is_close = not options.patience and scores[main] >= max(peak - options.tolerance, floor)
        if scores[main] > peak or is_close:
            self.best_epoch, self.best_scores = epoch, scores
        self.peak = max(peak, scores[main])

    def write(self, path: AnyPath) -> None:
        names = ("inputs", "stage", "epoch", "best_epoch", "best_scores", "peak", "curve")
        arrays = nest("best", self.best_weights) | nest("learner", self.learner)
        Archive("checkpoint", {name: getattr(self, name) for name in names}, arrays).write(path)

    @classmethod
    def read(cls, path: AnyPath, inputs: dict[str, Any], parts: Parts) -> "Checkpoint":
        archive = Archive.read(path, "checkpoint")
        with checking(os.fspath(path), "checkpoint"):
            arrays = archive.arrays
            checkpoint = cls(
                **archive.header,
                best_weights=unnest("best", arrays),
                learner=unnest("learner", arrays),
            )
            # Options that are newer than the checkpoint have their defaults.
            recipe = Recipe.of(checkpoint.inputs["recipe"], parts)
            checkpoint.inputs["recipe"] = completed(recipe).table() | {
                key: value for key, value in inputs["recipe"].items() if key in _FREE_TO_CHANGE
            }
            checkpoint._check()
            changed = [key for key in inputs if checkpoint.inputs.get(key) != inputs[key]]
        if changed:
            what = next((key for key in _MODELS if key in changed), changed[0])
            raise OptionError(
                f"{os.fspath(path)}: the checkpoint comes from a run with another {what}. "
                "Repeat that run's arguments, or train without resuming."
            )
        return checkpoint

    def _check(self) -> None:
        limit = self.inputs["recipe"]["training"]["epochs"]
        numbers = [self.peak, *self.best_scores.values(), *(each["loss"] for each in self.curve)]
        if not (
            self.stage in ("choose", "refit")
            and all(type(n) is int and 0 < n <= limit for n in (self.epoch, self.best_epoch))
            and all(map(math.isfinite, numbers))
        ):
            raise ValueError("its record of the run does not hold together")


def inputs_of(path: AnyPath | None) -> dict[str, Any]:
    """Return what the run of a checkpoint began with, or nothing if there is no such file."""
    if not (path and os.path.exists(path)):
        return {}
    with checking(os.fspath(path), "checkpoint"):
        return {**read_header(path, "checkpoint")["inputs"]}


def path_beside(output: AnyPath) -> str:
    return os.fspath(output) + ".checkpoint"


def discard(path: AnyPath) -> None:
    with contextlib.suppress(FileNotFoundError):
        os.remove(path)
