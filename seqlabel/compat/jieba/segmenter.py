"""Cuts text with a model, and lets the user's words overrule the model where jieba's would win.

As in jieba, the best path over word frequencies decides which added words win. The winners become
marks, and the model cuts the rest of the text to fit them.
"""

import functools
from collections.abc import Iterable, Sequence

from seqlabel.compat.jieba.dictionary import Dictionary
from seqlabel.compat.jieba.entries import Entries
from seqlabel.compat.jieba.stock import JiebaStock, UserStock, is_preferable, unpreferable
from seqlabel.model import Model
from seqlabel.tasks.base.predict import PredictOptions
from seqlabel.tasks.words.predict import WordPredictor
from seqlabel.text.entry import Entry
from seqlabel.text.excerpt import Excerpt
from seqlabel.text.protect import protect
from seqlabel.text.records import Records, record_of

_GRAIN = "coarse"  # of a model that has it


class Segmenter:
    def __init__(self, model: Model, main: Sequence[Entry] | None, added: Entries) -> None:
        """`main` is the user's main dictionary, whose words the model prefers."""
        self.predictor = _predictor_of(model, main or ())
        self.dictionary = Dictionary(
            added, lambda: JiebaStock(model) if main is None else UserStock(main)
        )
        self._has_rivals = bool(added.by_word) or any(unpreferable(main or ()))  # of the model
        self.shortcut = None if self._has_rivals else self.predictor.shortcut

    @functools.cached_property
    def compiled_words(self) -> object:
        """The main dictionary's words for the kernel, with no further attribute to look up."""
        return self.dictionary.stock.words.compiled

    def add(self, entries: Iterable[Entry]) -> None:
        self._has_rivals, self.shortcut = True, None
        self.dictionary.add(entries)

    def records(self, text: str) -> Records:
        """Return the words of a text, without its white space."""
        if self._has_rivals and self.dictionary.isolate_added_words(text, marks := protect(text)):
            excerpt = Excerpt(text, record_of(0, len(text)), join_lines=False)
            excerpt.marks[:] = marks
            return b"".join(self.predictor.find_in(excerpt, False))
        return self.predictor.records(text)


def _predictor_of(model: Model, main: Iterable[Entry]) -> WordPredictor:
    """Return the model at jieba's grain, preferring the words of a main dictionary."""
    plain = model.predictor
    assert isinstance(plain, WordPredictor)
    preferred = [each for each in main if each.frequency and is_preferable(each.word)]
    overrides = PredictOptions(
        preferred_words=(*preferred, *(model.overrides.preferred_words or ())) or None,
        grain=_GRAIN if _GRAIN in plain.options.grains else None,
    )
    return WordPredictor(model.data, overrides, plain.scorer)
