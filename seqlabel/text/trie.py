"""A set of strings with a value for each, which finds all its members in a text.

It holds n-gram vocabularies, lexicons and user words alike. Node 0 is the root; the others are
numbered by depth, then parent, then character. So their keys (parent, character) are sorted,
and NumPy can advance every position of a text by one level with a single binary search.
"""

import functools
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from seqlabel import kernel
from seqlabel.arrays import Arrays, Ints, compact, offsets_of, stored_indices
from seqlabel.text.units import CODE_POINTS, code_points, text_of

if TYPE_CHECKING:
    from seqlabel.kernel import interface

_CODE_BITS = 21
_FEW = 1 << 19  # codes, as in a part of a corpus. A large word list needs no compiled trie


class Matches(NamedTuple):
    starts: Ints
    lengths: Ints
    values: Ints


class _Stored(NamedTuple):
    steps: Ints  # from the parent of the node before
    codes: Ints
    values: Ints


class Trie:
    def __init__(self, parents: Ints, codes: Ints, values: Ints) -> None:
        """Entry `i` describes node `i + 1`. A value of 0 means that no string ends there."""
        steps: Ints = np.ediff1d(parents, to_begin=parents[:1])  # small, as the parents ascend
        # The kernel reads these as they are stored. Only NumPy needs the wider arrays below.
        self._stored = _Stored(compact(steps), compact(codes), compact(values))
        self._with_bigrams: tuple[Trie, interface.Trie] | None = None
        self.depths = _depths(parents, values)

    @functools.cached_property
    def parents(self) -> Ints:
        return np.cumsum(self._stored.steps, dtype=np.uint32)

    @functools.cached_property
    def codes(self) -> Ints:
        return self._stored.codes.astype(np.uint32, copy=False)

    @functools.cached_property
    def values(self) -> Ints:
        return self._stored.values.astype(np.uint32, copy=False)

    @classmethod
    def of(cls, words: Sequence[str], values: Ints) -> "Trie":
        """`words` are distinct and not empty."""
        lengths = np.fromiter(map(len, words), np.int64, len(words))
        return cls.of_codes(code_points("".join(words)), lengths, values)

    @classmethod
    def of_codes(cls, text: Ints, lengths: Ints, values: Ints) -> "Trie":
        """Of words that lie end to end."""
        starts = offsets_of(lengths)[:-1]
        nodes = np.zeros(len(lengths), np.int64)
        levels = [np.zeros(0, np.int64)]
        count = 0
        active = np.arange(len(lengths))
        for depth in range(lengths.max(initial=0)):
            active = active[lengths[active] > depth]
            steps = nodes[active] << _CODE_BITS | text[starts[active] + depth]
            level, ranks = np.unique(steps, return_inverse=True)
            nodes[active] = count + 1 + ranks
            levels.append(level)
            count += len(level)
        keys = np.concatenate(levels)
        node_values = np.zeros(count, np.uint32)
        node_values[nodes - 1] = values
        return cls(keys >> _CODE_BITS, keys & (1 << _CODE_BITS) - 1, node_values)

    def items(self) -> Iterator[tuple[str, int]]:
        prefixes = [""]
        nodes = zip(self.parents.tolist(), self.codes.tolist(), self.values.tolist(), strict=True)
        for parent, code, value in nodes:
            prefixes.append(prefixes[parent] + chr(code))
            if value:
                yield prefixes[-1], value

    def matches(self, codes: Ints, lengths: Ints) -> Matches:
        """Every occurrence of a member within one of the sequences, the shorter ones first."""
        limits = np.repeat(np.cumsum(lengths), lengths)
        if kernel.native and len(codes) <= _FEW:
            rows = np.frombuffer(self.compiled.matches(text_of(codes)), np.uint32).reshape(-1, 3)
            # The matches of each length are in order already, and small integers sort by radix.
            starts, sizes, values = rows.take(compact(rows[:, 1]).argsort(kind="stable"), axis=0).T
            starts, sizes = starts.astype(np.int64), sizes.astype(np.int64)
            fits = starts + sizes <= limits[starts]
            return Matches(starts[fits], sizes[fits], values[fits])
        starts = np.arange(len(codes))
        nodes = np.zeros(len(codes), np.int64)
        found = [(starts[:0], starts[:0], self.values[:0])]
        length = 0
        while len(starts) and len(self.codes):
            steps = nodes << _CODE_BITS | codes[starts + length]
            entries = np.searchsorted(self._keys, steps).clip(max=len(self.codes) - 1)
            exists = self._keys[entries] == steps
            starts, entries = starts[exists], entries[exists]
            length += 1
            ends_word = self.values[entries] != 0
            hits = starts[ends_word]
            found.append((hits, np.full(len(hits), length), self.values[entries[ends_word]]))
            has_room = starts + length < limits[starts]
            starts, nodes = starts[has_room], entries[has_room] + 1
        return Matches(*map(np.concatenate, zip(*found, strict=True)))

    def look_up(self, words: Sequence[str]) -> Ints:
        """The value of each word, or 0."""
        lengths = np.fromiter(map(len, words), np.int64, len(words))
        return self.look_up_codes(code_points("".join(words)), lengths)

    def look_up_codes(self, text: Ints, lengths: Ints) -> Ints:
        """For words that lie end to end."""
        found = self.matches(text, lengths)
        owners = np.repeat(np.arange(len(lengths)), lengths)[found.starts]
        is_whole = found.lengths == lengths[owners]
        values = np.zeros(len(lengths), np.uint32)
        values[owners[is_whole]] = found.values[is_whole]
        return values

    def find(self, text: str, shortest: int = 1) -> list[list[int]]:
        """The start, length and value of every occurrence of a member, in no fixed order."""
        if kernel.native:
            rows = np.frombuffer(self.compiled.matches(text), np.uint32).reshape(-1, 3)
        else:
            rows = np.column_stack(self.matches(code_points(text), np.array([len(text)])))
        return (rows.compress(rows[:, 1] >= shortest, 0) if shortest > 1 else rows).tolist()

    @functools.cached_property
    def compiled(self) -> "interface.Trie":
        assert kernel.native
        return kernel.native.Trie(*self._stored)

    def compiled_with(self, bigrams: "Trie") -> "interface.Trie":
        """Return a compiled trie that also holds the ids of a vocabulary of bigrams, so that one
        look-up serves both. From then on it is `compiled` too, which saves a copy."""
        assert kernel.native
        if not (pair := self._with_bigrams) or pair[0] is not bigrams:
            taken = kernel.native.Trie(*_Stored(**bigrams.arrays()))  # and dropped again
            pair = self._with_bigrams = bigrams, kernel.native.Trie(*self._stored, taken)
            self.compiled = pair[1]
        return pair[1]

    @functools.cached_property
    def _keys(self) -> Ints:
        return self.parents.astype(np.int64) << _CODE_BITS | self.codes

    def arrays(self) -> Arrays:
        return self._stored._asdict()

    @classmethod
    def restore(cls, arrays: Arrays) -> "Trie":
        steps, codes, values = stored_indices(arrays, "steps", "codes", "values")
        parents = np.cumsum(steps, dtype=np.uint32)
        if (
            steps.sum(dtype=np.int64) > len(steps)  # or `parents` may have wrapped round
            or np.any(parents > np.arange(len(parents), dtype=np.uint32))
            or np.any((steps[1:] == 0) & (codes[1:] <= codes[:-1]))
            or int(codes.max(initial=0)) >= CODE_POINTS
        ):
            raise ValueError("a vocabulary is not a sorted tree of characters")
        return cls(parents, codes, values)


def _depths(parents: Ints, values: Ints) -> range:
    """Return the lengths from the shortest member's to the longest path's."""

    def depth_of(node: int) -> int:
        depth = 0
        while node:
            node, depth = int(parents[node - 1]), depth + 1
        return depth

    if not values.any():
        return range(0)
    return range(depth_of(int(np.argmax(values != 0)) + 1), depth_of(len(parents)) + 1)
