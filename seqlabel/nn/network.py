"""Builds the network that a recipe describes: embedders, an encoder, scores, an objective."""

import dataclasses
from collections.abc import Mapping
from typing import Any, cast

import torch
from torch import Tensor, nn

from seqlabel.arrays import Arrays, Bools
from seqlabel.errors import OptionError
from seqlabel.features import FEATURES, Feature
from seqlabel.nn.batch import Batch
from seqlabel.nn.embedder import Embedder
from seqlabel.nn.encoders import ENCODERS, Encoder
from seqlabel.nn.objectives import OBJECTIVES, Objective
from seqlabel.options import check_fields, options_of
from seqlabel.store.recipe import Part, Recipe


class Network(nn.Module):
    def __init__(
        self, recipe: Recipe, features: Mapping[str, Feature], allowed_transitions: Bools
    ) -> None:
        super().__init__()
        self.names = list(features)
        self.embedders = cast(list[Embedder], nn.ModuleList(map(Embedder, features.values())))
        encoder, options = recipe.encoder.resolve(ENCODERS, "encoder")
        tags = len(allowed_transitions) - 1
        input_width = sum(each.width for each in features.values())
        self.encoder: Encoder = encoder(options, input_width, tags)
        self.output = nn.Linear(self.encoder.width, tags)
        objective, options = recipe.objective.resolve(OBJECTIVES, "objective")
        self.objective: Objective = objective(options, allowed_transitions)

    def forward(self, batch: Batch) -> Tensor:
        """[batch, time, tag], or edge scores [batch, time, previous tag, tag]."""
        return self._scores(self.encoder(self._embed(batch), batch.lengths))

    def classify(self, batch: Batch, focus: int) -> Tensor:
        """The scores of some equally long windows, each as a sequence of one unit."""
        return self._scores(self.encoder.summarise(self._embed(batch), focus)[:, None])

    def _scores(self, hidden: Tensor) -> Tensor:
        return self.objective.normalise(self.output(hidden).float())

    def _embed(self, batch: Batch) -> Tensor:
        """[batch, time, width]"""
        units = len(batch.lengths) * batch.time
        pairs = zip(self.names, self.embedders, strict=True)
        vectors = torch.cat([embedder(*batch.bags[name], units) for name, embedder in pairs], dim=1)
        return vectors.view(len(batch.lengths), batch.time, -1)

    def weights(self) -> Arrays:
        """The parameters as a model file keeps them."""
        state = self.state_dict()
        for index, embedder in enumerate(self.embedders):
            state[f"embedders.{index}.vectors"] = embedder.table().detach()
        return {
            name: (tensor.half() if tensor.is_floating_point() else tensor.clone()).cpu().numpy()
            for name, tensor in state.items()
        }

    def load_weights(self, weights: Arrays) -> None:
        self.load_state_dict({name: torch.tensor(array) for name, array in weights.items()})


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


def check_plug_ins(recipe: Recipe) -> None:
    """An embedder is a class. Any function may make an encoder or an objective."""
    roles: list[tuple[Part, type]] = [(part, Feature) for part in recipe.embedders.values()]
    for part, base in [*roles, (recipe.encoder, Encoder), (recipe.objective, Objective)]:
        made: Any = part.plug_in
        if made is None:
            continue
        if not (
            issubclass(made, base)
            if isinstance(made, type)
            else callable(made) and base is not Feature
        ):
            raise OptionError(
                f"the plug-in {part.kind!r} is {made!r}; expected a subclass of {base.__name__}."
            )
        if base is Feature and made.unit not in ("char", "token"):
            raise OptionError(
                f"the plug-in {part.kind!r} has the unit {made.unit!r}; expected 'char' or 'token'."
            )
        check_fields(options_of(made), part.kind)
