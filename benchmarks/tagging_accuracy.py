"""The bundled taggers on their test sets, and English entities beside spaCy's small model."""

import spacy
from spacy.tokens import Doc

import seqlabel
from benchmarks import measure, tagged_corpora
from benchmarks.build_models import TAGGERS
from seqlabel.metrics.spans import overall, score_segments
from seqlabel.tasks import TASKS
from seqlabel.text.tags import Segment

# OntoNotes' labels, as PER, LOC and ORG.
SHARED = {"PERSON": "PER", "GPE": "LOC", "LOC": "LOC", "FAC": "LOC", "ORG": "ORG"}


def bundled() -> None:
    for name, tagger in TAGGERS.items():
        scores = overall(seqlabel.evaluate(name, tagged_corpora.splits(tagger.test).test))
        measure.heading("model", "test set", *scores)
        measure.row(f"`{name}`", tagger.test, *scores.values())


def beside_spacy() -> None:
    """Both are given the gold tokens."""
    nlp = spacy.load("en_core_web_sm", enable="ner")
    labels = ("f1", "f1:PER", "f1:LOC", "f1:ORG")
    measure.heading("test set", "by", *labels)
    for name in ("uner", "btc", "wnut17-shared"):
        test = tagged_corpora.splits(name).test
        gold = TASKS["entities"].examples.read(test, None, None, {}).sentences
        documents = nlp.pipe(Doc(nlp.vocab, list(each.tokens)) for each in gold)
        pairs = (
            (
                each.segments,
                [
                    each.placed(Segment(e.start, e.end, SHARED[e.label_]))
                    for e in found.ents
                    if e.label_ in SHARED
                ],
            )
            for each, found in zip(gold, documents, strict=True)
        )
        for by, scores in (
            ("`en-entities`", seqlabel.evaluate("en-entities", test)),
            ("spaCy", score_segments(pairs)),
        ):
            measure.row(name, by, *(scores[label] for label in labels))


if __name__ == "__main__":
    bundled()
    beside_spacy()
