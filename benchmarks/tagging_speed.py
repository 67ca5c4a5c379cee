"""The bundled window taggers on raw text, with spans and probabilities out, beside jieba."""

import logging

import jieba
import jieba.posseg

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

if __name__ == "__main__":
    print("kernel:", kernel.describe())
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
