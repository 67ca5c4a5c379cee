"""Reads corpora of parts of speech, in which every word has a label."""

import dataclasses
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from seqlabel.corpus.formats import Corpus
from seqlabel.corpus.labelled import Labelled
from seqlabel.corpus.lines import AnyPath
from seqlabel.errors import InputError
from seqlabel.store.model_data import ModelData
from seqlabel.store.recipe import Recipe
from seqlabel.tasks.base.gold import TaggedUnits
from seqlabel.tasks.pos.predict import PosPredictor
from seqlabel.tasks.pos.tagsets import are_universal
from seqlabel.tasks.tagging.examples import TaggingExamples

# In the tagsets of Universal Dependencies, the Penn treebanks, and PKU and jieba.
_PROPER_NOUNS = ("PROPN", "NNP", "NNPS", "NR", "nr", "ns", "nt", "nz")


class PosExamples(TaggingExamples):
    name = "pos"
    predictor = PosPredictor

    @classmethod
    def read(
        cls, path: AnyPath, format: str | None, encoding: str | None, options: Mapping[str, Any]
    ) -> Corpus[Labelled]:
        """Where a file has offsets, its spans are the tokens."""
        corpus = super().read(path, format, encoding, options)
        sentences = [_with_words(each, corpus.name) for each in corpus.sentences]
        return Corpus(corpus.name, corpus.format, sentences)

    @classmethod
    def label(
        cls,
        recipe: Recipe,
        sentences: Sequence[Labelled],
        base: ModelData | None,
        random: "np.random.Generator",
        segmenter: ModelData | None,
    ) -> TaggedUnits:
        """With two tagsets, a unit may have only the tags of its gold tag's set."""
        units = super().label(recipe, sentences, base, random, segmenter)
        if (options := cls.predictor.options_of(recipe)).xpos:
            tagset = cls.predictor.tagset_of(options)
            is_upos = are_universal(tagset.labels)[tagset.label_numbers]
            units.allowed[is_upos[units.gold.argmax(1), None] != is_upos] = False
        return units

    @staticmethod
    def name_labels(labels: Sequence[str]) -> Sequence[str]:
        return [label for label in labels if label in _PROPER_NOUNS]

    @staticmethod
    def tokens_of(name: str) -> list[str]:
        return [name]

    @staticmethod
    def vocabulary(sentences: Sequence[Labelled]) -> set[str]:
        return {token for sentence in sentences for token in sentence.tokens}


def _with_words(sentence: Labelled, name: str) -> Labelled:
    text, segments = sentence.text, sentence.segments
    words = [text[start:end] for start, end, _ in segments]
    if words == list(sentence.tokens):
        return sentence
    bounds = [offset for each in segments for offset in each[:2]]
    if bounds != sorted(bounds) or "".join("".join(words).split()) != "".join(text.split()):
        raise InputError(
            f"{name}, line {sentence.line}: the spans overlap, or leave some text out. Expected a "
            "part of speech for each word. For entities or chunks, name that task."
        )
    return dataclasses.replace(sentence, tokens=words, starts=bounds[::2], columns={})
