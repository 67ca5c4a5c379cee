"""Scores a model against a gold corpus, and lists its mistakes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from seqlabel.corpus.wordlist import read_entries
from seqlabel.errors import OptionError
from seqlabel.loading import loaded
from seqlabel.metrics.bootstrap import Counts
from seqlabel.model import Model
from seqlabel.paths import AnyCorpus, AnyPath, corpus_path
from seqlabel.tasks.base.differences import differences
from seqlabel.tasks.base.evaluate import Evaluator, ScoreOptions, SpanPair
from seqlabel.tasks.sentences.evaluate import BaselineEvaluator, SentenceEvaluator
from seqlabel.text.entry import WordSource

BASELINE = "sentences-regex"

_CONTEXT = 40  # characters on each side of a mistake

# The models that each of the `ScoreOptions` is for, as an error message names them.
_MEANT_FOR = {
    "vocabulary": "words or pos",
    "strict": "labelled spans",
    "column": "labelled spans",
    "fields": "whole texts",
    "beta": "sentences",
}


@dataclass(frozen=True, slots=True)
class Mistake:
    """A place where a model differs from the gold, with its line and the text on each side.

    `kind` is `false`, `missed`, `label`, `split`, `joined` or `boundary`. `text` is the stretch at
    fault, and `gold` and `found` spell out the two answers for it. A sentence boundary lies between
    `before` and `after`, and has none of those three. Only roles have a `predicate`.
    """

    kind: str
    line: int
    before: str
    after: str
    text: str | None = None
    gold: str | None = None
    found: str | None = None
    predicate: str | None = None


@dataclass(frozen=True)
class Assessment:
    """A system's answers to a gold corpus, and all that follows from them."""

    evaluator: type[Evaluator[Any]]
    gold: Sequence[Any]
    answers: Sequence[Any]
    options: ScoreOptions

    @classmethod
    def of(
        cls, evaluator: Evaluator[Any], gold: Sequence[Any], options: ScoreOptions
    ) -> "Assessment":
        answers = evaluator.predict(gold, weigh=True)
        return cls(type(evaluator), gold, answers, evaluator.with_defaults(options))

    @cached_property
    def scores(self) -> dict[str, Any]:
        """The scores that `evaluate` returns."""
        return self.evaluator.measure(self.gold, self.answers, self.options)

    @cached_property
    def counts(self) -> Counts:
        """What each of the `texts` adds to the main score."""
        return self.evaluator.counts(self.gold, self.answers, self.options)

    @cached_property
    def texts(self) -> list[str]:
        return self.evaluator.texts(self.gold)

    @cached_property
    def pairs(self) -> list[list[SpanPair]]:
        """The system's spans beside the gold ones, for each example. Roles have several pairs."""
        answered = zip(self.gold, self.answers, strict=True)
        return [self.evaluator.pairs(*each, self.options) for each in answered]

    @property
    def all_pairs(self) -> list[SpanPair]:
        return [pair for own in self.pairs for pair in own]

    def mistakes(self) -> Iterator[Mistake]:
        for pair in self.all_pairs:
            for error in differences(pair):
                place = error.kind, pair.line_at(error.end)
                if issubclass(self.evaluator, SentenceEvaluator):
                    yield Mistake(*place, *context(pair.text, error.end, error.end))
                    continue
                yield Mistake(
                    *place,
                    *context(pair.text, error.start, error.end),
                    text=pair.text[error.start : error.end],
                    gold=self.evaluator.spell(error.gold),
                    found=self.evaluator.spell(error.found),
                    predicate=pair.predicate.text if pair.predicate else None,
                )


def context(text: str, start: int, end: int) -> tuple[str, str]:
    """Return the text before and after a stretch."""
    return text[max(start - _CONTEXT, 0) : start], text[end : end + _CONTEXT]


def evaluate(
    model: Model | AnyPath,
    gold: AnyCorpus,
    *,
    vocabulary: WordSource | None = None,
    beta: float | None = None,
    strict: bool = False,
    column: int | None = None,
    fields: Sequence[str | int] | None = None,
    format: str | None = None,
    encoding: str | None = None,
) -> dict[str, Any]:
    """Score a model: `precision`, `recall` and `f1` from 0 to 100, and the task's own scores.

    `gold` is a file, or the sentences themselves, in any form that `train` takes.

    For words: `oov_rate`, `oov_recall` and `iv_recall`. A word is out of vocabulary unless it was
    in the model's training data or, if `vocabulary` is given, in that word list.

    For sentences: `error_rate`, `accuracy` and, with a `beta`, `f_beta`. The model may also be
    `sentences-regex`, the baseline.

    A ratio of words or sentences with nothing to count is left out.

    For labelled spans: `f1:LABEL` and so on for each label; `accuracy`, or for roles
    `predicate_f1` and `found_f1`. With `strict`, gold spans whose tags are illegal do not count.
    `column` is that of the gold tags, where it is not the one that the model was trained on.

    Whole texts have only scores of their own. For classification: `accuracy`, `macro_f1`, those
    of each label, and `confusion`, which counts the texts by gold label and then by the model's.
    For ranking: `ndcg@1`, `ndcg@3` and `ndcg@10`. For translation: `bleu` and `chrf`.
    `fields` names the gold's columns, where neither its header nor the model's `task.fields` does.
    """
    evaluator = evaluator_of(model)
    given = {"strict": strict, "column": column, "fields": fields, "beta": beta}
    options = score_options(evaluator, vocabulary=vocabulary, **given)
    return evaluator.score(
        evaluator.read(corpus_path(gold, "gold"), format, encoding, options), options
    )


def mistakes(
    model: Model | AnyPath,
    gold: AnyCorpus,
    *,
    strict: bool = False,
    column: int | None = None,
    fields: Sequence[str | int] | None = None,
    format: str | None = None,
    encoding: str | None = None,
) -> list[Mistake]:
    """Return a model's mistakes, in order. The arguments are those of `evaluate`."""
    given: dict[str, Any] = {"strict": strict, "column": column, "fields": fields}
    return list(assess(model, gold, format=format, encoding=encoding, **given).mistakes())


def assess(
    model: Model | AnyPath,
    gold: AnyCorpus,
    *,
    format: str | None = None,
    encoding: str | None = None,
    **given: Any,
) -> Assessment:
    """Run a model on the gold's texts. The arguments are those of `evaluate`."""
    evaluator = evaluator_of(model)
    options = score_options(evaluator, **given)
    examples = evaluator.read(corpus_path(gold, "gold"), format, encoding, options)
    return Assessment.of(evaluator, examples, options)


def evaluator_of(model: Model | AnyPath) -> Evaluator[Any]:
    """Return the evaluator of a model, of a model's name or file, or of the baseline."""
    if model == BASELINE:
        return BaselineEvaluator()
    own = loaded(model)
    return own.task.evaluator(own.predictor)


def score_options(evaluator: Evaluator[Any] | type[Evaluator[Any]], **given: Any) -> ScoreOptions:
    """Check the arguments of `evaluate` that only some tasks take, and read the vocabulary."""
    given = {
        name: value for name, value in given.items() if value is not None and value is not False
    }
    for name in given:
        if name not in evaluator.accepts:
            raise OptionError(f"{name} is for a model of {_MEANT_FOR[name]}. Leave it out.")
    if not 0.01 <= given.get("beta", 1) <= 100:
        raise OptionError(f"beta is {given['beta']!r}; expected a number from 0.01 to 100.")
    if given.get("column", 0) < 0:
        raise OptionError(f"column is {given['column']}; expected a number from 1.")
    if "vocabulary" in given:
        given["vocabulary"] = {entry.word for entry in read_entries(given["vocabulary"])}
    return ScoreOptions(**given)
