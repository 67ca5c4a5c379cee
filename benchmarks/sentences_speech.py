"""Boundary F1 on gold text that is stripped of punctuation and case, and the speed of it."""

import sys

import seqlabel
from benchmarks import measure
from benchmarks import sentence_corpora as data
from seqlabel.corpus.snippets import Paragraph
from seqlabel.tasks.sentences.speech import stripped

if __name__ == "__main__":
    split = seqlabel.load(sys.argv[1] if sys.argv[1:] else "sentences-speech").split
    measure.heading("test set", "precision", "recall", "F1", "F1 as one text", "M characters/s")
    for name in ("gum", "ewt", "wsj", "gsdsimp"):
        test = [each for each in map(stripped, data.paragraphs(name)) if each.text]
        whole = Paragraph.of([sentence for each in test for sentence in each.sentences])
        scores, speed = data.score(split, test), measure.race({"": split}, [whole.text])[""]
        found = (scores[key] for key in ("precision", "recall", "f1"))
        measure.row(name, *found, data.score(split, [whole])["f1"], speed / 1e6)
