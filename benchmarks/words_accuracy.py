"""The bundled models on each test set, beside jieba; and what the two kinds of user word do."""

import logging
from collections.abc import Callable

import jieba

import seqlabel
from benchmarks import corpora, measure
from seqlabel.corpus.segmented import read_segmented
from seqlabel.corpus.wordlist import jieba_entries
from seqlabel.metrics.segmentation import score_words


def segmenters() -> None:
    tests = {name: corpora.segmented(name).test for name in ("pku", "msr", "gsdsimp")}
    tests["gsd (traditional)"] = corpora.folder() / "ud-zh-gsd/zh_gsd-ud-test.conllu.xz"
    golds = [read_segmented(path).sentences for path in tests.values()]
    splitters: dict[str, Callable[[str], list[str]]] = {
        "`zh-words`": seqlabel.words,
        "`zh-words` in torch, unquantised": seqlabel.load("zh-words")
        .with_options(device="cpu")
        .split,
        "`zh-words-open`": seqlabel.load("zh-words-open").split,
        "jieba": lambda text: [word for word in jieba.lcut(text) if word.strip()],
    }
    measure.heading("F1", *tests)
    for name, split in splitters.items():
        pairs = ([(each.words, split(each.text)) for each in gold] for gold in golds)
        measure.row(name, *(score_words(each, ())["f1"] for each in pairs))
    pku = corpora.segmented("pku")
    found = seqlabel.evaluate("zh-words", pku.test, vocabulary=pku.vocabulary)
    print(f"\nOOV recall of zh-words on PKU: {found['oov_recall']:.2f}")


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
    segmenters()
    user_words()
