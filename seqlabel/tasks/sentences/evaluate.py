"""Scores sentence boundaries, lists the mistakes, and tunes the threshold on dev."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from seqlabel.corpus.lines import AnyPath
from seqlabel.corpus.snippets import (
    Paragraph,
    Snippet,
    check_format,
    paragraphs_of,
    read_snippets,
)
from seqlabel.errors import InputError
from seqlabel.metrics.boundaries import baseline_ends, best_threshold, score_boundaries
from seqlabel.tasks.base.evaluate import Comparison, Evaluator, ScoreOptions, placed_spans
from seqlabel.tasks.sentences import speech, weak_labels
from seqlabel.tasks.sentences.predict import SentencePredictor, logit_of, sigmoid
from seqlabel.text.tags import Segment

END = "END"  # the label of a sentence's last character, which stands for its boundary

_CONTEXT = 40  # characters on each side of a mistake


@dataclass(frozen=True, slots=True)
class Mistake:
    """A sentence boundary that is `false` or `missed`, with its line and the text round it."""

    kind: str
    line: int
    before: str
    after: str


class SentenceEvaluator(Evaluator[SentencePredictor]):
    main_scores = ("f_beta", "f1")
    accepts = ("beta",)

    def read(
        self, path: AnyPath, format: str | None, encoding: str | None, options: ScoreOptions
    ) -> list[Paragraph]:
        corpus = read_snippets(path, format, encoding)
        if any(each.is_raw for each in corpus.sentences):
            raise InputError(
                f"{corpus.name}: the file looks like paragraphs with no labels. Expected a "
                "sentence a line, or CoNLL-U. If that is what it is, pass --format sentences."
            )
        if format is None:
            check_format(corpus)
        return self._as_given(paragraphs_of(corpus.sentences))

    def _as_given(self, paragraphs: list[Paragraph]) -> list[Paragraph]:
        """A model of speech gets its text with no punctuation or case."""
        if not self.predictor.options.speech:
            return paragraphs
        return [each for each in map(speech.stripped, paragraphs) if each.text]

    def ends(self, paragraphs: Sequence[Paragraph]) -> list[list[int]]:
        """Return the inner sentence ends that the model finds in each paragraph."""
        found = self.predictor.inner_logits([each.text for each in paragraphs])
        return [gaps[logits >= self.predictor.min_logit].tolist() for gaps, logits in found]

    def score(self, gold: Sequence[Paragraph], options: ScoreOptions) -> dict[str, float]:
        pairs = zip((each.ends for each in gold), self.ends(gold), strict=True)
        scores = score_boundaries(pairs, options.beta or 1.0)
        return scores | ({"f_beta": scores["f1"]} if options.beta == 1 and "f1" in scores else {})

    def tune(self, dev: Sequence[Snippet]) -> dict[str, float]:
        """Weak labels leave out the doubtful gaps, so they serve only where there is no gold, and
        never to move the threshold."""
        predictor = self.predictor
        gold = paragraphs_of([each for each in dev if not each.is_raw])
        structure = predictor.options.learns_structure
        paragraphs = gold or weak_labels.labelled(
            paragraphs_of(dev), join=False, structure=structure
        )
        paragraphs = self._as_given(paragraphs)
        weighed = list(
            zip(paragraphs, predictor.inner_logits([each.text for each in paragraphs]), strict=True)
        )
        threshold = predictor.threshold
        if gold:
            threshold = best_threshold(
                sigmoid(np.concatenate([odds for _, (_, odds) in weighed])),
                np.concatenate([np.isin(gaps, each.ends) for each, (gaps, _) in weighed]),
                sum(len(each.ends) for each in paragraphs),
                predictor.options.beta,
                predictor.recipe.training.tolerance,
            )
        pairs = (
            (each.ends, sorted({*gaps[odds >= logit_of(threshold)].tolist()} - {*each.unsure}))
            for each, (gaps, odds) in weighed
        )
        return (
            {"f1": 0.0} | score_boundaries(pairs, predictor.options.beta) | {"threshold": threshold}
        )

    def compare(self, gold: Sequence[Paragraph]) -> Iterator[Comparison]:
        for paragraph, ends in zip(gold, self.ends(gold), strict=True):
            text, line = paragraph.text, paragraph.lines[0]
            expected, found = (
                placed_spans(text, (Segment(end - 1, end, END) for end in each))
                for each in (paragraph.ends, ends)
            )
            yield Comparison(text, line, expected, found, line_of=paragraph.line_at)

    def mistakes(self, gold: Sequence[Paragraph]) -> Iterator[Mistake]:
        """Yield the false and the missed boundaries, in order."""
        for paragraph, ends in zip(gold, self.ends(gold), strict=True):
            text, expected = paragraph.text, set(paragraph.ends)
            for end in sorted(expected ^ {*ends}):
                kind = "missed" if end in expected else "false"
                before, after = text[max(end - _CONTEXT, 0) : end], text[end : end + _CONTEXT]
                yield Mistake(kind, paragraph.line_at(end), before, after)


class BaselineEvaluator(SentenceEvaluator):
    """Scores the regular expression `sentences-regex`, in place of a model."""

    def __init__(self) -> None:
        pass

    def _as_given(self, paragraphs: list[Paragraph]) -> list[Paragraph]:
        return paragraphs

    def ends(self, paragraphs: Sequence[Paragraph]) -> list[list[int]]:
        return [baseline_ends(each.text) for each in paragraphs]
