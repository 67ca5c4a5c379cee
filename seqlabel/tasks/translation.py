"""Writes a text in another language, a piece of a word at a time."""

import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from typing import Any

import numpy as np

from seqlabel.arrays import offsets_of
from seqlabel.corpus.check_texts import check_translated
from seqlabel.corpus.fields import Naming
from seqlabel.corpus.formats import Corpus
from seqlabel.corpus.lines import AnyPath
from seqlabel.corpus.texts import MAX_SENTENCE, Translated, read_translated, too_long
from seqlabel.errors import InputError, OptionError, excerpt
from seqlabel.features.base import Bags
from seqlabel.metrics.texts import score_translations
from seqlabel.options import between
from seqlabel.store.model_data import ModelData
from seqlabel.store.recipe import Recipe
from seqlabel.tasks.base import PredictOptions
from seqlabel.tasks.gold import TranslatedTexts
from seqlabel.tasks.rows import units_of
from seqlabel.tasks.segmenters import with_segmenter
from seqlabel.tasks.whole import TextOptions, WholeText, cutter_of
from seqlabel.text.pieces import END, UNKNOWN_PIECE, Pieces, printable

MAX_BEAM = 100

_HYPOTHESES = 512  # that are searched at a time


@dataclass(frozen=True)
class TranslationOptions(TextOptions):
    pieces: int = between(16, 1_000_000, default=4000)  # at most, but one for each character
    beam: int = between(1, MAX_BEAM, default=5)


class Translation(WholeText):
    Options = TranslationOptions
    overridable = ("beam", "ensemble")
    main_scores = ("bleu",)
    examples_are = "pairs"
    call = "translate"

    check = staticmethod(check_translated)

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

    @classmethod
    def read(
        cls, path: AnyPath, format: str | None, encoding: str | None, options: Mapping[str, Any]
    ) -> Corpus[Translated]:
        return read_translated(path, Naming.of(options), format, encoding)

    @classmethod
    def label(
        cls,
        recipe: Recipe,
        sentences: Sequence[Translated],
        base: ModelData | None,
        random: "np.random.Generator",
        segmenter: ModelData | None,
    ) -> TranslatedTexts:
        lines = [printable(each.translation) for each in sentences]
        size = cls.options_of(recipe).pieces
        pieces = Pieces(base.pieces) if base else Pieces.learn(lines, size, "bpe")
        ids = [[*pieces.ids(line), END] for line in lines]
        lengths = np.fromiter(map(len, ids), np.int64)
        targets = Bags(np.fromiter(itertools.chain(*ids), np.int32), offsets_of(lengths))
        text = cls._training_text(recipe, (each.text for each in sentences), base, segmenter)
        warnings: tuple[str, ...] = ()
        if lost := [
            each for each in sorted({*"".join(lines)}) if UNKNOWN_PIECE in pieces.ids(each)
        ]:
            warnings = (f"the model to go on from cannot learn to write {excerpt(''.join(lost))}.",)
        return TranslatedTexts(text, targets, pieces=pieces.model, warnings=warnings)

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
            units_of(list(map(cutter.row, texts)), member.normaliser)
            for cutter, member in zip(self._cutters, self._members, strict=True)
        ]
        # Room for a translation that is half as long again, even if it is spelled by the letter.
        limits = np.array([10 + len(text.encode(errors="replace")) * 3 // 2 for text in texts])
        return map(self._pieces.text, self._ensemble.search(sources, limits, beam))

    def score(self, gold: Sequence[Translated], beam: int | None = None) -> dict[str, float]:
        found = self.translate((each.text for each in gold), beam)
        return score_translations([each.translation for each in gold], found)

    def tune(self, dev: Sequence[Translated], vocabulary: Set[str]) -> dict[str, float]:
        """Greedily, which is several times as quick."""
        return self.score(dev, beam=1)
