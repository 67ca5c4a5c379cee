"""The sentences that the role labellers learn from, gold and raw, as tokens."""

import itertools
import random
from collections.abc import Iterator, Sequence

import seqlabel
from benchmarks import cache, corpora
from benchmarks.tagged_corpora import splits
from benchmarks.teachers import runs_of_han
from seqlabel.corpus.labelled import Labelled
from seqlabel.tasks import TASKS
from seqlabel.text import english

GOLD = {"en": "propbank", "zh": "up-zh"}
# The raw sentences that are taken from each file.
_RAW = {
    "en": {
        "forums": 8000,
        "tech-blogs": 2200,
        "business-calls": 1500,
        "fiction-sf": 1500,
        "fiction-children": 900,
        "news-wikinews": 2400,
        "news-events": 1500,
        "government-blog": 1200,
        "business-textbook": 800,
    },
    "zh": {
        "wikipedia": 2400,
        "news": 900,
        "dialogue": 600,
        "counselling": 500,
        "social": 500,
        "tech-blogs": 500,
        "fiction": 400,
        "finance": 200,
    },
}
_SHORTEST, _LONGEST = 5, 32  # tokens; a teacher's time on a sentence grows faster than its length


def gold(language: str, split: str) -> list[Labelled]:
    path = getattr(splits(GOLD[language]), split)
    return list(TASKS["roles"].examples.read(path, None, None, {}).sentences)


def raw(language: str) -> list[list[str]]:
    """Return sentences of many kinds in random order, none of which dev or test has."""

    def choose() -> list[list[str]]:
        held_out = [each.tokens for split in ("dev", "test") for each in gold(language, split)]
        seen = {key for tokens in held_out for key in _keys(tokens)}
        chosen = []
        for name, count in _RAW[language].items():
            fresh = (each for each in _sentences(language, name) if seen.isdisjoint(_keys(each)))
            chosen += itertools.islice(fresh, count)
        random.Random(0).shuffle(chosen)
        return chosen

    return cache.result(f"{language}-roles-raw", _RAW[language], choose)


def _keys(tokens: Sequence[str]) -> set[str]:
    text = "".join(tokens)
    return {text, *runs_of_han(text)}


def _sentences(language: str, name: str) -> Iterator[list[str]]:
    lines = corpora.raw_lines(f"{language}-raw-open", name)
    random.Random(0).shuffle(lines)
    splitter = seqlabel.load("sentences-open")
    tokenise = english.tokens if language == "en" else seqlabel.load("zh-words-open").split
    sentences = (tokenise(each) for line in lines for each in splitter.split(line))
    return (each for each in sentences if _SHORTEST <= len(each) <= _LONGEST)
