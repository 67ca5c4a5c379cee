import numpy as np
import pytest

from seqlabel.text.normalise import Normaliser
from seqlabel.text.units import code_points


@pytest.fixture(scope="module")
def normaliser():
    return Normaliser.fit(code_points("，，，。。（（））"))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("１9٣", "000"),
        ("ＡzÉж", "aaaa"),
        ("經濟學𠮷", "经济学𠮷"),
        ("，,。", ",,。"),
        ("⟦♞⟧", "(,)"),  # unseen symbols pass for the commonest of their kind
    ],
)
def test_maps_one_to_one(normaliser, text, expected):
    assert normaliser(text) == expected


def test_survives_storage(normaliser):
    assert np.array_equal(Normaliser.restore(normaliser.arrays()).table, normaliser.table)
