"""Sentence boundaries. A network looks at a window round each gap, and says if one ends there."""

import dataclasses
import functools
import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from seqlabel import kernel
from seqlabel.arrays import Bools, Floats, Ints, offsets_of
from seqlabel.errors import Inconsistent, OptionError
from seqlabel.options import between
from seqlabel.runtime.classifier import (
    ALLOWED_TRANSITIONS,
    PIECE,
    TAGS,
    Classifier,
    CompiledClassifier,
    NetworkClassifier,
    NumpyClassifier,
    SequenceClassifier,
)
from seqlabel.runtime.folded import obstacle_to_folding
from seqlabel.store.model_data import ModelData
from seqlabel.store.recipe import Part, Recipe
from seqlabel.tasks.base.predict import PredictOptions
from seqlabel.tasks.base.scorers import scorer_for, unfolded_scorer
from seqlabel.tasks.base.spans import SpanPredictor
from seqlabel.text.quotations import quotations
from seqlabel.text.records import RECORD, Records, editable, pairs_of, records_of, view
from seqlabel.text.windows import STRUCTURE, WindowOptions

LABEL = "SENTENCE"

BATCH = 1 << 18  # characters that are scored at a time


@dataclass(frozen=True)
class SentenceOptions(WindowOptions):
    threshold: float = between(0.0, 1.0, default=0.5)
    beta: float = between(0.01, 100.0, default=1.0)
    augment: float = between(0.0, 1.0, default=0.0)
    speech: bool = False  # strip the text of punctuation and case, to train and to score
    pauses: bool = False  # with `speech`, a third tag learns where the commas were

    @property
    def learns_structure(self) -> bool:
        """Whether training has the wider augmentation and weak labels."""
        return self.has_structure or self.speech

    @property
    def tags(self) -> int:
        return TAGS + self.pauses

    @property
    def allowed_transitions(self) -> Bools:
        return np.ones((self.tags + 1, self.tags + 1), bool)


class SentencePredictor(SpanPredictor):
    Options = SentenceOptions
    overridable = ("threshold", "abbreviations", "split_lines", "keep_quotes")
    command = "sentences"
    labels = (LABEL,)

    def __init__(self, data: ModelData, overrides: PredictOptions) -> None:
        super().__init__(data, overrides)
        if self.complete(data.recipe).encoder != data.recipe.encoder:
            raise Inconsistent("its windows do not fit its network")
        self.classifier = classifier_for(data, self.options, overrides.device)
        self.keep_quotes = bool(overrides.keep_quotes)
        self.split_lines = bool(overrides.split_lines)
        self.threshold = (
            self.options.threshold if overrides.threshold is None else overrides.threshold
        )
        self.min_logit = logit_of(self.threshold)
        self.abbreviations = {
            spelling.rstrip(".") + "."
            for word, *_ in overrides.abbreviations or ()
            for spelling in (word, word[0].upper() + word[1:])
        }
        self._splitter = None
        is_filtered = self.abbreviations or self.keep_quotes
        if isinstance(self.classifier, CompiledClassifier) and not is_filtered:
            self._splitter = self.classifier.splitter

    @classmethod
    def complete(cls, recipe: Recipe) -> Recipe:
        task = cls.options_of(recipe)
        has_edges = recipe.encoder.is_built_in("tensor")
        if task.sequence and (has_edges or not recipe.objective.is_built_in("softmax")):
            raise OptionError(
                "task.sequence judges each gap alone, so it needs the objective softmax and an "
                "encoder other than tensor."
            )
        if task.pauses and not (task.speech and task.sequence):
            raise OptionError("task.pauses needs task.speech and task.sequence. Set both to true.")
        if recipe.encoder.is_built_in("window", "tensor") and not task.sequence:
            options = {**recipe.encoder.options, "size": task.size}
            recipe = dataclasses.replace(recipe, encoder=Part(recipe.encoder.kind, options))
        return super().complete(recipe)

    @classmethod
    def allowed_transitions(cls, recipe: Recipe) -> Bools:
        options: SentenceOptions = cls.options_of(recipe)
        return options.allowed_transitions

    def split(self, text: str) -> list[str]:
        if self._splitter:
            return self._splitter.split(text, self.split_lines, self.min_logit)
        return super().split(text)

    def find(self, text: str, bounds: Records | None, weigh: bool) -> Iterable[Records]:
        if bounds is None:
            return (self._sentences(text, weigh),)
        found = [self._sentences(text[start:end], weigh) for start, end in pairs_of(bounds)]
        sentences = editable(b"".join(found))
        origins = np.repeat(view(bounds)["start"], [len(each) // RECORD.itemsize for each in found])
        sentences["start"] += origins
        sentences["end"] += origins
        return (sentences.tobytes(),)

    def _sentences(self, text: str, weigh: bool) -> Records:
        if self._splitter and self.classifier.has_probabilities:
            return self._splitter.records(text, self.split_lines, self.min_logit)
        gaps, odds = self.boundary_logits(text)
        ends, odds = gaps[odds >= self.min_logit].tolist(), odds[odds >= self.min_logit]
        starts = _starts(text, ends)
        is_weighed = weigh and self.classifier.has_probabilities
        return records_of(starts, ends, scores=sigmoid(odds) if is_weighed else math.nan)

    def pieces(self, min_logit: float, text: str) -> bytes:
        """Divide a text by another threshold. Each `PIECE` has the logit of the gap at its end."""
        if self._splitter:
            return self._splitter.pieces(text, self.split_lines, min_logit)
        gaps, odds = self.boundary_logits(text)
        ends, odds = gaps[odds >= min_logit].tolist(), odds[odds >= min_logit].tolist()
        return np.array([*zip(_starts(text, ends), ends, odds, strict=True)], PIECE).tobytes()

    def boundary_logits(self, text: str) -> tuple[Ints, Floats]:
        """Return the gaps that the options allow, and their logits: infinite where a block ends."""
        gaps, odds = self.classifier.boundary_logits(text, self.split_lines)
        if self.keep_quotes:
            is_kept = ~_is_quoted(text, gaps, gaps[odds == np.inf])
            gaps, odds = gaps[is_kept], odds[is_kept]
        if not self.abbreviations:
            return gaps, odds
        is_kept = np.array([not self._abbreviates(text, gap) for gap in gaps.tolist()], bool)
        is_kept |= odds == np.inf
        return gaps[is_kept], odds[is_kept]

    def _abbreviates(self, text: str, end: int) -> bool:
        return any(
            text[start:end] in self.abbreviations and not _is_in_word(text[start - 1 : start])
            for start in (end - length for length in self._lengths if length <= end)
        )

    @functools.cached_property
    def _lengths(self) -> set[int]:
        return set(map(len, self.abbreviations))

    def inner_logits(self, paragraphs: Sequence[str]) -> Iterator[tuple[Ints, Floats]]:
        """Yield the inner gaps of each paragraph with their logits. Paragraphs share batches."""
        sizes = np.array([len(each) + 2 for each in paragraphs])
        numbered = zip((offsets_of(sizes) // BATCH).tolist(), paragraphs, strict=False)
        for _, group in itertools.groupby(numbered, lambda pair: pair[0]):
            texts = [paragraph for _, paragraph in group]
            gaps, odds = self.boundary_logits("\n\n".join(texts))
            starts = offsets_of(np.array([len(text) + 2 for text in texts]))
            firsts, lasts = np.searchsorted(gaps, [starts[:-1], starts[1:] - 2])
            for start, first, last in zip(starts, firsts, lasts, strict=False):
                yield gaps[first:last] - start, odds[first:last]


def _starts(text: str, ends: list[int]) -> list[int]:
    """Return the start of each sentence, given the ends."""
    return [b - len(text[a:b].lstrip()) for a, b in itertools.pairwise([0, *ends])]


def _is_quoted(text: str, gaps: Ints, block_ends: Ints) -> Bools:
    """Tell which gaps lie between a pair of quotes or brackets."""
    blocks = itertools.pairwise([0, *block_ends.tolist()])
    pairs = [pair for start, end in blocks for pair in quotations(text, start, end)]
    opened, closed = np.sort(np.array(pairs, np.int64).reshape(-1, 2), axis=0).T
    return np.searchsorted(opened, gaps) > np.searchsorted(closed, gaps)


def _is_in_word(character: str) -> bool:
    return character.isalnum() and character < "\u3000"


def classifier_for(data: ModelData, options: SentenceOptions, device: str | None) -> Classifier:
    """Return the quickest way to run a model."""
    if options.sequence:
        return SequenceClassifier(
            scorer_for(data, options.allowed_transitions, options.unit, device), options
        )
    if device is not None or obstacle_to_folding(data, options.unit):
        return NetworkClassifier(unfolded_scorer(data, ALLOWED_TRANSITIONS, device), options)
    is_compiled = kernel.native and options.unit == "token" and options.at in ("ends", STRUCTURE)
    return (CompiledClassifier if is_compiled else NumpyClassifier)(data, options)


def logit_of(probability: float) -> float:
    if 0 < probability < 1:
        return math.log(probability / (1 - probability))
    return math.copysign(math.inf, probability - 0.5)


def sigmoid(odds: Floats) -> Floats:
    return np.exp(-np.logaddexp(0, -odds))
