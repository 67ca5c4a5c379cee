"""Frames: the limit on core roles, and the network that encodes a sentence once."""

import itertools
from types import SimpleNamespace

import numpy as np
import pytest

import seqlabel
from seqlabel.tasks.roles.decoder import FrameDecoder
from seqlabel.text.normalise import Normaliser
from seqlabel.text.records import records_of_pairs, view
from seqlabel.text.rows import Rows
from seqlabel.text.tags import Tagset, segments_of
from tests.frozen import FROZEN

TAGSET = Tagset(["ARG0", "A1", "C-A1", "V"], "BIO")
NAMES = [f"{place}-{label}" if label else place for place, label in TAGSET.numbers]


def legal_paths(length, predicate):
    for path in itertools.product(range(len(NAMES)), repeat=length):
        tags = [NAMES[tag] for tag in path]
        steps = itertools.pairwise([-1, *path])
        if all(TAGSET.allowed_transitions[step] for step in steps) and (
            [at for at, tag in enumerate(tags) if tag == "B-V"] == [predicate]
        ):
            yield path, segments_of(tags)


@pytest.fixture(scope="module")
def paths():
    return {predicate: list(legal_paths(4, predicate)) for predicate in (0, 2)}


@pytest.mark.parametrize("seed", range(12))
def test_a_frame_is_the_best_in_which_no_core_role_recurs(paths, seed):
    scores = np.random.default_rng(seed).normal(size=(12, len(NAMES)))
    scores[:, [NAMES.index(each) for each in ("B-ARG0", "B-A1", "B-C-A1")]] += 2
    scorer = SimpleNamespace(
        scores=lambda units: scores,
        transitions=np.where(TAGSET.allowed_transitions, 0, -np.inf),
        has_probabilities=True,
        data=SimpleNamespace(normaliser=Normaliser(np.arange(128, dtype=np.uint32))),
    )
    predicates, tokens = [0, 2, 0], records_of_pairs((at, at + 1) for at in range(4))
    rows = Rows("abcd", None, records_of_pairs([(0, 4)] * 3), tokens, np.array(predicates))
    found = view(FrameDecoder(scorer, TAGSET).decode(rows, weigh=True))
    for row, predicate in enumerate(predicates):
        weighed = [
            (np.exp(scores[4 * row + np.arange(4), path].sum()), spans)
            for path, spans in paths[predicate]
        ]
        _, best = max(
            (weight, spans)
            for weight, spans in weighed
            if all([each.label for each in spans].count(role) <= 1 for role in ("ARG0", "A1"))
        )
        own = found[found["row"] == row].tolist()
        assert [(start, end, TAGSET.labels[label]) for start, end, label, *_ in own] == best
        total = sum(weight for weight, _ in weighed)
        shares = [sum(w for w, spans in weighed if each in spans) / total for each in best]
        assert [score for *_, score in own] == pytest.approx(shares, abs=1e-5)


def test_a_head_gives_the_same_frames_without_torch_and_in_any_company():
    pytest.importorskip("torch")
    model = seqlabel.load(FROZEN / "roles-head-1.safetensors")
    texts = ["Ann saw Bob and left.", "Bob saw Ann and left.", "Hello.", "Ann saw Bob and left."]
    found = model.spans(" ".join(texts))
    in_torch = model.with_options(device="cpu").spans(" ".join(texts))
    assert len({each.label for each in found}) > 1
    assert [(s.start, s.end, s.label) for s in found] == [
        (s.start, s.end, s.label) for s in in_torch
    ]
    assert [s.score for s in found] == pytest.approx([s.score for s in in_torch], abs=0.01)
    assert list(model.pipe(texts)) == [model.spans(text) for text in texts]


def test_a_head_needs_the_distance_last():
    pytest.importorskip("torch")
    with pytest.raises(seqlabel.OptionError, match="distance embedder after all the others"):
        seqlabel.train("roles-bilstm", train="unread.tsv", settings={"head.hidden": 8})


@pytest.mark.parametrize(
    ("model", "text", "predicate", "agent", "patient"),
    [
        ("en-roles", "Tim Cook announced a new phone.", "announced", "Tim Cook", "a new phone"),
        ("zh-roles", "警察逮捕了两名嫌疑人。", "逮捕", "警察", "两名嫌疑人"),
        ("zh-roles", "警察逮捕了兩名嫌疑人。", "逮捕", "警察", "兩名嫌疑人"),
    ],
)
def test_a_plain_clause_has_one_frame(model, text, predicate, agent, patient):
    [frame] = seqlabel.load(model).frames(text)
    assert frame.predicate.text == predicate
    assert [(each.label[-1], each.text) for each in frame.arguments] == [
        ("0", agent),
        ("1", patient),
    ]
