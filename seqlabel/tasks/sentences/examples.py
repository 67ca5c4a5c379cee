"""Reads corpora of sentences, and labels each gap as a boundary or not."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from seqlabel.arrays import Ints
from seqlabel.corpus.formats import Corpus
from seqlabel.corpus.lines import AnyPath
from seqlabel.corpus.passages import (
    Passage,
    check_passages,
    paragraphs_of,
    read_passages,
)
from seqlabel.errors import InputError
from seqlabel.features.base import TrainingText
from seqlabel.store.model_data import ModelData
from seqlabel.store.recipe import Recipe
from seqlabel.tasks.base.examples import DistillSpec, Examples
from seqlabel.tasks.base.gold import TaggedGaps
from seqlabel.tasks.base.voting import majority, whole_line
from seqlabel.tasks.sentences import noise, weak_labels
from seqlabel.tasks.sentences.predict import BATCH, SentencePredictor
from seqlabel.text.normalise import Normaliser
from seqlabel.text.windows import Windows


def _voted_sentences(
    teachers: Sequence[SentencePredictor], paragraphs: list[str]
) -> Iterator[str | None]:
    for text in paragraphs:
        yield majority(["\n".join(each.split(text)) + "\n" for each in teachers])


class SentenceExamples(Examples):
    distill = DistillSpec("sentences", whole_line, _voted_sentences)

    check = staticmethod(check_passages)

    @classmethod
    def read(
        cls, path: AnyPath, format: str | None, encoding: str | None, options: Mapping[str, Any]
    ) -> Corpus[Passage]:
        return read_passages(path, format, encoding)

    @classmethod
    def label(
        cls,
        recipe: Recipe,
        sentences: Sequence[Passage],
        base: ModelData | None,
        random: "np.random.Generator",
        segmenter: ModelData | None,
    ) -> TaggedGaps:
        options = SentencePredictor.options_of(recipe)
        paragraphs = weak_labels.labelled(paragraphs_of(sentences), join=True)
        if not any(each.ends for each in paragraphs):
            raise InputError(
                "the training data has no sentence boundary within a paragraph. Expected a "
                "sentence a line with blank lines between paragraphs only, or running text."
            )
        if options.augment:
            paragraphs = noise.altered(paragraphs, options.augment, random)
        normaliser = base.normaliser if base else Normaliser.keeping_case()
        windows = Windows.of([each.text for each in paragraphs], options, normaliser)
        ends = _laid_out(windows.starts, (p.ends for p in paragraphs))
        is_end = np.isin(windows.gaps, ends)
        is_unsure = np.isin(windows.gaps, _laid_out(windows.starts, (p.unsure for p in paragraphs)))
        # Where the gold cuts before a stray closing bracket, the gap after it is not to blame.
        is_unsure |= ~is_end & np.isin(windows.gaps - 2, np.setdiff1d(ends, windows.gaps))
        labelled = np.flatnonzero(~is_unsure)

        is_seen = np.zeros(len(windows.units), bool)
        for chosen in np.array_split(labelled, 1 + len(labelled) * options.size // BATCH):
            is_seen[windows.units_at(chosen)] = True
        starts = np.ones(len(windows.units), bool)
        text = TrainingText(windows.units, starts, starts, is_seen, normaliser)
        return TaggedGaps(text, windows, labelled, is_end.astype(np.int8))


def _laid_out(starts: Ints, offsets: Iterable[Sequence[int]]) -> Ints:
    pairs = zip(starts.tolist(), offsets, strict=True)
    return np.array([start + offset for start, each in pairs for offset in each], np.int64)
