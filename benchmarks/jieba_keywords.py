"""How many whole names `extract_tags` gives with `allowPOS`, beside jieba."""

import logging
from collections import Counter

import jieba.analyse

from benchmarks import measure, tagged_corpora
from seqlabel.compat import jieba as layer
from seqlabel.corpus.spans import read_spans

FLAGS = {"PER": "nr", "LOC": "ns", "ORG": "nt"}
SYSTEMS = {"jieba": jieba, "the layer": layer}


def main() -> None:
    measure.heading("F1 of each sentence's names", "", *(f"`{flag}`" for flag in FLAGS.values()))
    for name in ("uner-zh", "msra"):
        path = tagged_corpora.splits(name).test
        sentences = read_spans(path, "entities", 0, None, None).sentences
        gold = {
            (row, each.text[span.start : span.end], FLAGS[span.label])
            for row, each in enumerate(sentences)
            for span in each.segments
            if span.end - span.start > 1  # as keywords are
        }
        for system, module in SYSTEMS.items():
            found = {
                (row, *keyword)
                for row, each in enumerate(sentences)
                for keyword in module.analyse.extract_tags(
                    each.text, None, allowPOS=FLAGS.values(), withFlag=True
                )
            }
            right = Counter(flag for _, _, flag in gold & found)
            both = Counter(flag for _, _, flag in [*gold, *found])
            measure.row(name, system, *(200 * right[flag] / both[flag] for flag in FLAGS.values()))


if __name__ == "__main__":
    jieba.setLogLevel(logging.ERROR)
    main()
