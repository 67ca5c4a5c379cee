"""The vectors that a pre-trained transformer gives to the pieces of a text."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from seqlabel.arrays import Ints, offsets_of, ranges
from seqlabel.features.hub import as_option_error
from seqlabel.features.transformer import Transformer
from seqlabel.nn.batch import mask_of
from seqlabel.nn.devices import has_bfloat16
from seqlabel.nn.embedders.base import Embedder

_AT_ONCE = 1 << 10  # pieces that go through the transformer together, with their padding


class PieceWindows(NamedTuple):
    """Windows of `sizes` pieces from `starts`. Each keeps `kept` states after `skipped` ones."""

    starts: Ints
    sizes: Ints
    skipped: Ints
    kept: Ints


def windows_over(lengths: Ints, room: int) -> PieceWindows:
    """A sequence that is longer than `room` is divided into about equal cores, and each core is
    read with all the context round it that there is room for."""
    counts = np.where(lengths <= room, np.sign(lengths), -(-lengths // (room - room // 4)))
    ranks = ranges(np.zeros_like(counts), counts)
    offsets, lengths, counts = (
        np.repeat(each, counts) for each in (offsets_of(lengths)[:-1], lengths, counts)
    )
    firsts = ranks * lengths // counts
    kept, sizes = (ranks + 1) * lengths // counts - firsts, np.minimum(lengths, room)
    starts = (firsts - (sizes - kept) // 2).clip(0, lengths - sizes)
    return PieceWindows(offsets + starts, sizes, firsts - starts, kept)


def _alike(sizes: Ints) -> list[Ints]:
    """Group the windows into batches that need little padding."""
    rest, groups = np.argsort(-sizes, kind="stable"), []
    while len(rest):
        first = rest[: max(_AT_ONCE // sizes[rest[0]], 1)]
        groups.append(first[4 * sizes[first] >= 3 * sizes[rest[0]]])
        rest = rest[len(groups[-1]) :]
    return groups


class Contextual(Embedder):
    def __init__(self, feature: Transformer) -> None:
        super().__init__(feature)
        self._feature = feature
        self.body: Any = feature.pretrained.untrained().requires_grad_(not self.options.frozen)
        self.output = nn.Linear(self.body.config.hidden_size, self.options.width)
        # Tells apart the units that share a piece.
        self.going_on = nn.Parameter(0.1 * torch.randn(self.options.width))
        self.train()

    def of_ids(self, ids: Tensor, sequences: Tensor) -> Tensor:
        goes_on = ids % 2 == 1
        # Training cuts sequences, so one may begin in the middle of a piece.
        is_read = ~goes_on | (sequences.diff(prepend=sequences.new_full((1,), -1)) > 0)
        pieces, lengths = ids[is_read] // 2, torch.bincount(sequences[is_read]).cpu().numpy()
        if self.training and self.options.dropout:
            pieces = pieces.where(self._is_kept(pieces), self._feature.pretrained.unknown)
        is_halved = self._feature.options.bfloat16 and has_bfloat16(ids.device)
        with torch.autocast(ids.device.type, torch.bfloat16, enabled=is_halved):
            states = self._states(pieces, lengths)
        vectors: Tensor = self.output(states.float()).index_select(0, is_read.cumsum(0) - 1)
        return vectors + goes_on[:, None] * self.going_on

    def _states(self, pieces: Tensor, lengths: Ints) -> Tensor:
        """Return the transformer's states [piece, hidden]."""
        pretrained = self._feature.pretrained
        windows = windows_over(lengths, pretrained.room)
        # A batch for training is alike in length already.
        groups = [np.arange(len(windows.sizes))] if self.training else _alike(windows.sizes)
        parts = []
        for group in groups:
            own = (torch.from_numpy(each[group]).to(pieces.device) for each in windows)
            starts, sizes, skipped, kept = own
            states = self._read(pieces, starts, sizes)[:, len(pretrained.opening) :]
            time = states.shape[1]
            parts.append(states[mask_of(skipped + kept, time) & ~mask_of(skipped, time)])
        order = np.concatenate(groups)
        places = ranges(offsets_of(windows.kept)[order], windows.kept[order]).argsort()
        return torch.cat(parts).index_select(0, torch.from_numpy(places).to(pieces.device))

    def _read(self, pieces: Tensor, starts: Tensor, sizes: Tensor) -> Tensor:
        """Return the states [window, time, hidden], with the special pieces round each window."""
        pretrained = self._feature.pretrained
        opening, closing = map(pieces.new_tensor, (pretrained.opening, pretrained.closing))
        rows = [
            torch.cat([opening, pieces[start : start + size], closing])
            for start, size in zip(starts.tolist(), sizes.tolist(), strict=True)
        ]
        inputs = nn.utils.rnn.pad_sequence(rows, True, pretrained.unknown)
        mask = mask_of(sizes + len(opening) + len(closing), inputs.shape[1])
        return self.body(input_ids=inputs, attention_mask=mask.long())[0]  # type: ignore[no-any-return]

    def train(self, mode: bool = True) -> "Contextual":
        super().train(mode)
        self.body.train(mode and self._feature.options.inner_dropout and not self.options.frozen)
        return self

    def at_own_rate(self) -> Iterable[nn.Parameter]:
        return self.body.parameters()  # type: ignore[no-any-return]

    def load_pretrained(self) -> None:
        self.body.load_state_dict(self._feature.pretrained.weights(self._feature.options.model))

    def settle(self) -> None:
        """Tries the transformer, as some faults of its configuration show only then. Converts the
        matrices once, where autocast would at every call."""
        first = self.going_on.new_zeros(1, dtype=torch.int64)
        with as_option_error("its transformer does not run"), torch.inference_mode():
            self._read(first, first, first + 1)
        if self._feature.options.bfloat16 and has_bfloat16(self.going_on.device):
            for layer in self.body.modules():
                if isinstance(layer, nn.Linear):
                    layer.bfloat16()
