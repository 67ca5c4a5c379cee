"""Reads corpora of sentences: one a line, CoNLL-U, or paragraphs with no labels."""

import bisect
import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from seqlabel.corpus import conllu
from seqlabel.corpus.formats import Corpus, Lines, Reader, read_corpus
from seqlabel.corpus.lines import AnyPath
from seqlabel.corpus.report import Report, at_lines, digest

RAW = "paragraphs"

_INNER_END = r"[a-z]{3}[.?!] +[A-Z][a-z]*\b[^.]|[。！？][^。！？”’」』）\"]|[一-鿿][.?!][一-鿿]"


@dataclass(frozen=True, slots=True)
class Passage:
    """A gold sentence, or a whole paragraph whose sentences are not known."""

    text: str
    line: int
    opens_paragraph: bool
    is_raw: bool = False


@dataclass(frozen=True, slots=True)
class Paragraph:
    text: str
    ends: tuple[int, ...] = ()  # of each sentence but the last
    unsure: tuple[int, ...] = ()  # gaps that may or may not be ends too
    lines: tuple[int, ...] = ()  # of each sentence
    is_raw: bool = False  # nothing is known of its gaps

    @classmethod
    def of(
        cls, sentences: Sequence[str], lines: Sequence[int] = (), space: str | None = None
    ) -> "Paragraph":
        """Running text. By default a space follows each sentence that does not end in Chinese."""
        spaced = [text + (_space_after(text) if space is None else space) for text in sentences]
        starts = itertools.accumulate(map(len, spaced), initial=0)
        ends = tuple(start + len(text) for start, text in zip(starts, sentences[:-1], strict=False))
        return cls("".join(spaced).rstrip(), ends, (), tuple(lines))

    def __add__(self, other: "Paragraph") -> "Paragraph":
        start = self.text + _space_after(self.text)
        return Paragraph(
            start + other.text,
            (*self.ends, len(self.text), *(len(start) + end for end in other.ends)),
            (*self.unsure, *(len(start) + gap for gap in other.unsure)),
        )

    @property
    def sentences(self) -> list[str]:
        bounds = itertools.pairwise([0, *self.ends, len(self.text)])
        return [self.text[start:end].strip() for start, end in bounds]

    def line_at(self, offset: int) -> int:
        return self.lines[bisect.bisect_left(self.ends, offset)]


def read_passages(
    path: AnyPath, format: str | None = None, encoding: str | None = None
) -> Corpus[Passage]:
    expected = "a sentence a line, a paragraph a line, or CoNLL-U"
    return read_corpus(path, FORMATS, _recognise, expected, format, encoding)


def paragraphs_of(passages: Iterable[Passage]) -> list[Paragraph]:
    groups: list[list[Passage]] = []
    for passage in passages:
        if passage.opens_paragraph or not groups or groups[-1][0].is_raw:
            groups.append([])
        groups[-1].append(passage)
    return [
        Paragraph(group[0].text, is_raw=True)
        if group[0].is_raw
        else Paragraph.of([each.text for each in group], [each.line for each in group])
        for group in groups
    ]


def check_passages(corpus: Corpus[Passage]) -> Report:
    passages = corpus.sentences
    counts = {} if corpus.format == RAW else {"sentences": len(passages)}
    counts["paragraphs"] = sum(each.opens_paragraph for each in passages)
    counts["characters"] = sum(len(each.text) for each in passages)
    warnings = []
    if corpus.format != RAW:
        doubtful = [each.line for each in passages if _has_inner_end(each.text)]
        if len(doubtful) > len(passages) / 20:
            warnings.append(f"{at_lines(doubtful)}: several sentences seem to share a line.")
        if counts["sentences"] == counts["paragraphs"]:
            warnings.append("each paragraph is one sentence, so there is no boundary to learn.")
    unmarked = [each.line for each in passages if each.text[-1].isalnum()]
    if len(unmarked) > len(passages) / 2:
        warnings.append(f"{at_lines(unmarked)}: no end mark. If the text is wrapped, unwrap it.")
    sha256 = digest(f"{each.opens_paragraph:d}{each.is_raw:d}{each.text}" for each in passages)
    return Report(corpus.name, corpus.format, sha256, counts, warnings)


def _has_inner_end(text: str) -> bool:
    return bool(re.search(_INNER_END, text))


def _space_after(sentence: str) -> str:
    if sentence.isascii():
        return " "
    is_chinese = 3 * len(re.findall("[\u3000-\u9fff]", sentence)) > len(sentence)
    return "" if is_chinese or sentence.rstrip("”’」』）").endswith(("。", "！", "？")) else " "


def _recognise(sample: list[tuple[int, str]]) -> str:
    if conllu.is_likely(sample):
        return "conllu"
    crowded = sum(_has_inner_end(line.strip()) for _, line in sample)
    return RAW if 4 * crowded > len(sample) else "sentences"


def _read_sentences(lines: Lines) -> Iterator[Passage]:
    opens = True
    for number, line in lines:
        if text := line.strip():
            yield Passage(text, number, opens)
        opens = not text


def _read_paragraphs(lines: Lines) -> Iterator[Passage]:
    return (Passage(line.strip(), number, True, True) for number, line in lines if line.strip())


def _read_conllu(lines: Lines) -> Iterator[Passage]:
    for index, sentence in enumerate(conllu.read(lines)):
        yield Passage(sentence.text, sentence.line, sentence.opens_paragraph or index == 0)


FORMATS: dict[str, Reader[Passage]] = {
    "sentences": _read_sentences,
    RAW: _read_paragraphs,
    "conllu": _read_conllu,
}
