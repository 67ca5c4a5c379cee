"""Reads segmented text, and gives each character its gold tags."""

import dataclasses
import itertools
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from seqlabel import mapped
from seqlabel.arrays import Bools
from seqlabel.corpus.formats import Corpus
from seqlabel.corpus.lines import AnyPath
from seqlabel.corpus.segmented import (
    Sentence,
    align,
    check_words,
    in_parts,
    read_segmented,
    vocabulary_of,
)
from seqlabel.errors import OptionError, suggest
from seqlabel.features import FEATURES, lexicon
from seqlabel.features.base import TrainingText
from seqlabel.paths import GrainPath
from seqlabel.store.model_data import ModelData
from seqlabel.store.recipe import Recipe
from seqlabel.tasks.base.examples import DistillSpec, Examples
from seqlabel.tasks.base.gold import TaggedUnits
from seqlabel.tasks.base.voting import in_sentences
from seqlabel.tasks.words.predict import WordPredictor
from seqlabel.tasks.words.swapped_marks import swap_punctuation
from seqlabel.text.marks import FREE
from seqlabel.text.normalise import Normaliser
from seqlabel.text.tags import WORD_TAGS
from seqlabel.text.units import Units


def _voted_words(teachers: Sequence[WordPredictor], runs: list[str]) -> Iterator[str]:
    """Each gap goes by the majority, and is left unlabelled where that is tied."""
    votes, joined = np.zeros(sum(map(len, runs)) + 1, int), "\n".join(runs)
    for teacher in teachers:
        teacher.check_no_overlaps("a teacher")
        votes[np.cumsum(list(map(len, teacher.split(joined))))] += 1
    gaps = "".join(np.array([*"- |"])[1 + np.sign(2 * votes - len(teachers))])
    for run, start in zip(runs, itertools.accumulate(map(len, runs), initial=0), strict=False):
        yield "".join(map(str.__add__, gaps[start : start + len(run)], run))[1:]


def _in_runs(line: str) -> list[str]:
    return [run for sentence in in_sentences(line) for run in sentence.split()]


def _grain_of_each_unit(sentences: Sequence[Sentence], grains: Sequence[str]) -> Bools:
    """Return [unit, grain]. A sentence that names no grain has the first."""
    numbers = [grains.index(each.grain) if each.grain else 0 for each in sentences]
    sizes = [len(each.segmented) - each.segmented.count(" ") for each in sentences]
    return np.repeat(np.eye(len(grains) or 1, dtype=bool)[numbers], sizes, axis=0)


def _labels_of(sentences: Sequence[Sentence], grains: Sequence[str]) -> list[NDArray[Any]]:
    """Return the arrays of an `Alignment`, the gold and allowed tags, and each grain's units."""
    gold, is_own = align(sentences), _grain_of_each_unit(sentences, grains)
    tags = [
        WORD_TAGS.gold_tags(gold.gold_marks),
        WORD_TAGS.allowed_tags(np.where(gold.conflicts, FREE, gold.marks)),
    ]
    if grains:
        tags = [(is_own[:, :, None] & each[:, None]).reshape(len(each), -1) for each in tags]
    return [gold.raw, gold.lengths, gold.starts, gold.is_sure, *tags, *is_own.T[: len(grains)]]


class WordExamples(Examples):
    distill = DistillSpec("partial", _in_runs, _voted_words)
    has_grains = True

    check = staticmethod(check_words)
    vocabulary = staticmethod(vocabulary_of)

    @classmethod
    def read(
        cls, path: AnyPath, format: str | None, encoding: str | None, options: Mapping[str, Any]
    ) -> Corpus[Sentence]:
        corpus = read_segmented(path, format, encoding)
        if not isinstance(path, GrainPath):
            return corpus
        sentences = [dataclasses.replace(each, grain=path.grain) for each in corpus.sentences]
        return dataclasses.replace(corpus, sentences=sentences)

    @classmethod
    def settings_for(
        cls, recipe: Recipe, sentences: Sequence[Sentence], base: Recipe | None
    ) -> dict[str, Any]:
        """The grains are those that the corpora name, and a lexicon counts the words of each.

        A model to go on from has its own grains and dictionaries.
        """
        lexicons = {
            name: part.resolve(FEATURES, f"embedders.{name}")[1].sources
            for name, part in recipe.embedders.items()
            if part.is_built_in("lexicon")
        }
        if base:
            return {f"task.{key}": value for key, value in base.task.options.items()} | {
                f"embedders.{name}.sources": base.embedders[name].options["sources"]
                for name, sources in lexicons.items()
                if name in base.embedders and not lexicon.word_lists(sources)
            }
        named = list(dict.fromkeys(each.grain for each in sentences))
        if WordPredictor.options_of(recipe).grains or named == [""]:
            return {}
        if "" in named:
            raise OptionError("only some of the corpora name a grain. Give each one's grain.")
        return {"task.grains": named} | {
            f"embedders.{name}.sources": lexicon.with_grains(sources, named)
            for name, sources in lexicons.items()
        }

    @classmethod
    def check_fits(cls, corpus: Corpus[Sentence], recipe: Recipe) -> None:
        grain, known = corpus.sentences[0].grain, WordPredictor.options_of(recipe).grains
        if grain and grain not in known:
            remedy = suggest(grain, known) if known else "It has only one: leave out the name."
            raise OptionError(f"{corpus.name}: the model has no grain {grain!r}. {remedy}")

    @classmethod
    def label(
        cls,
        recipe: Recipe,
        sentences: Sequence[Sentence],
        base: ModelData | None,
        random: "np.random.Generator",
        segmenter: ModelData | None,
    ) -> TaggedUnits:
        options = WordPredictor.options_of(recipe)
        raw, lengths, starts, is_sure, gold, allowed, *own_units = mapped.stacked(
            _labels_of(part, options.grains) for part in in_parts(sentences)
        )
        swap_punctuation(raw, starts, recipe.training.swapped_marks, random)
        normaliser = base.normaliser if base else Normaliser.fit(raw)
        if options.variants:
            normaliser = normaliser.folding_variants()
        if not options.fold_script:
            normaliser = normaliser.keeping_script()
        (normalised,) = mapped.stacked([normaliser.table[part]] for part in mapped.parts_of(raw))
        units, is_seen = Units(raw, normalised, lengths), np.broadcast_to(True, len(raw))
        grains = dict(zip(options.grains, own_units, strict=True))
        text = TrainingText(units, starts, is_sure, is_seen, normaliser, grains=grains)
        return TaggedUnits(text, gold, allowed)

    @staticmethod
    def is_complete(sentence: Sentence) -> bool:
        return not sentence.unsure
