"""Compares systems on one gold corpus. A system is a model or a file of predictions."""

import contextlib
import dataclasses
import os
import warnings
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from seqlabel.comparing.details import Frequencies
from seqlabel.comparing.result import Comparison
from seqlabel.comparing.systems import System, named_systems, rereadable, task_of_all
from seqlabel.corpus.lines import name_of
from seqlabel.corpus.predictions import PredictionFile
from seqlabel.errors import InputError, InputWarning, OptionError, excerpt
from seqlabel.evaluation import Assessment, score_options
from seqlabel.paths import AnyCorpus, AnyPath, corpus_path
from seqlabel.tasks import TASKS
from seqlabel.tasks.base.evaluate import Evaluator, ScoreOptions
from seqlabel.text.entry import WordSource


def compare(
    gold: AnyCorpus,
    systems: System | Iterable[System] | Mapping[str, System],
    *,
    task: str | None = None,
    train: AnyCorpus | None = None,
    vocabulary: WordSource | None = None,
    beta: float | None = None,
    strict: bool = False,
    column: int | None = None,
    fields: Sequence[str | int] | None = None,
    format: str | None = None,
    encoding: str | None = None,
) -> Comparison:
    """Score several systems on one gold corpus, and test the differences between them.

    Args:
        gold: a corpus file, or the sentences themselves.
        systems: a list, or a mapping from their names. Each is a model, a model's name or file, a
            file of predictions, or the predicted sentences themselves.
        task: what the predictions are of. The default is the models' task, or the gold's likeliest.
        train: the training corpus, which says what is out of vocabulary (OOV) and what is rare.
        vocabulary: the words that are not OOV. The default is those of `train`. Without either, a
            model has its own training words, and predictions have those of the first model.

    The other arguments are those of `evaluate`, and describe the gold.
    """
    path, named = rereadable(corpus_path(gold, "gold"), encoding), named_systems(systems)
    models = {name: each for name, each in named.items() if isinstance(each, Evaluator)}
    task = task_of_all(models, task, path, encoding)
    evaluator = TASKS[task].evaluator
    given: dict[str, Any] = {"beta": beta, "strict": strict, "column": column, "fields": fields}
    options = score_options(evaluator, vocabulary=vocabulary, **given)
    examples = _read_gold(task, models, path, format, encoding, options)
    usual = next((each.task_options for each in models.values()), {})

    frequencies = None
    if train is not None:
        training = evaluator.read_gold(
            task, corpus_path(train, "train"), format, encoding, options, usual
        )
        frequencies = Frequencies.of(evaluator, training.sentences, is_training=True)
        if "vocabulary" in evaluator.accepts and vocabulary is None:
            options = dataclasses.replace(options, vocabulary=frequencies.spans.keys())
    shared = next((each.with_defaults(options) for each in models.values()), options)

    def assessed(predictions: AnyPath) -> Assessment:
        names = [*map(str, fields or usual.get("fields", ()))]
        file = PredictionFile(task, predictions, column or usual.get("column"), names, strict)
        answers = _read_answers(evaluator, file, examples, format, encoding)
        return Assessment(evaluator, examples, answers, shared)

    # The files come first, so that a bad one is refused before any model has run.
    done = {name: assessed(each) for name, each in named.items() if not isinstance(each, Evaluator)}
    done |= {name: Assessment.of(each, examples, options) for name, each in models.items()}
    for name, each in done.items():
        _check_labels(name, each)
    return Comparison(
        os.path.basename(name_of(path)),
        task,
        {name: done[name] for name in named},
        frequencies or Frequencies.of(evaluator, examples, is_training=False),
    )


def _read_gold(
    task: str,
    models: Mapping[str, Evaluator[Any]],
    path: AnyPath,
    format: str | None,
    encoding: str | None,
    options: ScoreOptions,
) -> list[Any]:
    """Read the gold as `evaluate` does for each model, and make sure that they all get the same."""
    readings = {name: each.read(path, format, encoding, options) for name, each in models.items()}
    if not readings:
        return TASKS[task].evaluator.read_gold(task, path, format, encoding, options).sentences
    (first, examples), *others = readings.items()
    for name, own in others:
        if own != examples:
            raise OptionError(
                f"{first} and {name} are scored on different columns or text of the gold, so they "
                "cannot be paired. Name one column for both, or evaluate each alone."
            )
    return examples


def _check_labels(name: str, system: Assessment) -> None:
    """Warn of a system that scores 0 only because it names its labels in another way."""
    gold = {span.label for pair in system.all_pairs for span in pair.gold}
    found = {span.label for pair in system.all_pairs for span in pair.found}
    if system.evaluator.has_spans and gold and found and gold.isdisjoint(found):
        own, expected = (excerpt(", ".join(sorted(each))) for each in (found, gold))
        message = f"{name} has the labels {own}, and the gold {expected}. Rename one side's."
        warnings.warn(message, InputWarning, stacklevel=3)


def _read_answers(
    evaluator: type[Evaluator[Any]],
    file: PredictionFile,
    gold: Sequence[Any],
    format: str | None,
    encoding: str | None,
) -> list[Any]:
    """Read predictions by their content, and failing that in the gold's format and encoding."""
    try:
        return evaluator.read_answers(file, gold)
    except InputError:
        if format or encoding:
            with contextlib.suppress(InputError):
                like_gold = dataclasses.replace(file, format=format, encoding=encoding)
                return evaluator.read_answers(like_gold, gold)
        raise
