"""A network with its optimiser and its examples, trained an epoch at a time."""

import math
from collections.abc import Callable, Sequence, Set
from typing import Any, cast

import numpy as np
import torch
from torch.optim.swa_utils import AveragedModel

from seqlabel.arrays import Arrays, nest, shapes_of, unnest
from seqlabel.errors import OptionError, TrainingError
from seqlabel.features.base import UNKNOWN
from seqlabel.nn.devices import has_bfloat16, seeded
from seqlabel.nn.embedders.table import TableEmbedder
from seqlabel.nn.networks import Network
from seqlabel.store.model_data import ModelData
from seqlabel.store.recipe import Recipe
from seqlabel.tasks import task_of
from seqlabel.training.batching import batcher_of
from seqlabel.training.embedders import InitialParts, fit_features
from seqlabel.training.optimisers import Optimiser, share_of_peak
from seqlabel.training.process_group import ProcessGroup


class Learner:
    """Trains a network. An epoch's randomness comes from the seed and the epoch's number alone, so
    a checkpoint needs only the weights and the optimiser's moments."""

    def __init__(
        self,
        recipe: Recipe,
        sentences: Sequence[Any],
        words: Set[str],
        given: InitialParts,
        processes: ProcessGroup,
    ) -> None:
        self.recipe = recipe
        self.processes, device = processes, processes.device
        self.given, base = given, given.base
        task = task_of(recipe)
        with seeded(device, recipe.training.seed, 0) as random:
            gold = task.examples.label(recipe, sentences, base, random, given.segmenter)
        self.normaliser, self.pieces, self.tables = gold.text.normaliser, gold.pieces, gold.tables
        self.warnings = gold.warnings
        fitted = fit_features(recipe, gold.text, given)
        self.features = {name: each.feature for name, each in fitted.items()}
        self.coverage = {name: fitted[name].coverage() for name in given.vectors}
        bags = {name: each.bags for name, each in fitted.items()}
        self.batcher = batcher_of(gold)(gold, bags, recipe.training, device)
        known = sorted(words | (base.training_words() if base else set()))
        self.vocabulary = "\n".join(known).encode(errors="replace")

        outputs = task.predictor.outputs(recipe, self.pieces)
        with seeded(device, recipe.training.seed, 0):
            self.network = task.predictor.network_class()(recipe, self.features, outputs)
        for name, array in self.network.weights().items():
            if not np.isfinite(array).all():
                raise OptionError(
                    f"a plug-in's {name} is not finite in half precision, so no model file can "
                    "hold it. Register it as a buffer with persistent=False."
                )
        if base and base.weights:  # else a checkpoint has them: see `replaced`
            self.network.load_weights(_grown(base.weights, self.network.weights()))
        for embedder, each in zip(self.network.embedders, fitted.values(), strict=True):
            if isinstance(embedder, TableEmbedder) and each.start is not None:
                embedder.start_from(each.start, each.tuned)
            elif not base:
                embedder.load_pretrained()
        self.network.to(device)
        self.loss = processes.loss_of(self.batcher, self.network, bool(recipe.plug_ins))
        self.peak_rate = (
            recipe.training.init_learning_rate if base else recipe.training.learning_rate
        )
        self.optimiser = Optimiser(self.network, recipe.training)
        self.averaged: AveragedModel | None = None  # over the steps of the last epoch
        self.is_halved = recipe.training.bfloat16 and has_bfloat16(device)

    def run_epoch(self, epoch: int, epochs: int, advance: Callable[[float], None]) -> float:
        """Train epoch `epoch` (from 1) of `epochs`. Return the mean loss per unit."""
        options, processes = self.recipe.training, self.processes
        total_loss, total_units = 0.0, 0.0
        self.averaged = AveragedModel(self.network) if options.averaged else None
        with seeded(processes.device, options.seed, epoch, offset=processes.rank) as random:
            batches = self.batcher.deal(random)
            for index, pieces in enumerate(batches):
                done = (epoch - 1 + (index + 0.5) / len(batches)) / epochs
                with torch.autocast(processes.device.type, torch.bfloat16, enabled=self.is_halved):
                    loss, own_units = self.loss(pieces)
                batch_loss, units = processes.total(loss.item(), own_units)
                total_loss += batch_loss
                total_units += units
                if not math.isfinite(total_loss):
                    raise _diverged(f"the loss became {total_loss} in epoch {epoch}")
                (loss / (units / processes.size)).backward()  # type: ignore[no-untyped-call]
                if options.clip:
                    torch.nn.utils.clip_grad_norm_(self.network.parameters(), options.clip)
                self.optimiser.step(self.peak_rate * share_of_peak(done, options))
                if self.averaged:
                    self.averaged.update_parameters(self.network)
                advance(1 / len(batches))
        return total_loss / total_units

    def weights(self) -> Arrays:
        network = cast(Network, self.averaged.module) if self.averaged else self.network
        weights = network.weights()
        if not all(np.isfinite(array).all() for array in weights.values()):
            raise _diverged("the weights grew past what a model file can hold")
        return weights

    def model_data(self, weights: Arrays) -> ModelData:
        rest = self.given.segmenter, self.given.segment, self.pieces, self.tables
        return ModelData(
            self.recipe, self.normaliser, self.features, weights, self.vocabulary, {}, *rest
        )

    def state(self) -> Arrays:
        tensors = nest("weights", self.network.state_dict()) | self.optimiser.moments
        return {name: tensor.detach().cpu().numpy() for name, tensor in tensors.items()}

    def restore(self, state: Arrays) -> None:
        for name, parameter in self.network.named_parameters():
            if f"step.{name}" in state:  # a plug-in's parameter may never have had a gradient
                self.optimiser.moments_of(name, parameter)
        if shapes_of(self.state()) != shapes_of(state):
            raise ValueError("its arrays do not fit the network")
        self.network.load_weights(unnest("weights", state))
        for name, moment in self.optimiser.moments.items():
            moment.copy_(torch.tensor(state[name]))


def _grown(old: Arrays, fresh: Arrays) -> Arrays:
    """Return `old` weights in the shapes of `fresh`. A new id starts as the unknown id was."""
    weights = {**fresh}
    for name in old.keys() & fresh.keys():
        if name.startswith("embedders.") and name.endswith(".vectors"):
            added = len(fresh[name]) - len(old[name])
            weights[name] = np.concatenate([old[name], old[name][[UNKNOWN] * added]])
        elif old[name].shape == fresh[name].shape:
            weights[name] = old[name]
        else:  # New tags follow the old ones. After them all may come the edge of the sequence.
            tags = len(old["output.bias"])
            pairs = zip(old[name].shape, fresh[name].shape, strict=True)
            places = [[*range(tags), -1] if tags + 1 == a < b else range(a) for a, b in pairs]
            weights[name] = fresh[name].copy()
            weights[name][np.ix_(*places)] = old[name]
    return weights


def _diverged(what: str) -> TrainingError:
    return TrainingError(f"training diverged: {what}. Lower training.learning_rate.")
