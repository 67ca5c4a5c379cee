"""Where the bundled splitter and the gold differ, by what stands at the gap."""

import collections
import re
import sys

import seqlabel
from benchmarks import measure
from benchmarks import sentence_corpora as data
from benchmarks.sentence_peers import ends

_GAP = "\0"
# The first pattern that matches gives the kind. The first two are cut otherwise on purpose.
_KINDS = {
    "after a list marker": r"(?:^|[.:] )(?:\d{1,2}|[A-Z])\.\0",
    "at a bracket or quote that stands alone": r'[.?!]"?\0 [)"](?: |$)|[.?!]"? [)"]\0',
    "after an end mark": r"""[.?!…]["')\]”’]*\0""",
    "after : or ;": r"[:;]\0",
    "with no mark": r"\0",
}


def kind_of(text: str, gap: int) -> str:
    marked = text[:gap] + _GAP + text[gap:]
    return next(kind for kind, pattern in _KINDS.items() if re.search(pattern, marked))


def cells(name: str, split: str) -> list[str]:
    splitter, boundaries = seqlabel.load("sentences"), 0
    missed, false = collections.Counter[str](), collections.Counter[str]()
    for each in data.paragraphs(name, split):
        gold, found = set(each.ends), set(ends(each.text, splitter.split(each.text)))
        missed.update(kind_of(each.text, gap) for gap in gold - found)
        false.update(kind_of(each.text, gap) for gap in found - gold)
        boundaries += len(gold)
    return [f"{boundaries:,}", *(f"{missed[kind]} / {false[kind]}" for kind in _KINDS)]


if __name__ == "__main__":
    measure.heading("missed / false", "boundaries", *_KINDS)
    for corpus in sys.argv[1:] or ("wsj", "brown", "ewt", "gum", "genia", "craft"):
        measure.row(corpus, *cells(corpus, "test"))
