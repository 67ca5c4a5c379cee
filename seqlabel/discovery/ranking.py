"""Keeps the candidates that look most like new words, with their spelling and some examples."""

import re
from dataclasses import dataclass

import numpy as np

from seqlabel.arrays import Bools, Floats, Ints, offsets_of, ranges
from seqlabel.discovery.batch import MAX_LENGTH, Batch
from seqlabel.discovery.tally import Tally
from seqlabel.features.lexicon import Lexicon
from seqlabel.model import Model
from seqlabel.text.script import simplified
from seqlabel.text.trie import Trie
from seqlabel.text.units import code_points

_CONTEXT = 12  # characters on either side of the word in an example
_SPARE = 3  # times as many candidates are kept as are wanted, since scores move
_PHRASE = 5  # what a function word at an end takes off the score
_NUMERALS = "〇零一二两三四五六七八九十百千万亿第几"


@dataclass(frozen=True)
class NewWord:
    """A word that `discover` has found.

    Attributes:
        count: its occurrences that begin and end where the model's words do.
        score: what the words are ranked by.
        cohesion: the least pointwise mutual information of two halves of it, in bits.
        freedom: the entropy of the character beside it, on the less varied side, in bits.
        belief: from 0 to 1, how far the model takes it for one word or doubts its own cuts in it.
        examples: excerpts of the text that hold it.
    """

    word: str
    count: int
    score: float
    cohesion: float
    freedom: float
    belief: float
    examples: tuple[str, ...]


class Ranking:
    def __init__(self, model: Model, limit: int, min_count: int, examples: int) -> None:
        self._model, self._limit = model, limit
        self._min_count, self._examples = min_count, examples
        self._tally = Tally()
        self._best: dict[int, NewWord] = {}  # by key
        features = model.data.features.values()
        self._lexicons = [each.words for each in features if isinstance(each, Lexicon)]
        lists = (*(model.overrides.user_words or ()), *(model.overrides.preferred_words or ()))
        listed = {entry.word for entry in lists} | model.data.training_words()
        words = list(set(map(simplified, listed)))
        self._listed = Trie.of(words, np.ones(len(words), np.uint32))

    def best(self) -> list[NewWord]:
        return sorted(self._best.values(), key=lambda each: (-each.score, each.word))[: self._limit]

    def add(self, batch: Batch) -> None:
        """Count a batch, and score afresh the candidates that occur in it."""
        found = batch.occurrences()
        if not len(found.keys):
            return
        bounds = self._tally.add(found, len(batch.text))
        groups = np.flatnonzero(self._tally.counts(found.keys[bounds[:-1]]) >= self._min_count)
        firsts = bounds[groups]
        groups = groups[self._are_new(batch, found.starts[firsts], found.ends[firsts])]
        keys, starts, ends = (
            each[bounds[groups]] for each in (found.keys, found.starts, found.ends)
        )
        counts, *figures = self._figures(batch, keys, starts, ends)
        figures.insert(0, _score(counts, *figures) - _PHRASE * found.are_phrases[bounds[groups]])

        room = _SPARE * self._limit
        is_kept = np.isin(keys, np.fromiter(self._best, np.uint64, len(self._best)))
        is_kept[np.argsort(-figures[0])[:room]] = True
        for at in np.flatnonzero(is_kept).tolist():
            known = self._best.get(key := int(keys[at]))
            examples = dict.fromkeys(known.examples if known else ())
            for start in found.starts[bounds[groups[at]] : bounds[groups[at] + 1]]:
                if len(examples) >= self._examples:
                    break
                examples[_example(batch.text, start, start + ends[at] - starts[at])] = None
            word = known.word if known else batch.text[starts[at] : ends[at]]
            score, cohesion, freedom, belief = (float(each[at]) for each in figures)
            self._best[key] = NewWord(
                word, int(counts[at]), score, cohesion, freedom, belief, tuple(examples)
            )
        self._best = dict(sorted(self._best.items(), key=lambda item: -item[1].score)[:room])

    def _are_new(self, batch: Batch, starts: Ints, ends: Ints) -> Bools:
        """Whether each stretch has a Han character, counts nothing, and is unknown to the model."""
        lengths = ends - starts
        han, numerals = map(
            offsets_of, (batch.is_han, np.isin(batch.codes, code_points(_NUMERALS)))
        )
        is_new = (lengths > 1) & (han[ends] > han[starts])
        is_new &= 2 * (numerals[ends] - numerals[starts]) < lengths
        codes = batch.codes[ranges(starts, lengths)]
        is_new &= self._listed.look_up_codes(codes, lengths) == 0
        for lexicon in self._lexicons:
            is_new &= lexicon.look_up_codes(self._model.data.normaliser.table[codes], lengths) == 0
        return is_new

    def _figures(self, batch: Batch, keys: Ints, starts: Ints, ends: Ints) -> list[Floats]:
        """Return the count, the cohesion, the freedom and the belief of candidates."""
        tally = self._tally
        rows = tally.rows[tally.keys.searchsorted(keys)]
        counts = rows["count"].astype(np.float64)
        by_chance = np.zeros(len(keys))
        for head in range(1, MAX_LENGTH):
            middles = np.minimum(starts + head, ends - 1)
            halves = batch.keys(starts, middles), batch.keys(middles, ends)
            left, right = (np.maximum(tally.counts(half), counts) for half in halves)
            by_chance = np.maximum(by_chance, left * right / tally.characters)
        cohesion = np.log2(counts / by_chance)
        # The chance that two occurrences share a neighbour gives Rényi's entropy of order two.
        freedom = -np.log2((rows["repeats"].max(axis=1) + 1) / counts)
        belief = rows["belief"] / counts
        return [counts, cohesion, freedom, belief]


def _score(counts: Floats, cohesion: Floats, freedom: Floats, belief: Floats) -> Floats:
    """Add up the evidence, in bits. Past their caps, cohesion and freedom tell nothing more."""
    evidence = np.minimum(cohesion, 8) + 2 * np.minimum(freedom, 2) + np.log2(belief + 0.005) / 2
    return np.log2(counts) + evidence  # type: ignore[no-any-return]


def _example(text: str, start: int, end: int) -> str:
    before = re.split(r"[^\S ]", text[max(start - _CONTEXT, 0) : start])[-1]
    after = re.split(r"[^\S ]", text[end : end + _CONTEXT])[0]
    return (before + text[start:end] + after).strip()
