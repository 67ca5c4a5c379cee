"""Keeps names whole for keywords, where a tokenizer's words would give 北京 and 协和医院 apart."""

import functools
import itertools
from collections.abc import Collection, Iterable, Iterator

from seqlabel.compat.jieba.posseg import POSTokenizer, pair
from seqlabel.loading import shared
from seqlabel.model import Model

_MODEL = "zh-entities-open"
_FLAGS = {"PER": "nr", "LOC": "ns", "ORG": "nt"}
_OTHER_NAME = "nz"


def with_whole_names(
    tagger: POSTokenizer, text: str | bytes, allowed: Collection[str]
) -> Iterable[pair]:
    """Return a tagger's words, with each name of an allowed kind as one word of that kind.
    No other word is left with such a kind, unless the user gave it: most are parts of names."""
    words = tagger.cut(text)
    # Users also give extractors taggers of their own, whose answers stand.
    if not isinstance(tagger, POSTokenizer) or not any(map(allowed.__contains__, _FLAGS.values())):
        return words
    return _joined(tagger, list(words), allowed)


def _joined(tagger: POSTokenizer, words: list[pair], allowed: Collection[str]) -> Iterator[pair]:
    def others(first: int, stop: int) -> Iterator[pair]:
        for each in words[first:stop]:
            is_doubted = each.flag in _FLAGS.values() and not tagger.given_tag(each.word)
            yield pair(each.word, _OTHER_NAME) if is_doubted else each

    edges = itertools.accumulate((len(each.word) for each in words), initial=0)
    indices, done = {offset: index for index, offset in enumerate(edges)}, 0
    for name in _recogniser().spans("".join(each.word for each in words)):
        first, stop, flag = indices.get(name.start), indices.get(name.end), _FLAGS[name.label]
        if first is None or stop is None:  # the words, which may be the user's, cut across it
            continue
        is_retagged = stop - first == 1 and words[first].flag in _FLAGS.values()
        if (flag in allowed or is_retagged) and not any(
            tagger.given_tag(each.word) for each in words[first:stop]
        ):
            yield from others(done, first)
            yield pair(name.text, flag)
            done = stop
    yield from others(done, len(words))


@functools.cache
def _recogniser() -> Model:
    return shared(_MODEL).with_options(join_lines=False)
