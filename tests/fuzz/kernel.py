"""Calls all that the kernel offers, with sizes that mostly fit: an answer or a ValueError."""

import contextlib
import dataclasses
import random

import numpy as np

from seqlabel.chunking import Passage
from seqlabel.kernel import native
from seqlabel.runtime.folded import (
    BIGRAM,
    HASHED,
    LAYOUT,
    LEXICON,
    NGRAM,
    PREFIX,
    RAW_LEXICON,
    SHAPE,
)
from seqlabel.text import gaps, markup, protect
from seqlabel.text.records import fill_gaps, records_of, relabelled, spans_of, strings_of
from seqlabel.text.tags import WORD_TAGS
from seqlabel.text.trie import Trie
from seqlabel.text.units import CODE_POINTS, code_points
from tests.fuzz.draw import Draw
from tests.strategies import DOCUMENT_PIECES, MARKUP_PIECES, PIECES, PROSE_PIECES

_LETTERS = [*"ab我们𠮷\0\U0010ffff .0"]
_TECHNICAL = [*"ab1.-_/+#@ 好𠮷", "GPT", "4o", "C++", "v2", ".py", "km/h"]
_NORMALISERS = [
    np.arange(CODE_POINTS, dtype=np.uint32),
    np.arange(CODE_POINTS, dtype=np.uint32) % 3 + ord(" "),
    np.full(CODE_POINTS, 2**32 - 1, np.uint32),
]
_ODD = [0.0, 1.0, -np.inf, np.inf, np.nan, 1e308, -1e308, 800.0, -800.0]


class Arguments(Draw):
    def __init__(self, data):
        super().__init__(data)
        self.random = np.random.default_rng(self.below(256))

    def size(self, right):
        return max(right + self.of([-1, 1, -right, 32]), 0) if self.seldom() else right

    def ints(self, dtype, *shape, low=-32768, high=32768):
        return self.random.integers(low, max(high, low + 1), [*map(self.size, shape)]).astype(dtype)

    def floats(self, *shape, dtype=np.float64):
        values = self.random.normal(size=[*map(self.size, shape)]) * self.of([1, 1, 0, 300])
        values[self.random.random(values.shape) < self.of([0, 0, 0.1, 0.9])] = self.of(_ODD)
        with np.errstate(over="ignore"):
            return values.astype(dtype)

    def lengths(self, total):
        cuts = sorted({0, total, *(self.below(total + 1) for _ in range(self.of([0, 1, 5, 50])))})
        return self.spoilt(np.diff(cuts))

    def spoilt(self, array):
        if array.size and self.seldom():
            array = array.copy()
            array.flat[self.below(array.size)] = np.array(self.of([0, 1, -1, 1 << 20, 1 << 31]))
        return array

    def marks(self, text):
        if self.below(2):
            return native.mark(text, protect.character_classes())
        return bytearray(self.ints(np.uint8, len(text), low=0, high=self.of([4, 5, 256])))

    def trie(self, lengths, high, *bigrams):
        sizes = [self.size(self.of(lengths)) for _ in range(self.of([0, 3, 40]))]
        letters = (self.random.integers(self.of([1, 3, len(_LETTERS)]), size=n) for n in sizes)
        words = sorted({"".join(_LETTERS[at] for at in own) for own in letters} - {""})
        trie = Trie.of(words, self.random.integers(1, high + 1, len(words)))
        return native.Trie(*map(self.spoilt, trie.arrays().values()), *bigrams)

    def word_list(self):
        words, table = self.trie([1, 2, 3, 40], 9), self.of(_NORMALISERS)
        shift, mask = self.of([0, 0, 0, 1, 31, 32]), self.of([0xFF, 3, 0])
        return native.WordList(words, table, shift, mask, abs(self.floats(10)), self.below(2))

    def template(self, kind, span):
        length = self.size(self.of([1, 2, 3, 32]))
        if kind in (LEXICON, RAW_LEXICON):
            firsts = self.spoilt(np.arange(self.size(self.of([1, 2, 4]))) * 48)
            rows = self.ints(np.int16, 48 * len(firsts), span)
            return kind, self.lexicon, 0, rows, None, firsts
        trie, count = self.trie([length if kind == NGRAM else 2], 9), 961 if kind >= SHAPE else 10
        trie = self.of([self.lexicon, self.lexicon, trie]) if kind == BIGRAM else trie
        width = self.of([span, self.size(4), self.size(12)])
        projection = None if width == span else self.ints(np.int16, width, span)
        return kind, trie, length, self.ints(np.int16, count, width), projection, None

    def network(self, kinds, tags, size):
        hidden = self.size(self.of([32, 32, 64, 96, 128]))
        chosen = [self.of(range(8) if self.seldom() else kinds) for _ in range(self.below(4))]
        self.lexicon = self.trie([2, 3, 4, 5, 32], 3, *[self.trie([2], 9)] * self.below(2))
        templates = [self.template(kind, size * hidden) for kind in chosen]
        if BIGRAM in kinds and self.below(2):  # as the bundled models of words begin
            rows, vectors, weights = (
                self.ints(np.int16, *each)
                for each in [(10, size * hidden), (10, 4), (4, size * hidden)]
            )
            characters = NGRAM, self.trie([1], 9), 1, rows, None, None
            templates[:0] = characters, (BIGRAM, self.lexicon, 2, vectors, weights, None)
        return native.Network(
            self.of(_NORMALISERS),
            templates,
            self.size(size),
            self.ints(np.int16, hidden),
            self.ints(np.int16, tags, hidden),
            self.floats(tags),
            self.of([1e-9, *_ODD]),
        )

    def records(self, text):
        edges = np.append(0, self.lengths(len(text)).cumsum())
        return records_of(self.spoilt(edges[:-1]), self.spoilt(edges[1:]), self.size(0))

    def decode(self, scores, tags, text, marks, tokens, grains=1):
        transitions = self.of([self.floats(tags + 1, tags + 1), np.zeros((tags + 1, tags + 1))])
        kinds = self.ints(np.uint8, tags, low=self.below(2), high=self.of([2, 4]))
        labels, penalties = self.ints(np.int32, tags, low=0, high=2), self.floats(9, tags)
        if tags == 4 and self.below(4):
            transitions = np.where(WORD_TAGS.allowed_transitions, transitions, -np.inf)
            kinds, labels = WORD_TAGS.kinds, WORD_TAGS.label_numbers
            penalties = np.where(WORD_TAGS.allowed_by_marks, 0, -np.inf).reshape(9, 4)
        transitions = np.tile(transitions, (self.size(grains), 1))
        decoder = native.Decoder(transitions, penalties, kinds, labels, self.below(2))
        bounds = self.of([None, self.records(text), 2 * self.records(text)])
        if marks and isinstance(scores, native.Network):
            with contextlib.suppress(ValueError):
                self.split_words(decoder, scores, text)
        found = decoder.decode(scores, text, marks, bounds, tokens, self.of([False, True]))
        relabelled([*spans_of(text, found or b"", ("A", "B")), *[text] * self.seldom()], "C")

    def split_words(self, decoder, network, text):
        settle = self.of([protect.settle, lambda *_: None])
        settle = (lambda _, marks: marks.clear()) if self.seldom() else settle
        classes = protect.character_classes()[self.seldom() :]
        splitter = native.WordSplitter(classes, settle, decoder, network, self.below(2), 4096)
        splitter.records(text, True)
        splitter.split(text)
        assert "".join(splitter.split_with_spaces(text) or text) == text
        splitter.split_for_search(text, self.word_list())


def _characters(draw):
    tags, grains = draw.of([(4, 1), (4, 1), (4, 2), (4, 3), (1, 1), (13, 1)])
    size = draw.of([1, 2, 5, 7, 5, 255])
    network = draw.network([NGRAM, BIGRAM, LEXICON, RAW_LEXICON], grains * tags, size)
    text = draw.text(_LETTERS)
    codes = draw.spoilt(code_points(text))
    network.score(codes, None, draw.lengths(len(text)), draw.floats(len(text), grains * tags))
    draw.decode(network, tags, text, draw.marks(text), None, grains)


def _tokens(draw):
    tags, text = draw.of([2, 1, 17]), draw.text(PROSE_PIECES)
    network = draw.network([HASHED, PREFIX, SHAPE], tags, draw.of([1, 2, 5]))
    sizes = draw.lengths(len(text))
    network.score(code_points(text), sizes, draw.lengths(len(sizes)), draw.floats(len(sizes), tags))
    draw.decode(network, tags, text, None, draw.records(text))


def _sentences(draw):
    size = draw.of([1, 2, 8, 8, 40])
    network = draw.network([HASHED, PREFIX, SHAPE, LAYOUT], 2, size)
    before, opener = draw.size(1 + draw.below(size)), draw.below(2)
    screen = draw.of([b"", draw.ints(np.int8, 3 * 2**13 + 2**17, low=-20, high=20).tobytes()])
    structure = draw.of([(), (markup.sketch_table(), screen, *(draw.of(_ODD) for _ in range(4)))])
    splitter = native.Splitter(network, gaps.character_classes(), before, opener, *structure)
    text = draw.text(PROSE_PIECES + MARKUP_PIECES)
    found = splitter.split(text, bool(draw.below(2)), draw.of(_ODD))
    assert "".join("".join(found).split()) == "".join(text.split())
    strings_of(text, splitter.records(text, bool(draw.below(2)), draw.of(_ODD)))
    splitter.pieces(text, bool(draw.below(2)), draw.of(_ODD))


def _text(draw):
    text = draw.text(PIECES)
    strings_of(text, fill_gaps(text, draw.records(text)[draw.of([0, 32, 64, 1]) :]))
    runs = (draw.spoilt(draw.ints(np.uint32, 3, low=0, high=CODE_POINTS // 2)) for _ in range(3))
    assert len(native.code_table(*runs)) == CODE_POINTS
    native.spaced_lines(
        text, draw.records(text), draw.records(text), draw.of([("",), ("/a", "𠮷"), ("/𠮷",), (1,)])
    )
    draw.trie([1, 2, 3, 300], 2**32 - 1).matches(draw.text(_LETTERS))


def _word_lists(draw):
    text = draw.text(draw.of([_LETTERS, _LETTERS + _TECHNICAL]))
    lists = [draw.word_list() for _ in range(draw.of([1, 2, 3, 0, 5]))]
    records = draw.records(text) * draw.of([1, 1, 2])
    native.isolate_added_words(text, draw.marks(text), float(draw.of([1e6, 1, *_ODD])), *lists)
    strings_of(text, native.add_inner_words(text, records, *lists))


def _technical(draw):
    text = draw.text(draw.of([PIECES, _TECHNICAL]))
    native.mark_technical(text, draw.marks(text))


def _passages(draw):
    """The callbacks answer at random, and mostly within their contracts."""

    def gaps(paragraph):
        pieces = np.zeros(len(sizes := draw.lengths(len(paragraph))), "i8, i8, f8")
        pieces["f1"], pieces["f2"] = sizes.cumsum(), draw.random.normal(size=len(sizes)) * 3
        return pieces.tobytes()[draw.seldom() :]

    def cut_within(start, fresh, floor, stop):
        end = draw.size(min(max(start + size, fresh + 1), stop - 1))
        return end, draw.size(draw.of([end, start + 1]))

    def read_heading(heading):
        return draw.of([1, 2, 3, 63, 64, 0]), heading

    text, table = draw.text(DOCUMENT_PIECES), markup.sketch_table()[draw.seldom() :]
    strings_of(text, native.outline(text, table))
    size = draw.of([1, 2, 5, 20, 100, 1000, 0])
    limits = size, draw.size(draw.below(size + 1)), draw.of(_ODD)
    shape = Passage, tuple(field.name for field in dataclasses.fields(Passage)), "A"
    found = native.pack_passages(text, table, *limits, gaps, cut_within, read_heading, shape)
    assert all(text[each.start : each.end] == each.text for each in found)


def _chain(draw):
    units, tags, n = draw.of([1, 2, 9, 300, 0]), draw.of([1, 2, 4, 5, 8, 17, 33]), draw.of([1, 3])
    width, lengths = draw.of([tags, tags * (tags + 1)]), draw.lengths(units)
    chain, count = (
        (draw.floats(units, width), lengths, draw.floats(tags + 1, tags + 1)),
        len(lengths),
    )
    native.viterbi(*chain, path := draw.ints(np.int32, units))
    assert ((path >= 0) & (path < len(chain[2]) - 1)).all()
    native.n_best(*chain, draw.ints(np.int32, units, n), draw.floats(count, n))
    shapes = [(count, 1), (count, (tags + 1) ** 2), (units, tags), (units, tags), (units, width)]
    native.posterior(*chain, *(draw.floats(*shape) for shape in shapes))
    draw.decode(
        chain[0], tags, "a" * units, bytearray(draw.ints(np.uint8, units, low=0, high=3)), None
    )


def _word2vec(draw):
    ids, units, width = draw.of([1, 9, 0]), draw.of([1, 5, 0]), draw.size(draw.of([16, 48]))
    offsets = np.append(0, draw.ints(np.int64, units, low=0, high=3).cumsum())
    noise = draw.ints(np.uint32, units, 2, low=0, high=units)
    noise[:, :1] = draw.of([0, 1 << 31, 2**32 - 1])
    native.word2vec(
        draw.floats(ids, width, dtype=np.float32),
        draw.floats(units, width, dtype=np.float32),
        draw.spoilt(offsets),
        draw.spoilt(draw.ints(np.int32, offsets[-1], low=0, high=ids)),
        draw.spoilt(noise),
        draw.below(2),
        draw.size(draw.of([1, 5, 64])),
        draw.size(draw.of([0, 5, 64])),
        draw.spoilt(draw.ints(np.int32, draw.of([0, 1, 150]), low=-1, high=units)),
        draw.of([0.025, *_ODD[:5]]),
        draw.below(2**64),
    )


def _dense(draw):
    def floats(*shape):
        return draw.floats(*shape, dtype=np.float32)

    units, width, size = draw.of([1, 7, 60, 0]), draw.of([1, 3, 8, 33]), draw.of([1, 1, 2, 5])
    outputs, lengths = draw.of([width, 4 * width, 17]), draw.lengths(units)
    weights, bits = draw.ints(np.int16, outputs, size * width), draw.size(draw.of([8, 16]))
    levels, activation = (
        draw.size(draw.of([127, 1, 2 ** max(bits - 1, 0) % 2**20 - 1])),
        draw.size(draw.below(6)),
    )
    layer = native.DenseLayer(weights, floats(3, outputs), bits, levels, activation)
    dilation = draw.size(draw.of([1, 2, 2048, 1 << 24]))
    layer.apply(floats(units, width), lengths, dilation, floats(units, outputs))
    layer.recur(floats(units, outputs), lengths, draw.below(2), floats(units, 2 * size * width))


def _pool(draw):
    ids, units, width = draw.of([1, 9, 0]), draw.of([1, 30, 0]), draw.of([1, 5, 24])
    slots, column = draw.of([1, 3]), draw.of([0, 7])
    offsets = np.append(0, draw.ints(np.int64, units, low=0, high=5).cumsum())
    native.pool(
        draw.floats(ids, width, dtype=np.float16),
        draw.spoilt(draw.ints(np.int32, offsets[-1], low=0, high=ids)),
        draw.spoilt(offsets),
        draw.of([slots] * 30 + [-1, 1 << 62]),
        draw.below(2),
        draw.of([column] * 30 + [-1, 1 << 62]),
        draw.floats(units, column + slots * width, dtype=np.float32),
    )


def _training(draw):
    def floats(*shape):
        return draw.floats(*shape, dtype=np.float32)

    def below(limit, count, low=0):
        return draw.spoilt(draw.ints(np.int64, count, low=low, high=limit))

    count, time, tags = draw.of([1, 8, 11, 0]), draw.of([1, 2, 30]), draw.of([1, 2, 4, 7, 21])
    units, lengths = count * time, below(time + 1, count, low=1)
    native.add_rows(floats(9, tags), below(9, units), below(5, units), floats(5, tags))
    hidden, size = draw.size(draw.of([16, 48])), draw.of([1, 2, 5, 9])
    folded = floats(9, tags), floats(tags, size * hidden)
    lookups = (*folded, below(9, 40), below(units, 40), draw.size(time), floats(units, hidden))
    native.fold_windows(*lookups)
    native.fold_windows(*lookups, (floats(9, tags), floats(tags, size * hidden)))
    layer = floats(units, hidden), floats(tags, hidden), floats(units, tags)
    native.read_out(*layer, *[(floats(units, hidden), floats(tags, hidden))] * draw.below(2))
    gold = draw.ints(np.uint8, units, tags, low=0, high=draw.of([1, 2, 2, 256]))
    native.softmax_loss(floats(units, tags), gold, lengths, draw.of(_ODD), floats(units, tags))
    chains = floats(units, tags), lengths, draw.floats(tags + 1, tags + 1)
    results = floats(count), floats(units, tags), floats(count, (tags + 1) ** 2)
    native.crf_losses(*chains, draw.of([None, below(tags, units)]), *results)


CALLS = [
    _characters,
    _tokens,
    _sentences,
    _text,
    _chain,
    _word2vec,
    _dense,
    _pool,
    _training,
    _word_lists,
    _technical,
    _passages,
]


def seeds():
    draw = random.Random(0)
    return (bytes([0, call]) + draw.randbytes(200) for call in range(len(CALLS)) for _ in range(40))


def one(data, path):
    draw = Arguments(data)
    with contextlib.suppress(ValueError):
        draw.of(CALLS)(draw)
        return True
    return False
