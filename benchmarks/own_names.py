"""What a user's list of names is worth, and how well line ends are told from wraps."""

import argparse
import random
from collections.abc import Iterator, Sequence
from unittest import mock

import seqlabel
from benchmarks import measure
from benchmarks.tagged_corpora import splits
from seqlabel.corpus.labelled import Labelled
from seqlabel.metrics.spans import score_segments
from seqlabel.tasks import TASKS
from seqlabel.tasks.tagging import names, wraps
from seqlabel.text.tags import Segment

SENTENCES = 1500
_WIDTH = 20  # of a wrapped line


def gold(corpus: str, split: str) -> list[Labelled]:
    """The end of MSRA's train stands for its dev."""
    path = getattr(splits(corpus), split) or splits(corpus).train
    return list(TASKS["entities"].examples.read(path, None, None, {}).sentences)[-SENTENCES:]


def f1(model: seqlabel.Model, texts: Sequence[str], sentences: Sequence[Labelled]) -> float:
    """Score texts that are the sentences, perhaps with line ends added."""

    def placed(text: str, span: seqlabel.Span) -> Segment:
        start, end = (at - text.count("\n", 0, at) for at in (span.start, span.end))
        return Segment(start, end, span.label)

    return score_segments(
        (sentence.segments, [placed(text, span) for span in spans])
        for text, spans, sentence in zip(texts, model.pipe(texts), sentences, strict=True)
    )["f1"]


def lists(split: str, weights: Sequence[tuple[float, float]]) -> None:
    """List a random half of the corpus's distinct names, each with the label that it first has."""
    measure.heading("model", "no list", "forced", *(f"preferred {each}" for each in weights))
    for name, corpus in (("en-entities", "uner"), ("zh-entities", "msra")):
        sentences, model = gold(corpus, split), seqlabel.load(name)
        texts = [each.text for each in sentences]
        labels = {e.text[s.start : s.end]: s.label for e in sentences[::-1] for s in e.segments}
        own: dict[str, list[str]] = {}
        for each in random.Random(0).sample(sorted(labels), len(labels) // 2):
            own.setdefault(labels[each], []).append(each)
        scores = [f1(each, texts, sentences) for each in (model, model.with_options(entities=own))]
        preferring = model.with_options(preferred_entities=own)
        for exact, inside in weights:
            with mock.patch.multiple(names, EXACT=exact, INSIDE=inside):
                scores.append(f1(preferring, texts, sentences))
        measure.row(f"`{name}`", *scores)


def line_ends(split: str, factors: Sequence[tuple[float, float]]) -> None:
    """Wrap sentences at a fixed width. Then end a line with a name, as a form does, and begin the
    next with a sentence that opens with one."""
    sentences, model = gold("msra", split), seqlabel.load("zh-entities")
    named = [each for each in sentences if each.segments]
    wrapped = [
        "\n".join(e.text[at:][:_WIDTH] for at in range(0, len(e.text), _WIDTH)) for e in named
    ]
    forms = list(_forms(named))
    measure.heading("lines", "always joined", *(f"judged {each}" for each in factors))
    for title, texts, own in (("wrapped", wrapped, named), ("forms", *zip(*forms, strict=True))):
        scores = []
        for full, short in [(0, 0), *factors]:
            with mock.patch.multiple(wraps, FULL=full, SHORT=short):
                scores.append(f1(model, list(texts), own))
        measure.row(title, *scores)


def _forms(sentences: Sequence[Labelled]) -> Iterator[tuple[str, Labelled]]:
    fields = {"PER": "联系人：", "LOC": "地点：", "ORG": "单位："}
    opening = [each for each in sentences if each.segments[0].start == 0]
    for first, second in zip(sentences, opening, strict=False):
        start, end, label = first.segments[0]
        line = fields[label] + first.text[start:end]
        spans = [Segment(len(fields[label]), len(line), label)]
        spans += [Segment(s.start + len(line), s.end + len(line), s.label) for s in second.segments]
        yield f"{line}\n{second.text}", Labelled(line + second.text, 0, spans)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dev", action="store_true", help="try several settings, on dev")
    if parser.parse_args().dev:
        lists("dev", [(1, 1), (3, 0), (3, 1), (3, 2), (5, 1), (7, 1)])
        line_ends("dev", [(1, 1), (1, 2), (1, 5), (1.1, 2)])
    else:
        lists("test", [(names.EXACT, names.INSIDE)])
        line_ends("test", [(wraps.FULL, wraps.SHORT)])
