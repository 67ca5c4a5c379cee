"""Sentence boundaries. A network looks at a window round each gap, and says if one ends there."""

import dataclasses
import functools
import itertools
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from typing import Any

import numpy as np

from seqlabel.arrays import Bools, Floats, Ints, offsets_of
from seqlabel.corpus.formats import Corpus
from seqlabel.corpus.lines import AnyPath
from seqlabel.corpus.passages import (
    Paragraph,
    Passage,
    check_passages,
    paragraphs_of,
    read_passages,
)
from seqlabel.errors import InputError
from seqlabel.features.base import TrainingText
from seqlabel.metrics.boundaries import best_threshold, score_boundaries
from seqlabel.options import between
from seqlabel.runtime.classifier import (
    ALLOWED_TRANSITIONS,
    CompiledClassifier,
    NetworkClassifier,
    window_classifier,
)
from seqlabel.store.model_data import ModelData
from seqlabel.store.recipe import Part, Recipe
from seqlabel.tasks.base import PredictOptions
from seqlabel.tasks.gold import TaggedGaps
from seqlabel.tasks.spanning import Spanning
from seqlabel.text.normalise import Normaliser
from seqlabel.text.span import Span
from seqlabel.text.windows import WindowOptions, Windows

LABEL = "SENTENCE"

_BATCH = 1 << 18  # characters that are scored at a time


@dataclass(frozen=True)
class SentenceOptions(WindowOptions):
    threshold: float = between(0.0, 1.0, default=0.5)
    beta: float = between(0.01, 100.0, default=1.0)
    augment: float = between(0.0, 1.0, default=0.0)


class Sentences(Spanning):
    Options = SentenceOptions
    overridable = ("threshold", "abbreviations", "split_lines")
    main_scores = ("f_beta", "f1")

    check = staticmethod(check_passages)

    def __init__(self, data: ModelData, overrides: PredictOptions) -> None:
        super().__init__(data, overrides)
        if self.complete(data.recipe).encoder != data.recipe.encoder:
            raise ValueError("its windows do not fit its network")
        network = self._in_torch(data, overrides.device)
        self.classifier = (
            NetworkClassifier(network, self.options)
            if network
            else window_classifier(data, self.options)
        )
        self._split_lines = bool(overrides.split_lines)
        self._threshold = (
            self.options.threshold if overrides.threshold is None else overrides.threshold
        )
        self._least_odds = _odds_of(self._threshold)
        self._abbreviations = {
            spelling.rstrip(".") + "."
            for word, *_ in overrides.abbreviations or ()
            for spelling in (word, word[0].upper() + word[1:])
        }
        self._splitter = None
        if isinstance(self.classifier, CompiledClassifier) and not self._abbreviations:
            self._splitter = self.classifier.splitter

    @classmethod
    def complete(cls, recipe: Recipe) -> Recipe:
        if recipe.encoder.is_built_in("window", "tensor"):
            options = {**recipe.encoder.options, "size": cls.options_of(recipe).size}
            recipe = dataclasses.replace(recipe, encoder=Part(recipe.encoder.kind, options))
        return super().complete(recipe)

    @classmethod
    def allowed_transitions(cls, recipe: Recipe) -> Bools:
        return ALLOWED_TRANSITIONS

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
        from seqlabel.tasks import sentence_noise, weak_labels  # prediction needs neither

        options = cls.options_of(recipe)
        paragraphs = weak_labels.labelled(paragraphs_of(sentences), join=True)
        if not any(each.ends for each in paragraphs):
            raise InputError(
                "the training data has no sentence boundary within a paragraph. Expected a "
                "sentence a line with blank lines between paragraphs only, or running text."
            )
        if options.augment:
            paragraphs = sentence_noise.altered(paragraphs, options.augment, random)
        normaliser = base.normaliser if base else Normaliser.keeping_case()
        windows = Windows.of([each.text for each in paragraphs], options, normaliser)
        ends = _laid_out(windows.starts, (p.ends for p in paragraphs))
        is_end = np.isin(windows.gaps, ends)
        is_unsure = np.isin(windows.gaps, _laid_out(windows.starts, (p.unsure for p in paragraphs)))
        # Where the gold cuts before a stray closing bracket, the gap after it is not to blame.
        is_unsure |= ~is_end & np.isin(windows.gaps - 2, np.setdiff1d(ends, windows.gaps))
        labelled = np.flatnonzero(~is_unsure)

        is_seen = np.zeros(len(windows.units), bool)
        for chosen in np.array_split(labelled, 1 + len(labelled) * options.size // _BATCH):
            is_seen[windows.units_at(chosen)] = True
        starts = np.ones(len(windows.units), bool)
        text = TrainingText(windows.units, starts, starts, is_seen, normaliser)
        return TaggedGaps(text, windows, labelled, is_end.astype(np.int8))

    def split(self, text: str) -> list[str]:
        if self._splitter:
            return self._splitter.split(text, self._split_lines, self._least_odds)
        return [span.text for span in self.spans(text)]

    def spans(self, text: str) -> list[Span]:
        gaps, odds = self._weigh(text)
        is_end = odds >= self._least_odds
        spans, start = [], 0
        scores = _probabilities(odds[is_end]).tolist()
        if not self.classifier.has_probabilities:
            scores = [None] * len(scores)
        for end, score in zip(gaps[is_end].tolist(), scores, strict=True):
            sentence = text[start:end].lstrip()
            spans.append(Span(end - len(sentence), end, sentence, LABEL, score))
            start = end
        return spans

    def ends(self, paragraphs: Sequence[Paragraph]) -> list[list[int]]:
        """The inner ends that the model finds in each."""
        return [
            gaps[odds >= self._least_odds].tolist() for gaps, odds in self._weigh_all(paragraphs)
        ]

    def tune(self, dev: Sequence[Passage], vocabulary: Set[str]) -> dict[str, float]:
        """Weak labels leave out the doubtful gaps, so they serve only where there is no gold, and
        never to move the threshold."""
        from seqlabel.tasks import weak_labels

        gold = paragraphs_of([each for each in dev if not each.is_raw])
        paragraphs = gold or weak_labels.labelled(paragraphs_of(dev), join=False)
        weighed = list(zip(paragraphs, self._weigh_all(paragraphs), strict=True))
        threshold = self._threshold
        if gold:
            threshold = best_threshold(
                _probabilities(np.concatenate([odds for _, (_, odds) in weighed])),
                np.concatenate([np.isin(gaps, each.ends) for each, (gaps, _) in weighed]),
                sum(len(each.ends) for each in gold),
                self.options.beta,
                self.classifier.data.recipe.training.tolerance,
            )
        pairs = (
            (each.ends, sorted({*gaps[odds >= _odds_of(threshold)].tolist()} - {*each.unsure}))
            for each, (gaps, odds) in weighed
        )
        return {"f1": 0.0} | score_boundaries(pairs, self.options.beta) | {"threshold": threshold}

    def _weigh(self, text: str) -> tuple[Ints, Floats]:
        gaps, odds = self.classifier.weigh(text, self._split_lines)
        if not self._abbreviations:
            return gaps, odds
        is_kept = np.array([not self._abbreviates(text, gap) for gap in gaps.tolist()], bool)
        is_kept |= odds == np.inf
        return gaps[is_kept], odds[is_kept]

    def _abbreviates(self, text: str, end: int) -> bool:
        return any(
            text[start:end] in self._abbreviations and not _is_in_word(text[start - 1 : start])
            for start in (end - length for length in self._lengths if length <= end)
        )

    @functools.cached_property
    def _lengths(self) -> set[int]:
        return set(map(len, self._abbreviations))

    def _weigh_all(self, paragraphs: Sequence[Paragraph]) -> Iterator[tuple[Ints, Floats]]:
        """The inner gaps of each. Many go through the network at once."""
        sizes = np.array([len(each.text) + 2 for each in paragraphs])
        numbered = zip((offsets_of(sizes) // _BATCH).tolist(), paragraphs, strict=False)
        for _, group in itertools.groupby(numbered, lambda pair: pair[0]):
            texts = [paragraph.text for _, paragraph in group]
            gaps, odds = self._weigh("\n\n".join(texts))
            starts = offsets_of(np.array([len(text) + 2 for text in texts]))
            bounds = itertools.pairwise(np.searchsorted(gaps, starts))
            for start, (first, last) in zip(starts, bounds, strict=False):
                yield gaps[first : last - 1] - start, odds[first : last - 1]


def _laid_out(starts: Ints, offsets: Iterable[Sequence[int]]) -> Ints:
    pairs = zip(starts.tolist(), offsets, strict=True)
    return np.array([start + offset for start, each in pairs for offset in each], np.int64)


def _is_in_word(character: str) -> bool:
    return character.isalnum() and character < "\u3000"


def _odds_of(probability: float) -> float:
    if 0 < probability < 1:
        return math.log(probability / (1 - probability))
    return math.copysign(math.inf, probability - 0.5)


def _probabilities(odds: Floats) -> Floats:
    return np.exp(-np.logaddexp(0, -odds))
