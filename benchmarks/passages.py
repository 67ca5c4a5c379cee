"""Passages beside other chunkers: cuts inside gold sentences, fill and speed.

Each chunker counts characters and has no overlap. Arguments choose the sizes.
"""

import bisect
import functools
import sys
from collections.abc import Callable, Sequence
from typing import NamedTuple

import chonkie
import semantic_text_splitter
from langchain_text_splitters import RecursiveCharacterTextSplitter

import seqlabel
from benchmarks import documents, measure
from benchmarks import sentence_corpora as data

SIZES = (200, 500, 1000)
# chonkie's and LangChain's default delimiters are English, so they get Chinese ones too.
_WIDE = ["。", "！", "？"]

Chunker = Callable[[str], Sequence[object]]


class Gold(NamedTuple):
    text: str
    sentences: list[tuple[int, int]]


def chunkers(size: int, is_markdown: bool = False) -> dict[str, Chunker]:
    marks = [". ", "! ", "? ", *_WIDE]
    levels = chonkie.RecursiveRules().levels
    levels[1] = chonkie.RecursiveLevel(delimiters=marks)
    langchain = functools.partial(RecursiveCharacterTextSplitter, chunk_size=size, chunk_overlap=0)
    with_marks = langchain(separators=["\n\n", "\n", *marks, " ", ""], keep_separator="end")
    found: dict[str, Chunker] = {
        "seqlabel": functools.partial(seqlabel.passages, size=size),
        "semantic-text-splitter": semantic_text_splitter.TextSplitter(size).chunks,
        "chonkie, sentence": chonkie.SentenceChunker(chunk_size=size, delim=[*marks, "\n"]).chunk,
        "chonkie, recursive": chonkie.RecursiveChunker(
            chunk_size=size, rules=chonkie.RecursiveRules(levels)
        ).chunk,
        "LangChain": langchain().split_text,
        "LangChain, with end marks": with_marks.split_text,
    }
    if is_markdown:
        found["semantic-text-splitter, Markdown"] = semantic_text_splitter.MarkdownSplitter(
            size
        ).chunks
    return found


def gold(name: str, width: int = 0) -> Gold:
    """Return a test set as one text, with blank lines between paragraphs. With a `width`, its lines
    are wrapped at spaces."""
    texts, sentences, origin = [], [], 0
    for paragraph in data.paragraphs(name):
        text, start = paragraph.text, 0
        for end in sorted({*paragraph.ends, len(text)}):
            sentences.append((origin + end - len(text[start:end].lstrip()), origin + end))
            start = end
        texts.append(_wrapped(text, width) if width else text)
        origin += len(text) + 2
    return Gold("\n\n".join(texts), sentences)


def _wrapped(text: str, width: int) -> str:
    lines, start = [], 0
    while len(text) - start > width and (space := text.rfind(" ", start, start + width + 1)) > 0:
        lines.append(text[start:space])
        start = space + 1
    return "\n".join([*lines, text[start:]])


def quality(chunk: Chunker, golds: Sequence[Gold], size: int) -> tuple[int, int, float]:
    """Return the cuts inside a gold sentence that would have fitted, all the cuts, and the fill."""
    wrong, lengths = 0, []
    for text, sentences in golds:
        end = 0
        for each in chunk(text):
            if piece := str(getattr(each, "text", each)).strip():
                end = text.index(piece, end) + len(piece)
                first, last = sentences[bisect.bisect_left(sentences, (end, 0)) - 1]
                wrong += end < last and last - first <= size
                lengths.append(len(piece))
    return wrong, len(lengths) - len(golds), sum(lengths) / len(lengths) / size


def main(sizes: Sequence[int]) -> None:
    english = ("gum", "ewt", "brown", "wsj")
    corpora = {
        "English": [gold(name) for name in english],
        "English, wrapped": [gold(name, 72) for name in english],
        "Chinese": [gold("gsdsimp")],
    }
    for name, golds in corpora.items():
        measure.heading(name, "size", "cuts in a sentence", "of", "fill", "M characters/s", "ours")
        for size in sizes:
            runners = chunkers(size)
            speeds = measure.race(runners, [each.text for each in golds])
            for key, chunk in runners.items():
                wrong, cuts, fill = quality(chunk, golds, size)
                figures = (fill, speeds[key] / 1e6, speeds["seqlabel"] / speeds[key])
                measure.row(key, str(size), str(wrong), str(cuts), *figures)

    markdown = [each for each in documents.read("test") if each.kind == "markdown"]
    for language in ("en", "zh"):
        texts = [each.text for each in markdown if each.language == language]
        measure.heading(f"Markdown, {language}", "size", "M characters/s", "ours")
        for size in sizes:
            speeds = measure.race(chunkers(size, is_markdown=True), texts)
            for key, speed in speeds.items():
                measure.row(key, str(size), speed / 1e6, speeds["seqlabel"] / speed)


if __name__ == "__main__":
    main(list(map(int, sys.argv[1:])) or SIZES)
