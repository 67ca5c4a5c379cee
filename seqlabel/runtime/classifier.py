"""Networks that weigh the gaps of a text, whichever way they are run."""

import dataclasses
from abc import ABC, abstractmethod
from collections.abc import Mapping

import numpy as np

from seqlabel import kernel
from seqlabel.arrays import Floats, Ints
from seqlabel.features.base import Bags
from seqlabel.runtime.folded import compile_network, obstacle_to_folding
from seqlabel.runtime.folding import fold
from seqlabel.runtime.scorer import WindowScorer, unfolded_scorer
from seqlabel.store.model_data import ModelData
from seqlabel.text import gaps
from seqlabel.text.units import code_points
from seqlabel.text.windows import WindowOptions, Windows

TAGS = 2  # the sentence goes on, or ends
ALLOWED_TRANSITIONS = np.ones((TAGS + 1, TAGS + 1), bool)

_BATCH = 1 << 14  # units
_PIECE = np.dtype([("start", np.int64), ("end", np.int64), ("odds", np.float64)])


class Classifier(ABC):
    def __init__(self, data: ModelData, options: WindowOptions) -> None:
        self.data = data
        self.options = options
        self.has_probabilities = data.has_probabilities

    @abstractmethod
    def scores(self, bags: Mapping[str, Bags], windows: int) -> Floats:
        """[window, tag], from the bags of windows laid end to end."""

    def weigh(self, text: str, split_lines: bool = False) -> tuple[Ints, Floats]:
        """The gaps, and the log-odds of an end at each: infinite where a paragraph ends."""
        found = list(gaps.paragraphs(gaps.classes_of(code_points(text)), split_lines))
        if not found:
            return np.zeros(0, np.int64), np.zeros(0)
        starts, ends = np.array(found).T
        windows = Windows.of([text[a:b] for a, b in found], self.options, self.data.normaliser)
        owners = np.searchsorted(windows.starts, windows.gaps, side="right") - 1
        places = np.append(windows.gaps + (starts - windows.starts)[owners], ends)
        odds = np.append(self._odds(windows), np.full(len(ends), np.inf))
        order = np.argsort(places)
        return places[order], odds[order]

    def _odds(self, windows: Windows) -> Floats:
        odds = np.empty(len(windows.gaps))
        bags = self.data.bags(windows.units)
        step = _BATCH // self.options.size
        for start in range(0, len(odds), step):
            chosen = np.arange(start, min(start + step, len(odds)))
            units = windows.units_at(chosen).ravel()
            scores = self.scores({name: bags[name].take(units) for name in bags}, len(chosen))
            odds[chosen] = scores[:, 1] - scores[:, 0]
        return odds


def classifier_for(data: ModelData, options: WindowOptions, device: str | None) -> Classifier:
    if device is not None or obstacle_to_folding(data, options.unit):
        return NetworkClassifier(unfolded_scorer(data, ALLOWED_TRANSITIONS, device), options)
    is_compiled = kernel.native and (options.unit, options.at) == ("token", "ends")
    return (CompiledClassifier if is_compiled else NumpyClassifier)(data, options)


def own_scores(transitions: Floats) -> Floats:
    """[tag]: what the transitions add to a window, which to an objective is a sequence of one."""
    return transitions[-1, :-1] + transitions[:-1, -1]


class NetworkClassifier(Classifier):
    def __init__(self, network: WindowScorer, options: WindowOptions) -> None:
        super().__init__(network.data, options)
        self.network = network
        self.has_probabilities = network.has_probabilities

    def scores(self, bags: Mapping[str, Bags], windows: int) -> Floats:
        scores = self.network.window_scores(bags, self.options.size, self.options.focus)
        return scores + own_scores(self.network.transitions)


class NumpyClassifier(Classifier):
    def __init__(self, data: ModelData, options: WindowOptions) -> None:
        super().__init__(data, options)
        folded, own = fold(data, TAGS), own_scores(data.transitions(ALLOWED_TRANSITIONS))
        self.folded = dataclasses.replace(folded, output_bias=folded.output_bias + own)

    def scores(self, bags: Mapping[str, Bags], windows: int) -> Floats:
        size = self.folded.size
        # [window, place, position, hidden]: a unit's last position is the window that it opens.
        rows = self.folded.rows_of(bags).reshape(windows, size, size, -1)
        own = rows[:, np.arange(size), np.arange(size)[::-1]]
        return self.folded.scores(self.folded.bias + own.sum(axis=1))


class CompiledClassifier(NumpyClassifier):
    def __init__(self, data: ModelData, options: WindowOptions) -> None:
        assert kernel.native
        super().__init__(data, options)
        network = compile_network(data, self.folded)
        classes = gaps.character_classes()
        self.splitter = kernel.native.Splitter(network, classes, options.before, options.opener)

    def weigh(self, text: str, split_lines: bool = False) -> tuple[Ints, Floats]:
        pieces = np.frombuffer(self.splitter.pieces(text, split_lines, -np.inf), _PIECE)
        return pieces["end"], pieces["odds"]
