"""The raw sentences of which a student is least sure, and the deep teacher's names in them.

The deep teacher reads BERT's states, and is too slow for all the text.
"""

import functools

import numpy as np

import seqlabel
from benchmarks import cache
from benchmarks.chinese import gold, labels, names
from benchmarks.chinese.gold import Sentence
from benchmarks.chinese.labels import Taught
from benchmarks.chinese.packing import leaning
from benchmarks.chinese.teacher import Teacher
from benchmarks.tagged_corpora import splits

# Thousands of characters to take of each file.
_OPEN = {"wikipedia": 1560, "finance": 130, "news": 70, "tech-blogs": 80, "dialogue": 30}
_OPEN |= {"social": 30, "medicine": 15}
_SHARES = {f"zh-raw-open/{name}": size for name, size in _OPEN.items()}
_SHARES["zh-raw/wikipedia"] = 440
_BOLDNESS = 1.0  # with which the model also names what it nearly takes for a name
_MOST_DOUBT = 2.0  # that counts in a sentence: a list of names has no context to learn from
_SHORT = 15  # characters added to each length, so that fragments are not favoured


@functools.cache
def teacher() -> Teacher:
    """Return the deep teacher. Written sentences show it the companies that the gold lacks."""
    return gold.trained("deep", 7, names.written_sentences(900), deep=True)


def sentences() -> dict[str, list[str]]:
    """Return the sentences of each file that the bundled model finds hardest."""

    def choose() -> dict[str, list[str]]:
        student = seqlabel.Model(leaning(seqlabel.load("zh-entities-open").data, _BOLDNESS))
        return {name: _hardest(name, student, 1000 * size) for name, size in _SHARES.items()}

    return cache.result("hard-sentences", _SHARES, choose)


@functools.cache
def taught() -> list[Taught]:
    return [each for own in sentences().values() for each in labels.read(own, teacher())]


@functools.cache
def assistant() -> Teacher:
    """Return a quick teacher that has learnt from the deep one, and labels the rest of the text."""
    further = [Sentence(each.text, each.names) for each in taught()]
    further += gold.read(splits("uner-zh").train, "entities") + names.written_sentences(2000)
    return gold.trained("assistant", 3, further)


def _hardest(name: str, student: seqlabel.Model, characters: int) -> list[str]:
    texts = list(labels.sentences(name))
    found, lengths = student.table(texts), np.array(list(map(len, texts)))
    doubt = np.bincount(found.row, 1 - found.score, len(texts)).clip(max=_MOST_DOUBT)
    order = np.argsort(-doubt / (lengths + _SHORT), kind="stable")
    return [texts[index] for index in order[lengths[order].cumsum() <= characters]]
