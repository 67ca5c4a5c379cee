"""The candidate words in a batch of text: the runs of a few of the model's words."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from seqlabel.arrays import Bools, Floats, Ints, offsets_of
from seqlabel.model import Model
from seqlabel.text.batch import joined
from seqlabel.text.records import view
from seqlabel.text.script import FIRST_HAN, simplifying_table
from seqlabel.text.units import code_points

MAX_WORDS, MAX_LENGTH = 4, 8  # of a candidate
EDGE = 0  # stands for a neighbour that is punctuation or white space

# A run that begins or ends with one of these is usually a phrase.
_FUNCTION_WORDS = """
的 地 得 了 着 过 吗 呢 吧 啊 是 有 没 没有 不 在 于 为 把 被 让 给 对 从 向 到 去 来 以 由 和
与 及 或 而 并 但 就 都 也 还 又 才 很 更 最 较 太 要 想 会 能 可 应 该 将 已 我 你 您 他 她
它 这 那 其 此 各 每 一 个 些 等 之 所 上 下 中 里 内 时 后 前 我们 你们 他们 自己 这个 这种
这些 这样 一个 一些 一下 一种 什么 怎么 怎样 哪些 如何 如果 因为 所以 但是 可以 可能 能够 需要
应该 应当 必须 不得 不要 已经 一直 非常 进行 通过 根据 对于 以及 或者 就是 还是 时候
"""

_BASE = 0x9E3779B97F4A7C15  # of the polynomial hash; odd, so that it has an inverse


class Occurrences(NamedTuple):
    starts: Ints
    ends: Ints
    keys: Ints  # a hash of the simplified spelling
    beliefs: Floats  # the most that the model's probability of this being one word can be
    are_phrases: Bools  # whether a run of several words has a function word at an end
    neighbours: Ints  # [occurrence, side]


class Batch:
    def __init__(self, texts: Sequence[str], model: Model) -> None:
        self.text, bounds = joined(texts)
        self._words = model.table(texts)
        self._origins = view(bounds)["start"][self._words.row]
        self.codes = codes = simplifying_table()[code_points(self.text)]
        self.is_han = ((codes >= FIRST_HAN) & (codes < 0xA000)) | (codes >> 17 == 1)
        powers, self._inverses = (
            np.cumprod(np.full(len(codes), base, np.uint64))
            for base in (_BASE, pow(_BASE, -1, 1 << 64))
        )
        self._sums = np.append(np.uint64(0), np.cumsum(codes * powers))

    def keys(self, starts: Ints, ends: Ints) -> Ints:
        """Return the hash of each stretch of the text."""
        return (self._sums[ends] - self._sums[starts]) * self._inverses[starts]

    def occurrences(self) -> Occurrences:
        """Return the runs of Han characters and Latin letters, by key and then by offset."""
        starts, ends = self._words.start + self._origins, self._words.end + self._origins
        scores = np.nan_to_num(self._words.score, nan=0.5)
        is_letter = self.is_han | ((self.codes | 0x20) - ord("a") < 26)  # unsigned, so it wraps
        others = offsets_of(~is_letter)
        is_function = np.isin(self.keys(starts, ends), _function_keys())
        firsts, doubts, found = np.arange(len(starts)), np.ones(len(starts)), []
        for further in range(MAX_WORDS):
            firsts = firsts[firsts + further < len(starts)]
            start, end = starts[firsts], ends[firsts + further]
            firsts = firsts[(others[start] == others[end]) & (end - start <= MAX_LENGTH)]
            # The run can only be one word if each of the model's words in it is wrong.
            doubts[firsts] = np.minimum(doubts[firsts], 1 - scores[firsts + further])
            beliefs = (doubts if further else scores)[firsts]
            are_phrases = (is_function[firsts] | is_function[firsts + further]) & bool(further)
            found.append((starts[firsts], ends[firsts + further], beliefs, are_phrases))
        starts, ends, beliefs, are_phrases = map(np.concatenate, zip(*found, strict=True))
        keys = self.keys(starts, ends)
        order = np.lexsort((starts, keys))
        starts, ends = starts[order], ends[order]
        is_digit = self.codes - ord("0") < 10
        context = np.append(np.where(is_digit, ord("0"), self.codes * is_letter), EDGE)
        neighbours = np.column_stack([context[starts - 1], context[ends]])
        return Occurrences(
            starts, ends, keys[order], beliefs[order], are_phrases[order], neighbours
        )


def _function_keys() -> Ints:
    keys = (
        sum(ord(character) * _BASE**place for place, character in enumerate(word))
        for word in _FUNCTION_WORDS.split()
    )
    return np.array([key % (1 << 64) for key in keys], np.uint64)
