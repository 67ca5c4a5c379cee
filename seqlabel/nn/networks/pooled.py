"""The networks that make one vector of a whole text: to classify it, or to compare it."""

import itertools
from collections.abc import Mapping
from typing import ClassVar

import torch
from torch import Tensor, nn

from seqlabel.features import Feature
from seqlabel.nn.batch import Batch, mask_of
from seqlabel.nn.encoders.base import ACTIVATIONS, dropout
from seqlabel.nn.losses import CrossEntropy, Pairwise
from seqlabel.nn.networks.base import Network
from seqlabel.runtime.pooled import Pooling
from seqlabel.store.recipe import Recipe


class Pooled(Network):
    """Pools the encoder's vectors, and passes the result through feed-forward layers.
    `runtime.pooled` does the same without torch."""

    Head = Pooling

    def __init__(self, recipe: Recipe, features: Mapping[str, Feature], outputs: int) -> None:
        """With no `outputs` there is no output layer."""
        super().__init__(recipe, features, 0)
        self.options: Pooling = self._head_options(recipe)
        widths = [self.encoder.width, *self.options.layers]
        self.width = outputs or widths[-1]
        self.head = nn.ModuleList(itertools.starmap(nn.Linear, itertools.pairwise(widths)))
        self.output = nn.Linear(widths[-1], outputs) if outputs else None
        self.objective = self._objective(recipe)

    def forward(self, batch: Batch) -> Tensor:
        """Return a vector for each text, [batch, width]."""
        options = self.options
        vectors = self._pool(self.encoder(self._embed(batch), batch.lengths), batch.lengths)
        for layer in self.head:
            inputs = dropout(vectors, options.dropout, self.training)
            vectors = ACTIVATIONS[options.activation](layer(inputs))
        if self.output:
            vectors = self.output(dropout(vectors, options.dropout, self.training))
        return vectors.float()

    def _pool(self, states: Tensor, lengths: Tensor) -> Tensor:
        if self.options.pooling == "last":
            return self.encoder.last(states, lengths)
        mask = mask_of(lengths, states.shape[1])[..., None]
        if self.options.pooling == "max":
            return states.masked_fill(~mask, -torch.inf).max(1).values
        sums = (states * mask).sum(1)
        return sums / lengths[:, None] if self.options.pooling == "mean" else sums


class Classifier(Pooled):
    objectives: ClassVar = {"softmax": CrossEntropy}


class Ranker(Pooled):
    """The DSSM of Huang et al. (2013). Queries and documents go through the same weights."""

    objectives: ClassVar = {"pairwise": Pairwise}
