"""Cuts text with a model, and lets the user's words overrule the model where jieba's would win.

Where the model does not give an added word, the best path over word frequencies round it decides,
as in jieba. The winners become marks, and the model cuts the rest of the text to fit them.
"""

from collections.abc import Iterable, Iterator

from seqlabel.compat.jieba.dictionary import Dictionary, Pair
from seqlabel.tasks.words.predict import WordPredictor
from seqlabel.text.entry import Entry
from seqlabel.text.excerpt import Excerpt
from seqlabel.text.marks import JOIN, isolate
from seqlabel.text.records import Records, pairs_of, records_of

_CONTEXT = 6  # characters on either side of a word, over which the best path is found


class Segmenter:
    def __init__(self, predictor: WordPredictor, dictionary: Dictionary) -> None:
        self.predictor, self.dictionary = predictor, dictionary
        self.shortcut = None if dictionary.added.by_word else predictor.shortcut

    def add(self, entries: Iterable[Entry]) -> None:
        self.shortcut = None  # which knows nothing of added words
        self.dictionary.add(entries)

    def records(self, text: str) -> Records:
        """Return the words of a text, without its white space."""
        records = self.predictor.records(text)
        if not (found := self.dictionary.added.find(text)):
            return records
        added = {
            (start, end) for start, end, entry in found if end - start > 1 and entry.frequency != 0
        }
        contested = added.difference(pairs_of(records))
        winners = added.intersection(self._likeliest_round(text, contested))
        if winners.isdisjoint(contested):
            return records
        excerpt = Excerpt(text, records_of(0, len(text)), join_lines=False)
        marks = excerpt.marks
        for start, end in winners:
            if JOIN not in marks[start : start + 1] + marks[end : end + 1]:
                isolate(marks, start, end)
        return b"".join(self.predictor.find_in(excerpt, False))

    def _likeliest_round(self, text: str, spans: Iterable[Pair]) -> Iterator[Pair]:
        """Yield jieba's words for each stretch of the text that holds some of the spans."""
        stretches: list[list[int]] = []
        for start, end in sorted(spans):
            if not stretches or start - _CONTEXT > stretches[-1][1]:
                stretches.append([max(start - _CONTEXT, 0), end])
            stretches[-1][1] = max(stretches[-1][1], end + _CONTEXT)
        for first, last in stretches:
            for start, end in self.dictionary.likeliest_words(text[first:last]):
                yield first + start, first + end
