"""The bundled window taggers on raw text, with spans and probabilities out, beside jieba;
and `en-entities` beside spaCy's small model with only its recogniser on."""

import logging

import jieba
import jieba.posseg
import spacy

import seqlabel
from benchmarks import corpora, measure, tagged_corpora
from seqlabel import kernel
from seqlabel.tasks import TASKS

PEERS = {
    "zh-entities": ("jieba.lcut", jieba.lcut),
    "zh-entities-open": ("jieba.lcut", jieba.lcut),
    "zh-pos-open": ("jieba.posseg.lcut", jieba.posseg.lcut),
    "zh-pos": ("jieba.posseg.lcut", jieba.posseg.lcut),
}


def english() -> None:
    model, nlp = seqlabel.load("en-entities"), spacy.load("en_core_web_sm", enable="ner")
    paragraphs = corpora.raw_lines("en-raw-open", "news-wikinews")[::10]
    split = seqlabel.load("sentences-open").split
    texts = {"paragraph": paragraphs, "sentence": [x for each in paragraphs for x in split(each)]}
    measure.heading("news", "M characters/s", "spaCy's", "ratio")
    for kind, lines in texts.items():
        speeds = list(measure.race({"ours": model.spans, "spaCy": nlp}, lines).values())
        jobs = [lambda each=each, own=lines: list(each.pipe(own)) for each in (model, nlp)]
        piped = [sum(map(len, lines)) / seconds for seconds in measure.best_times(jobs, 3)]
        for how, (ours, theirs) in {"a call for each": speeds, "`pipe`": piped}.items():
            measure.row(
                f"by {kind}, {how}", ours / 1e6, f"{theirs / 1e6:.3f}", f"{ours / theirs:.1f}"
            )


if __name__ == "__main__":
    print("kernel:", kernel.describe())
    english()
    jieba.setLogLevel(logging.ERROR)
    jieba.initialize()
    msra = (
        TASKS["entities"]
        .examples.read(tagged_corpora.splits("msra").test, None, None, {})
        .sentences
    )
    texts = {
        "zh-raw, by paragraph": corpora.raw_lines("zh-raw")[::40],
        "MSRA, by sentence": [each.text for each in msra[::2]],
    }
    measure.heading("model", "text", "M characters/s", "peer", "its speed", "ratio")
    for name, (peer, run) in PEERS.items():
        for kind, lines in texts.items():
            speeds = measure.race({name: seqlabel.load(name).spans, peer: run}, lines)
            ours, theirs = speeds[name] / 1e6, speeds[peer] / 1e6
            measure.row(
                f"`{name}`", kind, ours, f"`{peer}`", f"{theirs:.3f}", f"{ours / theirs:.1f}"
            )
