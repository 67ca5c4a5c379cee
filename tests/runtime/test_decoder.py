"""The decoder against an enumeration of all the paths that the marks allow."""

import itertools
import types

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from seqlabel.runtime.decoder import Decoder
from seqlabel.text.marks import CUT, FREE, JOIN, SPACE
from seqlabel.text.normalise import Normaliser
from seqlabel.text.records import records_of, view
from seqlabel.text.rows import Rows
from seqlabel.text.tags import GOES_ON, OPENS, Tagset

DATA = types.SimpleNamespace(normaliser=Normaliser(np.arange(128, dtype=np.uint32)))
TAGSETS = {name: Tagset("X", name) for name in ("SBIE", "BIES", "BIOES")}
TAGSETS |= {name: Tagset("XY", name) for name in ("BIO", "plain")}


def spelled(tagset, path):
    edges = [at for at, tag in enumerate(path) if tagset.kinds[tag] != GOES_ON]
    pairs = itertools.pairwise([*edges, len(path)])
    return {
        (a, b, tagset.label_numbers[path[a]]) for a, b in pairs if tagset.kinds[path[a]] == OPENS
    }


def keeps_to(tagset, path, marks):
    """No span begins at a JOIN or closes before one. If spans cover, one begins at each CUT."""
    return all(
        not (mark == JOIN and (tagset.opens[tag] or (tagset.closes[before] and not tagset.covers)))
        and not (mark == CUT and tagset.covers and not tagset.opens[tag])
        for before, tag, mark in zip(path, path[1:], marks[1:], strict=False)
    )


@pytest.mark.parametrize("name", TAGSETS)
@pytest.mark.parametrize("kind", ["transitions", "edges", "none"])
def test_spans_are_those_of_the_best_allowed_path_with_their_probabilities(engine, name, kind):
    tagset = TAGSETS[name]
    choices = [FREE, CUT, SPACE] + [JOIN] * (name != "plain")

    @settings(max_examples=25)
    @given(
        st.lists(st.sampled_from(choices), max_size=4),
        st.integers(0, 99),
        st.sampled_from([1, 400]),
    )
    def check(marks, seed, scale):
        random, allowed = np.random.default_rng(seed), tagset.allowed_transitions
        places = [at for at, mark in enumerate(marks) if mark != SPACE]
        shape = (len(places), *[len(allowed)] * (kind == "edges"), len(tagset))
        scores = scale * random.normal(size=shape)
        learnt = scale * random.normal(size=allowed.shape) * (kind != "none")
        transitions = np.where(allowed, learnt, -np.inf)
        scorer = types.SimpleNamespace(
            data=DATA,
            transitions=transitions,
            has_probabilities=True,
            scores=lambda _: scores.copy(),
        )
        text = "a" * len(marks)
        rows = Rows(text, bytearray(marks), records_of([0, 0], [0, len(text)]))
        found = view(Decoder(scorer, tagset, spaces_end_rows=False).decode(rows, weigh=True))

        totals = {}
        for path in itertools.product(range(len(tagset)), repeat=len(places)):
            if keeps_to(tagset, path, [marks[at] for at in places]):
                steps = list(itertools.pairwise([-1, *path, -1]))
                own = (
                    scores[at][step if kind == "edges" else step[1]]
                    for at, step in enumerate(steps[:-1])
                )
                totals[path] = sum(own) + sum(transitions[step] for step in steps)
        best = sorted(spelled(tagset, max(totals, key=totals.get)))
        expected = [(places[a], places[b - 1] + 1, label, 1) for a, b, label in best]
        assert [record[:4] for record in found.tolist()] == expected
        whole = np.logaddexp.reduce(list(totals.values()))
        for span, score in zip(best, found["score"], strict=True):
            with_it = [total for path, total in totals.items() if span in spelled(tagset, path)]
            assert score == pytest.approx(np.exp(np.logaddexp.reduce(with_it) - whole), abs=1e-5)

    check()
