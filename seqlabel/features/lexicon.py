"""The lexicon words that cover each unit.

A word has a grade from each source that knows it: the training text, or a dictionary. For every
occurrence and grade, each unit gets an id that tells the grade, the word's length (2, 3, 4, more)
and the unit's place in it (first, inside, last).
"""

import collections
import functools
import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from seqlabel.arrays import Arrays, Bools, Ints, offsets_of, ranges
from seqlabel.errors import OptionError
from seqlabel.features import grades
from seqlabel.features.base import Bags, EmbedderOptions, Feature, TrainingText
from seqlabel.features.word_counts import WordCounts, are_sure
from seqlabel.options import between
from seqlabel.text.entry import Entry
from seqlabel.text.language import HAN
from seqlabel.text.normalise import Normaliser
from seqlabel.text.script import FIRST_HAN
from seqlabel.text.trie import Matches, Trie
from seqlabel.text.units import Units, code_points, text_of

TRAINING = "train"  # or `train:GRAIN`, for the words of a grain other than the first
MAX_SOURCES = 4  # a trie's value has a byte for each one's grade
LENGTHS = range(2, 33)  # longer words are left out: a window learns nothing more from them

BANDS, PLACES = 4, 3


@dataclass(frozen=True)
class LexiconOptions(EmbedderOptions):
    sources: tuple[str, ...] = (TRAINING,)
    folds: int = between(2, 100, default=10)
    labels: int = between(1, 12, default=1)  # of the training spans, that the grades tell apart
    min_count: int = between(1, 10**6, default=1)  # of a training word that no dictionary has

    def __post_init__(self) -> None:
        if not 0 < len(set(self.sources)) == len(self.sources) <= MAX_SOURCES:
            raise OptionError(
                f"sources is {list(self.sources)}; expected 1 to {MAX_SOURCES} different ones: "
                f"{TRAINING!r}, 'jieba' or the path of a word list."
            )


def is_training(source: str) -> bool:
    return source.partition(":")[0] == TRAINING


def word_lists(sources: Sequence[str]) -> list[str]:
    """Return the sources that are files."""
    return [source for source in sources if source != "jieba" and not is_training(source)]


def with_grains(sources: Sequence[str], grains: Sequence[str]) -> list[str]:
    """Return the sources, with the training words of each further grain while there is room."""
    further = [f"{TRAINING}:{grain}" for grain in grains[1:] if TRAINING in sources]
    return list(dict.fromkeys([*sources, *further]))[:MAX_SOURCES]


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
            if is_training(source)
            else grades.DICTIONARY_GRADES
            for source in options.sources
        ]
        first_ids = offsets_of(np.array(self.grade_counts) * BANDS * PLACES)
        self.first_ids, self.size = first_ids[:-1], int(first_ids[-1])
        # No bag holds these. The first of them is UNKNOWN.
        self.ids_of_grade_zero = (self.first_ids[:, None] + np.arange(BANDS * PLACES)).ravel()

    @staticmethod
    def files(options: LexiconOptions) -> list[str]:
        return word_lists(options.sources)

    @classmethod
    def fit(
        cls, options: LexiconOptions, text: TrainingText, base: "Lexicon | None" = None
    ) -> tuple["Lexicon", Bags]:
        """In the bags, a stretch of the text sees only the training words of the other folds.

        Otherwise every gold word would be in the lexicon, and the network would trust it blindly.
        """
        values = dict(base.words.items()) if base else _read_dictionaries(options, text.normaliser)
        counted = {
            8 * index: _grain_of(source, text)
            for index, source in enumerate(options.sources)
            if is_training(source)
        }
        if not counted:
            feature = cls(options, Trie.of(list(values), np.array(list(values.values()))))
            return feature, Bags.stacked(feature.encode(part.units) for part in text.parts())

        gold = itertools.chain.from_iterable(map(_gold_words, text.parts()))
        for word, count in collections.Counter(gold).items():
            if count >= options.min_count:
                values.setdefault(word, 0)
        numbered = Trie.of(list(values), np.arange(1, len(values) + 1))
        known: Ints = np.array([0, *values.values()], np.int64)  # by number
        del values
        counts = WordCounts(text, numbered, {*counted.values()}, options.folds)

        def graded(numbers: Ints, without_folds: Ints | None = None) -> Ints:
            values = known[numbers]
            is_listed, labels = values != 0, counts.labels[numbers] % options.labels
            # The fewest times that each word must have been seen to count as a training word.
            least = np.where(is_listed, 1, options.min_count)
            for shift, grain in counted.items():
                seen = counts.of(numbers, grain, without_folds)
                values = _graded(values, is_listed, seen, least, labels, shift)
            return values

        feature = cls(options, Trie(numbered.parents, numbered.codes, graded(numbered.values)))
        return feature, Bags.stacked(
            feature.bags_of([found._replace(values=graded(found.values, folds))], len(part.units))
            for part, found, folds in counts.occurrences()
        )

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
                band = np.minimum(lengths - LENGTHS.start, BANDS - 1)
                inside = np.repeat(
                    first_id + (grade[grade > 0] * BANDS + band) * PLACES + 1, lengths
                )
                offsets = offsets_of(lengths)
                inside[offsets[:-1]] -= 1
                inside[offsets[1:] - 1] += 1
                owners.append(ranges(starts, lengths))
                ids.append(inside)
        return Bags.of_pairs(np.concatenate(owners), np.concatenate(ids), units)

    def terms_in(self, text: str, normaliser: Normaliser, shortest: int) -> list[tuple[int, int]]:
        """Return the start and length of each preferred word in a text, and of each dictionary
        word that has at least `shortest` characters."""
        sources = enumerate(self.options.sources)
        listed = sum(0xFF << 8 * index for index, source in sources if not is_training(source))
        found = self.words.find(normaliser(text), shortest)
        terms = [(at, length) for at, length, value in found if value & listed]
        if self.preferred:
            units = normaliser.units(code_points(text), np.array([len(text)]))
            found = self.preferred.find(text_of(_one_script(units)))
            terms += [(at, length) for at, length, _ in found]
        return terms

    def preferring(self, entries: Iterable[Entry], normaliser: Normaliser) -> "Lexicon":
        """A copy in which these words, whose lengths are in LENGTHS, have what grades they lack."""
        listed = {entry.word: grades.dictionary_grade(entry) for entry in entries}
        lengths = np.fromiter(map(len, listed), np.int64, len(listed))
        units = normaliser.units(code_points("".join(listed)), lengths)
        known = self.words.look_up_codes(units.normalised, lengths)
        values = np.zeros(len(listed), np.int64)
        is_overruled = self._are_cut_terms(known)
        for index, source in enumerate(self.options.sources):
            grade = grades.PREFERRED if is_training(source) else np.fromiter(listed.values(), int)
            added = np.where(known >> 8 * index & 0xFF, 0, grade)
            overruling = grades.OFTEN_A_WORD if is_training(source) else grade
            values |= np.where(is_overruled, overruling, added) << 8 * index
        preferred = Trie.of_codes(_one_script(units), units.lengths, values)
        return Lexicon(self.options, self.words, preferred)

    def _are_cut_terms(self, values: Ints) -> Bools:
        """Return which words are uncommon terms that a large training text has cut into words.

        A text large enough to be pruned has met most terms, so its grades would leave the user's
        list nothing to add. How a common phrase is cut stays a matter of the model's standard.
        """
        is_cut, is_common = np.zeros((2, len(values)), bool)
        for index, source in enumerate(self.options.sources):
            if is_training(source):
                is_cut |= grades.is_phrase(values >> 8 * index & 0xFF)
            else:
                is_common |= grades.is_common(values >> 8 * index & 0xFF)
        return is_cut & ~is_common & (self.options.min_count > 1)

    def arrays(self) -> Arrays:
        return self.words.arrays()

    @classmethod
    def restore(cls, options: LexiconOptions, arrays: Arrays) -> "Lexicon":
        feature = cls(options, Trie.restore(arrays))
        limits = [*feature.grade_counts, 1, 1, 1][:MAX_SOURCES]
        grades_by_source = arrays["values"].astype("<u4", copy=False).view(np.uint8)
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


def _read_dictionaries(options: LexiconOptions, normaliser: Normaliser) -> dict[str, int]:
    values: dict[str, int] = {}
    # A word of characters that normalise alike would match any string of its shape.
    kept = f"[〇{HAN}{'A-Za-z' * (normaliser('ab') == 'ab')}]"
    for index, source in enumerate(options.sources):
        if is_training(source):
            continue
        text, lengths, listed = _jieba(kept) if source == "jieba" else _dictionary(source, kept)
        bounds = offsets_of(lengths).tolist()
        words = map(normaliser(text).__getitem__, map(slice, bounds, bounds[1:]))
        own = dict(zip(words, (listed.astype(np.int64) << 8 * index).tolist(), strict=True))
        values |= own | {word: values[word] | own[word] for word in values.keys() & own.keys()}
    return values


def _dictionary(source: str, kept: str) -> tuple[str, Ints, Ints]:
    """Return a dictionary's words that hold `kept`, end to end, with their lengths and grades."""
    from seqlabel.corpus.wordlist import jieba_entries, read_entries  # only training reads them

    is_kept = re.compile(kept).search
    words, frequencies, listed = [], [], []
    grade_of = functools.cache(lambda details: grades.dictionary_grade(Entry("", *details)))
    for entry in jieba_entries() if source == "jieba" else read_entries(source):
        if len(word := entry.word) in LENGTHS and is_kept(word):
            words.append(word)
            frequencies.append(entry.frequency or 0)
            listed.append(grade_of(entry[1:]))
    # Of the spellings that normalise alike, the commonest comes last and counts.
    order = sorted(range(len(words)), key=frequencies.__getitem__)
    lengths = np.fromiter(map(len, words), np.uint8, len(words))[order]
    return "".join(map(words.__getitem__, order)), lengths, np.array(listed, np.uint8)[order]


@functools.cache
def _jieba(kept: str) -> tuple[str, Ints, Ints]:
    """Keep jieba's dictionary, in 3 MB, as a refit or a study's next run needs it again."""
    return _dictionary("jieba", kept)


def _gold_words(text: TrainingText) -> Iterator[str]:
    edges = np.flatnonzero(np.append(text.starts, True))
    sizes = np.diff(edges)
    is_usable = (sizes >= LENGTHS.start) & (sizes < LENGTHS.stop)
    usable = np.flatnonzero(is_usable & are_sure(text, edges[:-1], edges[1:]))
    bounds = map(slice, edges[usable].tolist(), edges[usable + 1].tolist())
    return map(text_of(text.units.normalised).__getitem__, bounds)


def _grain_of(source: str, text: TrainingText) -> str:
    """Return the grain whose words a training source counts: the one it names, or the first."""
    grains = list(text.grains or [""])
    grain = source.partition(":")[2] or grains[0]
    if grain not in grains:
        raise OptionError(f"the lexicon has the source {source!r}, but no grain has that name.")
    return grain


def _graded(
    values: Ints, is_listed: Bools, counts: Ints, least: Ints, labels: Ints, shift: int
) -> Ints:
    """Add training grades to values. A base model's word stays unless the new text has it too."""
    old = values >> shift & 0xFF
    as_word, as_phrase, as_string = counts
    new = grades.training_grades(as_word * (as_word >= least), as_phrase, as_string, is_listed)
    is_word = grades.is_training_word(new)
    grade = np.where((old == 0) | is_word, new + is_word * labels * grades.TRAINING_GRADES, old)
    return values & ~(0xFF << shift) | grade << shift
