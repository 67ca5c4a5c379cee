"""Reads sentence pairs, and cuts the translations into word pieces."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from seqlabel.arrays import offsets_of
from seqlabel.corpus.fields import Naming
from seqlabel.corpus.formats import Corpus
from seqlabel.corpus.texts import Translated, check_translated, read_translated
from seqlabel.corpus.writing import json_of
from seqlabel.errors import excerpt
from seqlabel.features.base import Bags
from seqlabel.paths import AnyPath
from seqlabel.store.model_data import ModelData
from seqlabel.store.recipe import Recipe
from seqlabel.tasks.base.examples import DistillSpec
from seqlabel.tasks.base.gold import TranslatedTexts
from seqlabel.tasks.base.voting import in_sentences
from seqlabel.tasks.translation.predict import TranslationPredictor
from seqlabel.tasks.whole.examples import WholeTextExamples
from seqlabel.text.pieces import END, MAX_SENTENCE, UNKNOWN_PIECE, Pieces, printable


def _translated(
    teachers: Sequence[TranslationPredictor], sentences: list[str]
) -> Iterator[str | None]:
    (ensemble,) = teachers
    fitting = [text if len(text) <= MAX_SENTENCE else "" for text in sentences]
    for source, target in zip(sentences, ensemble.translate(fitting), strict=True):
        is_fit = 0 < len(target) <= MAX_SENTENCE
        yield json_of({"source": source, "target": target}) if is_fit else None


class TranslationExamples(WholeTextExamples):
    noun = "pairs"
    distill = DistillSpec("jsonl", in_sentences, _translated)

    check = staticmethod(check_translated)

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
        size = TranslationPredictor.options_of(recipe).pieces
        pieces = Pieces(base.pieces) if base else Pieces.learn(lines, size, "bpe")
        ids = [[*pieces.ids(line), END] for line in lines]
        lengths = np.fromiter(map(len, ids), np.int64)
        targets = Bags(np.fromiter(itertools.chain(*ids), np.int32), offsets_of(lengths))
        text = cls.training_text(recipe, (each.text for each in sentences), base, segmenter)
        warnings: tuple[str, ...] = ()
        if lost := [
            each for each in sorted({*"".join(lines)}) if UNKNOWN_PIECE in pieces.ids(each)
        ]:
            warnings = (f"the model to go on from cannot learn to write {excerpt(''.join(lost))}.",)
        return TranslatedTexts(text, targets, pieces=pieces.model, warnings=warnings)
