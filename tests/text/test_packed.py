import pickle

from hypothesis import given
from hypothesis import strategies as st

from seqlabel.text.packed import Columns, Packed
from seqlabel.text.span import Span


@st.composite
def labelled(draw):
    """A text, and its spans in some pieces."""
    text = draw(st.text("a北\ud800\U00020000", max_size=8))
    offset = st.integers(0, len(text))
    span = st.builds(
        lambda ends, label, score: Span(*ends, text[slice(*ends)], label, score),
        st.tuples(offset, offset).map(sorted),
        st.sampled_from(["PER", "地名"]),
        st.none() | st.floats(0, 1),
    )
    return text, draw(st.lists(st.lists(span, max_size=3), max_size=3))


@given(st.lists(labelled(), max_size=4))
def test_spans_come_back_as_they_were(cases):
    parts = [list(map(Columns.of, pieces)) for _, pieces in cases]
    packed = pickle.loads(pickle.dumps(Packed([text for text, _ in cases], parts)))
    assert list(packed) == [[span for piece in pieces for span in piece] for _, pieces in cases]
