"""The network of semantic roles, which may read a sentence once for all of its predicates.

With a `head`, the encoder knows nothing of the predicate. The predicate's state p then scales and
shifts each unit's state h, as in FiLM (Perez et al. 2018), and a small BiLSTM reads the result:

    x = relu(U h * (1 + S p) + T p + distance)        scores = W [x; BiLSTM(x)]
"""

import dataclasses
from collections.abc import Mapping

import torch
from torch import Tensor, nn

from seqlabel.arrays import Bools
from seqlabel.features import Feature
from seqlabel.features.predicate import Distance
from seqlabel.nn.batch import Batch
from seqlabel.nn.embedders import embedder_of
from seqlabel.nn.encoders.recurrent import BiLstm
from seqlabel.nn.networks.labeller import Labeller
from seqlabel.runtime.dense.recurrent import BiLstmOptions
from seqlabel.runtime.dense.roles import RoleHeadOptions, distance_embedder
from seqlabel.store.recipe import Recipe


class RoleHead(nn.Module):
    def __init__(self, input_width: int, width: int, hidden: int, tags: int) -> None:
        super().__init__()
        self.unit = nn.Linear(input_width, width)
        self.predicate = nn.Linear(input_width, 2 * width)
        self.encoder = BiLstm(BiLstmOptions(hidden=hidden), width, tags)
        self.output = nn.Linear(width + self.encoder.width, tags)

    def forward(
        self, states: Tensor, lengths: Tensor, sentences: Tensor, places: Tensor, distances: Tensor
    ) -> Tensor:
        """Return what `output` reads, [frame, time, width]. `states` and `lengths` are by
        sentence. Each frame has a sentence, a predicate's place, and `distances` [time, width]."""
        scale, shift = self.predicate(states[sentences, places])[:, None].chunk(2, dim=2)
        units = self.unit(states).index_select(0, sentences)
        inputs = torch.addcmul(shift + distances.to(shift.dtype), units, 1 + scale).relu()
        return torch.cat([inputs, self.encoder(inputs, lengths[sentences])], dim=2)


class RoleLabeller(Labeller):
    """With a head, its own `output` only finds the predicates."""

    Head = RoleHeadOptions

    def __init__(
        self, recipe: Recipe, features: Mapping[str, Feature], allowed_transitions: Bools
    ) -> None:
        hidden = self._head_options(recipe).hidden
        name = distance_embedder(recipe) if hidden else None
        shared = {key: each for key, each in features.items() if key != name}
        super().__init__(recipe, shared, allowed_transitions)
        self.head = None
        if name:
            self._distance_width = features[name].width
            self.names.append(name)
            self.embedders.append(embedder_of(features[name]))
            sizes = self.encoder.width, self._distance_width, hidden, self.output.out_features
            self.head = RoleHead(*sizes)

    @classmethod
    def spelled_out(cls, recipe: Recipe) -> Recipe:
        spelled = super().spelled_out(recipe)
        if not spelled.head["hidden"]:
            return dataclasses.replace(spelled, head={})
        distance_embedder(spelled)  # raises now, before any corpus is read
        return spelled

    def forward(self, batch: Batch) -> Tensor:
        if self.head is None:
            return super().forward(batch)
        states, distances = self.encode(batch)
        ids, owners = batch.bags[self.names[-1]]
        predicates = owners[ids == Distance.AT_PREDICATE]
        rows, places = predicates // batch.time, predicates % batch.time
        scores = self._scores(states)
        if not len(rows):  # every parameter needs a gradient, where processes share the training
            return scores + 0 * sum(each.sum() for each in self.head.parameters())
        hidden = self.head(states, batch.lengths, rows, places, distances[rows])
        return scores.index_copy(0, rows, self.head.output(hidden).float())

    def encode(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """Return what a head reads: the encoder's states, and the distance embedder's vectors."""
        vectors, width = self._embed(batch), self._distance_width
        return self.encoder(vectors[..., :-width], batch.lengths), vectors[..., -width:]
