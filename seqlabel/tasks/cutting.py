"""Cuts raw text and given tokens into the rows of units that a model reads."""

import dataclasses
import functools
import itertools
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

import numpy as np

from seqlabel import bundled
from seqlabel.errors import OptionError
from seqlabel.store.archive import Archive
from seqlabel.store.model_data import ModelData
from seqlabel.store.recipe import Part
from seqlabel.tasks.base.predict import PredictOptions, Predictor
from seqlabel.tasks.segmenters import JIEBA, jieba_words, with_segmenter
from seqlabel.tasks.sentences.predict import SentencePredictor
from seqlabel.tasks.words.predict import WordPredictor
from seqlabel.text import marks as marking
from seqlabel.text.batch import joined
from seqlabel.text.excerpt import Excerpt
from seqlabel.text.records import (
    Records,
    is_whole,
    pairs_of,
    record_of,
    records_of,
    records_of_pairs,
    view,
)
from seqlabel.text.rows import Rows

Pairs = Sequence[tuple[int, int]]  # starts and ends

_SPLITTER = "sentences-open"  # whose terms bind no one's model
# The least logits at which a gap with no end mark ends a row. A model that goes by line needs less,
# as it would otherwise run a list of names together.
_SURE, _SURE_OF_A_LINE = 3.0, 1.5
_BREAKS = "\n\r\v\f\x1c-\x1e\x85\u2028\u2029"  # as `str.splitlines` has them
_BREAK, _LINE = re.compile(f"[{_BREAKS}]"), re.compile(f"[^{_BREAKS}]+")


class Cutter:
    """Finds a model's rows and units. Its tokens come from its segmenter, or else are English."""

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
        self.is_tokenised = bool(overrides.tokenised)
        self._by_line = by_line
        self._split_lines = bool(overrides.split_lines)
        words = PredictOptions(
            user_words=overrides.user_words,
            preferred_words=overrides.preferred_words,
            grain=overrides.grain,
        )
        if words != PredictOptions() and not (model and unit == "token"):
            raise OptionError("this model has no segmenter for words or a grain. Leave them out.")
        self._tokeniser: WordPredictor | Callable[[str], list[str]] = _english_tokens
        if self.is_tokenised:
            self._tokeniser = str.split
        elif segmenter == JIEBA:
            self._tokeniser = jieba_words
        elif model and unit == "token":
            self._tokeniser = WordPredictor(with_segmenter(model), words)

    @classmethod
    def of_words(cls, words: Predictor | None) -> "Cutter":
        """Return a cutter whose tokens are those of a model of words, or else English."""
        cutter = cls("token", "", None, PredictOptions(), by_line=False)
        if isinstance(words, WordPredictor):
            cutter._tokeniser = words
        return cutter

    def row_bounds(self, text: str, bounds: Records | None) -> Records:
        """Return the sentences or the lines of a text, or of the texts of a batch. Only in
        tokenised text does a line end within a sentence end a row."""
        if not (self._by_line or self.is_tokenised):
            return splitter(self._split_lines).records(text, bounds)
        if not _BREAK.search(text):
            return bounds or record_of(0, len(text))
        texts = pairs_of(bounds) if bounds else [(0, len(text))]
        if self.is_tokenised:
            return records_of_pairs(
                line.span() for each in texts for line in _LINE.finditer(text, *each)
            )
        sentences = view(splitter(self._split_lines, _SURE_OF_A_LINE).records(text, bounds))
        edges = [*(each.start() for each in _BREAK.finditer(text)), *(end for _, end in texts)]
        edges_before = np.searchsorted(np.sort(edges), [sentences["start"], sentences["end"]])
        is_first = edges_before[0] > np.append(-1, edges_before[1, :-1])[: len(sentences)]
        return records_of(sentences["start"][is_first], sentences["end"][np.roll(is_first, -1)])

    def rows(self, excerpt: Excerpt) -> Rows:
        """Return the rows of an excerpt, with the tokens that it has from other models, if any."""
        text, bounds = excerpt.text, excerpt.bounds
        if self.unit == "token":
            return Rows(text, None, bounds, self._tokens(excerpt))
        if not self.is_tokenised:
            return Rows(text, excerpt.marks, bounds)
        rows = (list(_places(str.split, text, *row)) for row in pairs_of(bounds))
        return Rows(text, _marks_of_tokens(text, rows), bounds)

    def rows_of_texts(self, texts: Sequence[str]) -> Rows:
        """Return a row for each text."""
        return self.rows(Excerpt(*joined(texts), join_lines=False))

    def row_of_tokens(
        self, tokens: Sequence[str], columns: Mapping[int, Sequence[str]]
    ) -> tuple[Rows, Pairs]:
        """Return one row of given tokens, and the place of each token in the row's text."""
        tokens = [token or " " for token in tokens]
        text, records = joined(tokens)
        by_character = {
            number: [
                value for value, token in zip(values, tokens, strict=True) for _ in token + " "
            ]
            for number, values in columns.items()
        }
        places = pairs_of(records)
        if self.unit == "token":
            return Rows(text, None, None, records, columns=by_character), places
        return Rows(text, _marks_of_tokens(text, [places]), columns=by_character), places

    def _tokens(self, excerpt: Excerpt) -> Records:
        tokeniser = self._tokeniser
        if tokeniser in excerpt.tokens:
            return excerpt.tokens[tokeniser]
        if isinstance(tokeniser, WordPredictor):
            text, shortcut = excerpt.text, tokeniser.shortcut
            found = (
                shortcut.records(text, False)
                if shortcut and is_whole(text, excerpt.bounds)
                else None
            )
            tokens = found or b"".join(tokeniser.find_in(excerpt, False))
        else:
            rows = (_places(tokeniser, excerpt.text, *row) for row in pairs_of(excerpt.bounds))
            tokens = records_of_pairs(itertools.chain.from_iterable(rows))
        excerpt.tokens[tokeniser] = tokens
        return tokens


def bundled_data(name: str) -> ModelData:
    return ModelData.of(Archive.read(bundled.models()[name], "model"), {})


@functools.cache
def splitter(split_lines: bool, least_unmarked: float = _SURE) -> SentencePredictor:
    """Return the splitter of rows. A cut within a name loses the name, while two sentences in one
    row lose little, so where there is no end mark it cuts only if it is sure."""
    data = bundled_data(_SPLITTER)
    task = Part("sentences", {**data.recipe.task.options, "min_unmarked": least_unmarked})
    wary = dataclasses.replace(data, recipe=dataclasses.replace(data.recipe, task=task))
    return SentencePredictor(wary, PredictOptions(split_lines=split_lines))


def _english_tokens(sentence: str) -> list[str]:
    from seqlabel.text import english  # slow to import

    return english.tokens(sentence)


def _places(
    tokenise: Callable[[str], list[str]], text: str, start: int, end: int
) -> Iterator[tuple[int, int]]:
    for token in tokenise(text[start:end]):
        found = text.index(token, start)
        yield found, (start := found + len(token))


def _marks_of_tokens(text: str, rows: Iterable[Pairs]) -> bytearray:
    """Mark given tokens, so that no span begins or ends within one. A row that is given a
    character at a time says nothing of where its words end."""
    marks = bytearray([marking.SPACE]) * len(text)
    for tokens in rows:
        are_words = any(end - start > 1 for start, end in tokens)
        for start, end in tokens:
            mark = marking.CUT if are_words else marking.FREE
            for offset in range(start, end):
                if not text[offset].isspace():
                    marks[offset], mark = mark, marking.JOIN
    return marks
