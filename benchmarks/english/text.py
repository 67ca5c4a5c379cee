"""The raw sentences that the teachers label: some chosen for their names, and some at random."""

import collections
import heapq
import itertools
import math
import random
import re
from collections.abc import Iterator

import seqlabel
from benchmarks import cache, corpora
from benchmarks.english import gold
from seqlabel.text import english

# Each file's share of the words.
_OPEN = {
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
_SHARES = {f"en-raw-open/{name}": share for name, share in _OPEN.items()}
_SHARES["wiki-raw/paragraphs"] = 80
# The sentences that are drawn at random from each file.
_EVERYDAY = {
    "forums": 8000,
    "tech-blogs": 2200,
    "business-calls": 1500,
    "fiction-sf": 1500,
    "fiction-children": 900,
    "news-wikinews": 2400,
    "news-events": 1500,
    "government-blog": 1200,
    "business-textbook": 800,
}
_TOKENS = range(5, 33)  # of one of those; a teacher's time grows faster than its length
_CAPITALISED = re.compile(r"(?<=[\w,] )[a-z]?[A-Z][^\W\d]+")
_WORDS = range(4, 31)  # of a sentence
_NAMES = 3  # that count in a sentence: a list of names has no context to learn from
_FADING = 0.35  # of a name's worth, each time that it is chosen
_MOST = 30_000  # sentences


def chosen() -> list[list[str]]:
    """Return the tokens of short sentences with common names that are still new, the best first."""
    texts = cache.result("english-text", _SHARES, lambda: list(_best_first()))
    return list(map(english.tokens, texts))


def everyday() -> list[list[str]]:
    """Return the tokens of sentences of many kinds, most of them informal, in random order."""

    def draw() -> list[list[str]]:
        own = (itertools.islice(_at_random(name), count) for name, count in _EVERYDAY.items())
        sentences = list(itertools.chain(*own))
        random.Random(0).shuffle(sentences)
        return sentences

    return cache.result("en-roles-raw", _EVERYDAY, draw)


def _at_random(name: str) -> Iterator[list[str]]:
    """Yield a file's sentences, less any that EWT's dev or test set has."""
    tested = {"".join(e.tokens) for split in ("dev", "test") for e in gold.tagged("ewt", split)}
    lines = corpora.raw_lines("en-raw-open", name)
    random.Random(0).shuffle(lines)
    splitter = seqlabel.load("sentences-open")
    sentences = (english.tokens(each) for line in lines for each in splitter.split(line))
    return (each for each in sentences if len(each) in _TOKENS and "".join(each) not in tested)


def _best_first() -> Iterator[str]:
    """Cover the names greedily, taking each sentence from the file that is most behind."""
    splitter = seqlabel.load("sentences-open")
    names, counts, queues = {}, collections.Counter[str](), {}
    for file in _SHARES:
        lines = splitter.pipe(corpora.raw_lines(*file.split("/")))
        own = {text: set(_CAPITALISED.findall(text)) for line in lines for text in _texts(line)}
        counts.update(name for each in own.values() for name in each)
        names |= own
        queues[file] = [(-math.inf, text) for text in sorted(own) if _is_usable(text, own[text])]
    worth = {name: math.log(1 + min(count, 60)) for name, count in counts.items()}

    def gain(text: str) -> float:
        best = sorted(worth[name] for name in names[text])[-_NAMES:]
        return sum(best) / (len(text.split()) + 12)

    words = dict.fromkeys(_SHARES, 0)
    for _ in range(_MOST):
        file = min(filter(queues.get, _SHARES), key=lambda each: words[each] / _SHARES[each])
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
