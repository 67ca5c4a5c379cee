"""The bundled English taggers on today's names, and the conventions that they were taught."""

import json
from pathlib import Path

import pytest

import seqlabel
from benchmarks.english.gold import reconciled
from seqlabel.text.tags import Segment

REPORTED = Path(__file__).parents[1] / "data/reported-english-entities.jsonl"
CASES = [*map(json.loads, REPORTED.read_text(encoding="utf-8").splitlines())]


@pytest.fixture(scope="module")
def entities():
    return seqlabel.load("en-entities")


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["text"])
def test_reported_names_are_found(entities, case, request):
    """The model has never trained on these."""
    if case.get("missed"):
        request.applymarker(pytest.mark.xfail(reason="a known miss", strict=True))
    assert [[each.text, each.label] for each in entities.spans(case["text"])] == case["entities"]


@pytest.mark.parametrize("style", [str, str.lower, str.title])
def test_names_are_found_in_chat_and_headlines(entities, style):
    found = entities.spans(style("Angela Merkel flew to Nairobi after talks with Microsoft"))
    names = [(each.text.lower(), each.label) for each in found]
    assert names == [("angela merkel", "PER"), ("nairobi", "LOC"), ("microsoft", "ORG")]


@pytest.mark.parametrize("name", ["Spotify", "Shopify", "Nvidia", "TikTok"])
def test_a_company_is_a_proper_noun(name):
    tags = seqlabel.load("en-pos").tag([name, "raised", "its", "prices", "."])
    assert tags == ["PROPN", "VERB", "PRON", "NOUN", "PUNCT"]


@pytest.mark.parametrize(
    ("recipe", "name"), [("entities-fast", "en-entities"), ("pos-fast", "en-pos")]
)
def test_a_model_is_fine_tuned_by_the_recipe_that_it_once_had(recipe, name):
    pytest.importorskip("torch")
    tokens = ["We", "saw", "Zyx"]
    tags = ["O", "O", "B-DRUG"] if name == "en-entities" else ["PRON", "VERB", "DRUG"]
    settings = {"training.epochs": 1, "training.min_batches": 2, "training.holdout": 0}
    model, sentences = name, [{"tokens": tokens, "tags": tags}] * 4
    for _ in range(2):
        model = seqlabel.train(recipe, train=sentences, init=model, settings=settings)
    assert model.data.recipe.encoder.kind == "bilstm"
    assert "DRUG" in model.data.recipe.task.options["labels"]


@pytest.mark.parametrize(
    ("text", "label", "name"),
    [
        ("the United Nations 's", "ORG", ("United Nations", "ORG")),
        ("President Dr. Ada Obi", "PERSON", ("Ada Obi", "PER")),
        ("Golden Gate Bridge", "FAC", ("Golden Gate Bridge", "LOC")),
        ("Slovenian", "LOC", None),
        ("Walkman", "PRODUCT", None),
        ("help@example.org", "ORG", None),
    ],
)
def test_corpora_are_reconciled_to_universal_ner(monkeypatch, text, label, name):
    monkeypatch.setattr("benchmarks.english.gold._nationalities", set)  # read from the treebanks
    tokens = text.split()
    found = reconciled(tokens, [Segment(0, len(tokens), label)])
    assert [(" ".join(tokens[a:b]), own) for a, b, own in found] == ([name] if name else [])


def test_an_arabic_article_is_joined_to_its_name(monkeypatch):
    monkeypatch.setattr("benchmarks.english.gold._nationalities", set)
    tokens = ["Muqtada", "al", "-", "Sadr", "on", "the", "Paris", "-", "Rome", "train"]
    spans = [Segment(0, 2, "PER"), Segment(3, 4, "PER"), Segment(6, 7, "LOC"), Segment(8, 9, "LOC")]
    assert reconciled(tokens, spans) == [Segment(0, 4, "PER"), *spans[2:]]
