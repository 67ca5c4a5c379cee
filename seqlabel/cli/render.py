"""The output formats. Each gives what is printed for a line or a paragraph, in pieces."""

import itertools
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from seqlabel.corpus.writing import conllu_heading, conllu_row, json_of
from seqlabel.model import Model


@dataclass(frozen=True)
class Line:
    number: int  # among those of all the files
    text: str

    def __len__(self) -> int:
        return len(self.text)


@dataclass(frozen=True)
class Part(Line):
    """A paragraph, or a stretch of a long one that ends where a sentence does."""

    opens_paragraph: bool


def words_as_text(model: Model, line: Line) -> Iterator[str]:
    for index, words in enumerate(model._finder.split_lazily(line.text)):
        yield (" " if index else "") + " ".join(words)
    yield "\n"


def words_as_conll(model: Model, line: Line) -> Iterator[str]:
    """CoNLL-U has no place for an empty line."""
    if line.text.strip():
        yield from _conll(str(line.number), line.text, model._finder.split_lazily(line.text))


def as_jsonl(model: Model, line: Line) -> Iterator[str]:
    yield f'{{"text": {json_of(line.text)}, "spans": ['
    for index, spans in enumerate(model._finder.spans_lazily(line.text)):
        yield (", " if index else "") + json_of(spans)[1:-1]
    yield "]}\n"


def sentences_as_text(model: Model, part: Part) -> Iterator[str]:
    lines = (_unwrapped(sentence) + "\n" for sentence in model.split(part.text))
    yield "\n" * (part.opens_paragraph and part.number > 1) + "".join(lines)


def sentences_as_conll(model: Model, part: Part) -> Iterator[str]:
    """A token is what lies between white space."""
    if part.opens_paragraph:
        yield "# newpar\n"
    for number, span in enumerate(model.spans(part.text), 1):
        following = part.text[span.end : span.end + 1]
        yield from _conll(f"{part.number}-{number}", span.text, [span.text.split()], following)


def _unwrapped(sentence: str) -> str:
    """On one line. A line end becomes a space, but not between two characters of Chinese."""
    lines = [line for line in map(str.strip, sentence.splitlines()) if line]
    joints = (
        "" if _is_wide(a[-1]) and _is_wide(b[0]) else " " for a, b in itertools.pairwise(lines)
    )
    return lines[0] + "".join(map(str.__add__, joints, lines[1:]))


def _is_wide(character: str) -> bool:
    return "\u3000" <= character <= "\u9fff" or "\uff00" <= character <= "\uffef"


def _conll(name: str, text: str, batches: Iterable[list[str]], after: str = "") -> Iterator[str]:
    """A sentence of CoNLL-U, with the ID, FORM and MISC columns filled."""
    yield conllu_heading(name, text)
    number = end = 0
    for words in batches:
        rows = []
        for word in words:
            number, end = number + 1, text.index(word, end) + len(word)
            rows.append(conllu_row(number, word, text[end : end + 1] or after))
        yield "".join(rows)
    yield "\n"


LINE_RENDERERS: dict[str, Callable[[Model, Line], Iterator[str]]] = {
    "text": words_as_text,
    "jsonl": as_jsonl,
    "conll": words_as_conll,
}
PARAGRAPH_RENDERERS: dict[str, Callable[[Model, Part], Iterator[str]]] = {
    "text": sentences_as_text,
    "jsonl": as_jsonl,
    "conll": sentences_as_conll,
}
