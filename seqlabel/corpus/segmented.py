"""Reads corpora of segmented text: words between spaces, `word/tag` text, CoNLL-U, and the
partly labelled text of KyTea."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from seqlabel.corpus import conllu, slashed
from seqlabel.corpus.formats import BadLine, Corpus, Lines, Reader, mostly, read_corpus
from seqlabel.corpus.lines import AnyPath
from seqlabel.errors import excerpt

_PARTIAL = re.compile(r"\S(?:[-| ?]\S)*")
_COLUMN_TAG = re.compile(r"[BIMESO](-\S+)?")


@dataclass(frozen=True, slots=True)
class Sentence:
    """A gold sentence, as its text and as its words with a space between each two."""

    text: str
    segmented: str
    line: int
    unsure: tuple[int, ...] = ()  # the words that may only be the rest of the one before

    @property
    def words(self) -> list[str]:
        return self.segmented.split(" ")

    @property
    def sure_words(self) -> list[str]:
        if not self.unsure:
            return self.words
        doubtful = {*self.unsure, *(index - 1 for index in self.unsure)}
        return [word for index, word in enumerate(self.words) if index not in doubtful]


def read_segmented(
    path: AnyPath, format: str | None = None, encoding: str | None = None
) -> Corpus[Sentence]:
    return read_corpus(path, FORMATS, _recognise, "segmented text, or CoNLL-U", format, encoding)


def _recognise(sample: list[tuple[int, str]]) -> str:
    if conllu.is_likely(sample):
        return "conllu"
    lines = [line.strip() for _, line in sample if _PARTIAL.fullmatch(line.strip())]
    if 2 * len(lines) > len(sample) and any({"|", "-", "?"} & {*line[1::2]} for line in lines):
        return "partial"
    if slashed.is_likely(sample):
        return "tagged"
    if mostly(sample, lambda row: 2 <= len(row) <= 4 and _COLUMN_TAG.fullmatch(row[-1])):
        other = "a unit and its tag on each line"
    elif mostly(sample, lambda row: row[0].startswith('{"') and row[-1].endswith("}")):
        other = "JSON lines"
    else:
        return "spaced"
    raise BadLine(
        sample[0][0],
        f"the file looks like {other} ({excerpt(sample[0][1])}). Expected a sentence a line with "
        "spaces between its words, word/tag text or CoNLL-U. Convert it, or pass --format spaced.",
    )


def _read_spaced(lines: Lines) -> Iterator[Sentence]:
    for number, line in lines:
        if words := line.split():
            yield Sentence("".join(words), " ".join(words), number)


def _read_tagged(lines: Lines) -> Iterator[Sentence]:
    remedy = ", or pass --format spaced if the file has no tags"
    for number, words, _ in slashed.read(lines, remedy):
        yield Sentence("".join(words), " ".join(words), number)


def _read_partial(lines: Lines) -> Iterator[Sentence]:
    """Between each two characters stands `|` for a cut, `-` for none, or a space or `?`."""
    for number, line in lines:
        if not (line := line.strip()):
            continue
        if not _PARTIAL.fullmatch(line):
            good = _PARTIAL.match(line)
            raise BadLine(
                number,
                f"found {excerpt(line[good.end() - 1 if good else 0 :])}; expected |, - or a space "
                "between each two characters, as in 我-们|在 北 京.",
            )
        text, gaps = line[::2], line[1::2]
        pairs = zip("-" + gaps, text, strict=True)
        segmented = "".join(each if gap == "-" else " " + each for gap, each in pairs)
        cuts = enumerate(gaps.replace("-", ""), 1)
        yield Sentence(text, segmented, number, tuple(word for word, gap in cuts if gap != "|"))


def _read_conllu(lines: Lines) -> Iterator[Sentence]:
    return (Sentence(each.text, " ".join(each.words), each.line) for each in conllu.read(lines))


FORMATS: dict[str, Reader[Sentence]] = {
    "spaced": _read_spaced,
    "tagged": _read_tagged,
    "partial": _read_partial,
    "conllu": _read_conllu,
}
