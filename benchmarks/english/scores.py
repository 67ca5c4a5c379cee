"""The bundled English taggers beside their teacher and spaCy's models, on gold tokens."""

from collections.abc import Iterator, Sequence

import seqlabel
from benchmarks import measure
from benchmarks.english import corpus, gold, teacher, transformer
from seqlabel.corpus.labelled import Labelled
from seqlabel.metrics.spans import score_segments
from seqlabel.text.tags import Segment, segments_of

_SCORES = ("f1", "f1:PER", "f1:LOC", "f1:ORG")
_AS_THEY_ARE = ("uner", "wikigold")  # but for MISC; the others' labels are reconciled


def gold_of(name: str) -> tuple[list[Labelled], list[list[Segment]]]:
    sentences = list(
        gold.named(name, "test") if name in _AS_THEY_ARE else corpus.named(name, "test")
    )
    spans = [[span for span in own if span.label in gold.LABELS] for _, own in sentences]
    return [Labelled.of_tokens(tokens, 0) for tokens, _ in sentences], spans


def by_student(sentences: Sequence[Labelled]) -> Iterator[list[Segment]]:
    tag = seqlabel.load("en-entities").tag
    return (list(segments_of(tag(list(each.tokens)))) for each in sentences)


def by_teacher(sentences: Sequence[Labelled]) -> Iterator[list[Segment]]:
    return iter(teacher.trained().names([each.tokens for each in sentences]))


def by_transformer(sentences: Sequence[Labelled]) -> Iterator[list[Segment]]:
    readings = transformer.read([each.tokens for each in sentences])
    for each, reading in zip(sentences, readings, strict=True):
        yield gold.reconciled(each.tokens, segments_of(reading.tags))


def by_small_model(sentences: Sequence[Labelled]) -> Iterator[list[Segment]]:
    import spacy

    nlp = spacy.load("en_core_web_sm", enable="ner")
    for found in nlp.pipe(spacy.tokens.Doc(nlp.vocab, list(each.tokens)) for each in sentences):
        spans = [Segment(each.start, each.end, each.label_) for each in found.ents]
        yield gold.reconciled([token.text for token in found], spans)


def entities() -> None:
    systems = {
        "`en-entities`": by_student,
        "its teacher": by_teacher,
        "spaCy's transformer": by_transformer,
        "spaCy small": by_small_model,
    }
    measure.heading("test set", "by", *_SCORES)
    for name in ("uner", "wikigold", "litbank"):
        sentences, right = gold_of(name)
        for by, find in systems.items():
            scores = score_segments(zip(right, find(sentences), strict=True))
            measure.row(name, by, *(scores.get(each, 0.0) for each in _SCORES))


def parts_of_speech() -> None:
    tag = seqlabel.load("en-pos").tag
    measure.heading("test set", "`en-pos`", "its teacher")
    for name in ("ewt", "ctetex"):
        sentences = gold.tagged(name, "test")
        right = [segment.label for each in sentences for segment in each.segments]
        tokens = [list(each.tokens) for each in sentences]
        answers = map(tag, tokens), corpus.taught_tags(tokens)
        found = ([label for own in each for label in own] for each in answers)
        measure.row(name, *(100 * sum(map(str.__eq__, right, each)) / len(right) for each in found))


if __name__ == "__main__":
    entities()
    parts_of_speech()
