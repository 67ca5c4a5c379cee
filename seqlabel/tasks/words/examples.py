"""Reads segmented text, and gives each character its gold tags."""

import dataclasses
import itertools
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from seqlabel.arrays import Bools
from seqlabel.corpus.formats import Corpus
from seqlabel.corpus.lines import AnyPath
from seqlabel.corpus.segmented import Sentence, align, check_words, read_segmented, vocabulary_of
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
        gold = align(sentences)
        raw = swap_punctuation(gold.raw, gold.starts, recipe.training.swapped_marks, random)
        normaliser = base.normaliser if base else Normaliser.fit(raw)
        options = WordPredictor.options_of(recipe)
        if options.variants:
            normaliser = normaliser.folding_variants()
        if not options.fold_script:
            normaliser = normaliser.keeping_script()
        units = normaliser.units(raw, gold.lengths)
        is_own = _grain_of_each_unit(sentences, options.grains)
        grains = dict(zip(options.grains, is_own.T, strict=False))
        is_seen = np.ones(len(units), bool)

        def in_own_grain(tags: Bools) -> Bools:
            return (is_own[:, :, None] & tags[:, None]).reshape(len(units), -1)

        return TaggedUnits(
            TrainingText(units, gold.starts, gold.is_sure, is_seen, normaliser, grains=grains),
            in_own_grain(WORD_TAGS.gold_tags(gold.gold_marks)),
            in_own_grain(WORD_TAGS.allowed_tags(np.where(gold.conflicts, FREE, gold.marks))),
        )

    @staticmethod
    def is_complete(sentence: Sentence) -> bool:
        return not sentence.unsure
