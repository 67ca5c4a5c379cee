"""The output formats of `seqlabel sentences`."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass

from seqlabel.tasks.base.render import InputLine, as_jsonl, conllu_sentence
from seqlabel.tasks.sentences.predict import SentencePredictor


@dataclass(frozen=True)
class ParagraphPart(InputLine):
    """A paragraph, or a stretch of a long one that ends where a sentence does."""

    opens_paragraph: bool


def as_text(predictor: SentencePredictor, part: ParagraphPart) -> Iterator[str]:
    lines = (_unwrapped(sentence) + "\n" for sentence in predictor.split(part.text))
    yield "\n" * (part.opens_paragraph and part.number > 1) + "".join(lines)


def as_conll(predictor: SentencePredictor, part: ParagraphPart) -> Iterator[str]:
    """A token is what lies between white space."""
    if part.opens_paragraph:
        yield "# newpar\n"
    for number, span in enumerate(predictor.spans(part.text), 1):
        following = part.text[span.end : span.end + 1]
        yield from conllu_sentence(
            f"{part.number}-{number}", span.text, [span.text.split()], following
        )


def _unwrapped(sentence: str) -> str:
    """On one line. A line end becomes a space, but not between two characters of Chinese."""
    lines = [line for line in map(str.strip, sentence.splitlines()) if line]
    joints = (
        "" if _is_wide(a[-1]) and _is_wide(b[0]) else " " for a, b in itertools.pairwise(lines)
    )
    return lines[0] + "".join(map(str.__add__, joints, lines[1:]))


def _is_wide(character: str) -> bool:
    return "\u3000" <= character <= "\u9fff" or "\uff00" <= character <= "\uffef"


FORMATS = {"text": as_text, "jsonl": as_jsonl, "conll": as_conll}
