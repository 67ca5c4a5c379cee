"""How splitters treat list items, headings, code and wrapped lines, in unseen projects."""

import itertools
import random
import re
import sys
import textwrap
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

import sentencex

import seqlabel
from benchmarks import documents, measure
from benchmarks import sentence_corpora as data
from benchmarks.documents import Block, Document
from benchmarks.sentence_peers import Splitter
from seqlabel.corpus.snippets import Paragraph

# What is counted, whether it came out so, and the text round it.
Outcome = tuple[str, bool, str]
Parsed = tuple[Document, list[Block]]

_MARKED = re.compile(r"[.?!:。？！：…]\W*$")


def cuts_of(split: Splitter, text: str) -> set[int]:
    """Return the cuts, each as the number of characters before it that are not white space."""
    return set(itertools.accumulate((_solid(each) for each in split(text)), initial=0))


def in_documents(split: Splitter, parsed: Sequence[Parsed]) -> Iterator[Outcome]:
    """A tight item or heading is one that no blank line sets apart, so it has to be recognised."""
    for document, blocks in parsed:
        lines, cuts = document.text.split("\n"), cuts_of(split, document.text)
        starts = list(itertools.accumulate(map(_solid, lines), initial=0))
        for kind, first, last in blocks:
            context = "\n".join(lines[max(first - 1, 0) : last + 1])
            begins, ends = starts[first] in cuts, starts[min(last, len(lines))] in cuts
            if kind in ("item", "heading"):
                yield "items and headings that start a sentence", begins, context
            if kind == "item" and first and lines[first - 1].strip():
                yield "tight items that do", begins, context
            if kind == "heading":
                yield "headings that end one", ends, context
            if kind == "row" and document.kind == "markdown":
                yield "table rows that start one", begins, context
            if kind == "fence":
                is_whole = not any(starts[first] < cut < starts[last] for cut in cuts)
                yield "code blocks that are one span", begins and ends and is_whole, context
            for line in range(first + 1, last) if kind in ("item", "paragraph") else ():
                if not _MARKED.search(lines[line - 1]):
                    context = "\n".join(lines[line - 1 : line + 1])
                    yield (
                        "unmarked line ends in a block that are cut",
                        starts[line] in cuts,
                        context,
                    )


def in_wrapped(split: Splitter, name: str, paragraphs: Sequence[Paragraph]) -> Iterator[Outcome]:
    """Wrap gold paragraphs at 40 to 100 columns, and look at the line ends within sentences."""
    draw = random.Random(0)
    for paragraph in paragraphs:
        width = draw.randint(40, 100)
        if name == "Chinese":
            lines = textwrap.wrap(paragraph.text, width // 2, break_on_hyphens=False)
        else:
            lines = textwrap.wrap(
                paragraph.text, width, break_long_words=False, break_on_hyphens=False
            )
        cuts = cuts_of(split, "\n".join(lines))
        ends = set(itertools.accumulate(map(_solid, paragraph.sentences)))
        for number, end in enumerate(itertools.accumulate(map(_solid, lines[:-1]))):
            if end not in ends:
                context = "\n".join(lines[number : number + 2])
                yield f"wrapped {name} lines that are cut", end in cuts, context


def outcomes_on(part: str) -> Callable[[Splitter], Iterator[Outcome]]:
    parsed = [(each, documents.blocks(each)) for each in documents.read(part)]
    english = [each for name in data.ENGLISH for each in data.paragraphs(name, part)]
    sentences = [text for each in data.paragraphs("gsdsimp", part) for text in each.sentences]
    chinese = [Paragraph.of(sentences[at : at + 4]) for at in range(0, len(sentences), 4)]
    return lambda split: itertools.chain(
        in_documents(split, parsed),
        in_wrapped(split, "English", english),
        in_wrapped(split, "Chinese", chinese),
    )


def _solid(text: str) -> int:
    return len("".join(text.split()))


if __name__ == "__main__":
    outcomes = outcomes_on("test")
    names = sys.argv[1:] or ["sentences", "sentences-open"]
    splitters: dict[str, Splitter] = {f"`{name}`": seqlabel.load(name).split for name in names}
    splitters["sentencex"] = lambda text: list(sentencex.segment("en", text))
    counts = [Counter(each[:2] for each in outcomes(split)) for split in splitters.values()]
    measure.heading("%", "of", *splitters)
    for what in dict.fromkeys(what for what, _ in counts[0]):
        total = counts[0][what, True] + counts[0][what, False]
        measure.row(what, f"{total:,}", *(100 * each[what, True] / total for each in counts))
