"""Gold sentences as the rows that a model reads, for training and for scoring alike."""

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from seqlabel.arrays import Ints, offsets_of
from seqlabel.corpus.labelled import Labelled
from seqlabel.corpus.spans import layers_of
from seqlabel.tasks.cutting import Cutter, Pairs
from seqlabel.text import marks as marking
from seqlabel.text.batch import joined
from seqlabel.text.language import is_chinese
from seqlabel.text.protect import protect
from seqlabel.text.records import Records, editable, pairs_of, records_of_pairs, view
from seqlabel.text.rows import Rows


class GoldRows(NamedTuple):
    """Rows in the joined text of some sentences. The methods count from each row's sentence."""

    rows: Rows
    origins: Ints  # [row], the offset of its sentence in the text

    @classmethod
    def of(cls, cutter: Cutter, sentences: Sequence[Labelled], cut_at_spans: bool) -> "GoldRows":
        """Return a row for each sentence. A model of characters never sees the gold tokens. If
        `cut_at_spans`, tokens that the file does not give also end where a gold span does."""
        text, bounds = joined([each.text for each in sentences])
        rows, origins = Rows(text, None, bounds), view(bounds)["start"]
        if cutter.unit == "char":
            rows.marks = bytearray([marking.SPACE]).join(map(_marks_of, sentences))
        else:
            rows.tokens = records_of_pairs(
                (origin + start, origin + end)
                for origin, each in zip(origins.tolist(), sentences, strict=True)
                for start, end in _tokens_of(cutter, each, cut_at_spans)
            )
        rows.columns = _columns_of(sentences, origins.tolist(), len(text))
        return cls(rows, origins)

    def units(self) -> Iterator[tuple[list[int], list[int]]]:
        """Yield the starts and the ends of each row's units."""
        layout, lengths = self.rows.layout(), np.zeros(len(self.origins), np.int64)
        lengths[layout.numbers] = layout.lengths
        origins = np.repeat(self.origins, lengths)
        starts, ends = layout.starts - origins, layout.ends - origins
        for first, stop in itertools.pairwise(offsets_of(lengths).tolist()):
            yield starts[first:stop].tolist(), ends[first:stop].tolist()

    def by_row(self, records: Records) -> list[Records]:
        """Share out the records that were found in the rows."""
        array = editable(records)
        array["start"] -= self.origins[array["row"]]
        array["end"] -= self.origins[array["row"]]
        cuts = np.searchsorted(array["row"], np.arange(len(self.origins) + 1)).tolist()
        return [array[first:stop].tobytes() for first, stop in itertools.pairwise(cuts)]


def _columns_of(
    sentences: Sequence[Labelled], origins: list[int], size: int
) -> dict[int, list[str]]:
    """Give each character the values of its token."""
    columns = {number: [""] * size for number in {n for each in sentences for n in each.columns}}
    for origin, sentence in zip(origins, sentences, strict=True):
        for number, values in sentence.columns.items():
            for start, token, value in zip(sentence.starts, sentence.tokens, values, strict=True):
                columns[number][origin + start : origin + start + len(token)] = [value] * len(token)
    return columns


def _marks_of(sentence: Labelled) -> bytearray:
    marks = protect(sentence.text)
    if sentence.tokens and marking.SPACE in marks and is_chinese(sentence.text):
        unspaced = protect("".join(sentence.text.split()))  # the spaces are the reader's own
        marking.view(marks)[marking.view(marks) != marking.SPACE] = marking.view(unspaced)
    return marks


def _tokens_of(cutter: Cutter, sentence: Labelled, cut_at_spans: bool) -> Pairs:
    text = sentence.text
    if sentence.tokens:
        pairs = zip(sentence.starts, sentence.tokens, strict=True)
        return [(start, start + len(token)) for start, token in pairs]
    tokens = pairs_of(cutter.rows_of_texts([text]).tokens or b"")
    if not cut_at_spans:
        return tokens
    edges = {edge for layer in layers_of(sentence) for each in layer for edge in each[:2]}
    pieces = itertools.pairwise(sorted({*edges, *(start for start, _ in tokens), len(text)}))
    stripped = ((b - len(text[a:b].lstrip()), a + len(text[a:b].rstrip())) for a, b in pieces)
    return [(start, end) for start, end in stripped if start < end]
