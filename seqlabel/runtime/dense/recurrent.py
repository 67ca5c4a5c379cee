"""Recurrent encoders: Elman's simple network, the LSTM and the BiLSTM."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from seqlabel.arrays import Floats, Ints
from seqlabel.errors import OptionError
from seqlabel.options import between, one_of
from seqlabel.runtime.dense.base import Encoder, Precision, Weights
from seqlabel.runtime.dense.layers import Linear


@dataclass(frozen=True)
class RecurrentOptions(Precision):
    hidden: int = between(1, 4096, default=128)  # in each direction
    layers: int = between(1, 12, default=1)
    dropout: float = between(0.0, 0.95, default=0.0)  # on the input of each layer
    before: int = between(0, 4096, default=0)  # the width of a tanh layer under the recurrence
    after: int = between(0, 4096, default=0)  # and of one over it


@dataclass(frozen=True)
class LstmOptions(RecurrentOptions):
    memory: int = between(0, 10_000, default=0)  # the most steps that a cell remembers at first
    summing: bool = False  # whether the cells start out by adding up their inputs

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.summing and self.memory:
            raise OptionError("summing and memory both say how the gates start. Set memory to 0.")


@dataclass(frozen=True)
class BiLstmOptions(LstmOptions):
    # Where a window round a gap is read out: where each direction ends, or where it meets the gap.
    readout: str = one_of(("ends", "gap"), default="ends")


def readout_places(options: RecurrentOptions, size: int, focus: int) -> tuple[int, int]:
    """Return the units of a window whose forward and whose backward state stand for it."""
    if isinstance(options, BiLstmOptions) and options.readout == "gap":
        return focus, min(focus + 1, size - 1)
    return size - 1, 0


class Rnn(Encoder):
    Options: ClassVar[type] = RecurrentOptions
    name, gates = "rnn", 1
    directions: ClassVar[tuple[str, ...]] = ("",)  # how the names of their weights end

    def __init__(self, options: RecurrentOptions, weights: Weights, width: int, tags: int) -> None:
        self._options, self._hidden, self._bits = options, options.hidden, options.bits
        self._before = self._tanh_layer(weights, "before", width, options.before)
        width, self._stack = options.before or width, []
        for depth in range(options.layers):
            self._stack.append(
                [self._cell(weights, f"l{depth}{end}", width) for end in self.directions]
            )
            width = len(self.directions) * options.hidden
        self._after = self._tanh_layer(weights, "after", width, options.after)
        self.width = options.after or width

    def __call__(self, vectors: Floats, lengths: Ints) -> Floats:
        states = self._states(vectors, lengths)
        return self._after(states) if self._after else states

    def summarise(self, vectors: Floats, size: int, focus: int) -> Floats:
        """Return one state of each direction for each window."""
        states = self._states(vectors, np.full(len(vectors) // size, size))
        onward, back = (states[at::size] for at in readout_places(self._options, size, focus))
        states = np.hstack([onward[:, : self._hidden], back[:, self._hidden :]])
        return self._after(states) if self._after else states

    def _tanh_layer(self, weights: Weights, name: str, inputs: int, width: int) -> Linear | None:
        return (
            weights.linear(f"encoder.{name}.0", inputs, width, "tanh", self._bits)
            if width
            else None
        )

    def _cell(self, weights: Weights, suffix: str, width: int) -> tuple[Linear, Linear]:
        """Return the layers that a step applies to its input and to the previous state."""

        def layer(kind: str, inputs: int) -> Linear:
            stack, sums = f"encoder.{self.name}", self.gates * self._hidden
            weight = weights.take(f"{stack}.weight_{kind}_{suffix}", sums, inputs)
            return Linear(
                weight, weights.take(f"{stack}.bias_{kind}_{suffix}", sums), bits=self._bits
            )

        return layer("ih", width), layer("hh", self._hidden)

    def _states(self, vectors: Floats, lengths: Ints) -> Floats:
        states = self._before(vectors) if self._before else vectors
        for cells in self._stack:
            below, states = states, np.empty((len(states), len(cells) * self._hidden), np.float32)
            for direction, (of_input, feedback) in enumerate(cells):
                feedback.recur(of_input(below), lengths, direction > 0, states)
        return states


class Lstm(Rnn):
    Options: ClassVar[type] = LstmOptions
    name, gates = "lstm", 4


class BiLstm(Lstm):
    Options = BiLstmOptions
    directions = ("", "_reverse")

    def last(self, states: Floats, offsets: Ints) -> Floats:
        if self._after:  # which has mixed the two directions
            return (states[offsets[1:] - 1] + states[offsets[:-1]]) / 2
        ends = states[offsets[1:] - 1]  # the backward direction ends at the first unit
        ends[:, self._hidden :] = states[offsets[:-1], self._hidden :]
        return ends
