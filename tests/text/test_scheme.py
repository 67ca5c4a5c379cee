import itertools
import re

import numpy as np
import pytest

from seqlabel.text import scheme
from seqlabel.text.marks import CUT, FREE, JOIN
from seqlabel.text.tags import WORD_TAGS

BIOES = r"(O |S-\w |B-(\w) (I-\2 )*E-\2 )+"


@pytest.mark.parametrize(
    ("tags", "grammar"),
    [
        ("O B-X I-X B-Y I-Y", r"(O |B-(\w) (I-\2 )*)+"),
        ("O B-X I-X E-X S-X B-Y E-Y", BIOES),
        ("S B I E", r"(S |B (I )*E )+"),
        ("B M E S", r"(S |B (M )*E )+"),
        ("O B-X I-X L-X U-X", r"(O |U-X |B-X (I-X )*L-X )+"),
    ],
)
def test_the_allowed_paths_are_those_of_the_schemes_grammar(tags, grammar):
    tags = tags.split()
    allowed = scheme.allowed_transitions(tags)
    for length in range(1, 5):
        for path in itertools.product(range(len(tags)), repeat=length):
            is_allowed = all(allowed[step] for step in itertools.pairwise([-1, *path, -1]))
            assert is_allowed == bool(re.fullmatch(grammar, "".join(tags[t] + " " for t in path)))


@pytest.mark.parametrize(
    ("tags", "name"), [(["O", "PER"], None), (["B", "E"], "BIO"), (["B", "I"], "IOB1")]
)
def test_what_is_no_scheme_is_refused(tags, name):
    with pytest.raises(ValueError, match="expected"):
        scheme.allowed_transitions(tags, name)


def test_gold_tags_are_all_that_fit_the_marks_on_both_sides():
    gold = WORD_TAGS.gold_tags(np.array([CUT, JOIN, CUT, CUT, FREE, FREE, JOIN]))
    names = ["".join(np.array(list("SBIE"))[row]) for row in gold]
    assert names == ["B", "E", "S", "SB", "SBIE", "BI", "E"]
