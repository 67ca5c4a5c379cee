"""The pieces of a pre-trained transformer, dealt to the units that they overlap.

An id is twice the piece's own, plus 1 where the piece began in an earlier unit. So the bags of any
run of units tell which pieces to read. A unit that the tokenizer drops shares the piece before it.
"""

import itertools
from dataclasses import dataclass
from typing import Any

import numpy as np

from seqlabel.arrays import Arrays, Ints, ranges
from seqlabel.features.base import OWN, Bags, EmbedderOptions, Feature, TrainingText
from seqlabel.features.hub import MAX_LAYERS, Pretrained
from seqlabel.options import between, one_of
from seqlabel.text.units import Units, text_of

_WIDE = 0xFEE0  # how far a full-width character lies from its ASCII one


@dataclass(frozen=True)
class TransformerOptions(EmbedderOptions):
    width: int = between(1, 4096, default=256)  # to which the transformer's vectors are projected
    rate: float = between(1e-6, 1e6, default=0.01)
    pooling: str = one_of(("sum", "mean", "slots"), default="mean")
    model: str = "google-bert/bert-base-multilingual-cased"
    layers: int = between(0, MAX_LAYERS, default=0)  # how many of the first are kept; 0 keeps all
    inner_dropout: bool = True  # whether its layers drop out, as they did in pre-training
    bfloat16: bool = True


class Transformer(Feature):
    Options = TransformerOptions
    unit = OWN
    is_table = False

    options: TransformerOptions

    def __init__(self, options: TransformerOptions, pretrained: Pretrained) -> None:
        self.options = options
        self.pretrained = pretrained
        self.size = 2 * pretrained.size
        self._tokenizer = pretrained.tokenizer()

    @classmethod
    def fit(
        cls, options: Any, text: TrainingText, base: "Transformer | None" = None
    ) -> tuple["Transformer", Bags]:
        pretrained = base.pretrained if base else Pretrained.fetch(options.model, options.layers)
        feature = cls(options, pretrained)
        return feature, feature.encode(text.units)

    def encode(self, units: Units) -> Bags:
        bounds = np.arange(len(units) + 1) if units.sizes is None else units.bounds
        pieces, starts, ends = self._pieces(units.raw, bounds[units.offsets])
        firsts = np.searchsorted(bounds, starts, side="right") - 1
        counts = np.searchsorted(bounds, ends) - firsts
        owners = ranges(firsts, counts)
        ids = np.repeat(2 * pieces, counts) + (owners > np.repeat(firsts, counts))

        dropped = np.flatnonzero(np.bincount(owners, minlength=len(units)) == 0)
        goes_on = ~np.isin(dropped, units.offsets)
        ids = np.append(ids, 2 * self.pretrained.unknown + goes_on)
        return Bags.of_pairs(np.append(owners, dropped), ids, len(units))

    def _pieces(self, raw: Ints, edges: Ints) -> tuple[Ints, Ints, Ints]:
        """Return the id, start and end of each piece of the sequences between `edges`."""
        text = text_of(_readable(raw))
        found = [np.zeros((0, 3), np.int64)]
        for start, end in itertools.pairwise(edges.tolist()):
            encoding = self._tokenizer.encode(text[start:end], add_special_tokens=False)
            if encoding.ids:
                spans = np.array(encoding.offsets) + start
                spans[:, 0] = spans[:, 0].clip(max=end - 1)
                found.append(np.column_stack([encoding.ids, spans]))
        pieces, starts, ends = np.concatenate(found).T
        # A tokenizer may have more pieces than its network, and a piece may have no characters.
        pieces[pieces >= self.pretrained.size] = self.pretrained.unknown
        return pieces, starts, np.maximum(ends, starts + 1)

    def arrays(self) -> Arrays:
        return self.pretrained.arrays()

    @classmethod
    def restore(cls, options: Any, arrays: Arrays) -> "Transformer":
        return cls(options, Pretrained.restore(arrays))


def _readable(raw: Ints) -> Ints:
    """Make full-width letters and digits ASCII, and replace surrogates, which tokenizers refuse."""
    narrow = raw.astype(np.int64) - _WIDE
    small = narrow | 0x20
    is_digit, is_letter = (narrow >= 0x30) & (narrow <= 0x39), (small >= 0x61) & (small <= 0x7A)
    return np.where(raw >> 11 == 0x1B, 0xFFFD, np.where(is_digit | is_letter, narrow, raw))
