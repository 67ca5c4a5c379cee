"""Reads corpora of sentences: one a line, CoNLL-U, JSON lines, or paragraphs with no labels."""

import bisect
import dataclasses
import itertools
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from seqlabel.corpus.formats import Corpus, read_corpus
from seqlabel.corpus.formats.sentences import crowded_lines
from seqlabel.corpus.labelled import Snippet as Snippet
from seqlabel.corpus.report import Report, at_lines, digest
from seqlabel.errors import InputError
from seqlabel.paths import AnyPath

RAW = "paragraphs"

_END_MARK = re.compile(r"[.?!:。？！：…]\W*$")


@dataclass(frozen=True, slots=True)
class Paragraph:
    text: str
    ends: tuple[int, ...] = ()  # of each sentence but the last
    unsure: tuple[int, ...] = ()  # gaps that may or may not be ends too
    lines: tuple[int, ...] = ()  # of each sentence
    is_raw: bool = False  # nothing is known of its gaps but `ends`
    pauses: tuple[int, ...] = ()  # in a transcript, the gaps that have lost a comma or the like

    @classmethod
    def of(
        cls, sentences: Sequence[str], lines: Sequence[int] = (), space: str | None = None
    ) -> "Paragraph":
        """Running text. By default a space follows each sentence that does not end in Chinese."""
        return cls.spaced(sentences, [space] * (len(sentences) - 1), lines)

    @classmethod
    def spaced(
        cls, sentences: Sequence[str], spaces: Sequence[str | None], lines: Sequence[int] = ()
    ) -> "Paragraph":
        """Sentences with the given white space between each two, or for None the default."""
        pairs = zip(sentences[:-1], spaces, strict=True)
        spaced = [text + (_space_after(text) if space is None else space) for text, space in pairs]
        starts = itertools.accumulate(map(len, spaced), initial=0)
        ends = tuple(start + len(text) for start, text in zip(starts, sentences[:-1], strict=False))
        return cls("".join([*spaced, sentences[-1]]), ends, (), tuple(lines))

    def __add__(self, other: "Paragraph") -> "Paragraph":
        start = self.text + _space_after(self.text)
        return Paragraph(
            start + other.text,
            (*self.ends, len(self.text), *(len(start) + end for end in other.ends)),
            (*self.unsure, *(len(start) + gap for gap in other.unsure)),
            pauses=(*self.pauses, *(len(start) + gap for gap in other.pauses)),
        )

    @property
    def sentences(self) -> list[str]:
        bounds = itertools.pairwise([0, *self.ends, len(self.text)])
        return [self.text[start:end].strip() for start, end in bounds]

    def line_at(self, offset: int) -> int:
        return self.lines[bisect.bisect_left(self.ends, offset)]


def read_snippets(
    path: AnyPath, format: str | None = None, encoding: str | None = None
) -> Corpus[Snippet]:
    return read_corpus(path, "sentences", format, encoding)


def paragraphs_of(snippets: Iterable[Snippet]) -> list[Paragraph]:
    groups: list[list[Snippet]] = []
    for snippet in snippets:
        if snippet.opens_paragraph or not groups or groups[-1][0].is_raw != snippet.is_raw:
            groups.append([])
        groups[-1].append(snippet)
    return [_paragraph_of(group) for group in groups]


def _paragraph_of(group: Sequence[Snippet]) -> Paragraph:
    texts, spaces = [each.text for each in group], [each.space for each in group[1:]]
    if group[0].is_raw:
        return dataclasses.replace(Paragraph.spaced(texts, spaces), is_raw=True)
    return Paragraph.spaced(texts, spaces, [each.line for each in group])


def check_snippets(corpus: Corpus[Snippet]) -> Report:
    snippets = corpus.sentences
    gold = [each for each in snippets if not each.is_raw]
    counts = {"sentences": len(gold)} if gold else {}
    counts["paragraphs"] = sum(each.opens_paragraph for each in snippets)
    counts["characters"] = sum(len(each.text) for each in snippets)
    warnings = []
    if sign := _misreading(corpus):
        warnings.append(sign)
    elif len(crowded := crowded_lines(gold)) > len(gold) / 20:
        warnings.append(f"{at_lines(crowded)}: several sentences seem to share a line.")
    if len(gold) == counts["paragraphs"] == len(snippets):
        warnings.append("each paragraph is one sentence, so there is no boundary to learn.")
    unmarked = [each.line for each in snippets if each.text[-1].isalnum()]
    if len(unmarked) > len(snippets) / 2 and not sign and corpus.format != "jsonl":
        warnings.append(f"{at_lines(unmarked)}: no end mark. If the text is wrapped, unwrap it.")
    sha256 = digest(
        f"{each.opens_paragraph:d}{each.is_raw:d}{each.space or ''}{each.text}" for each in snippets
    )
    return Report(corpus.name, corpus.format, sha256, counts, warnings)


def check_format(corpus: Corpus[Snippet]) -> None:
    """Refuse a file whose format was guessed, if there are signs that the guess was wrong."""
    if sign := _misreading(corpus):
        raise InputError(f"{corpus.name}: {sign}")


def _misreading(corpus: Corpus[Snippet]) -> str | None:
    """Describe any sign that a file of plain lines was read in the wrong format."""
    if corpus.format not in ("sentences", RAW):
        return None
    snippets, is_raw = corpus.sentences, corpus.format == RAW
    read_as = "a paragraph a line, with no labels" if is_raw else "a gold sentence a line"
    if wrapped := _wrapped(snippets):
        found, other = f"{at_lines(wrapped)} seem to be wrapped within a sentence", "wrapped"
    elif is_raw and len(crowded_lines(snippets)) < len(snippets) / 10:
        found, other = "few of its lines seem to hold more than one sentence", "sentences"
    elif not is_raw and len(crowded := crowded_lines(snippets)) > len(snippets) / 4:
        found, other = f"several sentences seem to share a line ({at_lines(crowded)})", RAW
    else:
        return None
    return (
        f"it was read as {read_as}, but {found}. If so, pass --format {other}; if it was read "
        f"rightly, pass --format {corpus.format}."
    )


def _wrapped(snippets: Sequence[Snippet]) -> list[int]:
    """Return the lines that stop with no end mark just where the next word would not fit, if most
    of those that have a line after them do."""
    pairs = [(a, b) for a, b in itertools.pairwise(snippets) if b.line == a.line + 1]
    lengths = sorted(len(each.text) for each, _ in pairs)
    width = lengths[len(lengths) * 9 // 10] if pairs else 0
    lines = [
        each.line
        for each, following in pairs
        if 0.8 * width < len(each.text) + len(following.text.split()[0][:12])
        and not _END_MARK.search(each.text[-8:])
    ]
    return lines if len(lines) > max(4, 0.6 * len(pairs)) else []


def _space_after(sentence: str) -> str:
    if sentence.isascii():
        return " "
    is_chinese = 3 * len(re.findall("[\u3000-\u9fff]", sentence)) > len(sentence)
    return "" if is_chinese or sentence.rstrip("”’」』）").endswith(("。", "！", "？")) else " "
