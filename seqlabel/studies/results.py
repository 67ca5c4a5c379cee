"""Turns the outcomes of a study's runs into means, gains and their intervals."""

import itertools
import math
import statistics
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from seqlabel.errors import OptionError, suggest
from seqlabel.metrics.bootstrap import Counts, Estimate, estimate_from, resampled
from seqlabel.studies.plan import Condition, Plan
from seqlabel.studies.records import RUNS, Outcome
from seqlabel.studies.scoring import RECALLS
from seqlabel.studies.tables import Row, ScoreTable, as_latex, as_markdown


@dataclass(frozen=True, repr=False)
class StudyResults:
    """What `study` returns. `runs` and `summary` are the rows of results.csv and summary.csv."""

    name: str
    description: str
    runs: list[dict[str, Any]]
    tables: list[ScoreTable]

    @property
    def summary(self) -> list[dict[str, Any]]:
        """A row for each mean score, and one for its gain over each baseline."""
        return [
            {"condition": table.condition, "test": table.test, "share": row.share}
            | {"variant": row.variant, "seeds": row.seeds, "parameters": row.parameters}
            | {"score": table.score, "baseline": baseline}
            | {key: None if math.isnan(each) else each for key, each in found._asdict().items()}
            | ({} if baseline else {"p": None})
            for table in self.tables
            for row in table.rows
            for baseline, found in {"": row.score, **row.gains}.items()
        ]

    def __repr__(self) -> str:
        return f"<StudyResults {self.name}: {len(self.tables)} tables>"

    def markdown(self) -> str:
        """Return the tables as Markdown."""
        return as_markdown(self.tables)

    def latex(self) -> str:
        """Return the tables as floats for the package booktabs."""
        return as_latex(self.tables)

    _repr_markdown_ = markdown


def results_of(plan: Plan, outcomes: Sequence[Outcome]) -> StudyResults:
    tables: list[ScoreTable] = []
    for condition in plan.conditions:
        own = [each for each in outcomes if each.condition == condition.name]
        known = {name for each in own for name in each.scored["scores"]} | {*RECALLS}
        for name in {*condition.scores} - known:
            raise OptionError(f"unknown score {name!r}. {suggest(name, known)} The runs are kept.")
        for test in condition.tests:
            tables += _tables(condition, [each for each in own if each.test == test])
    return StudyResults(plan.name, plan.description, list(map(_run_row, outcomes)), tables)


def _run_row(outcome: Outcome) -> dict[str, Any]:
    record = outcome.record
    names = ("condition", "test", "share", "variant", "seed")
    return {name: getattr(outcome, name) for name in names} | {
        "examples": record.examples,
        "parameters": record.parameters,
        "matched": record.matched,
        **outcome.scored["scores"],
        "seconds": record.seconds,
        "model": f"{RUNS}/{outcome.key}.safetensors",
    }


def _tables(condition: Condition, outcomes: Sequence[Outcome]) -> Iterator[ScoreTable]:
    """Yield a table for each score that all the runs have, and for each range of lengths."""
    first = outcomes[0].scored
    main = next(iter(first["counts"]))

    def table(title: str, counts: Sequence[Counts], is_resampled: bool = True) -> ScoreTable:
        rows = list(_rows(outcomes, counts, condition.baselines))
        if not is_resampled and rows[0].seeds == 1:
            rows = list(map(_without_intervals, rows))
        names = condition.name, outcomes[0].test, title
        return ScoreTable(*names, condition.baselines, rows, is_resampled)

    def counts_of(name: str) -> list[Counts]:
        return [Counts.of(name, each.scored["counts"][name]) for each in outcomes]

    for name in condition.scores or [main]:
        if all(name in each.scored["counts"] for each in outcomes):
            yield table(name, counts_of(name))
        elif all(name in each.scored["scores"] for each in outcomes):
            ratios = [Counts.of("", [[each.scored["scores"][name], 100]]) for each in outcomes]
            yield table(name, ratios, is_resampled=False)
    lengths = np.array(first["lengths"])
    bounds = [1, *sorted(condition.lengths), np.inf] if condition.lengths else []
    for low, high in itertools.pairwise(bounds):
        if (chosen := (low <= lengths) & (lengths < high)).any():
            extent = f"{low} to {high - 1}" if high < np.inf else f"{low} or more"
            title = f"{main}, {extent} characters"
            yield table(title, [each.subset(chosen) for each in counts_of(main)])


def _rows(
    outcomes: Sequence[Outcome], counts: Sequence[Counts], baselines: Sequence[str]
) -> Iterator[Row]:
    runs: dict[tuple[float, str], list[int]] = {}
    for index, each in enumerate(outcomes):
        runs.setdefault((each.share, each.variant), []).append(index)
    scores = resampled(counts)
    for (share, variant), own in runs.items():
        records = [outcomes[index].record for index in own]
        examples = round(statistics.mean(each.examples for each in records))
        parameters = round(statistics.mean(each.parameters for each in records))
        others = {each: scores[:, runs[share, each]] for each in baselines if each != variant}
        gains = {each: estimate_from(scores[:, own], other) for each, other in others.items()}
        score = estimate_from(scores[:, own], scores[:, []])
        yield Row(share, variant, len(own), examples, parameters, score, gains)


def _without_intervals(row: Row) -> Row:
    """Return a row in which nothing varies, so that its gains are not taken for certain."""

    def bare(found: Estimate) -> Estimate:
        return Estimate(found.value, math.nan, math.nan, math.nan)

    gains = {name: bare(each) for name, each in row.gains.items()}
    return row._replace(score=bare(row.score), gains=gains)
