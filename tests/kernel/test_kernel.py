"""The kernel checks every size before it indexes. Its answers are tested beside their oracles."""

import itertools

import numpy as np
import pytest

from seqlabel.runtime.folded import BIGRAM, HASHED, LEXICON, NGRAM, SHAPE
from seqlabel.text.gaps import character_classes
from seqlabel.text.records import (
    fill_gaps,
    records_of,
    records_of_pairs,
    relabelled,
    spans_of,
    strings_of,
)
from seqlabel.text.span import Frame, Span
from seqlabel.text.units import CODE_POINTS, code_points


def trie(native, steps, codes, values, *bigrams):
    return native.Trie(*(np.array(each, np.uint32) for each in (steps, codes, values)), *bigrams)


def network(native, **changes):
    arguments = {
        "normaliser": np.arange(CODE_POINTS, dtype=np.uint32),
        "templates": [(NGRAM, trie(native, [0], [97], [1]), 1, rows(2), None, None)],
        "size": 1,
        "bias": np.zeros(32, np.int16),
        "output": np.eye(4, 32, dtype=np.int16),
        "output_bias": np.array([0.5, 0, 0, 0]),
        "scale": 2.0,
    }
    return native.Network(*(arguments | changes).values())


def decoder(native):
    kinds, labels = np.ones(4, np.uint8), np.zeros(4, np.int32)
    return native.Decoder(np.zeros((5, 5)), np.zeros((9, 4)), kinds, labels, False)


def rows(count, width=32):
    return np.arange(-2, count * width - 2, dtype=np.int16).reshape(count, width)


def test_a_network_worked_by_hand(native):
    scores = np.empty((2, 4))
    network(native).score(code_points("ab"), None, np.array([2]), scores)
    assert scores.tolist() == [[60.5, 62, 64, 66], [0.5, 0, 0, 2]]


@pytest.mark.parametrize(
    "changes",
    [
        {"normaliser": np.arange(0x10000, dtype=np.uint32)},
        {"size": 0},
        {"size": 2},
        {"size": -1},
        {"bias": np.zeros(32, np.int32)},
        {"bias": np.zeros(64, np.int16)},
        {"output": np.zeros((3, 32), np.int16)},
    ],
)
def test_sizes_that_disagree_are_refused(native, changes):
    with pytest.raises(ValueError, match=r"shape|range"):
        network(native, **changes)


@pytest.mark.parametrize(
    ("nodes", "rest"),
    [
        (([0], [97], [2]), (1, rows(2), None, None)),
        (([0, 1], [97, 98], [0, 1]), (1, rows(2), None, None)),
        (([0], [97], [1]), (1, rows(2, 7), rows(7), None)),
        (([0], [97], [1]), (0, rows(99), None, np.array([0]))),
        (([0, 1], [97, 98], [0, 1]), (0, rows(23), None, np.array([0]))),
        (([0, 1], [97, 98], [0, 1]), (0, rows(99), None, np.array([-1]))),
        (([0, 1], [97, 98], [0, 9 << 24]), (0, rows(99), None, np.array([0]))),
    ],
)
def test_an_id_with_no_row_is_refused(native, nodes, rest):
    with pytest.raises(ValueError, match="row"):
        network(native, templates=[(NGRAM if rest[0] else LEXICON, trie(native, *nodes), *rest)])


def test_a_bigram_with_no_row_is_refused(native):
    both = trie(native, [], [], [], trie(native, [0, 1], [97, 98], [0, 2]))
    network(native, templates=[(BIGRAM, both, 2, rows(3), None, None)])
    with pytest.raises(ValueError, match="row"):
        network(native, templates=[(BIGRAM, both, 2, rows(2), None, None)])


def test_a_token_with_no_row_is_refused(native):
    hashed = (HASHED, trie(native, [0, 1], [0, 0], [0, 2]), 3, rows(2), None, None)
    for template in (hashed, (SHAPE, None, 0, rows(960), None, None)):
        with pytest.raises(ValueError, match="row"):
            network(native, templates=[template])


def test_a_network_serves_only_its_own_kind_of_unit(native):
    two_tags = {"output": rows(2), "output_bias": np.zeros(2)}
    shapes = [(SHAPE, None, 0, rows(961), None, None)]
    with pytest.raises(ValueError, match="not for these tags or units"):
        decoder(native).decode(
            network(native, templates=shapes), "a", bytearray(1), None, None, False
        )
    with pytest.raises(ValueError, match="not for gaps"):
        native.Splitter(network(native, **two_tags), character_classes(), 1, False)
    with pytest.raises(ValueError, match="does not fit"):
        native.Splitter(network(native, templates=shapes, **two_tags), character_classes(), 1, True)


@pytest.mark.parametrize("nodes", [([1], [97], [1]), ([0], [CODE_POINTS], [1]), ([0], [97], [])])
def test_nodes_that_are_no_tree_are_refused(native, nodes):
    with pytest.raises(ValueError, match=r"tree|shape"):
        trie(native, *nodes)


@pytest.mark.parametrize("lengths", [[1], [3], [0, 2], [-1, 3], [2**63 - 1, 2**63 - 1, 4]])
def test_lengths_must_divide_the_units(native, lengths):
    with pytest.raises(ValueError, match="lengths"):
        network(native).score(code_points("ab"), None, np.array(lengths), np.empty((2, 4)))
    with pytest.raises(ValueError, match="lengths"):
        native.viterbi(np.zeros((2, 1)), np.array(lengths), np.zeros((2, 2)), np.empty(2, np.int32))


@pytest.mark.parametrize(
    ("scores", "marks", "bounds", "tokens"),
    [
        (3, bytearray(2), None, None),
        (2, bytearray(3), None, None),
        (4, bytearray(3), None, None),
        (3, bytearray(3), records_of(1, 4), None),
        (3, bytearray(3), records_of(-1, 2), None),
        (3, bytearray(3), b"x", None),
        (1, None, None, records_of(0, 4)),
    ],
)
def test_scores_marks_and_rows_must_fit_the_text(native, scores, marks, bounds, tokens):
    assert decoder(native).decode(np.zeros((3, 4)), "abc", bytearray(3), None, None, False)
    with pytest.raises(ValueError, match=r"shape|do not fit|outside|not whole"):
        decoder(native).decode(np.zeros((scores, 4)), "abc", marks, bounds, tokens, False)


@pytest.mark.parametrize(
    "change",
    [
        {0: np.zeros((3, 3))},
        {1: np.array([2, 2])},
        {2: np.zeros((3, 2))},
        {2: np.zeros((1, 1))},
        {3: np.zeros((1, 1))},
        {-1: np.zeros((3, 0))},
    ],
)
def test_the_chain_functions_check_their_arrays(native, change):
    chain = [np.zeros((3, 2)), np.array([2, 1]), np.zeros((3, 3))]
    calls = {
        native.viterbi: [np.zeros(3, np.int32)],
        native.n_best: [np.zeros((3, 4), np.int32), np.zeros((2, 4))],
        native.posterior: [np.zeros((2, 1)), np.zeros((2, 9)), *np.zeros((3, 3, 2))],
    }
    for function, results in calls.items():
        arguments = chain + results
        function(*arguments)
        for index, array in change.items():
            arguments[index] = array
        with pytest.raises(ValueError, match=r"do not|not a square|wrong type"):
            function(*arguments)


@pytest.mark.parametrize("sizes", [[1], [1, 2], [0, 2], [-1, 3]])
def test_the_sizes_of_tokens_must_divide_the_text(native, sizes):
    shapes = [(SHAPE, None, 0, rows(961), None, None)]
    with pytest.raises(ValueError, match="do not divide"):
        network(native, templates=shapes).score(
            code_points("ab"), np.array(sizes), np.array([len(sizes)]), np.empty((len(sizes), 4))
        )


def test_a_network_of_characters_takes_no_tokens(native):
    with pytest.raises(ValueError, match="not for these units"):
        network(native).score(code_points("ab"), np.array([2]), np.array([1]), np.empty((1, 4)))


def test_pooling_widens_every_finite_half_exactly(native):
    halves = np.arange(1 << 16, dtype=np.uint16).view(np.float16)
    table = halves[np.isfinite(halves)][None]
    out = np.empty(table.shape, np.float32)
    native.pool(table, np.zeros(1, np.int32), np.array([0, 1], np.int64), 1, False, 0, out)
    assert (out == table).all()


def test_a_kept_string_is_never_another_words(engine):
    text = "".join(map("".join, itertools.product("哈a\0𠮷\uffff", repeat=4)))
    for own in (text, text.replace("𠮷", "")):
        pairs = [(at, at + size) for at in range(len(own) - 4) for size in (1, 2, 3, 4)]
        assert strings_of(own, records_of_pairs(pairs)) == [own[a:b] for a, b in pairs]


def test_records_become_strings_and_spans(engine):
    text, records = "北京\r\n \ud800。", records_of([0, 5], [2, 6], [1, 0], scores=[0.5, np.nan])
    expected = [Span(0, 2, "北京", "LOC", 0.5), Span(5, 6, "\ud800", "X", None)]
    assert spans_of(text, records, ("X", "LOC")) == expected
    assert strings_of(text, fill_gaps(text, records)) == ["北京", "\r\n", " ", "\ud800", "。"]
    assert relabelled(expected[:1], "WORD") == [Span(0, 2, "北京", "WORD", None)]
    assert spans_of(text, b"", ()) == strings_of(text, b"") == []


@pytest.mark.parametrize("bounds", [(0, 3), (-1, 1), (1, 1)])
def test_a_record_must_lie_within_the_text(native, bounds):
    for call in (native.strings, native.fill_gaps):
        with pytest.raises(ValueError, match="outside the text"):
            call("ab", records_of(*bounds))


SLOTS = (Span.start, Span.end, Span.text, Span.label, Span.score)


@pytest.mark.parametrize(
    ("labels", "slots"),
    [
        ((), SLOTS),
        (["X"], SLOTS),
        (("X",), SLOTS[1:]),
        (("X",), (len, *SLOTS[1:])),
        (("X",), (Frame.predicate, *SLOTS[1:])),
    ],
)
def test_spans_check_their_labels_and_their_class(native, labels, slots):
    with pytest.raises(ValueError, match=r"label|slots"):
        native.spans("ab", records_of(0, 1), labels, slots)
