"""The output formats of `seqlabel sentences`."""

import bisect
import re
from collections.abc import Iterator
from dataclasses import dataclass

from seqlabel.corpus.writing import json_fields, json_of
from seqlabel.tasks.base.render import InputLine, conllu_sentence
from seqlabel.tasks.sentences.predict import SentencePredictor
from seqlabel.tasks.sentences.stream import Stretch
from seqlabel.text.excerpt import unwrapped


@dataclass(frozen=True)
class ParagraphPart(InputLine):
    """A paragraph or a code block of a file, or some sentences of a long paragraph."""

    file: str
    stretch: Stretch


def as_text(predictor: SentencePredictor, part: ParagraphPart) -> Iterator[str]:
    lines = (_on_one_line(sentence) + "\n" for sentence in part.stretch.split(predictor))
    yield "\n" * (part.stretch.opens_block and part.number > 1) + "".join(lines)


def as_jsonl(predictor: SentencePredictor, part: ParagraphPart) -> Iterator[str]:
    """`start` and `end` count in the record's `text`, whose line ends are all LF. `file_start` and
    `file_end` count in the file."""
    origin, text = part.stretch.start, part.text.replace("\r\n", "\n").replace("\r", "\n")
    returns = [each.start() for each in re.finditer("\r\n", part.text)]
    spans = []
    for span in part.stretch.spans(predictor):
        start, end = (at - bisect.bisect_left(returns, at) for at in (span.start, span.end))
        in_file = {"file_start": origin + span.start, "file_end": origin + span.end}
        spans.append(
            json_fields(span) | {"start": start, "end": end, "text": text[start:end]} | in_file
        )
    place = {"file": part.file, "file_start": origin, "file_end": origin + len(part.text)}
    yield json_of({"text": text, "spans": spans} | place) + "\n"


def as_conll(predictor: SentencePredictor, part: ParagraphPart) -> Iterator[str]:
    """A token is what lies between white space."""
    if part.stretch.opens_block:
        yield "# newpar\n"
    for number, span in enumerate(part.stretch.spans(predictor), 1):
        following = part.text[span.end : span.end + 1]
        yield from conllu_sentence(
            f"{part.number}-{number}", span.text, [span.text.split()], following
        )


def _on_one_line(sentence: str) -> str:
    """Turn each line end into a space, unless it only wraps Chinese."""
    if len(sentence.splitlines()) == 1:
        return sentence
    return " ".join(filter(None, map(str.strip, unwrapped(sentence).splitlines())))


FORMATS = {"text": as_text, "jsonl": as_jsonl, "conll": as_conll}
