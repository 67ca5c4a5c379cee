"""LAC's `lac_model`, which finds words, parts of speech and names at once."""

import functools
import itertools
import math
import string
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch

from benchmarks.segmenters import lac
from seqlabel.arrays import Bools, Ints, offsets_of
from seqlabel.chain.chain import Chain
from seqlabel.chain.viterbi import viterbi
from seqlabel.text.tags import Segment

WIDTH, TAGS = 256, 49  # a part of speech has two tags, B and I. The last tag, O, is ruled out
_WORD_COST = 18  # about the logarithm of the sum of the counts in its list
_ALPHANUMERIC = frozenset(string.ascii_letters + string.digits)


class Reading(NamedTuple):
    """What LAC makes of each character of some texts that lie end to end."""

    states: Ints  # [character, WIDTH], those of its token, times lac.SCALE
    tags: Ints
    opens_token: Bools


class LacTagger(lac.Network):
    """It reads the words of its vocabulary as one token each, and any other word by character."""

    def __init__(self) -> None:
        super().__init__("lac_model", WIDTH // 2, TAGS)
        self._labels = {int(number): tag[:-2] for number, tag in self._table("tag.dic")}
        listed = (self._folder / "conf/small_seg.dic").read_text(encoding="utf-8").split()[::2]
        self._prefixes = {word[:end]: False for word in listed for end in range(2, len(word))}
        self._prefixes |= dict.fromkeys(listed, True)
        self._steps = np.zeros((TAGS + 1, TAGS + 1))
        self._steps[:-1, :-1] = self._transitions
        self._steps[-1, :-1], self._steps[:-1, -1] = self._first, self._last

    def read(self, texts: Sequence[str]) -> Reading:
        rows = [list(self._tokens(text)) for text in texts]
        starts = offsets_of(lengths := np.array([len(row) for row in rows]))
        states, scores = np.empty((starts[-1], WIDTH), np.int8), np.empty((starts[-1], TAGS))
        for members in lac.batches(rows):
            found = self.states([rows[index] for index in members])
            places = starts[members] + np.arange(len(found))[:, None]
            scores[places] = found @ self._output + self._bias
            states[places] = found.mul_(lac.SCALE).round_().to(torch.int8)
        sizes = np.array([len(token) for row in rows for token in row])
        opens = np.zeros(sizes.sum(), bool)
        opens[offsets_of(sizes)[:-1]] = True
        scores[:, -1] = -np.inf
        tags = np.repeat(viterbi(Chain(scores, self._steps, lengths)), sizes) | ~opens
        return Reading(np.repeat(states, sizes, 0), tags, opens)

    def words(self, texts: Sequence[str], tags: Ints) -> Iterator[list[Segment]]:
        """Yield each text's words, from a reading's tags. Names are PER, LOC and ORG."""
        for start, end in itertools.pairwise(offsets_of(np.array(list(map(len, texts))))):
            own = tags[start:end].tolist()
            edges = [at for at, tag in enumerate(own) if not (at and tag % 2)]
            pairs = itertools.pairwise([*edges, len(own)])
            yield [Segment(a, b, self._labels[own[b - 1]]) for a, b in pairs]

    def _tokens(self, text: str) -> Iterator[str]:
        """Cut a text into the fewest listed words, as LAC does, and spell out the unknown ones."""
        costs, ends = [0.0] * (len(text) + 1), list(range(1, len(text) + 1))
        for start in reversed(range(len(text))):
            end, least = start + 2, costs[start + 1]
            while end <= len(text) and (is_word := self._prefixes.get(text[start:end])) is not None:
                if is_word and (cost := costs[end] - math.log(end - start)) <= least:
                    least, ends[start] = cost, end
                end += 1
            costs[start] = least + _WORD_COST
        pieces, start = [], 0
        while start < len(text):
            pieces.append(text[start : (start := ends[start])])
        for is_run, group in itertools.groupby(pieces, _ALPHANUMERIC.__contains__):
            for word in ["".join(group)] if is_run else group:
                yield from [word] if word in self._words else word


@functools.cache
def tagger() -> LacTagger:
    return LacTagger()
