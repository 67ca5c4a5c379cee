"""An LSTM that writes the pieces of a translation, from what the encoder has made of the source.

It starts from the encoder's last state (Sutskever et al., 2014), and looks at that state again
before it chooses each piece (Cho et al., 2014), without which a small corpus teaches it to ignore
the source. `peek = false` turns that off. With attention, it looks at all the encoder's states
instead (Luong et al., 2015).
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from seqlabel.features import Feature
from seqlabel.nn.batch import Batch, mask_of, mirrored
from seqlabel.nn.devices import run_recurrent
from seqlabel.nn.encoders.base import dropout
from seqlabel.nn.losses import CrossEntropy
from seqlabel.nn.networks.base import Network
from seqlabel.options import between
from seqlabel.store.recipe import Recipe


@dataclass(frozen=True)
class DecoderOptions:
    width: int = between(1, 4096, default=256)  # of a piece's vector
    hidden: int = between(1, 4096, default=512)
    layers: int = between(1, 12, default=1)
    attention: bool = False
    peek: bool = True  # without attention: whether each step sees the encoder's last state
    reverse: bool = False  # whether the encoder reads the source backwards
    dropout: float = between(0.0, 0.95, default=0.0)


class Source(NamedTuple):
    states: Tensor  # [batch, time, width]; without attention, the last alone
    keys: Tensor | None  # [batch, time, hidden], for attention
    mask: Tensor  # [batch, time]

    def take(self, rows: Tensor) -> "Source":
        keys = None if self.keys is None else self.keys[rows]
        return Source(self.states[rows], keys, self.mask[rows])


class Translator(Network):
    """A decoder's state is [2, layer, hypothesis, hidden]: the LSTM's output, and its cell."""

    Head = DecoderOptions
    objectives: ClassVar = {"softmax": CrossEntropy}

    def __init__(self, recipe: Recipe, features: Mapping[str, Feature], pieces: int) -> None:
        super().__init__(recipe, features, 0)
        self.options = options = self._head_options(recipe)
        width, hidden, layers = self.encoder.width, options.hidden, options.layers
        # One vector serves a piece both as input and as output (Press and Wolf, 2017).
        self.pieces = nn.Parameter(torch.randn(pieces, options.width) / options.width**0.5)
        self.bias = nn.Parameter(torch.zeros(pieces))
        self.bridge = nn.Linear(width, 2 * layers * hidden)
        between_layers = options.dropout if layers > 1 else 0
        self.lstm = nn.LSTM(options.width, hidden, layers, batch_first=True, dropout=between_layers)
        self.keys = nn.Linear(width, hidden, bias=False) if options.attention else None
        seen = width if options.attention or options.peek else 0
        self.merge = nn.Linear(hidden + seen, options.width)
        self.objective: CrossEntropy = self._objective(recipe)

    def forward(self, batch: Batch, previous: Tensor, lengths: Tensor) -> Tensor:
        """Score the piece that follows each of `previous` [batch, time], padding apart. The result
        is [target piece, piece]."""
        source, state = self.read(batch)
        vectors = self._attend(self._advance(previous, state)[0], source)
        return self._scores(vectors[mask_of(lengths, previous.shape[1])])

    def read(self, batch: Batch) -> tuple[Source, Tensor]:
        """Encode the source, and return it with the decoder's first state."""
        vectors, lengths = self._embed(batch), batch.lengths
        mask = mask_of(lengths, batch.time)
        if self.options.reverse:
            vectors = vectors.gather(1, mirrored(lengths, batch.time)[..., None].expand_as(vectors))
        states = self.encoder(vectors, lengths)
        last = self.encoder.last(states, lengths)
        state = self.bridge(last).view(len(last), 2, self.options.layers, -1).permute(1, 2, 0, 3)
        if self.keys:
            return Source(states, self.keys(states), mask), state
        return Source(last[:, None], None, mask), state

    def step(self, previous: Tensor, state: Tensor, source: Source) -> tuple[Tensor, Tensor]:
        """Return log-probabilities [batch, beam, piece] after `previous`, and the new state."""
        outputs, state = self._advance(previous.view(-1, 1), state)
        vectors = self._attend(outputs.view(*previous.shape, -1), source)
        return self._scores(vectors).log_softmax(2), state

    def _advance(self, previous: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
        vectors = self._thinned(functional.embedding(previous, self.pieces))
        scaled = vectors * self.options.width**0.5
        outputs, after = run_recurrent(self.lstm, scaled, tuple(state.float().contiguous()))
        return outputs, torch.stack(after)

    def _attend(self, outputs: Tensor, source: Source) -> Tensor:
        """Attend to the source. The tensors are [batch, time or beam, ...]."""
        if source.keys is None and not self.options.peek:
            return outputs
        if source.keys is None:
            return torch.cat([outputs, source.states.expand(-1, outputs.shape[1], -1)], dim=2)
        # [batch, time or beam, source time]
        matches = outputs @ source.keys.transpose(1, 2) / self.options.hidden**0.25
        weights = matches.masked_fill(~source.mask[:, None], -torch.inf).softmax(2)
        return torch.cat([outputs, weights @ source.states], dim=2)

    def _scores(self, vectors: Tensor) -> Tensor:
        merged = self._thinned(torch.tanh(self.merge(self._thinned(vectors))))
        return functional.linear(merged, self.pieces, self.bias).float()

    def _thinned(self, vectors: Tensor) -> Tensor:
        return dropout(vectors, self.options.dropout, self.training)
