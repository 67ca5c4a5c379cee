"""Scores a run on a test set, and keeps each example's counts for the bootstrap."""

import functools
import math
import re
from collections.abc import Mapping
from typing import Any

from seqlabel.evaluation import Assessment, assess
from seqlabel.metrics.bootstrap import Counts
from seqlabel.model import Model
from seqlabel.paths import AnyPath
from seqlabel.text.language import HAN

# Recalls of the gold spans that hold a Han character which training saw fewer times than this.
_BY_CHARACTER = {"rare_recall": 5, "unseen_recall": 1}

RECALLS = ("oov_recall", *_BY_CHARACTER)  # a run lacks any that has nothing to count


def scored(
    model: Model,
    name: str,
    path: AnyPath,
    vocabulary: AnyPath | None,
    characters: Mapping[str, int],
    reading: Mapping[str, Any],
) -> dict[str, Any]:
    """Return, as JSON values: the `scores`; the `counts` of those that have any, the main score
    first; and the examples' `lengths`. A test set that is named after a grain is cut at it."""
    task = model.data.recipe.task
    if name in task.options.get("grains", ()):
        model = model.with_options(grain=name)
    found = assess(model, path, vocabulary=vocabulary, **reading)
    recalls = _recalls(found, characters) if task.kind in ("words", "entities", "pos") else []
    scores = {key: each for key, each in found.scores.items() if not isinstance(each, Mapping)}
    return {
        "scores": {each.metric: each.score for each in (found.counts, *recalls)} | scores,
        "counts": {each.metric: each.rows.tolist() for each in (found.counts, *recalls)},
        "lengths": list(map(len, found.texts)),
    }


def _recalls(found: Assessment, characters: Mapping[str, int]) -> list[Counts]:
    vocabulary = found.options.vocabulary if "oov_recall" in found.scores else None
    han = re.compile(f"[{HAN}]")

    @functools.cache
    def counted_in(text: str) -> list[str]:
        least = min((characters.get(each, 0) for each in han.findall(text)), default=math.inf)
        names = [name for name, count in _BY_CHARACTER.items() if least < count]
        return names + ["oov_recall"] * (vocabulary is not None and text not in vocabulary)

    counts = {name: [[0, 0] for _ in found.gold] for name in RECALLS}  # the right spans, and all
    for row, answered in enumerate(zip(found.gold, found.answers, strict=True)):
        (pair,) = found.evaluator.pairs(*answered, found.options)
        predicted = {(span.start, span.end, span.label) for span in pair.found}
        for span in pair.gold:
            for name in counted_in(span.text):
                counts[name][row][0] += (span.start, span.end, span.label) in predicted
                counts[name][row][1] += 1
    return [Counts.of(name, rows) for name, rows in counts.items() if any(map(any, rows))]
