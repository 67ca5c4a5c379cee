"""What dictionaries do to the jieba layer's accuracy and speed. An argument names another model."""

import itertools
import logging
import random
import sys
from collections.abc import Iterable

import jieba

from benchmarks import corpora, measure
from benchmarks.words_speed import texts
from seqlabel.compat.jieba import Tokenizer
from seqlabel.corpus.lines import read_lines
from seqlabel.corpus.segmented import read_segmented
from seqlabel.corpus.wordlist import jieba_entries
from seqlabel.metrics.segmentation import score_words

COMMONEST, TERMS, PARAGRAPHS = 5000, 20_000, 2000


def tokenizer(words: Iterable[str] = ()) -> Tokenizer:
    ours = Tokenizer()
    for model in sys.argv[1:]:
        ours.set_model(model)
    for word in words:
        ours.add_word(word)
    return ours


def common_words() -> None:
    entries = sorted(jieba_entries(), key=lambda entry: -(entry.frequency or 0))
    plain, added = tokenizer(), tokenizer(entry.word for entry in entries[:COMMONEST])
    measure.heading("F1", "no words", f"jieba's commonest {COMMONEST:,}")
    for name in ("pku", "msr", "gsdsimp"):
        gold = read_segmented(corpora.segmented(name).test).sentences
        pairs = (
            [(each.words, [*filter(str.strip, cutter.lcut(each.text))]) for each in gold]
            for cutter in (plain, added)
        )
        measure.row(name, *(score_words(each, ())["f1"] for each in pairs))


def terms() -> None:
    """Count the occurrences of THUOCL's terms in news by who gives them as words."""
    rows = read_lines(corpora.folder() / "zh-lexicon/thuocl.tsv.xz")
    words = set(random.Random(0).sample(sorted({row.split("\t")[0] for row in rows}), TERMS))
    news = corpora.raw_lines("zh-raw", "news")[:PARAGRAPHS]
    for word in sorted(words):
        jieba.add_word(word)
    theirs, plain, added = (
        {(row, each) for row, text in enumerate(news) for each in cut(text) if each[0] in words}
        for cut in (jieba.tokenize, tokenizer().tokenize, tokenizer(sorted(words)).tokenize)
    )
    measure.heading(f"{TERMS:,} terms", f"% of jieba's {len(theirs):,} occurrences", "others")
    for name, found in {"not added": plain, "added": added}.items():
        measure.row(name, 100 * len(found & theirs) / len(theirs), str(len(found - theirs)))


def speed() -> None:
    """Time the layer with jieba's whole dictionary as the user's, and as the main one."""
    everything, main, added = jieba.get_dict_file().name, tokenizer(), tokenizer()
    main.set_dictionary(everything)
    added.load_userdict(everything)
    cutters = {"no dictionary": tokenizer(), "one added word": tokenizer(["云计算"])}
    cutters |= {"349,000 added words": added, "a main dictionary of them": main, "jieba": jieba}
    samples = {name: own[::30] for name, own in texts().items()}
    calls = list(itertools.product(("lcut", "lcut_for_search"), samples))
    races = [
        measure.race({name: getattr(each, call) for name, each in cutters.items()}, samples[kind])
        for call, kind in calls
    ]
    measure.heading("speed against jieba's", *(f"`{call}`, {kind}" for call, kind in calls))
    for name in cutters:
        measure.row(name, *(each[name] / each["jieba"] for each in races))


if __name__ == "__main__":
    jieba.setLogLevel(logging.ERROR)
    common_words()
    speed()
    terms()  # last, as it adds words to jieba
