"""The network that scores the tags of each unit."""

from collections.abc import Mapping

from torch import Tensor, nn

from seqlabel.arrays import Bools
from seqlabel.features import Feature
from seqlabel.nn import folded
from seqlabel.nn.batch import Batch
from seqlabel.nn.networks.base import Network
from seqlabel.nn.objectives import OBJECTIVES, Objective
from seqlabel.store.recipe import Recipe


class Labeller(Network):
    objectives = OBJECTIVES
    labels_units = True

    def __init__(
        self, recipe: Recipe, features: Mapping[str, Feature], allowed_transitions: Bools
    ) -> None:
        tags = len(allowed_transitions) - 1
        super().__init__(recipe, features, tags)
        self.output = nn.Linear(self.encoder.width, tags)
        self.objective: Objective = self._objective(recipe, allowed_transitions)

    def forward(self, batch: Batch) -> Tensor:
        """Return scores [batch, time, tag], or edge scores [batch, time, previous tag, tag]."""
        if self.training and folded.is_foldable(self.embedders, self.encoder):
            pairs = [batch.bags[name] for name in self.names]
            shape = len(batch.lengths), batch.time
            scores = folded.scores(self.embedders, self.encoder, self.output, pairs, shape)
            return self.objective.normalise(scores.float())
        return self._scores(self.encoder(self._embed(batch), batch.lengths))

    def classify(self, batch: Batch, focus: int) -> Tensor:
        """Score some equally long windows, each as a sequence of one unit."""
        return self._scores(self.encoder.summarise(self._embed(batch), focus)[:, None])

    def _scores(self, hidden: Tensor) -> Tensor:
        return self.objective.normalise(self.output(hidden).float())
