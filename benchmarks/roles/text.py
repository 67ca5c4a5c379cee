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
# The raw sentences that are taken from each file.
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


def raw() -> list[list[str]]:
    """Return English sentences of many kinds in random order, none of which dev or test has."""

    def choose() -> list[list[str]]:
        seen = {"".join(each.tokens) for split in ("dev", "test") for each in gold("en", split)}
        chosen = []
        for name, count in _RAW.items():
            fresh = (each for each in _sentences(name) if "".join(each) not in seen)
            chosen += itertools.islice(fresh, count)
        random.Random(0).shuffle(chosen)
        return chosen

    return cache.result("en-roles-raw", _RAW, choose)


def _sentences(name: str) -> Iterator[list[str]]:
    lines = corpora.raw_lines("en-raw-open", name)
    random.Random(0).shuffle(lines)
    splitter = seqlabel.load("sentences-open")
    sentences = (english.tokens(each) for line in lines for each in splitter.split(line))
    return (each for each in sentences if _SHORTEST <= len(each) <= _LONGEST)
