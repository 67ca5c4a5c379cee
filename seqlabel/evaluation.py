"""Scores a model against a gold file."""

from collections.abc import Iterator
from dataclasses import dataclass

from seqlabel.corpus.lines import AnyPath
from seqlabel.corpus.passages import RAW, Paragraph, paragraphs_of, read_passages
from seqlabel.corpus.wordlist import WordSource, read_entries
from seqlabel.errors import InputError, OptionError
from seqlabel.metrics.boundaries import baseline_ends, score_boundaries
from seqlabel.model import Model, load
from seqlabel.tasks.sentences import Sentences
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
    format: str | None = None,
    encoding: str | None = None,
) -> dict[str, float]:
    """`precision`, `recall` and `f1` from 0 to 100, and the task's own scores.

    For words: `oov_rate`, `oov_recall` and `iv_recall`. A word is out of vocabulary unless it was
    in the model's training data or, if `vocabulary` is given, in that word list.

    For sentences: `error_rate`, `accuracy` and, with a `beta`, `f_beta`. The model may also be
    `sentences-regex`, the baseline.

    A ratio with nothing to count is left out.
    """
    loaded = _loaded(model)
    if loaded is None or not isinstance(loaded._task, Words):
        if vocabulary is not None:
            raise OptionError("vocabulary is for a model of words. Leave it out.")
        if beta is not None and not 0.01 <= beta <= 100:
            raise OptionError(f"beta is {beta!r}; expected a number from 0.01 to 100.")
        pairs = [(each.ends, ends) for each, ends in _boundaries(loaded, gold, format, encoding)]
        scores = score_boundaries(pairs, beta or 1.0)
        return scores | ({"f_beta": scores["f1"]} if beta == 1 and "f1" in scores else {})

    if beta is not None:
        raise OptionError("beta is for a model of sentences. Leave it out.")
    corpus = loaded._task.read(gold, format, encoding)
    loaded._task.check(corpus)
    loaded._task.check_complete(corpus)
    if vocabulary is None:
        known = loaded._contents.training_words()
    else:
        known = {entry.word for entry in read_entries(vocabulary)}
    return loaded._task.score(corpus.sentences, known)


def mistakes(
    model: Model | AnyPath, gold: AnyPath, *, format: str | None = None, encoding: str | None = None
) -> list[Mistake]:
    """The false and the missed boundaries of a model of sentences, in order."""
    found = []
    loaded = _loaded(model)
    for paragraph, ends in _boundaries(loaded, gold, format, encoding):
        text, expected = paragraph.text, set(paragraph.ends)
        for end in sorted(expected ^ {*ends}):
            kind = "missed" if end in expected else "false"
            before, after = text[max(end - _CONTEXT, 0) : end], text[end : end + _CONTEXT]
            found.append(Mistake(kind, paragraph.line_at(end), before, after))
    return found


def _loaded(model: Model | AnyPath) -> Model | None:
    """None stands for the baseline."""
    if model == BASELINE:
        return None
    return model if isinstance(model, Model) else load(model)


def _boundaries(
    model: Model | None, gold: AnyPath, format: str | None, encoding: str | None
) -> Iterator[tuple[Paragraph, list[int]]]:
    if model and not isinstance(model._task, Sentences):
        raise OptionError(f"{model!r} does not find sentences. Name a model that does.")
    corpus = read_passages(gold, format, encoding)
    if corpus.format == RAW:
        raise InputError(
            f"{corpus.name}: the file looks like paragraphs with no labels. Expected a sentence a "
            "line, or CoNLL-U. If that is what it is, pass --format sentences."
        )
    paragraphs = paragraphs_of(corpus.sentences)
    if model and isinstance(model._task, Sentences):
        return zip(paragraphs, model._task.ends(paragraphs), strict=True)
    return ((each, baseline_ends(each.text)) for each in paragraphs)
