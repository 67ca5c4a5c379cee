"""The bundled word models beside jieba and LAC; the hard cases; and the two kinds of user word.

With the argument `dev`, the gold sets are those on which choices may be made.
"""

import logging
import sys
from collections.abc import Callable, Iterable, Sequence

import jieba
import numpy as np

import seqlabel
from benchmarks import corpora, measure
from benchmarks.segmenters.lac import Lac
from benchmarks.word_cases import passes, read_cases
from seqlabel.arrays import offsets_of
from seqlabel.corpus.segmented import Sentence, read_segmented
from seqlabel.corpus.wordlist import jieba_entries
from seqlabel.metrics.segmentation import score_words

Split = Callable[[str], Iterable[str]]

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
    if not is_dev:
        pku, model = corpora.segmented("pku"), seqlabel.load("zh-words").with_options(device="cpu")
        scores = seqlabel.evaluate(model, pku.test, vocabulary=pku.vocabulary)
        print(f"\nzh-words on PKU, unquantised: F1 {scores['f1']:.2f}", end=", ")
        print(f"OOV recall {scores['oov_recall']:.2f}")


def _for_many(split: Split) -> Callable[[Sequence[str]], list[list[str]]]:
    return lambda texts: [list(split(text)) for text in texts]


def hard_cases() -> None:
    cases = read_cases("modern_words")
    measure.heading(f"of {len(cases)} hard cases", "% right")
    for name, grain in (("zh-words", None), ("zh-words-open", "fine"), ("zh-words-open", "coarse")):
        model = seqlabel.load(name).with_options(grain=grain)
        share = 100 * np.mean([passes(model, case) for case in cases])
        measure.row(", ".join(filter(None, [f"`{name}`", grain])), share)


def user_words() -> None:
    """The second list is read off the test set. It stands for a user who knows the domain."""
    model, test = seqlabel.load("zh-words"), corpora.segmented("pku").test
    by_frequency = sorted(jieba_entries(), key=lambda entry: -(entry.frequency or 0))
    gold_words = {word for sentence in read_segmented(test).sentences for word in sentence.words}
    unseen = gold_words - model.data.training_words()
    lists = {
        "jieba's 100,000 commonest words": [entry.word for entry in by_frequency[:100_000]],
        "the test set's unseen words": sorted(unseen),
    }
    measure.heading("F1 on PKU with", "forced", "preferred")
    for name, words in lists.items():
        models = (model.with_options(user_words=words), model.with_options(preferred_words=words))
        measure.row(name, *(seqlabel.evaluate(each, test)["f1"] for each in models))


if __name__ == "__main__":
    jieba.setLogLevel(logging.ERROR)
    accuracy(is_dev := sys.argv[1:] == ["dev"])
    if not is_dev:
        hard_cases()
        user_words()
