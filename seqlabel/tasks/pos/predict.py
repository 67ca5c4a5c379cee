"""Parts of speech: a label for each token. By character, the model finds the words too."""

import functools
import itertools
import operator
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from seqlabel.arrays import Bools
from seqlabel.tasks.rows import Row, batches, units_of
from seqlabel.tasks.tagging.predict import STRETCH, TaggingOptions, TaggingPredictor
from seqlabel.text import marks
from seqlabel.text.span import Span, spans_of
from seqlabel.text.tags import PLAIN, Segment, Tagset

SPACE = "_"  # the tag of a given token that is only white space, from a model of characters


class PosPredictor(TaggingPredictor):
    Options = TaggingOptions

    @classmethod
    def tagset_of(cls, options: Any) -> Tagset:
        return Tagset(options.labels, "BIES" if options.unit == "char" else PLAIN)

    @classmethod
    def allowed_tags(cls, tagset: Tagset, rows: Sequence[Row]) -> Bools | None:
        """By character, a word also begins wherever the marks say so."""
        if tagset.scheme == PLAIN:
            return None
        settled = np.frombuffer(b"".join([row.marks for row in rows]), np.uint8)[:, None]
        allowed: Bools = np.where(tagset.opens, settled != marks.JOIN, settled != marks.CUT)
        return allowed

    def spans_in(self, text: str, rows: Iterable[Row]) -> list[Span]:
        if not self._is_local:
            return super().spans_in(text, rows)
        spans = []
        for batch in batches(filter(len, rows)):
            is_long = len(batch[0]) > STRETCH
            spans += super().spans_in(text, batch) if is_long else self._one_by_one(batch)
        return spans

    @functools.cached_property
    def _is_local(self) -> bool:
        """Whether no token's tag depends on its neighbour's, so that a chain would be wasted."""
        recipe = self.tagger.data.recipe
        return (
            self.tagset.scheme == PLAIN
            and recipe.objective.is_built_in("softmax")
            and recipe.encoder.is_built_in("window")
        )

    def _one_by_one(self, rows: Sequence[Row]) -> list[Span]:
        scores = self.tagger.scores(units_of(rows, self.tagger.data.normaliser))
        tags = scores.argmax(axis=1)
        odds = scores.astype(np.float32)
        odds -= odds[np.arange(len(tags)), tags, None]
        np.maximum(odds, -50, out=odds)  # to underflow is slow
        probabilities = 1 / np.einsum("ut->u", np.exp(odds, out=odds))
        words = list(itertools.chain.from_iterable([row.units for row in rows]))
        starts = list(itertools.chain.from_iterable([row.starts for row in rows]))
        ends = map(operator.add, starts, map(len, words))
        labels = map(self.tagset.labels.__getitem__, tags.tolist())
        return spans_of(starts, ends, words, labels, probabilities.tolist())

    def tags_of(self, segments: Sequence[Segment], length: int) -> list[str]:
        """Characters that make up one word all have its label."""
        tags = [SPACE] * length
        for start, end, label in segments:
            tags[start:end] = [label] * (end - start)
        return tags
