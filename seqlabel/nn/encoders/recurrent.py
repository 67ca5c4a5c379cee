"""Recurrent encoders: Elman's simple network, the LSTM, and the BiLSTM, each of any depth."""

from typing import Any, ClassVar

import torch
from torch import Tensor, nn
from torch.nn.utils import rnn

from seqlabel.nn.batch import mirrored
from seqlabel.nn.devices import run_recurrent
from seqlabel.nn.encoders.base import Encoder, dropout
from seqlabel.runtime.dense.recurrent import (
    BiLstmOptions,
    LstmOptions,
    RecurrentOptions,
    readout_places,
)

_OPEN = 6  # the bias of a forget gate that keeps 99.75% at each step


class Recurrent(Encoder):
    Options: ClassVar[type] = RecurrentOptions
    cell: ClassVar[type[nn.RNN] | type[nn.LSTM]]
    name: ClassVar[str]  # of its weights in a model file
    directions: ClassVar[int] = 1

    def __init__(self, options: RecurrentOptions, input_width: int, tags: int) -> None:
        super().__init__(options, input_width, tags)
        states = self.directions * options.hidden
        self.width = options.after or states
        self.before = _layer(input_width, options.before)
        stack = self.cell(
            options.before or input_width,
            options.hidden,
            options.layers,
            batch_first=True,
            dropout=options.dropout if options.layers > 1 else 0,
            bidirectional=self.directions == 2,
        )
        self.add_module(self.name, stack)
        self.after = _layer(states, options.after)

    @property
    def stack(self) -> Any:
        return self.get_submodule(self.name)

    def forward(self, vectors: Tensor, lengths: Tensor) -> Tensor:
        vectors = self.before(dropout(vectors, self.options.dropout, self.training))
        if self.directions == 1:  # padding comes after all that matters
            return self._finish(run_recurrent(self.stack, vectors)[0])
        return self._finish((self._packed if vectors.is_cuda else self._flipped)(vectors, lengths))

    def summarise(self, vectors: Tensor, focus: int) -> Tensor:
        """Return one state of each direction for each window."""
        vectors = self.before(dropout(vectors, self.options.dropout, self.training))
        states, hidden = run_recurrent(self.stack, vectors)[0], self.options.hidden
        onward, back = readout_places(self.options, vectors.shape[1], focus)
        return self._finish(torch.cat([states[:, onward, :hidden], states[:, back, hidden:]], 1))

    def _finish(self, states: Tensor) -> Tensor:
        is_hidden = self.training and self.options.after > 0
        return self.after(dropout(states, self.options.dropout, is_hidden))  # type: ignore[no-any-return]

    def _packed(self, vectors: Tensor, lengths: Tensor) -> Tensor:
        packed = rnn.pack_padded_sequence(
            vectors, lengths.cpu(), batch_first=True, enforce_sorted=False
        )
        states = run_recurrent(self.stack, packed)[0]
        return rnn.pad_packed_sequence(states, batch_first=True, total_length=vectors.shape[1])[0]

    def _flipped(self, vectors: Tensor, lengths: Tensor) -> Tensor:
        """On the CPU only unpacked sequences reach oneDNN, which is much faster. So the backward
        direction runs forward, on sequences that are reversed within their padding."""
        batch, time, _ = vectors.shape
        flip = mirrored(lengths, time).T * batch + torch.arange(batch)

        def flipped(values: Tensor) -> Tensor:
            return values.flatten(0, 1).index_select(0, flip.ravel()).view_as(values)

        def run(values: Tensor, weights: list[Tensor]) -> Tensor:
            start = [values.new_zeros(1, batch, self.options.hidden)] * 2
            return torch.lstm(values, start, weights, True, 1, 0, self.training, False, False)[0]

        weights = self.stack.all_weights
        states = vectors.transpose(0, 1).contiguous()  # [time, batch, width]
        for depth, (onward, back) in enumerate(zip(weights[::2], weights[1::2], strict=True)):
            states = dropout(states, self.options.dropout, self.training and depth > 0)
            states = torch.cat([run(states, onward), flipped(run(flipped(states), back))], dim=2)
        return states.transpose(0, 1)


def _layer(inputs: int, width: int) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, width), nn.Tanh()) if width else nn.Identity()


class Rnn(Recurrent):
    cell, name = nn.RNN, "rnn"


class Lstm(Recurrent):
    Options: ClassVar[type] = LstmOptions
    cell, name = nn.LSTM, "lstm"

    def __init__(self, options: LstmOptions, input_width: int, tags: int) -> None:
        """With a `memory`, the gates start as in Tallec and Ollivier (2018). As torch starts them,
        the last state has forgotten all but the last few units, and is slow to learn better."""
        super().__init__(options, input_width, tags)
        for _, _, bias, _ in self.stack.all_weights if options.memory else ():
            inputs, forgets, *_ = bias.detach().chunk(4)
            inputs.copy_(-forgets.uniform_(1, options.memory).log_())
        for weights in self.stack.all_weights if options.summing else ():
            _start_summing(*(each.detach() for each in weights))


def _start_summing(of_input: Tensor, of_state: Tensor, bias: Tensor, other_bias: Tensor) -> None:
    """Make an LSTM's last state the sum of its inputs, rotated: a bag of words, from which training
    goes on. The gates ignore the input, and the forget gate is open."""
    for weights in (of_input, of_state, bias, other_bias):
        weights.zero_()
    nn.init.orthogonal_(of_input.chunk(4)[2])
    bias.chunk(4)[1].fill_(_OPEN)


class BiLstm(Lstm):
    Options = BiLstmOptions
    directions = 2

    def last(self, states: Tensor, lengths: Tensor) -> Tensor:
        """Return both directions' final states, or their mean if a layer has mixed the two."""
        last, hidden = super().last(states, lengths), self.options.hidden
        if self.options.after:
            return (last + states[:, 0]) / 2
        return torch.cat([last[:, :hidden], states[:, 0, hidden:]], dim=1)
