"""The student: the network of `roles-fast`, which also learns to give a transformer's states."""

import random
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from benchmarks.reduced_vectors import piece_vectors, principal_axes
from benchmarks.roles.examples import Example, syntax_labels
from benchmarks.roles.learning import CPU, Outputs, Tagger
from seqlabel.arrays import Floats
from seqlabel.corpus.labelled import Labelled
from seqlabel.nn.batch import Batch
from seqlabel.store.model_data import ModelData
from seqlabel.store.recipe import read_recipe
from seqlabel.text.tags import PREDICATE, Tagset
from seqlabel.text.units import Units, code_points
from seqlabel.training.embedders import InitialParts
from seqlabel.training.learner import Learner
from seqlabel.training.preparing import completed
from seqlabel.training.process_group import ProcessGroup

RECIPES = {"en": "roles-fast", "zh": "roles-chinese"}
_COMPONENTS = 96  # of the transformer's states, which the encoder also learns to give
_RENAMED = 0.12  # the share of English names that are replaced by a predicate's word


def settings(language: str) -> dict[str, Any]:
    """Return the changes to the recipe."""
    if language == "en":
        vectors = piece_vectors("google-bert/bert-base-uncased", 80, 21_000)
        return {"embedders.token.vectors": vectors, "embedders.token.min_count": 10}
    vectors = piece_vectors("google-bert/bert-base-chinese", 48, 8000)
    return {"embedders.char.vectors": vectors, "embedders.suffix.vectors": vectors}


class Student(Tagger):
    def __init__(self, language: str, examples: Sequence[Example], tagset: Tagset) -> None:
        task = {"task.unit": "token", "task.labels": list(tagset.labels)}
        recipe = completed(read_recipe(RECIPES[language], settings(language) | task))
        sentences = [Labelled.of_tokens(each.tokens, 0) for each in examples]
        words = {token for each in examples for token in each.tokens}
        given = InitialParts.read(recipe, None)
        self._learner = Learner(recipe, sentences, words, given, ProcessGroup("cpu"))
        network = self._learner.network
        super().__init__(language, network.encoder.width, network.head)
        self.network, self._tagset = network, tagset

        sample = torch.from_numpy(np.concatenate([each.states for each in examples[::20]])).float()
        axes = principal_axes(sample / sample.std(0), _COMPONENTS) / sample.std(0)[:, None]
        self._axes = axes / (sample @ axes).std(0)
        self._centre = sample.mean(0) @ self._axes
        self.imitation = nn.Linear(network.encoder.width, _COMPONENTS)

        self._random, self._name = random.Random(0), syntax_labels(language)[0].index("PROPN")
        words = {each.tokens[at] for each in examples for at in each.predicates}
        self._names = sorted(each.title() for each in words if each.islower() and len(each) < 9)

    def encode(self, batch: Sequence[Example], lengths: Tensor) -> Tensor:
        tokens = [" " + token for each in batch for token in self._renamed(each)]
        raw, learner = code_points("".join(tokens)), self._learner
        sizes = np.array([len(each) for each in tokens])
        units = Units(raw, learner.normaliser.table.take(raw), lengths.numpy(), sizes)
        inputs = Batch.of(learner.model_data({}).bags(units), units.lengths, CPU)
        return self.network.encode(inputs)[0]

    def _renamed(self, example: Example) -> list[str]:
        """Replace some names by words such as Cook and Marks, which are predicates elsewhere."""
        tokens = list(example.tokens)
        is_name = (example.syntax[:, 0] == self._name) & (example.is_predicate < 0.1)
        for at in np.flatnonzero(is_name) if self.training else ():
            if tokens[at].istitle() and self._random.random() < _RENAMED:
                tokens[at] = self._random.choice(self._names)
        return tokens

    def loss(self, batch: Sequence[Example], found: Outputs) -> Tensor:
        states = torch.from_numpy(np.concatenate([each.states for each in batch]))
        with torch.autocast("cpu", enabled=False):
            components = states.float() @ self._axes - self._centre
        error = (self.imitation(found.states) - components).square().mean(1).sum()
        return super().loss(batch, found) + 2 * error

    @torch.no_grad()
    def model_data(self, argument_bias: float, parsed_share: float) -> ModelData:
        """Return the network as a model keeps it. A bias is added to the scores of arguments, and
        the frames go a share of the way towards those that are read off a tree."""
        network, opens = self.network, self._tagset.numbers["B", PREDICATE]
        network.embedders[-1].vectors.copy_(self.distances.weight + parsed_share * self.parsed)
        network.output.weight.zero_()[opens] = self.finder.weight[0]
        network.output.bias.fill_(-30)[0] = 0
        network.output.bias[opens] = self.finder.bias[0]
        weights = network.weights()
        weights["head.output.bias"][0] -= argument_bias
        return self._learner.model_data({name: _coarse(each) for name, each in weights.items()})


def _coarse(weights: Floats) -> Floats:
    """Round a large matrix to a grid of about a tenth of its spread, so that it compresses."""
    if weights.size < 20_000:
        return weights
    step = 2 ** np.floor(np.log2(weights.astype(np.float32).std() / 8))
    return (np.rint(weights.astype(np.float32) / step) * step + 0.0).astype(np.float16)
