"""The table of docs/models.md: each bundled model's use, terms, size, speed and test score.

Arguments name the models to measure. The default is all of them. The peer of the English taggers
needs `python -m spacy download en_core_web_sm`.
"""

import functools
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import rjieba
import sentencex
import spacy

import seqlabel
from benchmarks import corpora, measure, sentence_corpora, tagged_corpora
from seqlabel import bundled


class Test(NamedTuple):
    title: str
    path: Callable[[], Path]
    grain: str | None = None


def _tagged(title: str, name: str) -> Test:
    return Test(title, lambda: tagged_corpora.splits(name).test)


def _segmented(title: str, name: str, grain: str | None = None) -> Test:
    return Test(title, lambda: corpora.segmented(name).test, grain)


def _split(title: str, name: str) -> Test:
    return Test(title, lambda: sentence_corpora.gold(name, "test"))


# What each model is for, and its test sets. A dagger marks a corpus of which it saw no part.
MODELS = {
    "zh-words": (
        "Chinese words, by the PKU standard",
        [_segmented("PKU", "pku"), _segmented("MSR†", "msr")],
    ),
    "zh-words-open": (
        "Chinese words, at a fine, coarse or search grain",
        [_segmented("GSDSimp", "gsdsimp"), _segmented("MSR†, coarse", "msr", "coarse")],
    ),
    "sentences": ("sentences, English and Chinese", [_split("GUM", "gum"), _split("WSJ†", "wsj")]),
    "sentences-open": ("the same", [_split("GUM", "gum"), _split("WSJ†", "wsj")]),
    "sentences-speech": (
        "sentences of transcripts with no punctuation",
        [_split("GUM", "gum"), _split("WSJ†", "wsj")],
    ),
    "zh-pos": ("Chinese parts of speech, with PKU's tags", [_tagged("People's Daily", "pd1998")]),
    "zh-pos-open": (
        "Chinese parts of speech, with UPOS or jieba's tags",
        [_tagged("GSDSimp", "gsdsimp")],
    ),
    "en-pos": ("English parts of speech, with UPOS tags", [_tagged("EWT", "ewt")]),
    "zh-entities": (
        "Chinese named entities: PER, LOC and ORG",
        [_tagged("MSRA", "msra")],
    ),
    "zh-entities-open": (
        "the same",
        [_tagged("UNER GSDSimp", "uner-zh"), _tagged("MSRA†", "msra")],
    ),
    "en-entities": ("English named entities: PER, LOC and ORG", [_tagged("UNER EWT", "uner")]),
    "zh-roles": ("Chinese semantic roles", [_tagged("Universal Propositions", "up-zh")]),
    "en-roles": ("English semantic roles", [_tagged("PropBank EWT", "propbank")]),
}
_SPACY_PARTS = {
    "pos": ("tagger", ["tok2vec", "tagger"]),
    "entities": ("NER", ["ner"]),
    "roles": ("parser", ["tok2vec", "parser"]),
}
_SECONDS = 0.3  # that the slower runner takes, in each round of a race


@functools.cache
def paragraphs(is_chinese: bool) -> list[str]:
    source = ("zh-raw", "news") if is_chinese else ("wiki-raw", "paragraphs")
    return corpora.raw_lines(*source)[:4000]


def peer_of(task: str, is_chinese: bool) -> tuple[str, Callable[[str], object]]:
    if task == "sentences":
        return "sentencex", functools.partial(sentencex.segment, "en")
    if is_chinese:
        return ("rjieba's `cut`", rjieba.cut) if task == "words" else ("rjieba's `tag`", rjieba.tag)
    title, parts = _SPACY_PARTS[task]
    return f"spaCy's {title}", spacy.load("en_core_web_sm", enable=parts)


def speed(model: seqlabel.Model, is_chinese: bool) -> str:
    """Return a model's speed as a ratio to its peer's, on the same paragraphs."""
    task = model.data.recipe.task.kind
    title, peer = peer_of(task, is_chinese)
    runners = {"ours": model.split if task in ("words", "sentences") else model.spans, title: peer}
    texts = paragraphs(is_chinese)
    characters = _SECONDS * min(measure.race(runners, texts[:10]).values())
    count = max(10, int(len(texts) * characters / sum(map(len, texts))))
    ours, theirs = measure.race(runners, texts[:count]).values()
    return f"{float(f'{ours / theirs:.2g}'):g} × {title}"


def score(model: seqlabel.Model, test: Test) -> str:
    scores = seqlabel.evaluate(model.with_options(grain=test.grain), test.path())
    main = "accuracy" if model.data.recipe.task.kind == "pos" else "f1"
    return f"{scores[main]:.1f} on {test.title}"


if __name__ == "__main__":
    files = bundled.models()
    measure.heading("model", "for", "terms", "MB", "speed", "score")
    for name in sys.argv[1:] or sorted(files, key=list(MODELS).index):  # a new model needs its row
        model, (purpose, tests) = seqlabel.load(name), MODELS[name]
        size = f"{files[name].stat().st_size / 1e6:.1f}"
        scores = "; ".join(score(model, test) for test in tests)
        ratio = speed(model, name.startswith("zh-"))
        measure.row(f"`{name}`", purpose, model.terms, size, ratio, scores)
