"""Reads segmented text, and gives each character its gold tags."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from seqlabel.corpus.formats import Corpus
from seqlabel.corpus.lines import AnyPath
from seqlabel.corpus.segmented import Sentence, align, check_words, read_segmented, vocabulary_of
from seqlabel.features.base import TrainingText
from seqlabel.store.model_data import ModelData
from seqlabel.store.recipe import Recipe
from seqlabel.tasks.base.examples import DistillSpec, Examples
from seqlabel.tasks.base.gold import TaggedUnits
from seqlabel.tasks.base.voting import in_sentences
from seqlabel.tasks.words.predict import WordPredictor
from seqlabel.tasks.words.swapped_marks import swap_punctuation
from seqlabel.text import scheme
from seqlabel.text.marks import FREE
from seqlabel.text.normalise import Normaliser


def _voted_words(teachers: Sequence[WordPredictor], runs: list[str]) -> Iterator[str]:
    """Each gap goes by the majority, and is left unlabelled where that is tied."""
    votes, joined = np.zeros(sum(map(len, runs)) + 1, int), "\n".join(runs)
    for teacher in teachers:
        votes[np.cumsum(list(map(len, teacher.split(joined))))] += 1
    gaps = "".join(np.array([*"- |"])[1 + np.sign(2 * votes - len(teachers))])
    for run, start in zip(runs, itertools.accumulate(map(len, runs), initial=0), strict=False):
        yield "".join(map(str.__add__, gaps[start : start + len(run)], run))[1:]


def _in_runs(line: str) -> list[str]:
    return [run for sentence in in_sentences(line) for run in sentence.split()]


class WordExamples(Examples):
    distill = DistillSpec("partial", _in_runs, _voted_words)

    check = staticmethod(check_words)
    vocabulary = staticmethod(vocabulary_of)

    @classmethod
    def read(
        cls, path: AnyPath, format: str | None, encoding: str | None, options: Mapping[str, Any]
    ) -> Corpus[Sentence]:
        return read_segmented(path, format, encoding)

    @classmethod
    def label(
        cls,
        recipe: Recipe,
        sentences: Sequence[Sentence],
        base: ModelData | None,
        random: "np.random.Generator",
        segmenter: ModelData | None,
    ) -> TaggedUnits:
        gold = align(sentences)
        raw = swap_punctuation(gold.raw, gold.starts, recipe.training.swapped_marks, random)
        normaliser = base.normaliser if base else Normaliser.fit(raw)
        units = normaliser.units(raw, gold.lengths)
        return TaggedUnits(
            TrainingText(units, gold.starts, gold.is_sure, np.ones(len(units), bool), normaliser),
            scheme.gold_tags(gold.gold_marks),
            scheme.allowed_tags(np.where(gold.conflicts, FREE, gold.marks)),
        )

    @staticmethod
    def is_complete(sentence: Sentence) -> bool:
        return not sentence.unsure
