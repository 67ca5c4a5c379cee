"""The base class of networks: the embedders and the encoder that a recipe describes."""

import dataclasses
from collections.abc import Mapping
from typing import Any, ClassVar, cast

import torch
from torch import Tensor, nn

from seqlabel.arrays import Arrays, nest
from seqlabel.errors import OptionError
from seqlabel.features import FEATURES, Feature
from seqlabel.nn.batch import Batch
from seqlabel.nn.embedders import Embedder, embedder_of
from seqlabel.nn.encoders import ENCODERS, Encoder
from seqlabel.options import NoOptions, read_options, table_of
from seqlabel.store.recipe import Recipe


class Network(nn.Module):
    """A subclass is built from a recipe, its features, and what `Predictor.outputs` returns."""

    Head: ClassVar[type] = NoOptions  # the options of the recipe's `head`
    objectives: ClassVar[Mapping[str, type[nn.Module]]]
    labels_units: ClassVar[bool] = False

    def __init__(self, recipe: Recipe, features: Mapping[str, Feature], tags: int) -> None:
        super().__init__()
        self.names = list(features)
        self.embedders = cast(list[Embedder], nn.ModuleList(map(embedder_of, features.values())))
        encoder, options = recipe.encoder.resolve(ENCODERS, "encoder")
        input_width = sum(each.width for each in features.values())
        self.encoder: Encoder = encoder(options, input_width, tags)

    @classmethod
    def spelled_out(cls, recipe: Recipe) -> Recipe:
        """Return the recipe with its parts checked and their defaults written in, so that a stored
        model does not depend on what the defaults become."""
        if not cls.labels_units and (
            recipe.encoder.is_built_in("tensor") or recipe.objective.plug_in
        ):
            raise OptionError(
                f"the tensor encoder and objectives of your own score the tags of units, and "
                f"{recipe.task.kind} has none. Choose another."
            )
        return dataclasses.replace(
            recipe,
            embedders={
                name: part.spelled_out(FEATURES, f"embedders.{name}")
                for name, part in recipe.embedders.items()
            },
            encoder=recipe.encoder.spelled_out(ENCODERS, "encoder"),
            head=table_of(cls._head_options(recipe)),
            objective=recipe.objective.spelled_out(cls.objectives, "objective"),
        )

    @classmethod
    def _head_options(cls, recipe: Recipe) -> Any:
        return read_options(cls.Head, recipe.head, "head")

    def _objective(self, recipe: Recipe, *arguments: Any) -> Any:
        objective, options = recipe.objective.resolve(self.objectives, "objective")
        return objective(options, *arguments)

    def _embed(self, batch: Batch) -> Tensor:
        """Return all the embedders' vectors side by side, [batch, time, width]."""
        shape = len(batch.lengths), batch.time
        pairs = zip(self.names, self.embedders, strict=True)
        return torch.cat([embedder(*batch.bags[name], *shape) for name, embedder in pairs], dim=2)

    def weights(self) -> Arrays:
        """Return the parameters as a model file keeps them."""
        state = self.state_dict()
        for index, embedder in enumerate(self.embedders):
            state |= nest(f"embedders.{index}", embedder.stored())
        return {
            name: (tensor.half() if tensor.is_floating_point() else tensor.clone()).cpu().numpy()
            for name, tensor in state.items()
        }

    def load_weights(self, weights: Arrays) -> None:
        self.load_state_dict({name: torch.tensor(array) for name, array in weights.items()})
