"""Networks that weigh the gaps of a text, whichever way they are run."""

import dataclasses
from abc import ABC, abstractmethod
from collections.abc import Mapping

import numpy as np

from seqlabel import kernel
from seqlabel.arrays import Floats, Ints, offsets_of, ranges
from seqlabel.features.base import Bags
from seqlabel.features.layout import window_bags
from seqlabel.runtime.folded import compile_network
from seqlabel.runtime.folding import fold
from seqlabel.runtime.scorer import Scorer, WindowScorer
from seqlabel.store.model_data import ModelData
from seqlabel.text import gaps, markup
from seqlabel.text.screen import Screen
from seqlabel.text.units import Units, code_points
from seqlabel.text.windows import WindowOptions, Windows

TAGS = 2  # the sentence goes on, or ends
ALLOWED_TRANSITIONS = np.ones((TAGS + 1, TAGS + 1), bool)

RUN = 128  # units that a sequence network scores at a time, counted from a paragraph's start

_BATCH = 1 << 14  # units
PIECE = np.dtype([("start", np.int64), ("end", np.int64), ("odds", np.float64)])


class Classifier(ABC):
    def __init__(self, data: ModelData, options: WindowOptions) -> None:
        self.data = data
        self.options = options
        self.has_probabilities = data.has_probabilities
        self.screen = Screen(data.tables.get("screen", np.zeros(0))) if options.has_screen else None

    @abstractmethod
    def _logits(self, windows: Windows) -> Floats:
        """Return the network's log-odds of an end at each gap."""

    def kinds_of(self, text: str) -> bytes:
        """Return the byte for each character in which the model's blocks are found."""
        codes = code_points(text)
        return markup.sketch_of(codes) if self.options.has_structure else gaps.classes_of(codes)

    def boundary_logits(self, text: str, split_lines: bool = False) -> tuple[Ints, Floats]:
        """Return the gaps, and the log-odds of an end at each: infinite where a block ends."""
        blocks = list(markup.blocks(self.kinds_of(text), split_lines))
        places = np.array([block.end for block in blocks], np.int64)
        odds = np.full(len(blocks), np.inf)
        if prose := [block for block in blocks if not block.is_code]:
            paragraphs = [text[block.start : block.end] for block in prose]
            windows = Windows.of(paragraphs, self.options, self.data.normaliser)
            inner = self._screened_logits(windows)
            is_kept = windows.is_marked | (inner >= self.options.min_unmarked)
            shifts = np.array([block.start for block in prose]) - windows.starts
            owners = np.searchsorted(windows.starts, windows.gaps, side="right") - 1
            places = np.append((windows.gaps + shifts[owners])[is_kept], places)
            odds = np.append(inner[is_kept], odds)
        order = np.argsort(places)
        return places[order], odds[order]

    def _screened_logits(self, windows: Windows) -> Floats:
        if not self.screen:
            return self._logits(windows)
        odds = self.screen.odds(windows.screen_keys())
        is_doubtful = np.abs(odds) < windows.margins
        blend, own = self.options.blend, self._logits(windows.only(is_doubtful))
        odds[is_doubtful] = (1 - blend) * own + blend * odds[is_doubtful]
        return odds


class SequenceClassifier(Classifier):
    """Reads a paragraph in runs of units, with the window's `before` and `after` as margins.

    The network may have a third tag, for a pause, after which the sentence goes on too.
    """

    def __init__(self, network: Scorer, options: WindowOptions) -> None:
        super().__init__(network.data, options)
        self.network = network
        self.has_probabilities = network.has_probabilities

    def _logits(self, windows: Windows) -> Floats:
        units, options = windows.units, self.options
        counts = -(-units.lengths // RUN)
        firsts, lasts = (
            np.repeat(each, counts) for each in (units.offsets[:-1], units.offsets[1:])
        )
        runs = firsts + RUN * ranges(np.zeros_like(counts), counts)
        starts = np.maximum(runs - options.before, firsts)
        lengths = np.minimum(runs + RUN + options.after, lasts) - starts
        odds = []
        for at in range(0, len(runs), _BATCH // RUN):
            own = slice(at, at + _BATCH // RUN)
            scores = self.network.scores(_taken(units, starts[own], lengths[own]))
            odds.append(scores[:, 1] - np.logaddexp.reduce(scores[:, ::2], axis=1))
        lasts = windows.nexts - 1  # the unit before each gap
        owners = np.searchsorted(runs, lasts, side="right") - 1
        places = (offsets_of(lengths)[:-1] - starts)[owners] + lasts
        return np.concatenate(odds).take(places).astype(np.float64)


def _taken(units: Units, starts: Ints, lengths: Ints) -> Units:
    """Return some stretches of units as sequences of their own."""
    if units.sizes is None:
        characters, sizes = ranges(starts, lengths), None
    else:
        first, last = units.bounds[starts], units.bounds[starts + lengths]
        characters, sizes = ranges(first, last - first), units.sizes[ranges(starts, lengths)]
    return Units(units.raw[characters], units.normalised[characters], lengths, sizes)


class WindowClassifier(Classifier):
    """Reads a window round each gap."""

    @abstractmethod
    def scores(self, bags: Mapping[str, Bags], windows: int) -> Floats:
        """[window, tag], from the bags of windows laid end to end."""

    def _logits(self, windows: Windows) -> Floats:
        odds = np.empty(len(windows.gaps))
        bags = self.data.bags(windows.units)
        step = _BATCH // self.options.size
        for start in range(0, len(odds), step):
            chosen = np.arange(start, min(start + step, len(odds)))
            scores = self.scores(window_bags(bags, windows, chosen), len(chosen))
            odds[chosen] = scores[:, 1] - scores[:, 0]
        return odds


def own_scores(transitions: Floats) -> Floats:
    """[tag]: what the transitions add to a window, which to an objective is a sequence of one."""
    return transitions[-1, :-1] + transitions[:-1, -1]


class NetworkClassifier(WindowClassifier):
    def __init__(self, network: WindowScorer, options: WindowOptions) -> None:
        super().__init__(network.data, options)
        self.network = network
        self.has_probabilities = network.has_probabilities

    def scores(self, bags: Mapping[str, Bags], windows: int) -> Floats:
        scores = self.network.window_scores(bags, self.options.size, self.options.focus)
        return scores + own_scores(self.network.transitions)


class NumpyClassifier(WindowClassifier):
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
        self.splitter = kernel.native.Splitter(
            network,
            gaps.character_classes(),
            options.before,
            options.opener,
            markup.sketch_table() if options.has_structure else b"",
            self.screen.weights.tobytes() if self.screen else b"",
            options.screen,
            options.marked_screen * options.screen,
            options.blend,
            options.min_unmarked,
        )

    def boundary_logits(self, text: str, split_lines: bool = False) -> tuple[Ints, Floats]:
        pieces = np.frombuffer(self.splitter.pieces(text, split_lines, -np.inf), PIECE)
        return pieces["end"], pieces["odds"]
