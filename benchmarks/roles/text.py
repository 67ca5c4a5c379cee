"""The sentences that the role labellers learn from, gold and raw, as tokens."""

import random

import seqlabel
from benchmarks.english import text as english
from benchmarks.tagged_corpora import splits
from seqlabel.corpus.labelled import Labelled
from seqlabel.tasks import TASKS

GOLD = {"en": "propbank", "zh": "up-zh"}
_SHORTEST = 5  # words of a raw Chinese sentence


def gold(language: str, split: str) -> list[Labelled]:
    path = getattr(splits(GOLD[language]), split)
    return list(TASKS["roles"].examples.read(path, None, None, {}).sentences)


def raw(language: str) -> list[list[str]]:
    """Return the sentences that the teacher of names reads, and so share their states."""
    if language == "en":
        return [*english.everyday(), *english.chosen()]
    from benchmarks.chinese import hard  # English needs none of its packages

    texts = [text for own in hard.sentences().values() for text in own]
    sentences = seqlabel.load("zh-words-open").table(texts).strings()
    kept = [each for each in sentences if len(each) >= _SHORTEST]
    return random.Random(0).sample(kept, len(kept))
