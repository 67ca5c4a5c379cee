"""Decodes entities with the user's own names.

Each of the user's labels gets tags of its own, which only the occurrences of its names may have.
They score as the model's tags for that label do, or for a new label as the best of any label. A
forced name rules out all other tags. A preferred name only raises its own, and lowers O.
"""

import bisect
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from seqlabel.arrays import Floats, Ints, offsets_of
from seqlabel.errors import OptionError, excerpt
from seqlabel.runtime.decoder import Decoder
from seqlabel.runtime.scorer import Scorer
from seqlabel.text.entry import Entry
from seqlabel.text.marks import JOIN
from seqlabel.text.names import NameList
from seqlabel.text.records import Records, editable, pairs_of
from seqlabel.text.rows import Layout, Rows
from seqlabel.text.tags import Segment, Tagset
from seqlabel.text.units import Units

MAX_LISTED_LABELS = 100

# What a preferred name adds to the logarithm of a path's odds: for being that very span, and for
# each of its characters that lies in any span. `benchmarks.own_names` tries others.
EXACT, INSIDE = 4.0, 1.0
_UNFINISHED = 50.0  # BIO has no tag for an end, so a name pays this at its start and earns it back


class _Match(NamedTuple):
    first: int  # a unit of the layout
    stop: int
    labels: tuple[str, ...]
    is_forced: bool


class NameDecoder(Decoder):
    """Attributes:
    labels: the model's, and then the user's new ones.
    """

    def __init__(self, plain: Decoder, forced: Sequence[Entry], preferred: Sequence[Entry]) -> None:
        self._plain, own = plain, plain.tagset
        spelling = {label.lower(): label for label in own.labels}
        spelling |= {label: label for label in own.labels}

        def respelled(entry: Entry) -> Entry:
            label = str(entry.tag)
            return entry._replace(
                tag=spelling.get(label) or spelling.setdefault(label.lower(), label)
            )

        forced, preferred = [*map(respelled, forced)], [*map(respelled, preferred)]
        self._forced, self._preferred = NameList(forced, False), NameList(preferred, True)
        listed = list(dict.fromkeys(str(entry.tag) for entry in (*forced, *preferred)))
        _check(self._forced, listed)
        self.labels = tuple(dict.fromkeys([*own.labels, *listed]))
        tagset = Tagset([*own.labels, *map(_listed, listed)], own.scheme)
        numbers = np.array([self.labels.index(label) for label in (*own.labels, *listed)], np.int32)
        tagset.label_numbers = numbers[tagset.label_numbers]
        super().__init__(_WideScorer(plain.scorer, own, tagset), tagset, spaces_end_rows=False)

    def decode(self, rows: Rows, weigh: bool) -> Records:
        layout = rows.layout()
        matches = list(self._matches(rows.text, layout)) if len(layout.starts) else []
        if not matches:
            return self._plain.decode(rows, weigh)
        scores = self.scorer.scores(rows.units(layout, self.scorer.data.normaliser))
        bias = np.zeros((len(scores), len(self.tagset)))
        bias[:, len(self._plain.tagset) :] = -np.inf
        for match in matches:
            units = slice(match.first, match.stop)
            self._favour(bias[units], match, layout.ends[units] - layout.starts[units])
        scores = scores + (bias[:, None] if scores.ndim == 3 else bias)
        return self.decode_scores(scores, rows, layout, weigh and self.scorer.has_probabilities)

    def with_whole_names(self, text: str, bounds: Records) -> Records:
        """Join two rows on one line where a forced name, such as Yahoo! Japan, lies across them."""
        pairs, rows = pairs_of(bounds), editable(bounds)
        ends, is_kept = [end for _, end in pairs], np.ones(len(pairs), bool)
        for start, end, _ in self._forced.find(text) if len(pairs) > 1 else ():
            if _is_within_word(text, start) or _is_within_word(text, end):
                continue
            last = min(bisect.bisect_left(ends, end), len(pairs) - 1)
            for at in range(bisect.bisect_right(ends, start), last):
                is_kept[at] &= bool(text[ends[at] : pairs[at + 1][0]].strip(" \u3000\xa0"))
        rows["start"][is_kept] = rows["start"][np.roll(is_kept, 1)]
        return rows[is_kept].tobytes()

    def _favour(self, bias: Floats, match: _Match, sizes: Ints) -> None:
        """Fill in the bias [unit, tag] of a match's units, which have `sizes` characters."""
        units = np.arange(len(bias))
        if match.is_forced:
            bias[:] = -np.inf
        else:
            bias[:, 0] -= INSIDE * sizes
        for label in match.labels:
            tags = self.tagset.tags_of([Segment(0, len(bias), _listed(label))], len(bias))
            bias[units, tags] = 0
            debt = _UNFINISHED * (self.tagset.scheme == "BIO" and not match.is_forced)
            bias[0, tags[0]] += EXACT - debt
            bias[-1, tags[-1]] += debt

    def _matches(self, text: str, layout: Layout) -> Iterator[_Match]:
        """Yield the names that are whole units of one row, and split no protected run. Of two
        that overlap, a forced one wins, then the longer, and then the earlier."""
        starts, ends, edges = (each.tolist() for each in (*layout[:2], offsets_of(layout.lengths)))
        taken = bytearray(len(starts))
        for names in (self._forced, self._preferred):
            for start, end, labels in names.find(text[starts[0] : ends[-1]], starts[0]):
                first, stop = bisect.bisect_left(starts, start), bisect.bisect_right(ends, end)
                if (
                    first < stop
                    and (starts[first], ends[stop - 1]) == (start, end)
                    and stop <= edges[bisect.bisect_right(edges, first)]
                    and JOIN not in (layout.marks[first], layout.marks[stop % len(starts)])
                    and not any(taken[first:stop])
                ):
                    taken[first:stop] = b"\1" * (stop - first)
                    yield _Match(first, stop, labels, names is self._forced)


class _WideScorer:
    """Scores the user's tags as well as the model's own."""

    def __init__(self, scorer: Scorer, own: Tagset, wide: Tagset) -> None:
        self._scorer, self.data = scorer, scorer.data
        self.has_probabilities = scorer.has_probabilities
        sources = [[tag] for tag in range(len(own))]
        for place, label in list(wide.numbers)[len(own) :]:
            labels = [each for each in own.labels if _listed(each) == label] or own.labels
            sources.append([own.numbers[place, each] for each in labels])
        sources.append([len(own)])  # the edge of a row
        self._sources = np.concatenate(sources)
        self._firsts = offsets_of(np.array([len(each) for each in sources]))[:-1]
        transitions = self._widened(self._widened(scorer.transitions, 0, True), 1, True)
        self.transitions = np.where(wide.allowed_transitions, transitions, -np.inf)

    def scores(self, units: Units) -> Floats:
        scores = self._widened(self._scorer.scores(units), -1, False)
        return self._widened(scores, 1, True) if scores.ndim == 3 else scores

    def _widened(self, scores: Floats, axis: int, has_edge: bool) -> Floats:
        used = slice(None if has_edge else -1)
        return np.maximum.reduceat(scores.take(self._sources[used], axis), self._firsts[used], axis)


def _listed(label: str) -> str:
    return f"listed {label}"


def _is_within_word(text: str, offset: int) -> bool:
    pair = text[offset - 1 : offset + 1]
    return len(pair) == 2 and pair.isascii() and pair.isalnum()


def _check(forced: NameList, labels: Sequence[str]) -> None:
    if len(labels) > MAX_LISTED_LABELS:
        raise OptionError(
            f"the names have {len(labels):,} labels, such as {excerpt(labels[-1])}; expected "
            f"{MAX_LISTED_LABELS} at most. In a table, put `name` and `label` above the columns."
        )
    for name, own in forced.labels.items():
        if len(own) > 1:
            raise OptionError(
                f"the name {excerpt(name)} is listed as {' and as '.join(own)}; a forced name has "
                "one label. Keep one, or list it among the preferred entities."
            )
