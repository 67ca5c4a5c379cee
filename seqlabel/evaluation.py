"""Scores a model against a gold file."""

from collections.abc import Sequence
from typing import Any

from seqlabel.corpus.wordlist import read_entries
from seqlabel.errors import OptionError
from seqlabel.model import Model, loaded
from seqlabel.paths import AnyPath
from seqlabel.tasks.base.evaluate import Evaluator, ScoreOptions
from seqlabel.tasks.sentences.evaluate import BaselineEvaluator, Mistake, SentenceEvaluator
from seqlabel.text.entry import WordSource

__all__ = ["BASELINE", "Mistake", "evaluate", "evaluator_of", "mistakes", "score_options"]

BASELINE = "sentences-regex"

# The models that each of the `ScoreOptions` is for, as an error message names them.
_MEANT_FOR = {
    "vocabulary": "words or pos",
    "strict": "labelled spans",
    "column": "labelled spans",
    "fields": "whole texts",
    "beta": "sentences",
}


def evaluate(
    model: Model | AnyPath,
    gold: AnyPath,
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
    given = {"strict": strict or None, "column": column, "fields": fields, "beta": beta}
    options = score_options(evaluator, vocabulary=vocabulary, **given)
    return evaluator.score(evaluator.read(gold, format, encoding, options), options)


def mistakes(
    model: Model | AnyPath, gold: AnyPath, *, format: str | None = None, encoding: str | None = None
) -> list[Mistake]:
    """Return the false and the missed boundaries of a model of sentences, in order."""
    evaluator = evaluator_of(model)
    if not isinstance(evaluator, SentenceEvaluator):
        task = evaluator.predictor.recipe.task.kind
        raise OptionError(f"a model of {task} does not find sentences. Name a model that does.")
    return list(evaluator.mistakes(evaluator.read(gold, format, encoding, ScoreOptions())))


def evaluator_of(model: Model | AnyPath) -> Evaluator[Any]:
    """Return the evaluator of a model, of a model's name or file, or of the baseline."""
    if model == BASELINE:
        return BaselineEvaluator()
    own = loaded(model)
    return own.task.evaluator(own.predictor)


def score_options(evaluator: Evaluator[Any], **given: Any) -> ScoreOptions:
    """Check the arguments of `evaluate` that only some tasks take, and read the vocabulary."""
    given = {name: value for name, value in given.items() if value is not None}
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
