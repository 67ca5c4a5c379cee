"""Finds the words of raw text that a model does not know, in one pass and in bounded memory."""

import operator
import os
from collections.abc import Iterable, Iterator

from seqlabel.corpus.lines import read_lines
from seqlabel.discovery.batch import Batch
from seqlabel.discovery.ranking import NewWord, Ranking
from seqlabel.errors import OptionError
from seqlabel.loading import loaded
from seqlabel.model import Model
from seqlabel.paths import AnyPath
from seqlabel.text.batch import text_batches

__all__ = ["NewWord", "discover"]

_BATCH = 1 << 18  # characters


def discover(
    texts: Iterable[str] | os.PathLike[str],
    *,
    model: Model | AnyPath = "zh-words-open",
    limit: int = 1000,
    min_count: int = 5,
    examples: int = 2,
) -> list[NewWord]:
    """Return the likeliest new words of Chinese text, the best first.

    Args:
        texts: strings, which are read once, or the `Path` of a text file.
        model: a model of words. The words of its lexicon and of its word lists are not new.
        limit: the most words to return.
        min_count: how often a word must occur.
        examples: the most excerpts to keep for each word.
    """
    if isinstance(texts, str | bytes):
        raise TypeError("discover takes an iterable of strings or a pathlib.Path, not one string")
    given = {"limit": (limit, 1), "min_count": (min_count, 1), "examples": (examples, 0)}
    for name, (value, least) in given.items():
        if operator.index(value) < least:
            raise OptionError(f"{name} is {value}; expected {least} or more.")
    model = loaded(model)
    if model.data.recipe.task.kind != "words" or model.overrides.grain == "search":
        raise OptionError(f"discover needs a model that cuts text into words once, not {model!r}.")
    ranking = Ranking(model, limit, min_count, examples)
    lines = read_lines(texts) if isinstance(texts, os.PathLike) else texts
    for batch in text_batches(_pieces(lines), _BATCH):
        ranking.add(Batch(batch, model))
    return ranking.best()


def _pieces(texts: Iterable[str]) -> Iterator[str]:
    for text in texts:
        if not isinstance(text, str):
            raise TypeError(f"expected text as a str, not {type(text).__name__}")
        yield from (text[start : start + _BATCH] for start in range(0, len(text), _BATCH))
