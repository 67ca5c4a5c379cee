"""Makes varied copies of labelled sentences: with other names, and in another letter case.

A network that meets the same context round many names learns from the context, and not only from
the names that it knows. Every label of a copy stays true.
"""

import dataclasses
import itertools
import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import TypeVar

import numpy as np

from seqlabel.corpus.labelled import Labelled
from seqlabel.corpus.wordlist import read_entries
from seqlabel.errors import InputError, OptionError, suggest
from seqlabel.store.recipe import Training
from seqlabel.text.tags import Segment

T = TypeVar("T")

# A corpus's names are swapped among so many neighbouring sentences. They then suit the domain, and
# stay in their fold, which a lexicon of training words relies on.
_NEIGHBOURS = 1000
_WORD = re.compile(r"[\w'’]+")
_MINOR = frozenset("a an and as at but by for in n't of on or the to with".split())  # noqa: SIM905


class Augmenter:
    """Makes the copies that a recipe's `swapped_names`, `name_lists` and `recased` ask for."""

    def __init__(
        self,
        options: Training,
        labels: Collection[str],
        tokenise: Callable[[str], list[str]],
        random: "np.random.Generator",
    ) -> None:
        """The spans that have one of `labels` are names, which `tokenise` cuts into tokens."""
        self._options, self._labels = options, labels
        self._tokenise, self._random = tokenise, random
        if options.swapped_names and not labels:
            raise OptionError(
                "training.swapped_names is set, but no label is one of names. Leave it out."
            )
        self._listed: dict[str, list[str]] = {}
        for label, path in options.lists_by_label:
            if label not in labels:
                raise OptionError(
                    f"training.name_lists has the label {label!r}, which no name of the training "
                    f"data has. {suggest(label, labels)}"
                )
            if not (names := [entry.word for entry in read_entries(path)]):
                raise InputError(f"{path}: the list is empty. Expected a name on each line.")
            self._listed.setdefault(label, []).extend(names)

    def __call__(self, sentences: Sequence[Labelled]) -> Iterator[tuple[Labelled, bool]]:
        """Yield each sentence and then its copies, with whether each one is a copy."""
        for first in range(0, len(sentences), _NEIGHBOURS):
            block = sentences[first : first + _NEIGHBOURS]
            nearby = self._names_in(block) if self._options.swapped_names else {}
            for sentence in block:
                yield sentence, False
                yield from ((copy, True) for copy in self._copies(sentence, nearby))

    def _copies(self, sentence: Labelled, nearby: Mapping[str, list[str]]) -> list[Labelled]:
        copies = []
        if any(each.label in nearby for each in sentence.segments) and _is_flat(sentence):
            times = self._times(self._options.swapped_names)
            copies = [self._swapped(sentence, nearby) for _ in range(times)]
        for source in [sentence, *copies]:
            if self._times(self._options.recased):
                copies.append(recased(source, self._draw(_STYLES)))
        return [each for each in copies if each.text != sentence.text]

    def _names_in(self, sentences: Sequence[Labelled]) -> dict[str, list[str]]:
        """Return each label's distinct names, so that a rare one is drawn as often as any."""
        found: dict[str, dict[str, None]] = {}
        for sentence in sentences:
            for start, end, label in sentence.segments:
                if label in self._labels:
                    found.setdefault(label, {})[sentence.text[start:end]] = None
        return {label: list(names) for label, names in found.items()}

    def _swapped(self, sentence: Labelled, nearby: Mapping[str, list[str]]) -> Labelled:
        for index, (_, _, label) in enumerate(sentence.segments):
            if label in nearby:
                is_listed = label in self._listed and self._random.random() < 0.5
                name = self._draw((self._listed if is_listed else nearby)[label])
                sentence = renamed(sentence, index, name, self._tokenise)
        return sentence

    def _times(self, mean: float) -> int:
        return int(mean + self._random.random()) if mean else 0

    def _draw(self, items: Sequence[T]) -> T:
        return items[int(self._random.random() * len(items))]


def renamed(
    sentence: Labelled, index: int, name: str, tokenise: Callable[[str], list[str]]
) -> Labelled:
    """Return a sentence with `name` in the place of its segment `index`. The name's tokens take
    the further columns of the first token that they replace."""
    start, end, label = sentence.segments[index]
    shift = len(name) - (end - start)
    segments = [
        Segment(a + shift, b + shift, own) if a >= end else Segment(a, b, own)
        for a, b, own in sentence.segments
    ]
    segments[index] = Segment(start, end + shift, label)
    text = sentence.text[:start] + name + sentence.text[end:]
    if not sentence.tokens:
        return Labelled(text, sentence.line, segments)

    words = list("".join(name.split())) if isinstance(sentence.tokens, str) else tokenise(name)
    places, position = [], start
    for word in words:
        places.append(text.index(word, position))
        position = places[-1] + len(word)
    first, stop = (sum(each < edge for each in sentence.starts) for edge in (start, end))
    tokens = [*sentence.tokens[:first], *words, *sentence.tokens[stop:]]
    starts = [*sentence.starts[:first], *places, *(each + shift for each in sentence.starts[stop:])]
    columns = {
        number: [*values[:first], *[values[first]] * len(words), *values[stop:]]
        for number, values in sentence.columns.items()
    }
    own = "".join(tokens) if isinstance(sentence.tokens, str) else tokens
    return Labelled(text, sentence.line, segments, own, starts, columns)


def recased(sentence: Labelled, style: Callable[[str], str]) -> Labelled:
    """Return a sentence with each word in another case. A word stays if its length would change."""

    def in_style(word: re.Match[str]) -> str:
        return new if len(new := style(word[0])) == len(word[0]) else word[0]

    text = _WORD.sub(in_style, sentence.text)
    pairs = zip(sentence.starts, sentence.tokens, strict=True)
    tokens = [text[start : start + len(token)] for start, token in pairs]
    own = "".join(tokens) if isinstance(sentence.tokens, str) else tokens
    return dataclasses.replace(sentence, text=text, tokens=own)


def _headline(word: str) -> str:
    return word.capitalize() if word.islower() and word not in _MINOR else word


_STYLES = (*[str.lower] * 5, *[_headline] * 4, str.upper)


def _is_flat(sentence: Labelled) -> bool:
    """Tell whether no segments overlap, and all are made of whole tokens."""
    pairs = itertools.pairwise(sorted(sentence.segments))
    if any(before.end > after.start for before, after in pairs):
        return False
    starts = set(sentence.starts)
    ends = {at + len(token) for at, token in zip(sentence.starts, sentence.tokens, strict=True)}
    return not starts or all(a in starts and b in ends for a, b, _ in sentence.segments)
