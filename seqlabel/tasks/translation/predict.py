"""Translates sentences by beam search over word pieces, with one model or an ensemble."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from seqlabel.errors import InputError, OptionError
from seqlabel.options import between
from seqlabel.store.model_data import ModelData
from seqlabel.store.recipe import Recipe
from seqlabel.tasks.base.predict import MAX_BEAM, PredictOptions
from seqlabel.tasks.segmenters import with_segmenter
from seqlabel.tasks.whole.predict import TextOptions, WholeTextPredictor, cutter_of, units_of
from seqlabel.text.pieces import MAX_SENTENCE, Pieces, too_long

_HYPOTHESES = 512  # that are searched at a time


@dataclass(frozen=True)
class TranslationOptions(TextOptions):
    pieces: int = between(16, 1_000_000, default=4000)  # at most, but one for each character
    beam: int = between(1, MAX_BEAM, default=5)


class TranslationPredictor(WholeTextPredictor):
    Options = TranslationOptions
    overridable = ("beam", "ensemble")
    call = command = "translate"
    network_path = ".translator.Translator"

    def __init__(self, data: ModelData, overrides: PredictOptions) -> None:
        from seqlabel.nn.text_runners import Ensemble

        super().__init__(data, overrides)
        self._members = [data, *map(with_segmenter, overrides.ensemble or ())]
        if any(each.pieces != data.pieces for each in self._members):
            raise OptionError(
                "the models of an ensemble must be translators that write the same pieces. Train "
                "them with the same --train, --dev and task.pieces."
            )
        self._cutters = [cutter_of(each.recipe, each.segmenter) for each in self._members]
        self._pieces = Pieces(data.pieces)
        self._beam = overrides.beam or self.options.beam
        self._ensemble = Ensemble(self._members, len(self._pieces), overrides.device or "cpu")

    @classmethod
    def outputs(cls, recipe: Recipe, pieces: bytes) -> int:
        return len(Pieces(pieces))

    def translate(self, texts: Iterable[str], beam: int | None = None) -> list[str]:
        texts, beam = list(texts), beam or self._beam
        for index, text in enumerate(texts):
            if len(text) > MAX_SENTENCE:
                raise InputError(f"the text at index {index} has {too_long(len(text))}")
        order = sorted({text for text in texts if text.strip()}, key=lambda text: (len(text), text))
        step = max(_HYPOTHESES // beam, 1)
        parts = (self._search(order[at : at + step], beam) for at in range(0, len(order), step))
        found = dict(zip(order, itertools.chain.from_iterable(parts), strict=True))
        return [found.get(text, "") for text in texts]

    def _search(self, texts: Sequence[str], beam: int) -> Iterator[str]:
        sources = [
            units_of(cutter, texts, member.normaliser)
            for cutter, member in zip(self._cutters, self._members, strict=True)
        ]
        # Room for a translation that is half as long again, even if it is spelled by the letter.
        limits = np.array([10 + len(text.encode(errors="replace")) * 3 // 2 for text in texts])
        return map(self._pieces.text, self._ensemble.search(sources, limits, beam))
