"""The raw text, as LAC and the teacher label it."""

import functools
import itertools
import random
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import seqlabel
from benchmarks import cache, corpora
from benchmarks.chinese import gold, lac
from benchmarks.chinese.teacher import Inputs
from benchmarks.tagged_corpora import splits
from seqlabel.text.tags import Segment

# Thousands of characters to take of each file. Those with the most names teach the most.
_OPEN = {"finance": 260, "news": 80, "wikipedia": 3000, "dialogue": 150, "tech-blogs": 200}
_OPEN |= {"social": 150, "medicine": 120, "science": 70, "law": 80, "fiction": 70}
_OPEN |= {"counselling": 40, "everyday": 40, "reviews": 40, "tech-docs": 40}
_SHARES = {f"zh-raw-open/{name}": size for name, size in _OPEN.items()}
_SHARES |= {"zh-raw/wikipedia": 400, "zh-raw/stories": 70}
_CHUNK = 200_000  # characters that are labelled and cached at once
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
def taught() -> dict[str, list[Taught]]:
    """Return the labelled sentences of each file, less any that dev or test has."""
    files: dict[str, list[Taught]] = {}
    tested = {each.text for path in splits("uner-zh")[1:] for each in gold.read(path, "entities")}
    for name, thousands in _SHARES.items():
        for texts in _chunks(_sentences(name), 1000 * thousands):
            rows = cache.result("taught-uner-zh", texts, functools.partial(_label, texts))
            own = (each for each in map(_restored, texts, rows) if each.text not in tested)
            files.setdefault(name, []).extend(own)
    return files


def _restored(text: str, row: list[Any]) -> Taught:
    names, by_lac, words, upos = row
    return Taught(text, [*map(Segment._make, names)], [*map(Segment._make, by_lac)], words, upos)


def _label(texts: Sequence[str]) -> list[Any]:
    inputs = Inputs.of(texts)
    by_lac = lac.tagger().words([text.replace(" ", "") for text in texts], inputs.tags)
    table = seqlabel.load("zh-words-open").table(texts)
    words = [[word.replace(" ", "") for word in own] for own in table.strings()]
    names, upos = gold.teacher().label(inputs, [word for own in words for word in own])
    tags = iter(upos)
    by_text = (list(itertools.islice(tags, len(own))) for own in words)
    return list(zip(names, by_lac, words, by_text, strict=True))


def _sentences(name: str) -> Iterator[str]:
    """Yield a file's distinct sentences, a paragraph at a time and in random order."""
    paragraphs, seen = corpora.raw_lines(*name.split("/")), set()
    random.Random(0).shuffle(paragraphs)
    for sentence in (each for line in paragraphs for each in _SENTENCE.findall(line)):
        for piece in map(gold.tidied, _CLAUSE.findall(sentence)):
            if piece not in seen and re.search("[一-鿿]", piece):
                seen.add(piece)
                yield piece


def _chunks(texts: Iterable[str], characters: int) -> Iterator[list[str]]:
    chunk, total = [], 0
    for text in texts:
        chunk.append(text)
        before, total = total, total + len(text)
        if total >= characters:
            break
        if total // _CHUNK > before // _CHUNK:
            yield chunk
            chunk = []
    if chunk:
        yield chunk
