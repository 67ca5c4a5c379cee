"""The grain `search`: every word that an index should find a text by. These words overlap."""

import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from seqlabel.features.lexicon import LENGTHS, Lexicon
from seqlabel.runtime.batching import decode_in_batches
from seqlabel.runtime.decoder import Decoder
from seqlabel.store.model_data import ModelData
from seqlabel.text.inner import with_inner_words
from seqlabel.text.language import HAN
from seqlabel.text.marks import JOIN
from seqlabel.text.records import Records, records_of_pairs, view
from seqlabel.text.rows import Rows

# Two characters often spell a word by chance, and those that mean one are mostly a grain's word.
_SHORTEST_ALTERNATIVE = 3


class SearchWords:
    def __init__(self, data: ModelData, decoders: Sequence[Decoder]) -> None:
        """`decoders` has one for each grain."""
        self._decoders = decoders
        self._normalise = data.normaliser
        self._lexicons = [each for each in data.features.values() if isinstance(each, Lexicon)]
        self._is_han = re.compile(f"[{HAN}]").match

    def find(self, rows: Rows, weigh: bool) -> Iterator[Records]:
        """Yield the words of every grain, their parts and their alternatives, by start and end."""
        grains = [decode_in_batches(decoder, rows, weigh) for decoder in self._decoders]
        waiting = b""  # the words of an alternative that lie in the next part
        for part, start, end in _in_step(grains):
            with_parts = with_inner_words(rows.text, part)
            alternatives = self._alternatives(rows, start, end)
            words = _sorted_once(view(part + with_parts + waiting + alternatives))
            count = words["start"].searchsorted(end)
            yield words[:count].tobytes()
            waiting = words[count:].tobytes()

    def _alternatives(self, rows: Rows, start: int, end: int) -> Records:
        """Return the dictionary words that begin in a stretch of the text, and the words that each
        is cut into when it stands alone, as it does in a query."""
        text, marks = rows.text, rows.marks
        assert marks is not None
        reach = text[start : end + LENGTHS[-1]]
        terms = {
            (start + first, start + first + length)
            for lexicon in self._lexicons
            for first, length in lexicon.terms_in(reach, self._normalise, _SHORTEST_ALTERNATIVE)
            if start + first < end
        }
        # A user's word may hold a term, but a run of letters may not be split by one.
        usable = records_of_pairs(
            (first, stop)
            for first, stop in terms
            if marks[first] != JOIN or self._is_han(text, first)
            if stop == len(text) or marks[stop] != JOIN or self._is_han(text, stop)
        )
        queries = rows.within(usable)
        cuts = (decode_in_batches(decoder, queries, False) for decoder in self._decoders if usable)
        return usable + b"".join(itertools.chain.from_iterable(cuts))


def _sorted_once(words: NDArray[Any]) -> NDArray[Any]:
    """Return the words by start and end, and of those with the same offsets only the first."""
    lengths = words["end"] - words["start"]
    keys = words["start"] * (int(lengths.max()) + 1) + lengths
    return words.take(np.unique(keys, return_index=True)[1])


def _in_step(grains: Sequence[Iterable[Records]]) -> Iterator[tuple[Records, int, int]]:
    """Yield each part of the first grain, with the other grains' words that begin within it,
    and the part's start and end."""
    leader, *others = grains
    followers = [iter(each) for each in others]
    waiting = [b""] * len(others)
    for part in filter(None, leader):
        start, end = int(view(part)["start"][0]), int(view(part)["end"][-1])
        for index, follower in enumerate(followers):
            while not waiting[index] or view(waiting[index])["end"][-1] < end:
                if (more := next(follower, None)) is None:
                    break
                waiting[index] += more
            words = view(waiting[index])
            count = words["start"].searchsorted(end)
            part += words[:count].tobytes()
            waiting[index] = words[count:].tobytes()
        yield part, start, end
