"""The bundled word models beside jieba and LAC: F1, crossings, search, and the hard cases.

With the argument `dev`, the gold sets are those on which choices may be made.
"""

import json
import logging
import random
import re
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import jieba
import numpy as np

import seqlabel
from benchmarks import corpora, measure
from benchmarks.segmenters import lists
from benchmarks.segmenters.lac import Lac
from seqlabel.arrays import offsets_of
from seqlabel.corpus.segmented import Sentence, read_segmented
from seqlabel.metrics.segmentation import score_words
from seqlabel.text.trie import Trie

Split = Callable[[str], Iterable[str]]

CASES = Path(__file__).parents[1] / "tests/data/modern_words.jsonl"
_GCDT = ("open", "academic", "wikihow")
TESTS = {
    "PKU": ["pku/test.txt.xz"],
    "MSR": ["msr/test.txt.xz"],
    "GSDSimp": ["ud-zh-gsdsimp/zh_gsdsimp-ud-test.conllu.xz"],
    "GSD (traditional)": ["ud-zh-gsd/zh_gsd-ud-test.conllu.xz"],
    "GCDT": [f"gcdt/{each}-test.txt.xz" for each in _GCDT],
    "HK": ["ud-zh-hk/zh_hk-ud-test.conllu.xz"],
    "Beginner": ["ud-zh-beginner/zh_beginner-ud-test.conllu.xz"],
    "PatentChar": ["ud-zh-patentchar/zh_patentchar-ud-test.conllu.xz"],
    "medical forum": ["medical-forum-cws/test.txt.xz"],
}
DEVS = {
    "PKU": ["pku/train-substitute.txt.xz"],
    "MSR": ["msr/train-partial.txt.xz"],
    "GSDSimp": ["ud-zh-gsdsimp/zh_gsdsimp-ud-dev.conllu.xz"],
    "GCDT": [f"gcdt/{each}-dev.txt.xz" for each in _GCDT],
    "medical forum": ["medical-forum-cws/dev.txt.xz"],
}
_DEV_LINES = 4000  # at the end of a training file
_FIELDS = ("it", "finance", "medical", "law", "car", "food", "animal")
_TERMS, _SENTENCES = 500, 20  # the most sentences that count for a term


def splitters() -> dict[str, Split]:
    model = seqlabel.load("zh-words-open")
    return {
        "`zh-words`": seqlabel.load("zh-words").split,
        "`zh-words-open`, fine": model.split,
        "`zh-words-open`, coarse": model.with_options(grain="coarse").split,
        "jieba": lambda text: [word for word in jieba.cut(text) if word.strip()],
    }


def crossings(gold: Sequence[Sentence], found: Sequence[Sequence[str]]) -> float:
    """Return, for 1,000 gold words, how many found words overlap one with neither in the other."""
    edges = offsets_of(np.array([len(word) for each in gold for word in each.words]))
    cuts = offsets_of(np.array([len(word) for words in found for word in words]))
    has_edge_inside = np.searchsorted(edges, cuts[1:]) > np.searchsorted(edges, cuts[:-1], "right")
    is_edge = np.isin(cuts, edges)
    return 1000 * np.sum(has_edge_inside & ~(is_edge[:-1] & is_edge[1:])) / (len(edges) - 1)


def accuracy(is_dev: bool) -> None:
    golds = {
        name: [each for file in files for each in read_segmented(corpora.folder() / file).sentences]
        for name, files in (DEVS if is_dev else TESTS).items()
    }
    if is_dev:
        golds = {name: sentences[-_DEV_LINES:] for name, sentences in golds.items()}
    systems = {name: _for_many(split) for name, split in splitters().items()} | {"LAC": Lac().split}
    measure.heading("F1 (crossings)", *golds)
    for name, split in systems.items():
        cells = []
        for gold in golds.values():
            found = split([each.text for each in gold])
            f1 = score_words(zip([each.words for each in gold], found, strict=True), ())["f1"]
            cells.append(f"{f1:.2f} ({crossings(gold, found):.2f})")
        measure.row(name, *cells)


def _for_many(split: Split) -> Callable[[Sequence[str]], list[list[str]]]:
    return lambda texts: [list(split(text)) for text in texts]


def terms_in_news(is_dev: bool) -> dict[str, list[str]]:
    """Return some of THUOCL's terms, each with sentences of news that hold it."""
    lines = corpora.raw_lines("zh-raw", "news")[is_dev::2]
    sentences = list(dict.fromkeys(re.findall("[^。！？\n]+[。！？]?", "\n".join(lines))))
    terms = sorted({word for word, _, kind in lists.entries("thuocl") if kind in _FIELDS})
    terms = [term for term in terms if len(term) > 2]  # two characters often match by chance
    trie, holders = Trie.of(terms, np.arange(1, len(terms) + 1)), {}
    for sentence in sentences:
        for number in sorted({number for _, _, number in trie.find(sentence)}):
            holders.setdefault(terms[number - 1], []).append(sentence)
    draw = random.Random(0)
    return {
        term: draw.sample(holders[term], min(len(holders[term]), _SENTENCES))
        for term in draw.sample(sorted(holders), _TERMS)
    }


def search(is_dev: bool) -> None:
    """A sentence is found if its tokens include all those of the term, cut by itself."""
    wanted, plain = terms_in_news(is_dev), splitters()
    fine, coarse = plain["`zh-words-open`, fine"], plain["`zh-words-open`, coarse"]
    indexed = seqlabel.load("zh-words-open").with_options(grain="search").split
    runs: dict[str, tuple[Split, Split]] = {
        "search, fine": (indexed, fine),
        "search, coarse": (indexed, coarse),
        "search, search": (indexed, indexed),
        "fine, fine": (fine, fine),
        "jieba's search mode, jieba": (jieba.cut_for_search, plain["jieba"]),
        "jieba, jieba": (plain["jieba"], plain["jieba"]),
    }
    pairs = [(term, sentence) for term, sentences in wanted.items() for sentence in sentences]
    budget = sum(bool(each.strip()) for _, text in pairs for each in jieba.cut_for_search(text))
    measure.heading("index, query", "% of sentences found", "tokens, against jieba's search mode")
    for name, (index, query) in runs.items():
        tokens = [[each for each in index(text) if each.strip()] for _, text in pairs]
        found = [{*query(term)} <= {*own} for (term, _), own in zip(pairs, tokens, strict=True)]
        measure.row(name, 100 * np.mean(found), sum(map(len, tokens)) / budget)


def passes(model: seqlabel.Model, case: dict) -> bool:
    """`whole` strings are words, no cut is inside an `unbroken` one, and one parts each pair."""
    text = case["text"]
    spans = model.with_options(user_words=case.get("user_words")).spans(text)
    cuts = {offset for span in spans for offset in (span.start, span.end)}
    unbroken = ((text.index(each), len(each)) for each in case.get("unbroken", ()))
    return (
        {*case.get("whole", ())} <= {span.text for span in spans}
        and all(cuts.isdisjoint(range(start + 1, start + length)) for start, length in unbroken)
        and all(text.index(a + b) + len(a) in cuts for a, b in case.get("cuts", ()))
    )


def hard_cases() -> None:
    cases = [json.loads(line) for line in CASES.read_text(encoding="utf-8").splitlines()]
    measure.heading(f"of {len(cases)} hard cases", "% right")
    for name, grain in (("zh-words", None), ("zh-words-open", "fine"), ("zh-words-open", "coarse")):
        model = seqlabel.load(name).with_options(grain=grain)
        share = 100 * np.mean([passes(model, case) for case in cases])
        measure.row(", ".join(filter(None, [f"`{name}`", grain])), share)


if __name__ == "__main__":
    jieba.setLogLevel(logging.ERROR)
    accuracy(sys.argv[1:] == ["dev"])
    search(sys.argv[1:] == ["dev"])
    hard_cases()
