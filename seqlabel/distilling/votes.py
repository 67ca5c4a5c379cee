"""Turns the answers of one teacher or several into the lines of a corpus."""

import bisect
import itertools
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from seqlabel.corpus.texts import MAX_SENTENCE
from seqlabel.corpus.writing import as_field, json_of
from seqlabel.model import Model
from seqlabel.tasks.cutting import splitter
from seqlabel.text.span import Frame, Span


class DistillSpec(NamedTuple):
    format: str  # of the corpus
    cut: Callable[[str], list[str]]  # a line of raw text, into the texts to label
    # An entry for each text, in order, or None where the teachers give no one answer.
    label: Callable[[Sequence[Model], list[str]], Iterable[str | None]]


def _words(teachers: Sequence[Model], runs: list[str]) -> Iterator[str]:
    """Each gap goes by the majority, and is left unlabelled where that is tied."""
    votes, joined = np.zeros(sum(map(len, runs)) + 1, int), "\n".join(runs)
    for teacher in teachers:
        votes[np.cumsum(list(map(len, teacher.split(joined))))] += 1
    gaps = "".join(np.array([*"- |"])[1 + np.sign(2 * votes - len(teachers))])
    for run, start in zip(runs, itertools.accumulate(map(len, runs), initial=0), strict=False):
        yield "".join(map(str.__add__, gaps[start : start + len(run)], run))[1:]


def _sentences(teachers: Sequence[Model], paragraphs: list[str]) -> Iterator[str | None]:
    for text in paragraphs:
        yield _majority(["\n".join(each.split(text)) + "\n" for each in teachers])


def _spans(teachers: Sequence[Model], sentences: list[str]) -> Iterator[str | None]:
    return _records(teachers, sentences, "spans", Model.spans)


def _roles(teachers: Sequence[Model], sentences: list[str]) -> Iterator[str | None]:
    return _records(teachers, sentences, "roles", Model.frames)


def _records(
    teachers: Sequence[Model],
    sentences: list[str],
    key: str,
    find: Callable[[Model, str], Iterable[Span | Frame]],
) -> Iterator[str | None]:
    """A teacher reads all the sentences in one call, so that they share batches."""
    starts = list(itertools.accumulate((len(each) + 1 for each in sentences[:-1]), initial=0))

    def entries(teacher: Model) -> Iterator[str]:
        found: list[list[Any]] = [[] for _ in sentences]
        for each in find(teacher, "\n".join(sentences)):
            anchor = each.predicate if isinstance(each, Frame) else each
            index = bisect.bisect(starts, anchor.start) - 1
            found[index].append(_offsets(each, starts[index]))
        pairs = zip(sentences, found, strict=True)
        return (json_of({"text": text, key: own}) for text, own in pairs)

    return map(_majority, zip(*map(entries, teachers), strict=True))


def _labels(teachers: Sequence[Model], texts: list[str]) -> Iterator[str]:
    """The label with the highest mean probability."""
    for text, *predictions in zip(texts, *(each.classify(texts) for each in teachers), strict=True):
        sums: Counter[str] = sum((Counter(each.probabilities) for each in predictions), Counter())
        yield json_of({"label": sums.most_common(1)[0][0], "text": text})


def _translations(teachers: Sequence[Model], sentences: list[str]) -> Iterator[str | None]:
    (ensemble,) = teachers
    fitting = [text if len(text) <= MAX_SENTENCE else "" for text in sentences]
    for source, target in zip(sentences, ensemble.translate(fitting), strict=True):
        is_fit = 0 < len(target) <= MAX_SENTENCE
        yield json_of({"source": source, "target": target}) if is_fit else None


def _majority(answers: Sequence[str]) -> str | None:
    answer, count = Counter(answers).most_common(1)[0]
    return answer if 2 * count > len(answers) else None


def _offsets(item: Span | Frame, start: int) -> Any:
    if isinstance(item, Frame):
        arguments = [_offsets(each, start) for each in item.arguments]
        return {"predicate": _offsets(item.predicate, start), "arguments": arguments}
    return [item.start - start, item.end - start, item.label]


def _whole(line: str) -> list[str]:
    return [as_field(line)]


def _in_sentences(line: str) -> list[str]:
    return splitter(False).split(as_field(line))


def _in_runs(line: str) -> list[str]:
    return [run for sentence in _in_sentences(line) for run in sentence.split()]


LESSONS = {
    "words": DistillSpec("partial", _in_runs, _words),
    "sentences": DistillSpec("sentences", _whole, _sentences),
    "entities": DistillSpec("jsonl", _in_sentences, _spans),
    "chunks": DistillSpec("jsonl", _in_sentences, _spans),
    "pos": DistillSpec("jsonl", _in_sentences, _spans),
    "roles": DistillSpec("jsonl", _in_sentences, _roles),
    "classification": DistillSpec("jsonl", _whole, _labels),
    "translation": DistillSpec("jsonl", _in_sentences, _translations),
}
