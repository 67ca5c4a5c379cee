"""The raw text, as the teachers label it. As a command, it labels the text for some teachers."""

import itertools
import random
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import seqlabel
from benchmarks import cache, corpora
from benchmarks.chinese import gold, lac
from benchmarks.chinese.teacher import Inputs
from benchmarks.tagged_corpora import splits
from benchmarks.teachers import runs_of_han
from seqlabel.text.tags import Segment

# Thousands of characters to take of each file, by teacher. Those with the most names teach most.
_OPEN = {"finance": 260, "news": 80, "wikipedia": 1600, "dialogue": 150, "tech-blogs": 250}
_OPEN |= {"social": 150, "medicine": 120, "science": 70, "law": 80, "fiction": 70}
_OPEN |= {"counselling": 40, "everyday": 40, "reviews": 40, "tech-docs": 40}
_SHARES = {
    "uner-zh": {f"zh-raw-open/{name}": size for name, size in _OPEN.items()}
    | {"zh-raw/wikipedia": 600, "zh-raw/stories": 70},
    "msra": {"zh-raw/news": 900, "zh-raw/general": 200, "zh-raw/wikipedia": 200}
    | {f"zh-raw-open/{name}": 50 for name in ("finance", "social", "medicine", "tech-blogs")},
}
_CHUNK = 200_000  # characters that are labelled and cached at once
_SENTENCE = re.compile(r"[^。！？；]+[。！？；]*[”’」』）]*")
_CLAUSE = re.compile(r".{1,120}(?:$|[，,;：])|.{1,120}")


class Taught(NamedTuple):
    """A sentence with all that was said of it. Offsets and words leave out its spaces."""

    text: str
    names: list[Segment]
    by_lac: list[Segment]
    words: list[str]  # of the fine grain; these and their UPOS come only from the open teacher
    upos: list[str]


def taught(corpus: str) -> Iterator[tuple[str, list[Taught]]]:
    """Yield the name of each file, and its sentences as the teacher of a corpus labels them."""
    tested = gold.read(splits("msra").test, "entities") if corpus == "msra" else []
    runs = {run for each in tested for run in runs_of_han(each.text)}
    for name, thousands in _SHARES[corpus].items():
        sentences = []
        for chunk in _chunks(_sentences(name), 1000 * thousands):
            texts = [text for text in chunk if not runs or runs.isdisjoint(runs_of_han(text))]
            rows = cache.result(f"taught-{corpus}", texts, lambda: _label(corpus, texts))  # noqa: B023
            sentences += map(_restored, texts, rows)
        yield name, sentences


def _restored(text: str, row: list[Any]) -> Taught:
    names, by_lac, words, upos = row
    return Taught(text, [*map(Segment._make, names)], [*map(Segment._make, by_lac)], words, upos)


def _label(corpus: str, texts: Sequence[str]) -> list[Any]:
    inputs = Inputs.of(texts)
    by_lac = lac.tagger().words([text.replace(" ", "") for text in texts], inputs.tags)
    words: list[list[str]] = [[] for _ in texts]
    if corpus == "uner-zh":
        table = seqlabel.load("zh-words-open").table(texts)
        words = [[word.replace(" ", "") for word in own] for own in table.strings()]
    names, upos = gold.teacher(corpus).label(inputs, [word for own in words for word in own])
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


if __name__ == "__main__":
    for each in sys.argv[1:]:
        for file, own in taught(each):
            print(f"{file}: {sum(len(s.names) for s in own):,} names", flush=True)
