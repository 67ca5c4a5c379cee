"""Trains and scores one run of a study. Each process has a `Runner` of its own."""

import functools
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from seqlabel.errors import OptionError
from seqlabel.loading import loaded
from seqlabel.model import Model
from seqlabel.paths import AnyPath
from seqlabel.store.recipe import Parts, Recipe, dotted
from seqlabel.studies.matching import matched
from seqlabel.studies.plan import Run
from seqlabel.studies.records import Record
from seqlabel.studies.sampling import han_counts, sampled
from seqlabel.studies.scoring import scored
from seqlabel.training import preparing
from seqlabel.training.data import TrainingData
from seqlabel.training.run import Outputs
from seqlabel.training.setup import RunSetup

# Training that builds the whole network, and then takes a single step.
_ONE_STEP = {"training.epochs": 1, "training.epoch_examples": 1}


class Job(NamedTuple):
    key: str
    label: str  # for messages
    run: Run
    tests: dict[str, tuple[str, AnyPath, AnyPath | None]]  # by key: name, file and vocabulary


@dataclass
class Runner:
    folder: Path
    parts: Parts | None
    format: str | None
    encoding: str | None
    device: str | None
    _corpora: dict[str, TrainingData] = field(default_factory=dict, init=False)

    def __call__(self, job: Job) -> Record:
        """Do what is left of a job. Training goes on from the checkpoint of a killed run."""
        path, model = self.folder / f"{job.key}.safetensors", None
        record = Record.read(path.with_suffix(".json"))
        if record is None or not path.exists():
            model, record = self._train(job.run, path)
            record.write(path.with_suffix(".json"))
        model = model or loaded(path, self.parts)
        for key, test in job.tests.items():
            if key not in record.tests:
                reading = {"format": self.format, "encoding": self.encoding}
                record.tests[key] = scored(model, *test, record.characters, reading)
        record.write(path.with_suffix(".json"))
        return record

    def prepare(self, run: Run) -> tuple[Recipe, TrainingData]:
        """Check a run's recipe and corpora. Return the whole recipe, and all of the data."""
        base = loaded(run.init, self.parts).data if run.init else None
        read = functools.partial(self._read, run)
        recipe, data = preparing.prepare(run.recipe, run.settings, self.parts, base, read)
        if run.match and type(dotted(recipe.table()).get(run.match[1])) is not int:
            raise OptionError(
                f"match.by is {run.match[1]!r}; expected a whole number of this variant's recipe, "
                "such as embedders.char.width or encoder.hidden."
            )
        return recipe, data

    def _read(self, run: Run, recipe: Recipe) -> TrainingData:
        files = [
            [(getattr(each, "grain", ""), Path(each)) for each in own]
            for own in (run.train, run.dev)
        ]
        reading = [recipe.task.options.get(key) for key in ("column", "fields")]
        key = repr([files, recipe.task.kind, reading])
        if key not in self._corpora:
            self._corpora[key] = TrainingData.read(
                recipe, run.train, run.dev, self.format, self.encoding
            )
        return self._corpora[key]

    def _train(self, run: Run, path: Path) -> tuple[Model, Record]:
        recipe, data = self._sample(run)
        changes, value = {}, None
        if run.match:
            target, by = run.match
            wanted = parameters_of(self._fit(target, *self._sample(target), _ONE_STEP))

            def parameters_at(value: int) -> int:
                return parameters_of(self._fit(run, recipe, data, _ONE_STEP | {by: value}))

            changes[by] = value = matched(parameters_at, dotted(recipe.table())[by], wanted, by)
        began, examples = time.monotonic(), data.everything
        model = self._fit(run, recipe, data, changes, path)
        cost = parameters_of(model), len(examples), round(time.monotonic() - began, 1)
        return model, Record(*cost, value, {**han_counts(examples)})

    def _sample(self, run: Run) -> tuple[Recipe, TrainingData]:
        recipe, data = self.prepare(run)
        return recipe, sampled(data, run.share, run.withhold, run.seed)

    def _fit(
        self,
        run: Run,
        recipe: Recipe,
        data: TrainingData,
        changes: Mapping[str, Any],
        path: Path | None = None,
    ) -> Model:
        settings = {**run.settings, **changes}
        if labels := recipe.task.options.get("labels"):  # a small share may lack some
            settings["task.labels"] = labels
        outputs, resume = Outputs.of(path), path is not None
        setup = RunSetup.of(run.recipe, run.init, self.parts, outputs, resume, self.device, False)
        return setup.train(settings, None, self.parts, lambda _: data)


def parameters_of(model: Model) -> int:
    return sum(array.size for array in model.data.weights.values())
