"""The output formats of `seqlabel words`."""

from collections.abc import Iterator

import numpy as np

from seqlabel.arrays import offsets_of, ranges
from seqlabel.corpus.writing import BREAKS, on_one_line
from seqlabel.tasks.base.render import (
    InputBatch,
    InputLine,
    as_jsonl,
    conllu_sentence,
    line_by_line,
)
from seqlabel.tasks.words.predict import WordPredictor
from seqlabel.text.batch import joined
from seqlabel.text.excerpt import unwrapped
from seqlabel.text.records import Records, view
from seqlabel.text.units import code_points, text_of


def as_text(predictor: WordPredictor, batch: InputBatch) -> Iterator[str]:
    """Write the words of each line with spaces between them."""
    if len(batch.texts) == 1:
        for index, words in enumerate(predictor.split_lazily(batch.texts[0])):
            yield (" " if index else "") + " ".join(map(on_one_line, words))
        yield "\n"
    else:
        text, bounds = joined(list(map(unwrapped, batch.texts)))
        yield _spaced_lines(text, predictor.records(text, bounds), bounds)


def _spaced_lines(text: str, words: Records, lines: Records) -> str:
    """Write out the words without making a string of each, which takes as long as finding it."""
    starts, sizes = view(words)["start"], view(words)["end"] - view(words)["start"] + 1
    codes, ends = code_points(text + " ").take(ranges(starts, sizes)), offsets_of(sizes)
    codes[ends[1:] - 1] = ord(" ")
    if len(suspects := np.flatnonzero((codes < 32) | (codes == 0x85) | (codes | 1 == 0x2029))):
        breaks = suspects[np.isin(codes[suspects], code_points(BREAKS))]  # in a user's word
        codes[breaks] = ord(" ")
    owners = np.searchsorted(view(lines)["start"], starts, "right") - 1
    counts = np.bincount(owners, minlength=len(view(lines)))
    line_ends = ends[counts.cumsum()]
    codes[line_ends[counts > 0] - 1] = ord("\n")
    return text_of(np.insert(codes, line_ends[counts == 0], ord("\n")))


def as_conll(predictor: WordPredictor, line: InputLine) -> Iterator[str]:
    """CoNLL-U has no place for an empty line."""
    predictor.check_no_overlaps("CoNLL-U")
    if (text := unwrapped(line.text)).strip():
        yield from conllu_sentence(str(line.number), text, predictor.split_lazily(text))


FORMATS = {"text": as_text, "jsonl": line_by_line(as_jsonl), "conll": line_by_line(as_conll)}
