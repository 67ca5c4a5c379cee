"""A training run: choose the best epoch on dev, refit on all the data if asked, save."""

import dataclasses
import functools
import os
import time
from collections.abc import Sequence
from typing import Any, NamedTuple

from seqlabel.arrays import shapes_of
from seqlabel.corpus.lines import AnyPath
from seqlabel.errors import OptionError
from seqlabel.model import Model
from seqlabel.store.archive import checking
from seqlabel.store.model_data import ModelData
from seqlabel.store.recipe import Part, Recipe
from seqlabel.tasks import task_of
from seqlabel.terms import Source, card_entries
from seqlabel.training import checkpoint, curve
from seqlabel.training.checkpoint import Checkpoint
from seqlabel.training.data import TrainingData
from seqlabel.training.embedders import InitialParts
from seqlabel.training.learner import Learner
from seqlabel.training.process_group import ProcessGroup
from seqlabel.training.progress import Progress
from seqlabel.training.sources import terms_notes
from seqlabel.version import __version__


class Outputs(NamedTuple):
    model: AnyPath | None
    checkpoint: AnyPath | None
    curve: AnyPath | None
    plot: AnyPath | None

    @classmethod
    def of(
        cls, model: AnyPath | None, curve_path: AnyPath | None = None, plot: AnyPath | None = None
    ) -> "Outputs":
        if model is None:
            return cls(None, None, curve_path, plot)
        return cls(
            model, checkpoint.path_beside(model), curve_path or curve.path_beside(model), plot
        )


class Run:
    def __init__(
        self,
        recipe: Recipe,
        given: InitialParts,
        sources: Sequence[Source],
        outputs: Outputs,
        processes: ProcessGroup,
        progress: Progress,
    ) -> None:
        self.recipe = recipe
        self.main_scores = task_of(recipe).evaluator.main_scores
        self.given = given
        self.sources = sources
        self.starting_scores: dict[str, float] = {}  # on dev, of the model of `init`
        self.coverage: dict[str, dict[str, float]] = {}  # of each embedder's vectors
        self.output, self.checkpoint_path, self.curve_path, self.plot_path = outputs
        self.processes = processes
        self.progress = progress

    def train(self, data: TrainingData, resume: bool) -> Model:
        for note in (*data.notes(), *terms_notes(self.sources, self.recipe.card.terms)):
            self.progress.note(note)
        state = self._first_state(data, resume)

        options, noun, processes = self.recipe.training, data.examples.noun, self.processes
        train, dev = data.split(options.holdout)
        is_held_out = bool(dev) and not data.given_dev
        base = self.given.base
        can_restart = base is None or bool(base.weights)
        if not can_restart:
            self.progress.warn(
                "this release has replaced the starting model, and keeps only its vocabularies. "
                "The run goes on from its checkpoint, but cannot fall back on that model or begin "
                "a refit from it. For those, pass the earlier release's file as init."
            )
        elif base and dev:
            self.starting_scores = processes.by_leader(lambda: _tune(self._as_start(base), dev))
            self.progress.note(f"starting model: {self._summary(self.starting_scores)}")
        if state.stage == "choose":
            which = f"{len(dev):,} held-out" if is_held_out else f"{len(dev):,} dev"
            choice = f"; choosing the best epoch on {which} {noun}" if dev else ", with no dev"
            where = f"{processes.device}" + f", {processes.size} processes" * (processes.size > 1)
            self.progress.note(f"training on {len(train):,} {noun} ({where}){choice}")
            model_data = self._fit(state, data, train, dev, options.epochs)
        if dev and not any(self._main(each["dev"]) for each in state.curve if "dev" in each):
            self.progress.warn(
                "the dev score was 0 at every epoch, so the model may have learnt nothing. Check "
                "how each file was read, with `seqlabel check`; --format names another format."
            )
        if base and self._main(state.best_scores) < self._main(self.starting_scores):
            self.progress.warn(
                f"the best epoch ({self._summary(state.best_scores)}) is worse than the starting "
                f"model ({self._summary(self.starting_scores)}), so the starting model is kept. "
                "Try more data, or a lower training.init_learning_rate."
            )
            model_data = base
            state.stage, state.best_epoch, state.best_scores = "choose", 0, {**self.starting_scores}
        elif state.stage == "refit" or (is_held_out and options.refit and can_restart):
            if state.stage == "choose":
                state = dataclasses.replace(state, stage="refit", epoch=0, best_weights={})
            self.progress.note(f"refitting on all {len(train) + len(dev):,} {noun}")
            model_data = self._fit(state, data, data.everything, [], state.best_epoch)
        return self._finish(model_data, data, state)

    def _finish(self, model_data: ModelData, data: TrainingData, state: Checkpoint) -> Model:
        """Give the model its card and the options that were tuned on dev, and save it."""
        scores = state.best_scores
        tuned = {key: scores.pop(key) for key in self.recipe.task.options if key in scores}
        recipe = dataclasses.replace(
            _with_task_options(model_data.recipe, tuned), card=self.recipe.card
        )
        model = Model(dataclasses.replace(model_data, recipe=recipe, card=self._card(data, state)))
        if self.output is not None and self.checkpoint_path:
            model.save(self.output)
            checkpoint.discard(self.checkpoint_path)
            kept = f"epoch {state.best_epoch}" if state.best_epoch else "the starting model"
            self.progress.note(f"saved {os.fspath(self.output)} ({kept}; terms: {model.terms})")
        if self.plot_path and state.curve:
            curve.plot(state.curve, self.main_scores, self.plot_path)
        return model

    def _as_start(self, base: ModelData) -> ModelData:
        """Return the starting model, set to be scored by this run's measure, and at its best."""
        measure = {key: value for key, value in self.recipe.task.options.items() if key == "beta"}
        recipe = _with_task_options(base.recipe, measure)
        exact = dataclasses.replace(recipe.training, tolerance=0.0)
        return dataclasses.replace(base, recipe=dataclasses.replace(recipe, training=exact))

    def _main_name(self, scores: dict[str, float]) -> str:
        return next(name for name in self.main_scores if name in scores)

    def _main(self, scores: dict[str, float]) -> float:
        return scores[self._main_name(scores)] if scores else 0.0

    def _summary(self, scores: dict[str, float]) -> str:
        return f"dev {self._main_name(scores)} {self._main(scores):.2f}"

    def _fit(
        self,
        state: Checkpoint,
        data: TrainingData,
        train: Sequence[Any],
        dev: Sequence[Any],
        epochs: int,
    ) -> ModelData:
        """Run what is left of a stage. Return the best epoch, or the last if there is no dev."""
        learner = Learner(self.recipe, train, data.vocabulary(train), self.given, self.processes)
        for warning in learner.warnings:
            self.progress.note(f"warning: {warning}")
        self.coverage = learner.coverage
        for name, each in self.coverage.items():
            self.progress.note(
                f"embedders.{name}: {each['used']:,} vectors cover {each['coverage']:.2f}% of the "
                f"training text; {each['unseen']:,} more are kept for new text"
            )
        if state.epoch:
            with checking(str(self.checkpoint_path), "checkpoint"):
                learner.restore(state.learner)
                has_best = state.best_epoch <= state.epoch
                if has_best and shapes_of(state.best_weights) != shapes_of(learner.weights()):
                    raise ValueError("its best weights do not fit the network")
        patience = self.recipe.training.patience
        with self.progress.bar("training", state.epoch, epochs) as advance:
            for epoch in range(state.epoch + 1, epochs + 1):
                if dev and 0 < patience < epoch - state.best_epoch:
                    self.progress.note(f"stopping early: no better than epoch {state.best_epoch}")
                    break
                began = time.monotonic()
                loss = learner.run_epoch(epoch, epochs, advance)
                record: curve.Record = {"stage": state.stage, "epoch": epoch, "loss": loss}
                summary = f"loss {loss:.4f}"
                weights = learner.weights()
                if dev:
                    tune = functools.partial(_tune, learner.model_data(weights), dev)
                    scores = self.processes.by_leader(tune)
                    summary += f", {self._summary(scores)}"
                    record["dev"] = dict(scores)
                    main, floor = self._main_name(scores), self._main(self.starting_scores)
                    state.consider(epoch, scores, main, self.recipe.training, floor)
                else:
                    state.best_epoch = epochs
                if state.best_epoch == epoch:
                    state.best_weights = weights
                state.epoch, state.learner = epoch, learner.state()
                seconds = time.monotonic() - began
                state.curve.append(record | {"seconds": round(seconds, 2)})
                if self.checkpoint_path:
                    state.write(self.checkpoint_path)
                if self.curve_path:
                    curve.write(state.curve, self.curve_path)
                self.progress.note(f"epoch {epoch}/{epochs}: {summary} ({seconds:.0f} s)")
        return learner.model_data(state.best_weights)

    def _first_state(self, data: TrainingData, resume: bool) -> Checkpoint:
        inputs = {
            "recipe": self.recipe.table(),
            "corpus": [[each["role"], each["sha256"]] for each in data.describe()],
            **self.given.checksums(),
        }
        if data.examples.has_own_tokens(self.recipe, data.everything):
            del inputs["segmenter"]  # it cuts only new text, so the run may resume with another
        state = self.processes.by_leader(lambda: self._stored_or_new(inputs, resume))
        if changed := [key for key in inputs if state.inputs.get(key) != inputs[key]]:
            raise OptionError(
                f"process {self.processes.rank} has another {changed[0]} than process 0. Give "
                "every machine the same files and arguments."
            )
        return state

    def _stored_or_new(self, inputs: dict[str, Any], resume: bool) -> Checkpoint:
        path = self.checkpoint_path
        if path and os.path.exists(path):
            if resume:
                state = Checkpoint.read(path, inputs, self.recipe.plug_ins)
                self.progress.note(f"resuming from {path}, after epoch {state.epoch}")
                return state
            self.progress.note(f"starting afresh; to go on from {path}, stop now and pass --resume")
        elif resume:
            self.progress.note(f"found no {path}; starting afresh")
        return Checkpoint(inputs)

    def _card(self, data: TrainingData, state: Checkpoint) -> dict[str, Any]:
        card = self.recipe.card.table() | card_entries(self.sources, self.recipe.card.terms)
        card |= {
            "data": data.describe(),
            "epochs": state.best_epoch,
            "refit": state.stage == "refit",
            "scores": {"dev": state.best_scores} if state.best_scores else {},
        }
        if self.coverage:
            card["vectors"] = self.coverage
        if data.teachers:
            card["teachers"] = data.teachers
        if self.given.base:
            card["continued_from"] = self.given.base.card
        return card | {"seqlabel": __version__}


def _with_task_options(recipe: Recipe, changes: dict[str, Any]) -> Recipe:
    return dataclasses.replace(
        recipe, task=Part(recipe.task.kind, {**recipe.task.options, **changes})
    )


def _tune(model_data: ModelData, dev: Sequence[Any]) -> dict[str, float]:
    model = Model(model_data)
    return model.task.evaluator(model.predictor).tune(dev)
