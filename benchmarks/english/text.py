"""Chooses the raw sentences that teach most: short ones, with common names that are still new."""

import collections
import heapq
import math
import re
from collections.abc import Iterator

import seqlabel
from benchmarks import cache, corpora
from seqlabel.corpus.labelled import Labelled
from seqlabel.text import english

# Each file's share of the words.
SHARES = {
    "news-events": 32,
    "business-textbook": 11,
    "forums": 12,
    "tech-articles": 10,
    "news-wikinews": 9,
    "business-calls": 5,
    "government-blog": 4,
    "government-press": 4,
    "tech-blogs": 4,
    "fiction-sf": 3,
    "fiction-children": 2,
    "business-reports": 2,
    "news-globalvoices": 1,
}
_CAPITALISED = re.compile(r"(?<=[\w,] )[a-z]?[A-Z][^\W\d]+")
_WORDS = range(4, 31)  # of a sentence
_NAMES = 3  # that count in a sentence: a list of names has no context to learn from
_FADING = 0.35  # of a name's worth, each time that it is chosen
_MOST = 20_000  # sentences


def chosen(count: int) -> list[Labelled]:
    """Return the `count` best sentences, with their tokens."""
    texts = cache.result("english-text", SHARES, lambda: list(_best_first()))
    return [tokenised(text) for text in texts[:count]]


def tokenised(text: str) -> Labelled:
    tokens, starts, end = english.tokens(text), [], 0
    for token in tokens:
        starts.append(text.index(token, end))
        end = starts[-1] + len(token)
    return Labelled(text, 0, (), tokens, starts)


def _best_first() -> Iterator[str]:
    """Cover the names greedily, taking each sentence from the file that is most behind."""
    splitter = seqlabel.load("sentences-open")
    names, counts, queues = {}, collections.Counter[str](), {}
    for file in SHARES:
        lines = splitter.pipe(corpora.raw_lines("en-raw-open", file))
        own = {text: set(_CAPITALISED.findall(text)) for line in lines for text in _texts(line)}
        counts.update(name for each in own.values() for name in each)
        names |= own
        queues[file] = [(-math.inf, text) for text in sorted(own) if _is_usable(text, own[text])]
    worth = {name: math.log(1 + min(count, 60)) for name, count in counts.items()}

    def gain(text: str) -> float:
        best = sorted(worth[name] for name in names[text])[-_NAMES:]
        return sum(best) / (len(text.split()) + 12)

    words = dict.fromkeys(SHARES, 0)
    for _ in range(_MOST):
        file = min(filter(queues.get, SHARES), key=lambda each: words[each] / SHARES[each])
        queue = queues[file]
        while (now := -gain(queue[0][1])) != queue[0][0]:  # a gain only ever falls
            heapq.heapreplace(queue, (now, queue[0][1]))
        text = heapq.heappop(queue)[1]
        words[file] += len(text.split())
        for name in names[text]:
            worth[name] *= _FADING
        yield text


def _texts(sentences: list[seqlabel.Span]) -> list[str]:
    return [each.text for each in sentences]


def _is_usable(text: str, names: set[str]) -> bool:
    words = len(text.split())
    return words in _WORDS and 0 < len(names) <= words // 2
