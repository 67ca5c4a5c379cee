"""Reads a corpus of segmented text, and checks it before training or scoring."""

import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from seqlabel import mapped
from seqlabel.arrays import Bools, Ints, offsets_of
from seqlabel.corpus.formats import Corpus, read_corpus
from seqlabel.corpus.labelled import Sentence as Sentence
from seqlabel.corpus.report import Report, at_lines, digest
from seqlabel.errors import InputError, excerpt
from seqlabel.paths import AnyPath
from seqlabel.text import marks as marking
from seqlabel.text.language import HAN
from seqlabel.text.protect import protect
from seqlabel.text.units import code_points

_LONG_WORD = r"\s(\S{12,})"
# Compiled where they are used, as wide ranges of characters would slow every start.
_ODDITIES = {
    rf"[{HAN}][，。；！？][{HAN}]{{4}}": (
        "a word runs on over punctuation. Is the line segmented?"
    ),
    r"[^\x00-\x7f]/[A-Za-z]+ \S+/[A-Za-z]+(?: |$)": (
        "words end in what looks like /tag. Are formats mixed?"
    ),
    rf"(?:[{HAN}][-|]){{3}}": "this looks partly labelled. Give such lines their own file.",
    "\ufffd": "found U+FFFD, which a failed conversion leaves. Convert the original again.",
}


@dataclass(frozen=True)
class Alignment:
    """Gold words beside the protected runs, for each character that is not white space."""

    raw: Ints
    lengths: Ints  # [sequence]
    marks: Ints
    starts: Bools  # where a gold word begins, or may
    is_sure: Bools  # where the labels, or else the marks, settle that

    @property
    def gold_marks(self) -> Ints:
        return np.where(
            self.is_sure, np.where(self.starts, marking.CUT, marking.JOIN), marking.FREE
        )

    @property
    def conflicts(self) -> Bools:
        is_settled = self.marks != marking.FREE
        return is_settled & (self.starts != (self.marks == marking.CUT))  # type: ignore[no-any-return]


def read_segmented(
    path: AnyPath, format: str | None = None, encoding: str | None = None
) -> Corpus[Sentence]:
    return read_corpus(path, "words", format, encoding)


def align(sentences: Sequence[Sentence]) -> Alignment:
    text = "\n".join(sentence.text for sentence in sentences)
    marks = protect(text)
    is_unit, lengths = marking.sequences(marks)
    is_gap = code_points("".join(" " + sentence.segmented for sentence in sentences)) == ord(" ")
    starts = is_gap[:-1][~is_gap[1:]]
    settled = marking.view(marks)[is_unit]

    firsts = offsets_of(np.array([sentence.segmented.count(" ") + 1 for sentence in sentences]))
    pairs = zip(firsts.tolist(), sentences, strict=False)
    unsure = np.flatnonzero(starts)[[first + word for first, each in pairs for word in each.unsure]]
    starts[unsure] = settled[unsure] != marking.JOIN
    is_sure = np.ones_like(starts)
    is_sure[unsure] = settled[unsure] != marking.FREE
    return Alignment(code_points(text)[is_unit], lengths, settled, starts, is_sure)


def in_parts(sentences: Sequence[Sentence]) -> Iterator[Sequence[Sentence]]:
    """Yield consecutive sentences, as many at a time as `align` should take."""
    sizes = np.fromiter((len(each.text) for each in sentences), np.int64, len(sentences))
    return (sentences[group] for group in mapped.groups_of(sizes))


def check_words(corpus: Corpus[Sentence]) -> Report:
    sentences, words, in_ascii, in_long_words = corpus.sentences, 0, 0, 0
    characters, conflicts = 0, []
    for part in in_parts(sentences):
        gold = align(part)
        words += int(gold.starts.sum())
        characters += len(gold.raw)
        in_ascii += int(np.sum(gold.raw < 0x80))
        conflicts += _lines_of_conflicts(part, gold)
        long_words = re.findall(_LONG_WORD, "".join(" " + each.segmented for each in part))
        in_long_words += sum(len(word) for word in long_words if re.search(f"[{HAN}]", word))
    counts = {
        "sentences": len(sentences),
        "words": words,
        "distinct_words": len(vocabulary_of(sentences)),
        "characters": characters,
        "conflicts": len(conflicts),
    }
    if unsure := sum(len(each.unsure) for each in sentences):
        counts |= {
            "words": sum(len(each.sure_words) for each in sentences),
            "unlabelled_gaps": unsure,
        }
    if 2 * in_long_words > characters or words == len(sentences) > 2:
        raise InputError(
            f"{corpus.name}, line {sentences[0].line}: the text does not look segmented "
            f"({excerpt(sentences[0].segmented)}). Expected a sentence a line, with spaces "
            "between its words. To segment raw text, use `seqlabel words`."
        )
    sha256 = digest(
        f"{each.text}\t{each.segmented}{each.unsure or ''}{each.grain}" for each in sentences
    )
    warnings = [*_conflicts(conflicts), *_oddities(sentences)]
    if in_ascii > 0.9 * characters:
        warnings.append("little of the text is Chinese. For sentences, pass --task sentences.")
    return Report(corpus.name, corpus.format, sha256, counts, warnings)


def vocabulary_of(sentences: Sequence[Sentence]) -> set[str]:
    return set(itertools.chain.from_iterable(each.sure_words for each in sentences))


def _lines_of_conflicts(sentences: Sequence[Sentence], gold: Alignment) -> list[int]:
    ends = np.cumsum([len(each.segmented) - each.segmented.count(" ") for each in sentences])
    owners = np.searchsorted(ends, np.flatnonzero(gold.conflicts), side="right")
    return [sentences[owner].line for owner in owners]


def _conflicts(lines: Sequence[int]) -> Iterator[str]:
    if lines:
        yield (
            f"{at_lines(list(dict.fromkeys(lines)))}: the gold disagrees with a "
            "protected run, such as a number. Training follows the gold; prediction does not."
        )


def _oddities(sentences: Sequence[Sentence]) -> Iterator[str]:
    for pattern, message in _ODDITIES.items():
        is_odd = re.compile(pattern).search
        if lines := [each.line for each in sentences if is_odd(each.segmented)]:
            yield f"{at_lines(lines)}: {message}"
