"""The kernel checks every size before it indexes. Its answers are tested beside their oracles."""

import dataclasses

import numpy as np
import pytest

from seqlabel.runtime.compiled import HASHED, LEXICON, NGRAM, SHAPE
from seqlabel.text.gaps import character_classes
from seqlabel.text.span import Frame, Span, spans_of
from seqlabel.text.units import CODE_POINTS


def trie(native, parents, codes, values):
    return native.Trie(*(np.array(each, np.uint32) for each in (parents, codes, values)))


def network(native, **changes):
    arguments = {
        "normaliser": np.arange(CODE_POINTS, dtype=np.uint32),
        "templates": [(NGRAM, trie(native, [0], [97], [1]), 1, rows(2), None, None)],
        "size": 1,
        "bias": np.zeros(32, np.int16),
        "output": np.eye(4, 32, dtype=np.int16),
        "output_bias": np.array([0.5, 0, 0, 0]),
        "scale": 2.0,
        "transitions": np.zeros((5, 5)),
    }
    return native.Network(*(arguments | changes).values())


def rows(count, width=32):
    return np.arange(-2, count * width - 2, dtype=np.int16).reshape(count, width)


def test_a_network_worked_by_hand(native):
    scores = np.empty((2, 4))
    network(native).score("ab", None, np.array([2]), scores)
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
        {"transitions": np.zeros((4, 4))},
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


def test_a_token_with_no_row_is_refused(native):
    hashed = (HASHED, trie(native, [0, 1], [0, 0], [0, 2]), 3, rows(2), None, None)
    for template in (hashed, (SHAPE, None, 0, rows(960), None, None)):
        with pytest.raises(ValueError, match="row"):
            network(native, templates=[template])


def test_a_network_serves_only_its_own_kind_of_unit(native):
    two_tags = {"output": rows(2), "output_bias": np.zeros(2), "transitions": np.zeros((3, 3))}
    shapes = [(SHAPE, None, 0, rows(961), None, None)]
    with pytest.raises(ValueError, match="not for words"):
        network(native, templates=shapes).resolve("a", bytearray(1))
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
        network(native).score("ab", None, np.array(lengths), np.empty((2, 4)))
    with pytest.raises(ValueError, match="lengths"):
        native.viterbi(np.zeros((2, 1)), np.array(lengths), np.zeros((2, 2)), np.empty(2, np.int32))


def test_marks_must_fit_the_text(native):
    for call in (network(native).resolve, native.tokens):
        with pytest.raises(ValueError, match="marks"):
            call("abc", bytearray(2))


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
            "ab", np.array(sizes), np.array([len(sizes)]), np.empty((len(sizes), 4))
        )


def test_a_network_of_characters_takes_no_tokens(native):
    with pytest.raises(ValueError, match="not for these units"):
        network(native).score("ab", np.array([2]), np.array([1]), np.empty((1, 4)))


def test_spans_from_columns_are_those_of_the_constructor(engine):
    spans = [Span(0, 2, "北京", "LOC", 0.5), Span(300, 301, "\ud800", "X", None)]
    assert spans_of(*zip(*map(dataclasses.astuple, spans), strict=True)) == spans
    assert spans_of([], [], [], [], []) == []


@pytest.mark.parametrize(
    ("kind", "slots", "columns"),
    [
        (Span, (Span.start,), ([1, 2],)),
        (Span, (Span.start,), ()),
        (Span, (len,), ([1],)),
        (Span, (Span.start,), (None,)),
        (Span, (Frame.predicate,), ([1],)),
        (dict, (), ()),
    ],
)
def test_records_check_their_class_and_columns(native, kind, slots, columns):
    with pytest.raises((TypeError, ValueError)):
        native.records(kind, 1, slots, columns)
