import pytest

import seqlabel
from seqlabel import OptionError, bundled
from seqlabel.store.recipe import Recipe, read_recipe
from tests import toy

SHORTEST = 'task = "words"\nencoder = "window"\nobjective = "crf"\n[embedders.char]\n'


@pytest.mark.parametrize("name", bundled.recipes())
def test_a_recipe_survives_being_a_table(name):
    recipe = read_recipe(name)
    assert Recipe.of(recipe.table()) == recipe


def test_a_setting_takes_an_embedder_out():
    assert list(read_recipe("words-fast", {"embedders.bigram": False}).embedders) == [
        "char",
        "lexicon",
    ]
    with pytest.raises(OptionError, match="Keep at least one"):
        read_recipe("words-radical", {"embedders.radical": False})


def test_a_model_stores_the_defaults_that_it_was_trained_with(write, toy_train):
    path = write(SHORTEST.replace("\n", "\r\n").encode("utf-16"))
    recipe = toy.train(toy_train, {"encoder.size": 3}, recipe=path).card["recipe"]
    assert recipe["encoder"] == {
        "kind": "window",
        "size": 3,
        "hidden": 64,
        "layers": 1,
        "activation": "relu",
        "dropout": 0.0,
    }


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"training.epoch": 1}, "unknown key training.epoch. Did you mean 'epochs'"),
        ({"trainig.epochs": 1}, "Did you mean 'training'"),
        ({"encoder.hiden": 1}, "unknown key encoder.hiden. Did you mean 'hidden'"),
        ({"encoder": "windows"}, "Did you mean 'window'"),
        ({"embedders.bigrams.width": 8}, "Did you mean 'bigram'"),
        ({"task": "word"}, "Did you mean 'words'"),
        ({"training.epochs": 0}, "epochs is 0; expected a whole number from 1"),
        ({"training.epochs": True}, "expected a whole number"),
        ({"training.learning_rate": float("nan")}, "expected a number from"),
        ({"training.refit": "yes"}, "expected true or false"),
        ({"embedders.lexicon.sources": []}, "expected 1 to 4"),
        ({"embedders.lexicon.sources": "train"}, "expected a list of strings"),
        ({"training": 3}, "expected a table"),
        ({"training.epochs.x": 3}, "epochs is a value"),
    ],
)
def test_a_bad_setting_is_refused_before_any_data_is_read(settings, message):
    with pytest.raises(OptionError, match=f"recipe words-closed: .*{message}"):
        seqlabel.train("words-closed", train="absent.txt", settings=settings)


@pytest.mark.parametrize(
    ("content", "message"),
    [("", "task is missing"), (SHORTEST + "width = \n", "not valid TOML.*line 5")],
)
def test_a_bad_file_is_refused(write, content, message):
    with pytest.raises(OptionError, match=f"file.txt: .*{message}"):
        seqlabel.train(write(content), train="absent.txt")


def test_an_unknown_name_gets_a_suggestion():
    with pytest.raises(OptionError, match="Did you mean 'words-fast'"):
        seqlabel.train("word-fast", train="absent.txt")
