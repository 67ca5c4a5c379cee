"""jieba's prefix dictionary, `FREQ`, and the searches on it that dependents call themselves.

No cut rests on it. It is large and slow to build, so a tokenizer has it only once it is asked for.
"""

import math
from collections import UserDict
from collections.abc import Callable, Iterable, Mapping, Sequence

from seqlabel.text.entry import Entry

Dag = Mapping[int, Sequence[int]]  # by start, the offset of each word's last character
Route = dict[int, tuple[float, int]]  # by start, the best log-probability and a last offset


class PrefixDictionary(UserDict[str, int]):
    """The frequency of each word, and 0 for every other string that a word begins with."""

    def __init__(self, entries: Iterable[Entry], on_change: Callable[[str, int], None]) -> None:
        """`on_change` is told a word's new frequency whenever a user sets or deletes it."""
        super().__init__()
        self.data, self.total = prefix_table(entries)
        self._on_change = on_change

    def note(self, word: str, frequency: int) -> None:
        """Take in a word that the tokenizer has been given."""
        _add(self.data, word, frequency)
        self.total += frequency

    def __setitem__(self, word: str, frequency: int) -> None:
        if word and frequency != self.data.get(word, 0):
            self._on_change(word, max(int(frequency), 0))
        self.data[word] = frequency

    def __delitem__(self, word: str) -> None:
        if self.data[word]:
            self._on_change(word, 0)
        del self.data[word]

    def clear(self) -> None:
        for word in list(self.data):
            del self[word]

    def copy(self) -> dict[str, int]:  # type: ignore[override]
        return self.data.copy()

    def dag(self, text: str) -> dict[int, list[int]]:
        """Return the words of a text. A character at which none begins counts as one."""
        return {start: self._last_offsets(text, start) or [start] for start in range(len(text))}

    def fill_route(self, text: str, dag: Dag, route: Route) -> None:
        log_total = math.log(max(self.total, 1))
        route[len(text)] = 0, 0
        for start in reversed(range(len(text))):
            counts = ((self.data.get(text[start : last + 1]) or 1, last) for last in dag[start])
            route[start] = max(
                (math.log(count) - log_total + route[last + 1][0], last) for count, last in counts
            )

    def _last_offsets(self, text: str, start: int) -> list[int]:
        offsets = []
        for last in range(start, len(text)):
            if (frequency := self.data.get(text[start : last + 1])) is None:
                break
            if frequency:
                offsets.append(last)
        return offsets


def prefix_table(entries: Iterable[Entry]) -> tuple[dict[str, int], int]:
    """Return the frequencies of words and of their prefixes, and the total."""
    table: dict[str, int] = {}
    total = 0
    for word, frequency, _ in entries:
        _add(table, word, frequency or 0)
        total += frequency or 0
    return table, total


def _add(table: dict[str, int], word: str, frequency: int) -> None:
    table[word] = frequency
    for size in range(1, len(word)):
        table.setdefault(word[:size], 0)
