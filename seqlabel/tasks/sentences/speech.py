"""Strips paragraphs of their punctuation and case, as a speech recogniser writes them."""

import itertools
import random
import re
from collections.abc import Sequence

import numpy as np

from seqlabel.corpus.snippets import Paragraph

# Between two letters or digits an apostrophe or a decimal point stays.
_SILENT = re.compile(r"(?!(?<=[a-z])['’][a-z]|(?<=\d)\.\d)[\W_]")
_PADDED = re.compile(r"(?<=[\u3400-\u9fff]) | (?=[\u3400-\u9fff])")


def stripped(paragraph: Paragraph, apostrophes: bool = True) -> Paragraph:
    """Return the paragraph in lower case and with no marks. Its ends keep their places."""
    bounds = sorted({0, *paragraph.ends, *paragraph.unsure, len(paragraph.text)})
    pieces = {
        end: spoken
        for start, end in itertools.pairwise(bounds)
        if (spoken := _spoken(paragraph.text[start:end], apostrophes))
    }
    whole = Paragraph.of(list(pieces.values()) or [""])
    moved = dict(zip(pieces, whole.ends, strict=False))
    unsure = tuple(moved.pop(gap) for gap in paragraph.unsure if gap in moved)
    lines = tuple(map(paragraph.line_at, pieces)) if paragraph.lines else ()
    return Paragraph(whole.text, tuple(moved.values()), unsure, lines)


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


def _spoken(text: str, apostrophes: bool) -> str:
    text = text.lower() if apostrophes else re.sub(r"['’]", "", text.lower())
    return _PADDED.sub("", " ".join(_SILENT.sub(" ", text).split()))
