"""Cuts raw text and given tokens into the rows that a model of spans reads."""

import functools
from collections.abc import Callable, Iterator

from seqlabel import bundled
from seqlabel.errors import OptionError
from seqlabel.store.archive import Archive
from seqlabel.store.model_data import ModelData
from seqlabel.tasks.base.predict import PredictOptions
from seqlabel.tasks.rows import Row
from seqlabel.tasks.segmenters import JIEBA, jieba_words, with_segmenter
from seqlabel.tasks.sentences.predict import SentencePredictor
from seqlabel.tasks.words.predict import WordPredictor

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
            self._tokens = WordPredictor(with_segmenter(model), words).split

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


def bundled_data(name: str) -> ModelData:
    return ModelData.of(Archive.read(bundled.models()[name], "model"), {})


@functools.cache
def splitter(split_lines: bool) -> SentencePredictor:
    return SentencePredictor(bundled_data(_SPLITTER), PredictOptions(split_lines=split_lines))


def _english_tokens(sentence: str) -> list[str]:
    from seqlabel.text import english  # slow to import

    return english.tokens(sentence)
