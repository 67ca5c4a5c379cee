"""The raw text, as LAC and a teacher label it."""

import functools
import itertools
import random
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

import seqlabel
from benchmarks import cache, corpora
from benchmarks.chinese import gold, lac
from benchmarks.chinese.teacher import Teacher
from benchmarks.tagged_corpora import splits
from seqlabel.text.tags import Segment

# Thousands of characters to take of each file. Those with the most names teach the most.
_OPEN = {"finance": 260, "news": 80, "wikipedia": 3000, "dialogue": 150, "tech-blogs": 200}
_OPEN |= {"social": 150, "medicine": 120, "science": 70, "law": 80, "fiction": 70}
_OPEN |= {"counselling": 40, "everyday": 40, "reviews": 40, "tech-docs": 40}
_SHARES = {f"zh-raw-open/{name}": size for name, size in _OPEN.items()}
_SHARES |= {"zh-raw/wikipedia": 400, "zh-raw/stories": 70}
_CHUNK = 100_000  # characters that are labelled and cached at once
_SENTENCE = re.compile(r"[^。！？；]+[。！？；]*[”’」』）]*")
_CLAUSE = re.compile(r".{1,120}(?:$|[，,;：])|.{1,120}")


class Taught(NamedTuple):
    """A sentence with all that was said of it. Offsets and words leave out its spaces."""

    text: str
    names: list[Segment]
    by_lac: list[Segment]
    words: list[str]  # of the fine grain
    upos: list[str]


@functools.cache
def taught(teacher: Teacher) -> dict[str, list[Taught]]:
    """Return the labelled sentences of each file."""
    return {
        name: list(read(_first(sentences(name), 1000 * thousands), teacher))
        for name, thousands in _SHARES.items()
    }


def read(texts: Sequence[str], teacher: Teacher) -> Iterator[Taught]:
    chunks = np.cumsum([len(text) for text in texts]) // _CHUNK
    for _, members in itertools.groupby(range(len(texts)), chunks.__getitem__):
        own = [texts[index] for index in members]
        label = functools.partial(_label, own, teacher)
        yield from map(_restored, own, cache.result("taught", [teacher.name, own], label))


def _restored(text: str, row: list[Any]) -> Taught:
    names, by_lac, words, upos = row
    return Taught(text, [*map(Segment._make, names)], [*map(Segment._make, by_lac)], words, upos)


def _label(texts: Sequence[str], teacher: Teacher) -> list[Any]:
    inputs = teacher.inputs(texts)
    by_lac = lac.tagger().words([text.replace(" ", "") for text in texts], inputs.tags)
    table = seqlabel.load("zh-words-open").table(texts)
    words = [[word.replace(" ", "") for word in own] for own in table.strings()]
    names, upos = teacher.label(inputs, [word for own in words for word in own])
    tags = iter(upos)
    by_text = (list(itertools.islice(tags, len(own))) for own in words)
    return list(zip(names, by_lac, words, by_text, strict=True))


def sentences(name: str) -> Iterator[str]:
    """Yield a file's distinct sentences, by paragraph in random order, less dev and test."""
    paragraphs = corpora.raw_lines(*name.split("/"))
    seen = set(_tested())
    random.Random(0).shuffle(paragraphs)
    for sentence in (each for line in paragraphs for each in _SENTENCE.findall(line)):
        for piece in map(gold.tidied, _CLAUSE.findall(sentence)):
            if piece not in seen and re.search("[一-鿿]", piece):
                seen.add(piece)
                yield piece


@functools.cache
def _tested() -> list[str]:
    return [each.text for path in splits("uner-zh")[1:] for each in gold.read(path, "entities")]


def _first(texts: Iterable[str], characters: int) -> list[str]:
    chosen = []
    for text in texts:
        chosen.append(text)
        if (characters := characters - len(text)) <= 0:
            break
    return chosen
