"""The sentences that the role labellers learn from, gold and raw, as tokens."""

import itertools
import random
from collections.abc import Iterator

import seqlabel
from benchmarks import cache, corpora
from benchmarks.tagged_corpora import splits
from seqlabel.corpus.labelled import Labelled
from seqlabel.tasks import TASKS
from seqlabel.text import english

GOLD = {"en": "propbank", "zh": "up-zh"}
# The English sentences that are taken from each file.
_RAW = {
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
_SHORTEST, _LONGEST = 5, 32  # tokens; a teacher's time on a sentence grows faster than its length


def gold(language: str, split: str) -> list[Labelled]:
    path = getattr(splits(GOLD[language]), split)
    return list(TASKS["roles"].examples.read(path, None, None, {}).sentences)


def raw(language: str) -> list[list[str]]:
    """Return sentences of many kinds in random order, none of which dev or test has."""

    def choose() -> list[list[str]]:
        chosen = list(_english() if language == "en" else _chinese())
        random.Random(0).shuffle(chosen)
        return chosen

    return cache.result(f"{language}-roles-raw", _RAW, choose)


def _chinese() -> Iterator[list[str]]:
    """Yield the sentences that the deep teacher of names reads, and so share their states."""
    from benchmarks.chinese import hard  # English needs none of its packages

    splitter = seqlabel.load("zh-words-open")
    for own in hard.sentences().values():
        yield from (each for each in splitter.table(own).strings() if len(each) >= _SHORTEST)


def _english() -> Iterator[list[str]]:
    seen = {"".join(each.tokens) for split in ("dev", "test") for each in gold("en", split)}
    for name, count in _RAW.items():
        fresh = (each for each in _sentences(name) if "".join(each) not in seen)
        yield from itertools.islice(fresh, count)


def _sentences(name: str) -> Iterator[list[str]]:
    lines = corpora.raw_lines("en-raw-open", name)
    random.Random(0).shuffle(lines)
    splitter = seqlabel.load("sentences-open")
    sentences = (english.tokens(each) for line in lines for each in splitter.split(line))
    return (each for each in sentences if _SHORTEST <= len(each) <= _LONGEST)
