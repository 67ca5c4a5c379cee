import pytest
from hypothesis import given

import seqlabel
from seqlabel import kernel
from seqlabel.features import grades
from tests import toy
from tests.cli.running import run
from tests.strategies import texts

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
    return toy.train(corpora, {"training.epochs": 4, "task.nested": True, "task.technical": True})


@pytest.mark.parametrize("recipe", ["words-closed", "words-crf", "words-mmtnn"])
def test_one_network_learns_standards_that_contradict_each_other(corpora, recipe):
    model = toy.train(corpora, {"training.epochs": 4, "training.learning_rate": 0.03}, recipe)
    scores = model.card["scores"]["dev"]
    assert min(scores["f1:short"], scores["f1:long"]) > 97
    assert model.split("我们在图书馆。") == ["我们", "在", "图书", "馆", "。"]
    assert model.with_options(grain="long").split("我们在图书馆。") == [
        "我们",
        "在",
        "图书馆",
        "。",
    ]


def cuts(model, text):
    return {span.start for span in model.spans(text)}


def test_every_cut_of_a_nested_grain_is_one_of_the_grain_before(engine, model):
    short, long = (model.with_options(grain=grain) for grain in ("short", "long"))
    assert long.split("研究生在图书馆") == ["研究生", "在", "图书馆"]

    @given(texts)
    def check(text):
        assert cuts(long, text) <= cuts(short, text)

    check()


@pytest.mark.parametrize("objective", ["softmax", "crf"])
def test_nesting_holds_against_corpora_that_break_it(native, monkeypatch, corpora, objective):
    """Here the first grain is the longer one, so the second may cut none of its words."""
    settings = {"task.nested": True, "objective.kind": objective}
    model = toy.train(dict(reversed(corpora.items())), settings)
    text = "".join(word for words in toy.sentences(30, 2, WORDS) for word in words)
    compiled = model.with_options(grain="short").spans(text)
    assert {span.start for span in compiled} <= cuts(model, text)
    monkeypatch.setattr(kernel, "native", None)
    for options in ({}, {"device": "cpu"}):
        spans = model.with_options(grain="short", **options).spans(text)
        assert [span.text for span in spans] == [span.text for span in compiled]
        scores = [span.score for span in spans]
        assert scores == pytest.approx([span.score for span in compiled], abs=0.01)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("在图书馆", "在 图书 图书馆 馆"),
        ("书 GPT-4o", "书 GPT GPT-4o 4o"),
        ("iPhone15 3.5%", "iPhone iPhone15 15 3.5 3.5%"),
        ("https://a.cn/b_c", "https https://a.cn/b_c a cn b c"),
    ],
)
def test_search_has_every_grain_and_the_parts_of_compounds(engine, model, text, expected):
    assert model.with_options(grain="search").split(text) == expected.split()


def test_search_adds_a_listed_term_and_the_words_of_its_query(engine, model):
    search = model.with_options(grain="search", preferred_words=["书馆在"], user_words=["在北京"])
    assert model.split("书馆在")[-1] == "在"
    found = search.split("图书馆在北京")
    assert {"图书馆", "在北京", "书馆在", *search.split("书馆在")} <= set(found)


def test_search_gives_one_answer_however_it_is_asked(model):
    search = model.with_options(grain="search")
    lines = ["".join(words) for words in toy.sentences(600, 3, WORDS)]
    assert list(search.pipe(lines[:20])) == [search.spans(line) for line in lines[:20]]
    assert search.table(lines[:20]).start.tolist() == [
        span.start for line in lines[:20] for span in search.spans(line)
    ]
    text = "".join(lines)  # of several stretches
    found = [(span.start, span.end) for span in search.spans(text)]
    assert found == sorted(set(found))
    for grain in ("short", "long"):
        spans = model.with_options(grain=grain).spans(text)
        assert {(span.start, span.end) for span in spans} <= set(found)


def test_what_needs_one_segmentation_refuses_search(model, corpora):
    with pytest.raises(seqlabel.OptionError, match="overlap"):
        seqlabel.evaluate(model.with_options(grain="search"), corpora["long"])


def test_an_unknown_grain_is_refused_with_the_choices(model, toy_model):
    with pytest.raises(seqlabel.OptionError, match=r"no grain 'lang'.*long"):
        model.with_options(grain="lang")
    with pytest.raises(seqlabel.OptionError, match=r"no grain 'coarse'.*zh-words-open"):
        seqlabel.load(toy_model).with_options(grain="coarse")


def test_a_users_word_wins_over_a_technical_token(model, toy_model):
    assert model.split("书GPT-4o") == ["书", "GPT-4o"]
    assert "GPT" in model.with_options(user_words=["GPT"]).split("书GPT-4o")
    assert "a_b" not in seqlabel.load(toy_model).split("书，a_b，书")  # it did not ask for them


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
    run("train", "words-closed", *options, "--set=training.epochs=2", "-o", output)
    assert seqlabel.load(output).card["recipe"]["task"]["grains"] == ["short", "long"]
    options = ["--model", output, "--grain=long", "--pattern=我.+在", "--pattern=。+"]
    assert run("words", *options, stdin="我们在图书馆。。".encode()) == "我们在 图书馆 。。\n"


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
