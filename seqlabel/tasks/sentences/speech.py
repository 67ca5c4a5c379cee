"""Strips paragraphs of their punctuation and case, as a speech recogniser writes them."""

import itertools
import random
import re
from collections.abc import Iterator, Sequence

import numpy as np

from seqlabel.corpus.snippets import Paragraph

# Between two letters or digits an apostrophe or a decimal point stays.
_SILENT = re.compile(r"(?!(?<=[a-z])['’][a-z]|(?<=\d)\.\d)[\W_]")
_PAUSE = re.compile(r"[,;:](?!\d)|[，；：—]|--")
_PADDED = re.compile(r"(?<=[\u3400-\u9fff]) | (?=[\u3400-\u9fff])")


def stripped(paragraph: Paragraph, apostrophes: bool = True) -> Paragraph:
    """Return the paragraph in lower case and with no marks. Its ends keep their places."""
    bounds = sorted({0, *paragraph.ends, *paragraph.unsure, len(paragraph.text)})
    written = {end: paragraph.text[start:end] for start, end in itertools.pairwise(bounds)}
    pieces = {end: each for end, text in written.items() if (each := _spoken(text, apostrophes))}
    whole = Paragraph.of(list(pieces.values()) or [""])
    pauses = tuple(
        end - len(spoken) + pause
        for (old, spoken), end in zip(pieces.items(), [*whole.ends, len(whole.text)], strict=False)
        for pause in _pauses(written[old], spoken, apostrophes)
    )
    moved = dict(zip(pieces, whole.ends, strict=False))
    unsure = tuple(moved.pop(gap) for gap in paragraph.unsure if gap in moved)
    lines = tuple(map(paragraph.line_at, pieces)) if paragraph.lines else ()
    return Paragraph(whole.text, tuple(moved.values()), unsure, lines, pauses=pauses)


def transcripts(paragraphs: Sequence[Paragraph], generator: np.random.Generator) -> list[Paragraph]:
    """Return paragraphs to train on. Some run on into the next, as a transcript has none; and a few
    keep their marks, so that the network knows what to do with any that it meets."""
    draw = random.Random(int(generator.integers(2**63)))
    done: list[Paragraph] = []
    for paragraph in paragraphs:
        own = paragraph if draw.random() < 0.03 else stripped(paragraph, draw.random() < 0.75)
        if own.text and done and draw.random() < 0.4:
            done[-1] += own
        elif own.text:
            done.append(own)
    return done


def _pauses(written: str, spoken: str, apostrophes: bool) -> Iterator[int]:
    """Yield the gaps within a stripped sentence at which a clause of the written one ends."""
    end = 0
    for clause in _PAUSE.split(written)[:-1]:
        words = _spoken(clause, apostrophes)
        end += spoken.startswith(" ", end) + len(words)
        if words and end < len(spoken):
            yield end


def _spoken(text: str, apostrophes: bool) -> str:
    text = text.lower() if apostrophes else re.sub(r"['’]", "", text.lower())
    return _PADDED.sub("", " ".join(_SILENT.sub(" ", text).split()))
