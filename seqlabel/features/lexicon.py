"""The lexicon words that cover each unit.

A word has a grade from each source that knows it: the training text, or a dictionary. For every
occurrence and grade, each unit gets an id that tells the grade, the word's length (2, 3, 4, more)
and the unit's place in it (first, inside, last).
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from seqlabel.arrays import Arrays, Bools, Ints, offsets_of, ranges
from seqlabel.errors import OptionError
from seqlabel.features import grades
from seqlabel.features.base import Bags, EmbedderOptions, Feature, TrainingText
from seqlabel.options import between
from seqlabel.text.entry import Entry
from seqlabel.text.language import HAN
from seqlabel.text.normalise import Normaliser
from seqlabel.text.script import FIRST_HAN
from seqlabel.text.trie import Matches, Trie
from seqlabel.text.units import Units, code_points, text_of

TRAINING = "train"
MAX_SOURCES = 4  # a trie's value has a byte for each one's grade
LENGTHS = range(2, 33)  # longer words are left out: a window learns nothing more from them

_BANDS, _PLACES = 4, 3


@dataclass(frozen=True)
class LexiconOptions(EmbedderOptions):
    sources: tuple[str, ...] = (TRAINING,)
    folds: int = between(2, 100, default=10)
    labels: int = between(1, 12, default=1)  # of the training spans, that the grades tell apart

    def __post_init__(self) -> None:
        if not 0 < len(set(self.sources)) == len(self.sources) <= MAX_SOURCES:
            raise OptionError(
                f"sources is {list(self.sources)}; expected 1 to {MAX_SOURCES} different ones: "
                f"{TRAINING!r}, 'jieba' or the path of a word list."
            )


class Lexicon(Feature):
    Options = LexiconOptions
    options: LexiconOptions

    def __init__(self, options: LexiconOptions, words: Trie, preferred: Trie | None = None) -> None:
        """`words` are matched on the normalised text, and `preferred` on `_one_script` of it."""
        self.options = options
        self.words = words
        self.preferred = preferred
        self.grade_counts = [
            grades.TRAINING_GRADES * options.labels
            if source == TRAINING
            else grades.DICTIONARY_GRADES
            for source in options.sources
        ]
        first_ids = offsets_of(np.array(self.grade_counts) * _BANDS * _PLACES)
        self.first_ids, self.size = first_ids[:-1], int(first_ids[-1])
        # No bag holds these. The first of them is UNKNOWN.
        self.ids_of_grade_zero = (self.first_ids[:, None] + np.arange(_BANDS * _PLACES)).ravel()

    @staticmethod
    def files(options: LexiconOptions) -> list[str]:
        return [source for source in options.sources if source not in (TRAINING, "jieba")]

    @classmethod
    def fit(
        cls, options: LexiconOptions, text: TrainingText, base: "Lexicon | None" = None
    ) -> tuple["Lexicon", Bags]:
        """In the bags, a stretch of the text sees only the training words of the other folds.

        Otherwise every gold word would be in the lexicon, and the network would trust it blindly.
        """
        values = dict(base.words.items()) if base else _read_dictionaries(options, text.normaliser)
        if TRAINING not in options.sources:
            feature = cls(options, Trie.of(list(values), np.array(list(values.values()))))
            return feature, feature.encode(text.units)

        for word in _gold_words(text):
            values.setdefault(word, 0)
        numbered = Trie.of(list(values), np.arange(1, len(values) + 1))
        found = numbered.matches(text.units.normalised, text.units.lengths)
        shift = 8 * options.sources.index(TRAINING)
        known = np.array([0, *values.values()], np.int64)  # by number
        overall, elsewhere, labels = _count(found, text, len(known), options.folds)
        labels %= options.labels
        words = Trie(
            numbered.parents,
            numbered.codes,
            _graded(known, overall, labels, shift)[numbered.values],
        )
        feature = cls(options, words)
        held_out = found._replace(
            values=_graded(known[found.values], elsewhere, labels[found.values], shift)
        )
        return feature, feature.bags_of([held_out], len(text.units))

    def encode(self, units: Units) -> Bags:
        found = [self.words.matches(units.normalised, units.lengths)]
        if self.preferred:
            found.append(self.preferred.matches(_one_script(units), units.lengths))
        return self.bags_of(found, len(units))

    def bags_of(self, found: list[Matches], units: int) -> Bags:
        owners, ids = [], []
        for matches in found:
            for source, first_id in enumerate(self.first_ids):
                grade = matches.values.astype(np.int64) >> 8 * source & 0xFF
                starts, lengths = matches.starts[grade > 0], matches.lengths[grade > 0]
                band = np.minimum(lengths - LENGTHS.start, _BANDS - 1)
                inside = np.repeat(
                    first_id + (grade[grade > 0] * _BANDS + band) * _PLACES + 1, lengths
                )
                offsets = offsets_of(lengths)
                inside[offsets[:-1]] -= 1
                inside[offsets[1:] - 1] += 1
                owners.append(ranges(starts, lengths))
                ids.append(inside)
        return Bags.of_pairs(np.concatenate(owners), np.concatenate(ids), units)

    def preferring(self, entries: Iterable[Entry], normaliser: Normaliser) -> "Lexicon":
        """A copy in which these words, whose lengths are in LENGTHS, have what grades they lack."""
        listed = {entry.word: grades.dictionary_grade(entry) for entry in entries}
        lengths = np.fromiter(map(len, listed), np.int64, len(listed))
        units = normaliser.units(code_points("".join(listed)), lengths)
        known = self.words.look_up_codes(units.normalised, lengths)
        values = np.zeros(len(listed), np.int64)
        for index, source in enumerate(self.options.sources):
            grade = grades.PREFERRED if source == TRAINING else np.array(list(listed.values()))
            values |= np.where(known >> 8 * index & 0xFF, 0, grade) << 8 * index
        preferred = Trie.of_codes(_one_script(units), units.lengths, values)
        return Lexicon(self.options, self.words, preferred)

    def arrays(self) -> Arrays:
        return self.words.arrays()

    @classmethod
    def restore(cls, options: LexiconOptions, arrays: Arrays) -> "Lexicon":
        feature = cls(options, Trie.restore(arrays))
        limits = [*feature.grade_counts, 1, 1, 1][:MAX_SOURCES]
        grades_by_source = feature.words.values.astype("<u4", copy=False).view(np.uint8)
        for index, limit in enumerate(limits):
            if grades_by_source[index::MAX_SOURCES].max(initial=0) >= limit:
                raise ValueError("the lexicon holds a grade that does not exist")
        depths = feature.words.depths
        if depths and not (depths[0] in LENGTHS and depths[-1] in LENGTHS):
            raise ValueError("the lexicon holds a word that is too short or too long")
        return feature


def _one_script(units: Units) -> Ints:
    """Return the characters as written, but with traditional ones simplified."""
    return np.where(units.normalised >= FIRST_HAN, units.normalised, units.raw)


def _normalised(words: list[str], normaliser: Normaliser) -> Iterator[str]:
    joined, start = normaliser("".join(words)), 0
    for word in words:
        yield joined[start : start + len(word)]
        start += len(word)


def _read_dictionaries(options: LexiconOptions, normaliser: Normaliser) -> dict[str, int]:
    from seqlabel.corpus.wordlist import jieba_entries, read_entries  # only training reads them

    values: dict[str, int] = {}
    han = re.compile(f"[〇{HAN}]")
    for index, source in enumerate(options.sources):
        if source == TRAINING:
            continue
        entries = jieba_entries() if source == "jieba" else read_entries(source)
        # Once normalised, a word with no Han character would match any string of its shape.
        usable = [
            entry for entry in entries if len(entry.word) in LENGTHS and han.search(entry.word)
        ]
        # Of the spellings that normalise alike, the commonest comes last and counts.
        usable.sort(key=lambda entry: entry.frequency or 0)
        words = _normalised([entry.word for entry in usable], normaliser)
        for word, grade in dict(
            zip(words, map(grades.dictionary_grade, usable), strict=True)
        ).items():
            values[word] = values.get(word, 0) | grade << 8 * index
    return values


def _gold_words(text: TrainingText) -> Iterator[str]:
    joined = text_of(text.units.normalised)
    edges = np.flatnonzero(np.append(text.starts, True))
    usable = np.flatnonzero(
        np.isin(np.diff(edges), LENGTHS) & _are_sure(text, edges[:-1], edges[1:])
    )
    return (joined[start:end] for start, end in zip(edges[usable], edges[usable + 1], strict=True))


def _are_sure(text: TrainingText, starts: Ints, ends: Ints) -> Bools:
    """Whether the labels settle every gap in and round each stretch."""
    doubts = offsets_of(np.append(~text.is_sure, False))
    return doubts[ends + 1] == doubts[starts]  # type: ignore[no-any-return]


def _count(
    found: Matches, text: TrainingText, words: int, folds: int
) -> tuple[list[Ints], list[Ints], Ints]:
    """How often strings are a word, whole words, and anything: for each word in all the text, and
    for each match in the folds but its own. Then each word's commonest label."""
    is_edge = np.append(text.starts, True)
    word_number = np.cumsum(is_edge)
    ends = found.starts + found.lengths
    is_sure = _are_sure(text, found.starts, ends)
    is_phrase = is_sure & is_edge[found.starts] & is_edge[ends]
    is_word = is_phrase & (word_number[ends] - word_number[found.starts] == 1)
    fold = found.starts * folds // len(text.units)
    _, cell = np.unique(found.values.astype(np.int64) * folds + fold, return_inverse=True)
    overall: list[Ints] = []
    elsewhere: list[Ints] = []
    for counts in (is_word, is_phrase, is_sure):
        overall.append(np.bincount(found.values[counts], minlength=words))
        in_fold = np.bincount(cell[counts], minlength=len(cell))
        elsewhere.append(overall[-1][found.values] - in_fold[cell])
    labels = np.zeros(words, np.int64)
    if text.labels is not None:
        pairs = np.column_stack([found.values, text.labels[found.starts]])[is_word]
        pairs, times = np.unique(pairs, axis=0, return_counts=True)
        pairs = pairs[np.argsort(times, kind="stable")]
        labels[pairs[:, 0]] = pairs[:, 1]  # the last one counts
    return overall, elsewhere, labels


def _graded(known: Ints, counts: list[Ints], labels: Ints, shift: int) -> Ints:
    """Add training grades to values. A base model's word stays unless the new text has it too."""
    old = known >> shift & 0xFF
    as_word, as_phrase, as_string = counts
    new = grades.training_grades(as_word, as_phrase, as_string, is_listed=known != 0)
    is_word = grades.is_training_word(new)
    grade = np.where((old == 0) | is_word, new + is_word * labels * grades.TRAINING_GRADES, old)
    return known & ~(0xFF << shift) | grade << shift
