"""A model has the terms of the strictest source that went into it."""

import copy
import json

import pytest

import seqlabel
from seqlabel import OptionError
from seqlabel.cli import application
from seqlabel.store.recipe import read_recipe
from seqlabel.terms import sources_of, terms_of
from seqlabel.training.sources import list_sources, recipe_inputs
from tests import toy
from tests.frozen import FROZEN, MODELS

BRIEF = {"training.epochs": 1, "training.min_batches": 2}
pytestmark = pytest.mark.filterwarnings("ignore:the best epoch")


def listed(model):
    return {each["name"]: each["terms"] for each in model.card["sources"]}


def test_a_users_file_is_unknown_until_they_say_otherwise(toy_model, toy_train):
    model = seqlabel.load(toy_model)
    assert (model.terms, model.card["terms"]) == ("unknown", "Unknown for train.txt.")
    ours = toy.train(toy_train, BRIEF, data_terms={toy_train: {"terms": "open", "licence": "CC0"}})
    assert ours.terms == "open"
    assert ours.card["terms"] == "Open: every source allows commercial use, under CC0; Apache-2.0."
    # A recipe that is taken from a model makes no claim about other files.
    assert seqlabel.train(ours.card["recipe"], train=toy_train).terms == "unknown"


@pytest.mark.parametrize(
    ("settings", "data_terms", "train", "dev"),
    [
        ({"card.data_terms": "open"}, None, "open", "open"),
        ({"card.terms": "open"}, None, "open", "open"),
        ({"card.terms": "Free for any use."}, None, "unknown", "unknown"),
        ({}, {"train.txt": "open"}, "open", "unknown"),
        ({}, {"toy*/*.txt": "open", "test.txt": "research"}, "open", "research"),
        ({"card.data_terms": {"test.txt": "research"}}, "open", "open", "research"),
    ],
)
def test_each_way_of_saying_so(toy_train, toy_test, settings, data_terms, train, dev):
    model = toy.train(toy_train, BRIEF | settings, dev=toy_test, data_terms=data_terms)
    assert (listed(model)["train.txt"], listed(model)["test.txt"], model.terms) == (train, dev, dev)


@pytest.mark.parametrize(
    ("data_terms", "message"),
    [("opne", "Did you mean 'open'"), ({"tran.txt": "open"}, "'tran.txt', which is no input")],
)
def test_a_mistyped_declaration_is_refused(toy_train, data_terms, message):
    with pytest.raises(OptionError, match=message):
        toy.train(toy_train, data_terms=data_terms)


def test_an_open_starting_model_does_not_make_research_data_open(toy_train, tmp_path, capsys):
    first, second = str(tmp_path / "first"), str(tmp_path / "second")
    toy.train(toy_train, BRIEF, data_terms="open", output=first)
    arguments = ["train", "words-closed", "--train", str(toy_train), "--init", first, "-o", second]
    arguments += ["--set=training.epochs=1", "--data-terms", "train.txt=research"]
    application("train")(arguments, standalone_mode=False)
    assert "terms: Research use only, because of train.txt.\n" in capsys.readouterr().err
    application("info")(["info", second], standalone_mode=False)
    shown = capsys.readouterr().out
    assert "use: research\n" in shown
    assert "commercial" not in shown


@pytest.mark.parametrize("role", ["init", "segmenter"])
def test_a_model_within_another_binds_it(toy_train, toy_model, tmp_path, role):
    def terms(inner, data_terms):
        if role == "init":
            return toy.train(toy_train, BRIEF, init=inner, data_terms=data_terms).terms
        settings = BRIEF | {"segmenter": inner, "embedders": {"place": {}}}
        return toy.train(toy_train, settings, data_terms=data_terms).terms

    toy.train(toy_train, BRIEF, data_terms="research", output=(research := tmp_path / "research"))
    assert terms(research, {"default": "open", research: "open"}) == "research"
    assert terms(toy_model, "open") == "unknown"
    assert terms(toy_model, {"default": "open", toy_model: "open"}) == "open"


@pytest.mark.parametrize(
    ("embedder", "name", "terms"),
    [
        ({"lexicon": {"sources": ["train", "jieba"]}}, "jieba's dictionary", "open"),
        ({"lexicon": {"sources": ["lists/names.txt"]}}, "names.txt", "unknown"),
        ({"char": {"vectors": "zh-chars"}}, "bert-base-chinese", "open"),
        ({"char": {"vectors": "crawl.vec"}}, "crawl.vec", "unknown"),
        ({"radical": {"source": "kangxi"}}, "Unihan", "open"),
        ({"radical": {"source": "wubi"}}, "pywubi's table", "unknown"),
        ({"transformer": {"model": "google-bert/bert-base-cased"}}, "bert-base-cased", "open"),
        ({"transformer": {"model": "dslim/bert-base-NER"}}, "dslim/bert-base-NER", "research"),
        (
            {"transformer": {"model": "someone/bert-base-cased"}},
            "someone/bert-base-cased",
            "unknown",
        ),
    ],
)
def test_what_an_embedder_reads_is_a_source(embedder, name, terms):
    inputs = list(recipe_inputs(read_recipe("words-crf", {"embedders": embedder})))
    source, _ = list_sources(inputs, {}, "")
    assert (source.name, source.terms) == (name, terms)


CLAIM = "CC BY-SA 4.0, as its training data is, which allows commercial use."


@pytest.mark.parametrize(
    ("card", "terms"),
    [
        ({}, "unknown"),
        ({"terms": CLAIM}, "unknown"),
        ({"terms": f"{CLAIM} Trained on msr: Research use only."}, "research"),
        ({"terms": "CC BY-NC 4.0"}, "research"),
        ({"terms": "Its teacher was tuned on CoNLL-2003. CC BY-SA 4.0."}, "research"),
        ({"terms": CLAIM, "continued_from": {"description": "EWT, CRAFT, WeScience"}}, "research"),
    ],
)
def test_an_old_cards_prose_never_makes_a_model_open(card, terms):
    assert terms_of(card) == terms
    assert "commercial use" not in sources_of(card)[0].licence


def test_the_released_bundled_cards_have_their_true_terms():
    lines = (FROZEN.parent / "cards-0.1.0.jsonl").read_text(encoding="utf-8").splitlines()
    cards = {each["model"]: each["card"] for each in map(json.loads, lines)}
    assert {name: terms_of(card) for name, card in cards.items()} == {
        **dict.fromkeys(["en-pos", "en-roles", "zh-words-open"], "open"),
        **dict.fromkeys(["en-entities", "sentences-open", "zh-roles"], "research"),
    }
    assert terms_of(cards["en-pos"] | {"continued_from": cards["en-pos"]}) == "unknown"


@pytest.mark.parametrize("path", MODELS, ids=lambda path: path.stem)
def test_asking_for_an_old_models_terms_leaves_its_card_alone(path):
    model = seqlabel.load(path)
    card = copy.deepcopy(model.card)
    assert (model.terms, model.card) == ("unknown", card)
