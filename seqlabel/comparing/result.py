"""What `compare` returns, and its forms as text, JSON and a web page."""

import dataclasses
import itertools
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from seqlabel.comparing.details import Frequencies, details
from seqlabel.corpus.writing import aligned, in_context, on_one_line
from seqlabel.evaluation import Assessment, context
from seqlabel.metrics.bootstrap import estimate
from seqlabel.tasks.base.differences import Dispute, disputes
from seqlabel.tasks.base.evaluate import SpanPair
from seqlabel.view.comparison import comparison_page

Grid = list[list[str]]  # a table's header and its rows


@dataclass(frozen=True, slots=True)
class Disagreement:
    """A stretch of text on which the systems differ, with the gold's answer and each system's."""

    line: int
    before: str
    text: str
    after: str
    gold: str
    found: tuple[str, ...]
    predicate: str | None = None


class Comparison:
    """The scores of several systems on one gold corpus. `print` it for its tables."""

    def __init__(
        self, gold: str, task: str, systems: Mapping[str, Assessment], frequencies: Frequencies
    ) -> None:
        self.gold, self.task = gold, task
        self._systems, self._frequencies = systems, frequencies
        self._first = next(iter(systems.values()))

    @property
    def metric(self) -> str:
        """The name of the main score, which the intervals and the tests are of."""
        return self._first.counts.metric

    @cached_property
    def systems(self) -> list[dict[str, Any]]:
        """Each system's `name`, its scores, and the `interval` of the main score."""
        return [
            {"name": name}
            | each.scores
            | {"interval": [*estimate([each.counts])[1:3]]}
            | details(each, self.task, self._frequencies)
            for name, each in self._systems.items()
        ]

    @cached_property
    def tests(self) -> list[dict[str, Any]]:
        """The `gain` of each system over each earlier one, with its `interval` and `p`."""
        tests = []
        for (baseline, other), (name, own) in itertools.combinations(self._systems.items(), 2):
            gain, low, high, p = estimate([own.counts], [other.counts])
            names: dict[str, Any] = {"system": name, "baseline": baseline}
            tests.append(names | {"gain": gain, "interval": [low, high], "p": p})
        return tests

    @cached_property
    def differences(self) -> list[Disagreement]:
        """The places where the systems differ from each other, or a lone one from the gold."""
        found = []
        for pair, (start, end, sides) in self._disputes():
            gold, *answers = map(self._first.evaluator.spell, sides)
            before, after = context(pair.text, start, end)
            predicate = pair.predicate.text if pair.predicate else None
            text, line = pair.text[start:end], pair.line_at(end)
            found.append(Disagreement(line, before, text, after, gold, (*answers,), predicate))
        return found

    def to_dict(self) -> dict[str, Any]:
        """Return all of the comparison, as `seqlabel compare --json` prints it."""
        about = {"gold": self.gold, "task": self.task, "metric": self.metric}
        differences = [dataclasses.asdict(each) for each in self.differences]
        return {"systems": self.systems, "tests": self.tests, **about, "differences": differences}

    def to_text(self, differences: int = 10) -> str:
        """Return the tables, and the first few places where the systems differ."""
        parts = [self._title(), *map(aligned, self._grids())]
        shown, count = self.differences[:differences], len(self.differences)
        subject = "The systems differ" if len(self._systems) > 1 else "It differs from the gold"
        parts.append(
            f"{subject} in {count:,} place(s)"
            + f". The first {len(shown):,}:" * (0 < len(shown) < count)
        )
        for each in shown:
            place = in_context(each.before, each.text, each.after, each.predicate)
            answers = zip(["gold", *self._systems], [each.gold, *each.found], strict=True)
            rows = aligned([[f"  {name}", answer or "-"] for name, answer in answers], texts=2)
            parts.append(f"line {each.line}: {on_one_line(place)}\n{rows}")
        return "\n\n".join(parts)

    def to_html(self) -> str:
        """Return a web page of the tables, and of the places where the systems differ."""
        layer = self.task if self._first.evaluator.has_spans else None
        names, places = list(self._systems), list(self._disputes())
        return comparison_page(self._title(), self._grids(), layer, names, places)

    def __str__(self) -> str:
        return self.to_text()

    def __repr__(self) -> str:
        scores = (f"{name} {each.counts.score:.2f}" for name, each in self._systems.items())
        return f"<Comparison of {self.metric}: {', '.join(scores)}>"

    def _title(self) -> str:
        noun = "sentences" if self._first.evaluator.has_spans else "texts"
        return f"{self.gold}: {len(self._first.texts):,} {noun}, scored for {self.task}"

    def _disputes(self) -> Iterator[tuple[SpanPair, Dispute]]:
        for pairs in zip(*(each.all_pairs for each in self._systems.values()), strict=True):
            for dispute in disputes([pairs[0].gold, *(pair.found for pair in pairs)]):
                answers = {
                    tuple((s.start, s.end, s.label) for s in own) for own in dispute.sides[1:]
                }
                if len(answers) > 1 or len(pairs) == 1:
                    yield pairs[0], dispute

    def _grids(self) -> list[Grid]:
        """Return the scores, the tests, and the scores by each kind of bucket."""
        keys = dict.fromkeys(key for each in self.systems for key in each if ":" not in key)
        scores = [["", *self._systems]]
        for key in keys:
            values = [each.get(key) for each in self.systems]
            if any(isinstance(each, float) for each in values):
                scores.append([key, *map(_number, values)])
            if key == self.metric:
                scores.append(["  95% interval", *(_interval(each, "") for each in self.systems)])
        tests = [["paired bootstrap", f"gain in {self.metric}", "95% interval", "p"]]
        for test in self.tests:
            pair = f"{test['system']} over {test['baseline']}"
            tests.append([pair, f"{test['gain']:+.2f}", _interval(test, "+"), f"{test['p']:.3f}"])
        buckets = (self._buckets(key) for key in keys if key.startswith("by_"))
        return [grid for grid in (scores, tests, *buckets) if grid[1:]]

    def _buckets(self, key: str) -> Grid:
        tables = [each.get(key, {}) for each in self.systems]
        rows = {bucket: row for table in tables for bucket, row in table.items()}
        score, caption = "f1" if key == "by_label" else self.metric, key.replace("_", " ")
        if key == "by_frequency":
            # A false span is seldom a frequent one, so precision says little here.
            is_of_spans = "by_length" in self.systems[0]
            score, caption = (
                ("recall", caption) if is_of_spans else (score, "by rarest word's frequency")
            )
            caption += " in train" if self._frequencies.is_training else " in gold"
        grid = [[f"{score} {caption}", "support", *self._systems]]
        for bucket, row in rows.items():
            cells = (_number(table.get(bucket, {}).get(score)) for table in tables)
            grid.append([bucket, f"{row['support']:,}", *cells])
        return grid


def _number(score: float | None) -> str:
    return "-" if score is None else f"{score:.2f}"


def _interval(result: Mapping[str, Any], sign: str) -> str:
    return " to ".join(f"{bound:{sign}.2f}" for bound in result["interval"])
