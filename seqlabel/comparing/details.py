"""The scores that `compare` adds to those of `evaluate`: macro, partial-match, and by bucket."""

import bisect
import itertools
import re
import statistics
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from seqlabel.evaluation import Assessment
from seqlabel.metrics.spans import precision_recall_f1, score_overlaps
from seqlabel.tasks.base.evaluate import Evaluator
from seqlabel.text.language import HAN, is_chinese

Table = dict[str, dict[str, float]]  # the scores of each bucket or label

# The least value of each bucket.
SPAN_LENGTHS = (1, 2, 3, 4, 5, 9)
TEXT_LENGTHS = (0, 10, 20, 40, 80)
FREQUENCIES = (0, 1, 2, 5, 20, 100)

_UNIT = re.compile(rf"[{HAN}]|[^\W{HAN}]+")  # a Chinese character, or a word of another script


class Frequencies(NamedTuple):
    """How often each span's text and each unit occurs in a corpus."""

    spans: Counter[str]
    units: Counter[str]
    is_training: bool  # or else the corpus is the gold itself

    @classmethod
    def of(
        cls, evaluator: type[Evaluator[Any]], examples: Sequence[Any], is_training: bool
    ) -> "Frequencies":
        spans = Counter(_unspaced(text) for each in examples for text in evaluator.span_texts(each))
        units = Counter(unit for text in evaluator.texts(examples) for unit in _units(text))
        return cls(spans, units, is_training)

    def of_span(self, text: str) -> int:
        return self.spans[_unspaced(text)]

    def of_rarest(self, text: str) -> int:
        return min((self.units[each] for each in _units(text)), default=0)


class _SpanTexts(NamedTuple):
    """How often each text is that of a right span, of a gold one and of a predicted one."""

    right: Counter[str]
    gold: Counter[str]
    found: Counter[str]

    @classmethod
    def of(cls, system: Assessment) -> "_SpanTexts":
        texts = cls(Counter(), Counter(), Counter())
        for pair in system.all_pairs:
            gold, found = pair.segments
            for counter, segments in zip(texts, ({*gold} & {*found}, gold, found), strict=True):
                counter.update([pair.text[start:end] for start, end, _ in segments])
        return texts

    def oov_scores(self, is_known: Callable[[str], bool]) -> dict[str, float]:
        """Return the share of gold spans that are OOV, their recall, and that of the others."""
        right, gold, _ = self._grouped(is_known)
        ratios = {
            "oov_rate": (gold[False], gold.total()),
            "oov_recall": (right[False], gold[False]),
            "iv_recall": (right[True], gold[True]),
        }
        return {name: 100 * part / whole for name, (part, whole) in ratios.items() if whole}

    def by(self, edges: Sequence[int], value_of: Callable[[str], int]) -> Table:
        """Score the spans in each bucket. A predicted span goes by the value of its own text."""
        right, gold, found = self._grouped(lambda text: bisect.bisect(edges, value_of(text)) - 1)
        return {
            name: {"support": gold[at]} | precision_recall_f1(right[at], gold[at], found[at])
            for at, name in enumerate(_bucket_names(edges))
            if gold[at]
        }

    def _grouped(self, group_of: Callable[[str], int]) -> Iterator[Counter[int]]:
        for texts in self:
            groups: Counter[int] = Counter()
            for text, count in texts.items():
                groups[group_of(text)] += count
            yield groups


def details(system: Assessment, task: str, frequencies: Frequencies) -> dict[str, Any]:
    """Return a system's further scores, and then its tables of scores."""
    scores: dict[str, Any] = {}
    tables: dict[str, Table] = {}
    if by_label := _by_label(system):
        if "macro_f1" not in system.scores:
            scores["macro_f1"] = statistics.fmean(each["f1"] for each in by_label.values())
        tables["by_label"] = by_label
    if task == "classification":
        scores["f1"] = system.scores["accuracy"]  # which is the micro F1, with one label a text
    if system.evaluator.has_spans and task != "sentences":
        spans = _SpanTexts.of(system)
        scores |= score_overlaps(pair.segments for pair in system.all_pairs)
        if (vocabulary := system.options.vocabulary) is not None:
            scores |= spans.oov_scores(vocabulary.__contains__)
        elif frequencies.is_training:
            scores |= spans.oov_scores(lambda text: frequencies.of_span(text) > 0)
        in_characters = task in ("words", "pos") or is_chinese(" ".join(system.texts[:200]))
        units = _unspaced if in_characters else str.split
        tables["by_length"] = spans.by(SPAN_LENGTHS, lambda text: len(units(text)))
        tables["by_frequency"] = spans.by(FREQUENCIES, frequencies.of_span)
    else:
        tables["by_frequency"] = _texts_by(
            system, FREQUENCIES, map(frequencies.of_rarest, system.texts)
        )
    tables["by_text_length"] = _texts_by(system, TEXT_LENGTHS, map(len, map(_units, system.texts)))
    return scores | tables


def _by_label(system: Assessment) -> Table:
    support = Counter(span.label for pair in system.all_pairs for span in pair.gold)
    table: Table = {}
    for key, score in system.scores.items():
        name, _, label = key.partition(":")
        if label:
            table.setdefault(label, {"support": support[label]})[name] = score
    return table


def _texts_by(system: Assessment, edges: Sequence[int], values: Iterable[int]) -> Table:
    """Give the main score of the texts in each bucket."""
    buckets = np.searchsorted(edges, list(values), "right") - 1
    subsets = {
        name: system.counts.subset(buckets == at) for at, name in enumerate(_bucket_names(edges))
    }
    return {
        name: {"support": len(counts.rows), counts.metric: counts.score}
        for name, counts in subsets.items()
        if counts.rows.any()
    }


def _bucket_names(edges: Sequence[int]) -> list[str]:
    closed = (f"{a}" if b == a + 1 else f"{a}-{b - 1}" for a, b in itertools.pairwise(edges))
    return [*closed, f"{edges[-1]}+"]


def _units(text: str) -> list[str]:
    return _UNIT.findall(text.lower())


def _unspaced(text: str) -> str:
    return "".join(text.split())
