"""Chinese word segmentation. The units are characters, and white space divides sequences."""

from collections.abc import Callable, Iterator, Sequence, Set

import numpy as np

from seqlabel.arrays import Floats
from seqlabel.corpus.check import Report, align, check_words
from seqlabel.corpus.segmented import Corpus, Sentence
from seqlabel.metrics.segmentation import score_words
from seqlabel.tasks.base import Labelled, Task
from seqlabel.text import scheme
from seqlabel.text.marks import CUT, FREE, bounds, tokens
from seqlabel.text.protect import protect
from seqlabel.text.span import Span

LABEL = "WORD"

# A long text is decoded a stretch at a time, with enough on both sides for the best paths to meet.
STRETCH, MARGIN = 1 << 15, 1 << 9


class Words(Task):
    allowed_transitions = scheme.ALLOWED_TRANSITIONS
    main_score = "f1"

    @staticmethod
    def check(corpus: Corpus) -> Report:
        return check_words(corpus)

    @staticmethod
    def label(sentences: Sequence[Sentence]) -> Labelled:
        gold = align(sentences)
        allowed = scheme.allowed_tags(np.where(gold.conflicts, FREE, gold.marks))
        return Labelled(gold.raw, gold.lengths, scheme.tags_of(gold.starts), allowed, gold.starts)

    def split(self, text: str) -> list[str]:
        if len(text) > STRETCH:
            return super().split(text)
        marks = self._marks(text)
        self.tagger.resolve(text, marks)
        return tokens(text, marks)

    def split_lazily(self, text: str) -> Iterator[list[str]]:
        marks = self._marks(text)
        for part in _resolve_in_stretches(text, marks, self.tagger.resolve):
            if words := tokens(text[part], marks[part]):
                yield words

    def spans_lazily(self, text: str) -> Iterator[list[Span]]:
        marks = self._marks(text)
        factors = np.empty(len(text), np.float32)
        for part in _resolve_in_stretches(text, marks, self.tagger.resolve_and_weigh, factors):
            starts, ends = bounds(marks[part])
            scores = np.multiply.reduceat(factors[part], starts).clip(max=1).tolist()
            fields = zip(
                (starts + part.start).tolist(), (ends + part.start).tolist(), scores, strict=True
            )
            if spans := [Span(start, end, text[start:end], LABEL, p) for start, end, p in fields]:
                yield spans

    def score(self, gold: Sequence[Sentence], vocabulary: Set[str]) -> dict[str, float]:
        return score_words(((each.words, self.split(each.text)) for each in gold), vocabulary)

    def _marks(self, text: str) -> bytearray:
        marks = protect(text)
        if self.forced:
            self.forced.force(text, marks)
        return marks


def _resolve_in_stretches(
    text: str,
    marks: bytearray,
    resolve: Callable[[str, bytearray], Floats | None],
    factors: Floats | None = None,
) -> Iterator[slice]:
    """Resolve `marks`, and keep in `factors` what `resolve` returns for each character.

    Yields consecutive parts of the text as they are finished. None ends inside a word.
    """
    unresolved = marks.copy()
    finished = 0
    for start in range(0, len(text), STRETCH):
        end = start + STRETCH
        wide = slice(max(start - MARGIN, 0), end + MARGIN)
        core = slice(start - wide.start, end - wide.start)
        wide_marks = unresolved[wide]
        wide_factors = resolve(text[wide], wide_marks)
        marks[start:end] = wide_marks[core]
        if factors is not None and wide_factors is not None:
            factors[start:end] = wide_factors[core]
        last_start = len(text) if end >= len(text) else marks.rfind(CUT, start, end)
        if last_start > finished:
            yield slice(finished, last_start)
            finished = last_start
