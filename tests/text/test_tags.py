"""Tags and segments, against seqeval, whose default mode is conlleval's."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from seqeval import scheme as schemes
from seqeval.metrics.sequence_labeling import get_entities

from seqlabel.text import tags
from seqlabel.text.tags import Segment, Tagset


def sequences(places):
    names = ["O", *(f"{place}-{label}" for place in places for label in ("X", "Y-Z"))]
    return st.lists(st.sampled_from(names), max_size=8)


@given(sequences("BIES"))
def test_any_tags_are_read_as_conlleval_reads_them(found):
    assert tags.segments_of(found) == [(a, b + 1, label) for label, a, b in get_entities(found)]


@pytest.mark.parametrize(("name", "theirs"), [("BIO", schemes.IOB2), ("BIOES", schemes.IOBES)])
@given(st.data())
def test_the_legal_segments_are_those_of_strict_mode(name, theirs, data):
    found = data.draw(sequences(name.replace("O", "")))
    legal = [each for each in tags.segments_of(found) if tags.is_legal(each, found, name)]
    assert legal == [(e.start, e.end, e.tag) for e in schemes.Tokens(found, theirs).entities]


@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("IOB1", "I-X I-X B-X O I-Y"),
        ("BIO", "B-X I-X B-X O B-Y"),
        ("BIOES", "B-X E-X S-X O S-Y"),
        ("BILOU", "B-X L-X U-X O U-Y"),
    ],
)
def test_a_scheme_is_recognised_and_converted(name, line):
    found = line.split()
    segments = tags.segments_of(found)
    assert tags.recognise([found]) == name
    assert all(tags.is_legal(each, found, name) for each in segments)
    assert tags.bio_of(segments, 5) == ["B-X", "I-X", "B-X", "O", "B-Y"]


@pytest.mark.parametrize("name", ["BIO", "BIOES"])
@given(sequences("BI"))
def test_a_tagset_spells_segments_on_an_allowed_path(name, found):
    tagset, segments = Tagset(["X", "Y-Z"], name), tags.segments_of(found)
    path = tagset.tags_of(segments, len(found))
    names = [f"{place}-{label}".rstrip("-") for place, label in tagset.numbers]
    assert tags.segments_of([names[tag] for tag in path]) == segments
    assert tagset.allowed_transitions[[-1, *path], [*path, -1]].all()


def test_a_unit_goes_to_the_first_segment_that_touches_it():
    segments = [Segment(1, 4, "X"), Segment(4, 5, "Y"), Segment(5, 7, "Z")]
    assert tags.over_units(segments, [0, 3, 6], [2, 6, 9]) == [(0, 2, "X"), (2, 3, "Z")]
