"""The Chinese taggers beside their teachers, at home and on corpora that none of them has seen.

An argument names a file of cases, in JSON lines with `lang`, `text` and `entities`.
"""

import json
import sys
from collections.abc import Iterator, Sequence

import seqlabel
from benchmarks import corpora, measure
from benchmarks.chinese import gold, hard, lac
from benchmarks.chinese.gold import Sentence
from benchmarks.tagged_corpora import splits
from seqlabel.corpus.lines import read_lines
from seqlabel.metrics.spans import score_segments
from seqlabel.text.tags import Segment

MODELS = ("zh-entities-open", "zh-entities")
# Weibo also labels mentions that are no names, such as 男友. Those do not count here.
_WEIBO = {"PER.NAM": "PER", "GPE.NAM": "LOC", "LOC.NAM": "LOC", "ORG.NAM": "ORG"}
_LABELS = ("PER", "LOC", "ORG")


def answers(sentences: Sequence[Sentence]) -> Iterator[tuple[str, list[list[Segment]]]]:
    """Yield each system's names, at offsets that leave out spaces."""
    texts = [each.text for each in sentences]
    for name in MODELS:
        found = seqlabel.load(name).table(texts).spans()
        yield f"`{name}`", [*map(_unspaced, sentences, found)]
    for name, teacher in (("its teacher", hard.teacher()), ("the assistant", hard.assistant())):
        yield name, teacher.label(inputs := teacher.inputs(texts))[0]
    words = lac.tagger().words([each.squeezed for each in sentences], inputs.tags)
    yield "LAC", [[word for word in own if word.label in _LABELS] for own in words]


def _unspaced(sentence: Sentence, spans: Sequence[seqlabel.Span]) -> list[Segment]:
    def moved(offset: int) -> int:
        return offset - sentence.text.count(" ", 0, offset)

    return [Segment(moved(span.start), moved(span.end), span.label) for span in spans]


def entities() -> None:
    keys = ("precision", "recall", "f1", *(f"f1:{label}" for label in _LABELS))
    measure.heading("test set", "by", "precision", "recall", "F1", *_LABELS)
    for corpus in ("uner-zh", "msra", "weibo"):
        sentences = gold.read(splits(corpus).test, "entities")
        expected = [
            [Segment(a, b, _WEIBO.get(label, label)) for a, b, label in own if "NOM" not in label]
            for _, own in sentences
        ]
        for by, found in answers(sentences):
            scores = score_segments(zip(expected, found, strict=True))
            measure.row(corpus, by, *(scores[key] for key in keys))


def parts_of_speech() -> None:
    measure.heading("test set", "`zh-pos-open`", "its teacher")
    hong_kong = corpora.folder() / "ud-zh-hk/zh_hk-ud-test.conllu.xz"
    for name, path in (("gsdsimp", splits("gsdsimp").test), ("ud-zh-hk", hong_kong)):
        sentences = gold.read(path, "pos")
        words = [(s.squeezed[a:b], label) for s in sentences for a, b, label in s.segments]
        inputs = gold.teacher().inputs([each.text for each in sentences])
        tags = gold.teacher().label(inputs, [word for word, _ in words])[1]
        right = sum(tag == label for tag, (_, label) in zip(tags, words, strict=True))
        ours = seqlabel.evaluate("zh-pos-open", path)["accuracy"]
        measure.row(name, ours, 100 * right / len(words))


def cases(path: str) -> None:
    """A case is right if all its names are found, and nothing else."""
    own = [case for line in read_lines(path) if (case := json.loads(line))["lang"] == "zh"]
    measure.heading("model", "cases", "right")
    for name in MODELS:
        found = seqlabel.load(name).table([case["text"] for case in own]).spans()
        pairs = ([[span.text, span.label] for span in spans] for spans in found)
        right = sum(names == case["entities"] for names, case in zip(pairs, own, strict=True))
        measure.row(f"`{name}`", str(len(own)), str(right))


if __name__ == "__main__":
    entities()
    parts_of_speech()
    for each in sys.argv[1:]:
        cases(each)
