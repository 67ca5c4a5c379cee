import pytest

import seqlabel
from seqlabel.features import grades
from tests import toy
from tests.cli.running import run

PARTS = {"研究生": "研究 生", "图书馆": "图书 馆", "中华人民共和国": "中华 人民 共和 国"}
WORDS = [word for word in toy.WORDS if word != "生命"]


def finer(sentences):
    return [[part for word in each for part in PARTS.get(word, word).split()] for each in sentences]


@pytest.fixture(scope="module")
def corpora(tmp_path_factory):
    folder = tmp_path_factory.mktemp("grains")
    return {
        "short": toy.write(folder / "short.txt", finer(toy.sentences(300, 0, WORDS))),
        "long": toy.write(folder / "long.txt", toy.sentences(300, 1, WORDS)),
    }


@pytest.fixture(scope="module")
def model(corpora):
    return toy.train(corpora, {"training.epochs": 4})


@pytest.mark.parametrize("recipe", ["words-closed", "words-crf", "words-mmtnn"])
def test_one_network_learns_standards_that_contradict_each_other(corpora, recipe):
    model = toy.train(corpora, {"training.epochs": 4, "training.learning_rate": 0.03}, recipe)
    scores = model.card["scores"]["dev"]
    assert min(scores["f1:short"], scores["f1:long"]) > 97
    assert model.split("我们在图书馆。") == ["我们", "在", "图书", "馆", "。"]


def test_the_lexicon_counts_the_words_of_each_grain(model):
    lexicon = model.data.features["lexicon"]
    assert lexicon.options.sources == ("train", "train:long")
    values = lexicon.words.look_up(["图书", "图书馆"])
    assert grades.is_training_word(values & 0xFF).tolist() == [True, False]
    assert grades.is_training_word(values >> 8).tolist() == [False, True]


def test_a_rare_training_word_stays_out_of_the_lexicon(write):
    corpus = write("我们 喜欢 书\n" * 3 + "我们 讨论 书\n")
    settings = {"embedders.lexicon.min_count": 2, "training.holdout": 0.0}
    words = toy.train(corpus, settings).data.features["lexicon"].words
    assert {word for word, _ in words.items()} == {"我们", "喜欢"}


def test_training_goes_on_with_the_grains_of_the_model(model, corpora):
    tuned = toy.train(corpora["short"], init=model)
    assert tuned.card["recipe"]["task"]["grains"] == ["short", "long"]
    with pytest.raises(seqlabel.OptionError, match=r"no grain 'lang'.*long"):
        toy.train({"lang": corpora["long"]}, init=model)


def test_the_command_takes_a_grain_before_each_file(corpora, tmp_path):
    output = tmp_path / "model"
    options = [f"--train={grain}={path}" for grain, path in corpora.items()]
    run("train", "words-closed", *options, "--set=training.epochs=1", "-o", output)
    assert seqlabel.load(output).card["recipe"]["task"]["grains"] == ["short", "long"]


@pytest.mark.parametrize("name", ["search", "two words", "2"])
def test_a_grain_needs_a_name_that_can_be_chosen(corpora, name):
    with pytest.raises(seqlabel.OptionError, match="grains is"):
        toy.train({name: corpora["long"]})


def test_only_words_have_grains(corpora):
    with pytest.raises(seqlabel.OptionError, match="only a model of words"):
        toy.train(corpora, recipe="sentences-fast")


def test_variants_are_read_as_the_commoner_character(toy_train, toy_model):
    model = toy.train(toy_train, {"task.variants": True})
    assert model.data.normaliser("瞭解回覆彷彿") == "了解回复仿佛"
    assert seqlabel.load(toy_model).data.normaliser("瞭解") == "瞭解"
