"""Scores a model against a gold file."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from seqlabel.corpus.lines import AnyPath
from seqlabel.corpus.passages import RAW, Paragraph, paragraphs_of, read_passages
from seqlabel.corpus.wordlist import WordSource, read_entries
from seqlabel.errors import InputError, OptionError
from seqlabel.metrics.boundaries import baseline_ends, score_boundaries
from seqlabel.model import Model, loaded
from seqlabel.tasks.base import Task
from seqlabel.tasks.pos import PartsOfSpeech
from seqlabel.tasks.sentences import Sentences
from seqlabel.tasks.tagging import Tagging
from seqlabel.tasks.whole import WholeText
from seqlabel.tasks.words import Words

BASELINE = "sentences-regex"

_CONTEXT = 40  # characters


@dataclass(frozen=True, slots=True)
class Mistake:
    """A sentence boundary that is `false` or `missed`, with its line and the text round it."""

    kind: str
    line: int
    before: str
    after: str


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
    """`precision`, `recall` and `f1` from 0 to 100, and the task's own scores.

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
    own = model_of(model)
    task = own.predictor if own else None
    refuse_unless(isinstance(task, Words | PartsOfSpeech), "words or pos", vocabulary=vocabulary)
    refuse_unless(isinstance(task, Tagging), "labelled spans", strict=strict or None, column=column)
    refuse_unless(isinstance(task, WholeText), "whole texts", fields=fields)
    if not (own and isinstance(task, Words | Tagging | WholeText)):
        if beta is not None and not 0.01 <= beta <= 100:
            raise OptionError(f"beta is {beta!r}; expected a number from 0.01 to 100.")
        pairs = [(each.ends, ends) for each, ends in boundaries(own, gold, format, encoding)]
        scores = score_boundaries(pairs, beta or 1.0)
        return scores | ({"f_beta": scores["f1"]} if beta == 1 and "f1" in scores else {})

    refuse_unless(False, "sentences", beta=beta)
    sentences = read_gold(task, gold, column, format, encoding, fields or ())
    if isinstance(task, WholeText):
        return task.score(sentences)
    if vocabulary is None:
        known = own.data.training_words()
    else:
        known = {entry.word for entry in read_entries(vocabulary)}
    if isinstance(task, Tagging):
        return task.score(sentences, known, strict)
    return task.score(sentences, known)


def read_gold(
    task: Task,
    gold: AnyPath,
    column: int | None,
    format: str | None,
    encoding: str | None,
    fields: Sequence[str | int] = (),
) -> list[Any]:
    """The sentences of a corpus that is fit to be scored on."""
    if column is not None and column < 0:
        raise OptionError(f"column is {column}; expected a number from 1.")
    options = {**task.recipe.task.options, **({} if column is None else {"column": column})}
    options |= {"fields": [*map(str, fields)], "usual_fields": options.get("fields", ())}
    corpus = task.read(gold, format, encoding, options)
    task.check(corpus)
    task.check_complete(corpus)
    task.check_fits(corpus, task.recipe)
    return corpus.sentences


def refuse_unless(fits: bool, models: str, **options: object) -> None:
    for name, value in options.items():
        if value is not None and not fits:
            raise OptionError(f"{name} is for a model of {models}. Leave it out.")


def mistakes(
    model: Model | AnyPath, gold: AnyPath, *, format: str | None = None, encoding: str | None = None
) -> list[Mistake]:
    """The false and the missed boundaries of a model of sentences, in order."""
    found = []
    own = model_of(model)
    for paragraph, ends in boundaries(own, gold, format, encoding):
        text, expected = paragraph.text, set(paragraph.ends)
        for end in sorted(expected ^ {*ends}):
            kind = "missed" if end in expected else "false"
            before, after = text[max(end - _CONTEXT, 0) : end], text[end : end + _CONTEXT]
            found.append(Mistake(kind, paragraph.line_at(end), before, after))
    return found


def model_of(model: Model | AnyPath) -> Model | None:
    """None stands for the baseline."""
    return None if model == BASELINE else loaded(model)


def boundaries(
    model: Model | None, gold: AnyPath, format: str | None, encoding: str | None
) -> Iterator[tuple[Paragraph, list[int]]]:
    """Each gold paragraph, with the inner ends that the model finds in it."""
    if model and not isinstance(model.predictor, Sentences):
        raise OptionError(f"{model!r} does not find sentences. Name a model that does.")
    corpus = read_passages(gold, format, encoding)
    if corpus.format == RAW:
        raise InputError(
            f"{corpus.name}: the file looks like paragraphs with no labels. Expected a sentence a "
            "line, or CoNLL-U. If that is what it is, pass --format sentences."
        )
    paragraphs = paragraphs_of(corpus.sentences)
    if model and isinstance(model.predictor, Sentences):
        return zip(paragraphs, model.predictor.ends(paragraphs), strict=True)
    return ((each, baseline_ends(each.text)) for each in paragraphs)
