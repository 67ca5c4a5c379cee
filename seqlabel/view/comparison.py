"""Sets a model's spans beside the gold ones, just as `evaluate` scores them."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from seqlabel.corpus.labelled import Labelled
from seqlabel.corpus.lines import AnyPath
from seqlabel.corpus.passages import Paragraph
from seqlabel.corpus.segmented import Sentence
from seqlabel.errors import OptionError
from seqlabel.evaluation import boundaries, read_gold, refuse_unless
from seqlabel.model import Model
from seqlabel.tasks.roles import Roles, scored
from seqlabel.tasks.tagging import Tagging
from seqlabel.tasks.whole import WholeText
from seqlabel.tasks.words import LABEL, Words
from seqlabel.text.span import Span
from seqlabel.text.tags import Segment

END = "END"  # the label of a sentence's last character, which stands for its boundary


class Comparison(NamedTuple):
    """One sentence, or for roles one predicate. For boundaries it is a paragraph."""

    text: str
    line: int
    gold: Sequence[Span]
    found: Sequence[Span]
    predicate: Span | None = None
    paragraph: Paragraph | None = None

    def line_at(self, end: int) -> int:
        return self.paragraph.line_at(end) if self.paragraph else self.line


def compare(
    model: Model | None, gold: AnyPath, column: int | None, format: str | None, encoding: str | None
) -> Iterator[Comparison]:
    """None stands for the baseline of sentences."""
    task = model.predictor if model else None
    refuse_unless(isinstance(task, Tagging), "labelled spans", column=column)
    if isinstance(task, WholeText):
        raise OptionError(f"{model!r} finds no spans to show. `seqlabel evaluate` scores it.")
    if not isinstance(task, Words | Tagging):
        return itertools.starmap(_of_boundaries, boundaries(model, gold, format, encoding))
    sentences = read_gold(task, gold, column, format, encoding)
    if isinstance(task, Words):
        return (_of_words(task, each) for each in sentences)
    if isinstance(task, Roles):
        return (frame for each in sentences for frame in _of_roles(task, each))
    return _of_spans(task, sentences)


def _of_boundaries(paragraph: Paragraph, ends: Sequence[int]) -> Comparison:
    gold, found = (
        _spans(paragraph.text, (Segment(end - 1, end, END) for end in each))
        for each in (paragraph.ends, ends)
    )
    return Comparison(paragraph.text, paragraph.lines[0], gold, found, paragraph=paragraph)


def _of_words(task: Words, sentence: Sentence) -> Comparison:
    gold, end = [], 0
    for word in sentence.words:
        start = sentence.text.index(word, end)
        gold.append(Span(start, end := start + len(word), word, LABEL, None))
    return Comparison(sentence.text, sentence.line, gold, task.spans(sentence.text))


def _of_spans(task: Tagging, sentences: Sequence[Labelled]) -> Iterator[Comparison]:
    decoded = task.decode(map(task.cutter.gold, sentences))
    for each, (row, found) in zip(sentences, decoded, strict=True):
        gold = _spans(each.text, each.segments)
        yield Comparison(each.text, each.line, gold, task.spans_from(each.text, [(row, found)]))


def _of_roles(task: Roles, sentence: Labelled) -> Iterator[Comparison]:
    """With the gold predicates."""
    text, row = sentence.text, task.cutter.gold(sentence)
    gold: dict[int, list[Segment]] = {}
    for predicate, arguments in sentence.propositions:
        gold.setdefault(row.over([predicate])[0].start, []).extend(scored(arguments))
    frames = task.frames_at(text, ((row, unit, None) for unit in gold))
    for expected, frame in zip(gold.values(), frames, strict=True):
        found = [span for span in frame.arguments if scored([segment_of(span)])]
        yield Comparison(text, sentence.line, _spans(text, expected), found, frame.predicate)


def segment_of(span: Span) -> Segment:
    return Segment(span.start, span.end, span.label)


def _spans(text: str, segments: Iterable[Segment]) -> list[Span]:
    return [Span(start, end, text[start:end], label, None) for start, end, label in segments]
