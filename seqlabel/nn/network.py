"""Builds the network that a recipe describes: embedders, an encoder, scores, an objective."""

import dataclasses
from collections.abc import Mapping
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from seqlabel.arrays import Arrays, Bools
from seqlabel.errors import OptionError
from seqlabel.features import FEATURES, Feature
from seqlabel.nn.batch import Batch
from seqlabel.nn.embedder import Embedder
from seqlabel.nn.objectives import SentenceLikelihood, Softmax
from seqlabel.nn.recurrent import BiLstm, Lstm
from seqlabel.nn.window import Window
from seqlabel.store.recipe import Recipe

# An encoder takes its options and its input's width. It has a `width`, maps vectors and lengths to
# vectors, and can `summarise` a sequence. An objective takes its options and allowed transitions.
ENCODERS: dict[str, Any] = {"window": Window, "lstm": Lstm, "bilstm": BiLstm}
OBJECTIVES: dict[str, Any] = {"softmax": Softmax, "crf": SentenceLikelihood}


class Network(nn.Module):
    def __init__(
        self, recipe: Recipe, features: Mapping[str, Feature], allowed_transitions: Bools
    ) -> None:
        super().__init__()
        self.names = list(features)
        self.embedders = nn.ModuleList(map(Embedder, features.values()))
        encoder, options = recipe.encoder.resolve(ENCODERS, "encoder")
        self.encoder = encoder(options, sum(each.options.width for each in features.values()))
        self.output = nn.Linear(self.encoder.width, len(allowed_transitions) - 1)
        objective, options = recipe.objective.resolve(OBJECTIVES, "objective")
        self.objective = objective(options, allowed_transitions)

    def forward(self, batch: Batch) -> Tensor:
        """[batch, time, tag]"""
        return self.output(self.encoder(self._embed(batch), batch.lengths))  # type: ignore[no-any-return]

    def classify(self, batch: Batch) -> Tensor:
        """[batch, tag]: one answer for each of some equally long sequences."""
        return self.output(self.encoder.summarise(self._embed(batch)))  # type: ignore[no-any-return]

    def _embed(self, batch: Batch) -> Tensor:
        """[batch, time, width]"""
        units = len(batch.lengths) * batch.time
        pairs = zip(self.names, self.embedders, strict=True)
        vectors = torch.cat([embedder(*batch.bags[name], units) for name, embedder in pairs], dim=1)
        return vectors.view(len(batch.lengths), batch.time, -1)

    def weights(self) -> Arrays:
        """The parameters as a model file keeps them."""
        state = self.state_dict()
        return {name: tensor.cpu().to(torch.float16).numpy() for name, tensor in state.items()}

    def load_weights(self, weights: Arrays) -> None:
        state = {
            name: torch.from_numpy(array.astype(np.float32)) for name, array in weights.items()
        }
        self.load_state_dict(state)


def spelled_out(recipe: Recipe) -> Recipe:
    """The recipe with its parts checked and their defaults written in, so that a stored model
    does not depend on what the defaults become."""
    return dataclasses.replace(
        recipe,
        embedders={
            name: part.spelled_out(FEATURES, f"embedders.{name}")
            for name, part in recipe.embedders.items()
        },
        encoder=recipe.encoder.spelled_out(ENCODERS, "encoder"),
        objective=recipe.objective.spelled_out(OBJECTIVES, "objective"),
    )


def choose_device(name: str | None) -> torch.device:
    """CUDA where there is one, unless `name` says otherwise."""
    if name is None:
        return torch.device("cuda" if torch.cuda.is_available() else "cpu")
    try:
        device = torch.device(name)
    except (RuntimeError, TypeError):
        device = None
    if device is None or device.type not in ("cpu", "cuda"):
        raise OptionError(f"unknown device {name!r}. Expected cpu, cuda or cuda:N.")
    if device.type == "cuda" and (device.index or 0) >= torch.cuda.device_count():
        count = torch.cuda.device_count()
        raise OptionError(f"there is no device {name}: torch sees {count} CUDA devices. Use cpu.")
    return device
