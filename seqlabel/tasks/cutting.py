"""Cuts raw text, given tokens and gold sentences into the rows that a model of spans reads."""

import functools
import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TypeVar

from seqlabel import bundled
from seqlabel.corpus.labelled import Labelled
from seqlabel.errors import OptionError
from seqlabel.metrics.segmentation import score_words
from seqlabel.store.archive import Archive
from seqlabel.store.model_data import ModelData
from seqlabel.store.recipe import Recipe
from seqlabel.tasks.base import PredictOptions
from seqlabel.tasks.rows import Row
from seqlabel.tasks.segmenters import JIEBA, jieba_words, with_segmenter
from seqlabel.tasks.sentences import Sentences
from seqlabel.tasks.words import Words
from seqlabel.text.language import is_chinese
from seqlabel.text.tags import Segment

T = TypeVar("T")

SEGMENTERS = ("zh-words", "zh-words-open")

_SPLITTER = "sentences-open"  # whose terms bind no one's model


class Cutter:
    """Tokens come from the model's segmenter if it has one, and are English if it has none."""

    def __init__(
        self,
        unit: str,
        segmenter: str,
        model: ModelData | None,
        overrides: PredictOptions,
        by_line: bool,
    ) -> None:
        """`by_line` is for a network that needs no sentences."""
        self.unit = unit
        self._is_tokenised = bool(overrides.tokenised)
        self._by_line = self._is_tokenised or by_line
        self._split_lines = bool(overrides.split_lines)
        words = PredictOptions(
            user_words=overrides.user_words, preferred_words=overrides.preferred_words
        )
        if words != PredictOptions() and not (model and unit == "token"):
            raise OptionError("this model has no segmenter to give words to. Leave them out.")
        self._tokens: Callable[[str], list[str]] = _english_tokens
        if segmenter == JIEBA:
            self._tokens = jieba_words
        elif model:
            self._tokens = Words(with_segmenter(model), words).split

    def rows(self, text: str) -> Iterator[Row]:
        """Some may be empty."""
        pieces = text.splitlines() if self._by_line else splitter(self._split_lines).split(text)
        end = 0
        for piece in pieces:
            start = text.index(piece, end)
            end = start + len(piece)
            yield self.row(piece, start)

    def row(self, sentence: str, offset: int = 0) -> Row:
        if self._is_tokenised:
            return self.given(Row.of_tokens(sentence.split(), sentence, offset))
        if self.unit == "char":
            return Row.of_characters(sentence, offset)
        return Row.of_tokens(self._tokens(sentence), sentence, offset)

    def given(self, tokens: Row) -> Row:
        if self.unit == "token":
            return tokens
        # Characters that are given one by one say nothing of where words end.
        return tokens.in_characters(keeps_tokens=any(len(each) > 1 for each in tokens.units))

    def gold(self, sentence: Labelled) -> Row:
        """A model of characters never sees the gold tokens."""
        if not sentence.tokens:
            return self.row(sentence.text)
        if self.unit == "token":
            return Row.of_gold(sentence)
        row = Row.of_characters(sentence.text)
        if len(row) < len(sentence.text) and is_chinese(sentence.text):  # the spaces are ours
            row.marks = Row.of_characters("".join(row.units)).marks
        if len(sentence.columns) > 1:
            row.columns = Row.of_gold(sentence).in_characters(keeps_tokens=False).columns
        return row

    def gold_for_training(self, sentence: Labelled, segments: Iterable[Segment]) -> Row:
        """Tokens that the file does not give are also cut where a segment begins or ends."""
        row = self.gold(sentence)
        if sentence.tokens or self.unit == "char":
            return row
        cuts = {*row.starts, *(offset for each in segments for offset in each[:2])}
        bounds = sorted(cuts | {len(sentence.text)})
        pieces = (sentence.text[a:b].strip() for a, b in itertools.pairwise(bounds))
        return Row.of_tokens(list(filter(None, pieces)), sentence.text)


def cutting_for(
    recipe: Recipe,
    base: Recipe | None,
    texts: Iterable[str],
    unit_of_chinese: str,
    segmenter: Callable[[], str],
) -> dict[str, Any]:
    """The unit and the segmenter that a recipe leaves to a model to go on from, or to the texts."""
    has_chinese = is_chinese(" ".join(texts))
    if (unit := recipe.task.options["unit"]) == "auto":
        unit = base.task.options["unit"] if base else unit_of_chinese if has_chinese else "token"
    settings = {"task.unit": unit}
    if not recipe.segmenter and (base or (has_chinese and unit == "token")):
        settings["segmenter"] = base.segmenter if base else segmenter()
    return settings


def sample_of(items: Sequence[T], size: int) -> Sequence[T]:
    return items[:: 1 + len(items) // size]


def nearest_segmenter(sentences: Sequence[Labelled]) -> str:
    """The bundled one whose words are most like those of a sample."""
    sample = [each.tokens for each in sample_of(sentences, 200) if each.tokens]

    def agreement(name: str) -> float:
        split = Words(bundled_data(name), PredictOptions()).split
        return score_words(((each, split("".join(each))) for each in sample), ()).get("f1", 0)

    return max(SEGMENTERS, key=agreement)


def bundled_data(name: str) -> ModelData:
    return ModelData.of(Archive.read(bundled.models()[name], "model"), {})


@functools.cache
def splitter(split_lines: bool) -> Sentences:
    return Sentences(bundled_data(_SPLITTER), PredictOptions(split_lines=split_lines))


def _english_tokens(sentence: str) -> list[str]:
    from seqlabel.text import english  # slow to import

    return english.tokens(sentence)
