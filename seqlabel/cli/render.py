"""The output formats. Each gives what is printed for a line or a paragraph, in pieces."""

import itertools
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from seqlabel.corpus.writing import conllu_row, json_of
from seqlabel.model import Model


@dataclass(frozen=True)
class Part:
    """A paragraph, or a stretch of a long one that ends where a sentence does."""

    text: str
    opens_output: bool
    opens_paragraph: bool

    def __len__(self) -> int:
        return len(self.text)


def words_as_text(model: Model, line: str) -> Iterator[str]:
    for index, words in enumerate(model._finder.split_lazily(line)):
        yield (" " if index else "") + " ".join(words)
    yield "\n"


def words_as_conll(model: Model, line: str) -> Iterator[str]:
    """CoNLL-U has no place for an empty line."""
    if line := " ".join(line.split()):
        yield from _conll(line, model._finder.split_lazily(line))


def as_jsonl(model: Model, text: str) -> Iterator[str]:
    yield f'{{"text": {json_of(text)}, "spans": ['
    for index, spans in enumerate(model._finder.spans_lazily(text)):
        yield (", " if index else "") + json_of(spans)[1:-1]
    yield "]}\n"


def sentences_as_text(model: Model, part: Part) -> Iterator[str]:
    lines = (_unwrapped(sentence) + "\n" for sentence in model.split(part.text))
    yield "\n" * (part.opens_paragraph and not part.opens_output) + "".join(lines)


def sentences_as_jsonl(model: Model, part: Part) -> Iterator[str]:
    return as_jsonl(model, part.text)


def sentences_as_conll(model: Model, part: Part) -> Iterator[str]:
    """A token is what lies between white space."""
    if part.opens_paragraph:
        yield "# newpar\n"
    for tokens in map(str.split, model.split(part.text)):
        yield from _conll(" ".join(tokens), [tokens])


def _unwrapped(sentence: str) -> str:
    """On one line. A line end becomes a space, but not between two characters of Chinese."""
    lines = [line for line in map(str.strip, sentence.splitlines()) if line]
    joints = (
        "" if _is_wide(a[-1]) and _is_wide(b[0]) else " " for a, b in itertools.pairwise(lines)
    )
    return lines[0] + "".join(map(str.__add__, joints, lines[1:]))


def _is_wide(character: str) -> bool:
    return "\u3000" <= character <= "\u9fff" or "\uff00" <= character <= "\uffef"


def _conll(text: str, batches: Iterable[list[str]]) -> Iterator[str]:
    """A sentence of CoNLL-U, with the ID, FORM and MISC columns filled."""
    yield f"# text = {text}\n"
    number = end = 0
    for words in batches:
        rows = []
        for word in words:
            number, end = number + 1, text.index(word, end) + len(word)
            rows.append(conllu_row(number, word, text[end : end + 1]))
        yield "".join(rows)
    yield "\n"


LINE_RENDERERS: dict[str, Callable[[Model, str], Iterator[str]]] = {
    "text": words_as_text,
    "jsonl": as_jsonl,
    "conll": words_as_conll,
}
PARAGRAPH_RENDERERS: dict[str, Callable[[Model, Part], Iterator[str]]] = {
    "text": sentences_as_text,
    "jsonl": sentences_as_jsonl,
    "conll": sentences_as_conll,
}
