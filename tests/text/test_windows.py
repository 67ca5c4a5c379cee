import numpy as np
import pytest

from seqlabel.text.normalise import Normaliser
from seqlabel.text.units import text_of
from seqlabel.text.windows import WindowOptions, Windows

NORMALISER = Normaliser.keeping_case()


def windows(*paragraphs, **options):
    """Each as its units between bars, with ~ for the edge."""
    found = Windows.of(paragraphs, WindowOptions(**options), NORMALISER)
    units = found.units
    sizes = np.ones(len(units), int) if units.sizes is None else units.sizes
    texts = [text_of(each) for each in np.split(units.normalised, np.cumsum(sizes))]
    rows = found.units_at(np.arange(len(found.gaps)))
    return ["|".join(texts[unit] for unit in row).replace("\0", "~") for row in rows]


def test_tokens_are_normalised_and_take_one_space_along():
    assert windows("Zoë's U.S. \r\n ２.5％... 學学", before=3, after=3) == [
        "Zoa's| U.S|.| 0.0|%|...",
        " 0.0|%|...| 学|学|~",
    ]


def test_a_window_stays_within_its_paragraph():
    assert windows("a. b", "c. d", before=3, after=2) == ["~|a|.| b|~", "~|c|.| d|~"]


def test_the_opener_comes_first():
    assert windows("他说：“好！”是。对", before=1, after=1, opener=True) == [':|"|是', "~|。|对"]


@pytest.mark.parametrize(
    ("unit", "at", "expected"),
    [
        ("char", "ends", [".| "]),
        ("char", "punctuation", [".|b", ",| ", ".| "]),
        ("char", "every", ["a|.", ".|b", "b|,", ",| ", "c|.", ".| "]),
        ("token", "punctuation", [",| c", ".| d"]),
        ("token", "every", ["a.b|,", ",| c", " c|.", ".| d"]),
    ],
)
def test_where_windows_are_made(unit, at, expected):
    assert windows("a.b, c. d", unit=unit, at=at, before=1, after=1) == expected
