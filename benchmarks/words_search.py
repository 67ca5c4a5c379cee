"""How many sentences of news an index finds by THUOCL's terms, and how large the index is.

With the argument `dev`, the sentences are those on which choices may be made.
"""

import logging
import random
import re
import sys

import jieba
import numpy as np

import seqlabel
from benchmarks import corpora, measure
from benchmarks.segmenters import lists
from benchmarks.words_accuracy import Split, splitters
from seqlabel.text.trie import Trie

_FIELDS = ("it", "finance", "medical", "law", "car", "food", "animal")
_TERMS, _SENTENCES = 500, 20  # the most sentences that count for a term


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


if __name__ == "__main__":
    jieba.setLogLevel(logging.ERROR)
    search(sys.argv[1:] == ["dev"])
