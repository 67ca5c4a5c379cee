"""Scores sentence boundaries, and tunes the threshold on dev."""

import bisect
from collections import Counter
from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Any

import numpy as np

from seqlabel.corpus.lines import AnyPath
from seqlabel.corpus.predictions import Alignment, PredictionFile
from seqlabel.corpus.snippets import (
    Paragraph,
    Snippet,
    check_format,
    paragraphs_of,
    read_snippets,
)
from seqlabel.corpus.source import Corpus
from seqlabel.errors import InputError
from seqlabel.metrics.bootstrap import Counts
from seqlabel.metrics.boundaries import baseline_ends, best_threshold, score_boundaries
from seqlabel.tasks.base.evaluate import Evaluator, ScoreOptions, SpanPair, placed_spans
from seqlabel.tasks.sentences import speech, weak_labels
from seqlabel.tasks.sentences.predict import SentencePredictor, logit_of, sigmoid
from seqlabel.text.span import Span
from seqlabel.text.tags import Segment

END = "END"  # the label of a sentence's last character, which stands for its boundary


class SentenceEvaluator(Evaluator[SentencePredictor]):
    main_scores = ("f_beta", "f1")
    accepts = ("beta",)

    def read(
        self, path: AnyPath, format: str | None, encoding: str | None, options: ScoreOptions
    ) -> list[Paragraph]:
        return self._as_given(self.read_gold(self.task, path, format, encoding, options).sentences)

    def _as_given(self, paragraphs: list[Paragraph]) -> list[Paragraph]:
        """A model of speech gets its text with no punctuation or case."""
        if not self.predictor.options.speech:
            return paragraphs
        return [each for each in map(speech.stripped, paragraphs) if each.text]

    def predict(self, gold: Sequence[Paragraph], weigh: bool = False) -> list[list[int]]:
        """Return the inner sentence ends that the model finds in each paragraph."""
        found = self.predictor.inner_logits([each.text for each in gold])
        return [gaps[logits >= self.predictor.min_logit].tolist() for gaps, logits in found]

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

    @classmethod
    def read_gold(
        cls,
        task: str,
        path: AnyPath,
        format: str | None,
        encoding: str | None,
        options: ScoreOptions,
        usual: Mapping[str, Any] | None = None,
    ) -> Corpus[Paragraph]:
        corpus = read_snippets(path, format, encoding)
        if any(each.is_raw for each in corpus.sentences):
            raise InputError(
                f"{corpus.name}: the file looks like paragraphs with no labels. Expected a "
                "sentence a line, or CoNLL-U. If that is what it is, pass --format sentences."
            )
        if format is None:
            check_format(corpus)
        return Corpus(corpus.name, corpus.format, paragraphs_of(corpus.sentences))

    @classmethod
    def read_answers(cls, file: PredictionFile, gold: Sequence[Paragraph]) -> list[list[int]]:
        """Each line is a sentence, however many it seems to hold. The paragraphs are the gold's."""
        corpus = read_snippets(file.path, file.format, file.encoding)
        answers: list[list[int]] = [[] for _ in gold]
        for number, end in Alignment(gold, corpus.sentences, corpus.name).ends():
            answers[number] += [end] * (end < len(gold[number].text))
        return answers

    @classmethod
    def measure(
        cls, gold: Sequence[Paragraph], answers: Sequence[list[int]], options: ScoreOptions
    ) -> dict[str, float]:
        pairs = zip((each.ends for each in gold), answers, strict=True)
        scores = score_boundaries(pairs, options.beta or 1.0)
        return scores | ({"f_beta": scores["f1"]} if options.beta == 1 and "f1" in scores else {})

    @classmethod
    def pairs(cls, example: Paragraph, answer: list[int], options: ScoreOptions) -> list[SpanPair]:
        expected, found = (
            placed_spans(example.text, (Segment(end - 1, end, END) for end in each))
            for each in (example.ends, answer)
        )
        return [SpanPair(example.text, example.lines[0], expected, found, line_of=example.line_at)]

    @classmethod
    def counts(
        cls, gold: Sequence[Paragraph], answers: Sequence[list[int]], options: ScoreOptions
    ) -> Counts:
        """A row is a gold sentence, with the ends found in it: a file may be one paragraph."""
        rows = []
        for paragraph, ends in zip(gold, answers, strict=True):
            found = Counter(bisect.bisect_left(paragraph.ends, end) for end in ends)
            right = {*ends} & {*paragraph.ends}
            rows += [(2 * (end in right), 1 + found[at]) for at, end in enumerate(paragraph.ends)]
            rows.append((0, found[len(paragraph.ends)]))
        return Counts.of("f1", rows)

    @classmethod
    def texts(cls, gold: Sequence[Paragraph]) -> list[str]:
        return [sentence for each in gold for sentence in each.sentences]

    @classmethod
    def spell(cls, spans: Sequence[Span]) -> str:
        return END if spans else ""


class BaselineEvaluator(SentenceEvaluator):
    """Scores the regular expression `sentences-regex`, in place of a model."""

    task = "sentences"
    task_options = MappingProxyType[str, Any]({})

    def __init__(self) -> None:
        pass

    def _as_given(self, paragraphs: list[Paragraph]) -> list[Paragraph]:
        return paragraphs

    def predict(self, gold: Sequence[Paragraph], weigh: bool = False) -> list[list[int]]:
        return [baseline_ends(each.text) for each in gold]
