"""The twin of `nn.networks.roles`: a sentence is encoded once, and a head tags each frame."""

from dataclasses import dataclass

import numpy as np

from seqlabel.arrays import Bools, Floats, offsets_of, ranges
from seqlabel.errors import OptionError
from seqlabel.options import between, read_options
from seqlabel.runtime.dense.base import Encoder, Weights
from seqlabel.runtime.dense.embeddings import Embeddings
from seqlabel.runtime.dense.network import ENCODERS
from seqlabel.runtime.dense.recurrent import BiLstm, BiLstmOptions
from seqlabel.store.model_data import ModelData
from seqlabel.store.recipe import Recipe
from seqlabel.text.rows import NO_PREDICATE
from seqlabel.text.units import Units


@dataclass(frozen=True)
class RoleHeadOptions:
    hidden: int = between(0, 4096, default=0)  # of its BiLSTM, in each direction; 0 has no head


def distance_embedder(recipe: Recipe) -> str:
    """Return the name of the embedder that feeds a head. Raises if the recipe cannot have one."""
    *shared, (name, last) = recipe.embedders.items()
    is_blind = not any(part.is_built_in("distance", "predicate") for _, part in shared)
    if not (shared and is_blind and last.is_built_in("distance")):
        raise OptionError(
            "with head.hidden, only the head may know the predicate. Expected a distance embedder "
            "after all the others, and no other of the kinds distance and predicate."
        )
    if recipe.encoder.is_built_in("tensor"):
        raise OptionError("head.hidden needs a state for each unit. Choose another encoder.")
    return name


class RoleNetwork:
    """Scores the rows of a network with a head. Raises Inconsistent if its weights do not fit."""

    def __init__(self, data: ModelData, allowed_transitions: Bools) -> None:
        self.data, recipe = data, data.recipe
        self.transitions = data.transitions(allowed_transitions)
        self.has_probabilities = data.has_probabilities
        weights, tags = Weights(data), len(allowed_transitions) - 1
        self._embeddings = Embeddings(data.features.values(), weights)
        self._width = width = data.features[distance_embedder(recipe)].width
        kind, options = recipe.encoder.resolve(ENCODERS, "encoder")
        self._encoder: Encoder = kind(options, weights, self._embeddings.width - width, tags)
        self._finder = weights.linear("output", self._encoder.width, tags)

        head, hidden = weights.within("head"), read_options(RoleHeadOptions, recipe.head, "head")
        self._unit = head.linear("unit", self._encoder.width, width)
        self._predicate = head.linear("predicate", self._encoder.width, 2 * width)
        self._reader = BiLstm(BiLstmOptions(hidden=hidden.hidden), head, width, tags)
        self._output = head.linear("output", width + self._reader.width, tags)
        if recipe.objective.kind != "softmax":
            weights.take("objective.transitions", tags + 1, tags + 1)
        weights.check_all_used()

    def scores(self, units: Units) -> Floats:
        """Return the scores [unit, tag]. A row that reads like the one before shares its states."""
        vectors = self._embeddings(list(self.data.bags(units).values()))
        inputs, distances = np.hsplit(vectors, [-self._width])
        lengths = np.ascontiguousarray(units.lengths, np.int64)
        rows = np.split(inputs, units.offsets[1:-1])
        is_new = ~np.array([False, *map(np.array_equal, rows, rows[1:])])
        states = self._encoder(inputs[is_new.repeat(lengths)], lengths[is_new])
        firsts = offsets_of(lengths[is_new])[is_new.cumsum() - 1]  # [row], among the states

        places = np.full(len(rows), NO_PREDICATE) if units.predicates is None else units.predicates
        is_frame = places != NO_PREDICATE
        in_frame, owners = is_frame.repeat(lengths), ranges(firsts, lengths)
        scores = np.empty((len(vectors), self._output.width), np.float32)
        if not is_frame.all():
            scores[~in_frame] = self._finder(states[owners[~in_frame]])
        if is_frame.any():
            predicates = self._predicate(states[(firsts + places)[is_frame]])
            scale, shift = np.hsplit(predicates.repeat(lengths[is_frame], 0), 2)
            mixed = self._unit(states)[owners[in_frame]] * (1 + scale) + shift + distances[in_frame]
            read = self._reader(np.maximum(mixed, 0, out=mixed), lengths[is_frame])
            scores[in_frame] = self._output(np.hstack([mixed, read]))
        return scores
