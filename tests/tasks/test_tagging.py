"""Entities, parts of speech and roles, on made-up clauses."""

import functools
import itertools
import json
import random

import numpy as np
import pytest
from hypothesis import given, settings
from seqeval import metrics, scheme

import seqlabel
from seqlabel import OptionError, kernel
from seqlabel.runtime import batching
from seqlabel.tasks.roles import predict as roles
from seqlabel.text.tags import bio_of, segments_of
from tests import toy
from tests.rows import units_of
from tests.strategies import texts

RECIPES = {"entities": "entities-fast", "pos": "pos-fast", "roles": "roles-bilstm"}
SMALL = {"encoder.hidden": 32, "training.epochs": 6, "training.learning_rate": 0.02}


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clauses")

    @functools.cache
    def trained(task, language="en", unit="auto"):
        names = toy.NAMES if language == "en" else toy.CHINESE_NAMES
        path = toy.write_clauses(folder / task, toy.clauses(200, 0, names), task)
        plain = {"embedders.lexicon.sources": ["train"]} if language == "zh" else {}
        is_by_char = unit == "char" or (task, language) == ("entities", "zh")
        return toy.train(
            path, SMALL | {"task.unit": unit} | (plain if is_by_char else {}), RECIPES[task]
        )

    return trained


def labelled(spans):
    return [(span.text, span.label) for span in spans]


EVERY = [
    ("entities", "en"),
    ("entities", "zh"),
    ("pos", "en"),
    ("pos", "zh"),
    ("pos", "zh", "char"),
]
EVERY += [("roles", "en"), ("roles", "zh", "char")]


@pytest.mark.parametrize("case", EVERY, ids="-".join)
def test_any_text_gives_spans_of_itself(trained, case):
    model = trained(*case)

    @given(texts)
    @settings(max_examples=40)
    def check(text):
        spans = model.spans(text)
        assert all(text[s.start : s.end] == s.text == s.text.strip() != "" for s in spans)
        assert all(0 <= span.score <= 1 for span in spans)
        if case[0] == "pos":
            assert "".join("".join(span.text for span in spans).split()) == "".join(text.split())
        for tokens in (text.split(" "), list(text)):
            assert len(model.tag(tokens)) == len(tokens)

    check()


def test_the_data_settles_the_unit_the_labels_and_the_segmenter(trained):
    def facts(*case):
        recipe = trained(*case).card["recipe"]
        return recipe["task"]["unit"], "char" in recipe["embedders"], "segmenter" in recipe

    assert facts("entities", "en") == ("token", False, False)
    assert facts("entities", "zh") == ("char", True, False)
    assert facts("pos", "zh") == ("token", False, True)
    assert trained("entities").card["recipe"]["task"]["labels"] == ["LOC", "PER"]


def test_entities_in_raw_and_in_tokenised_text(trained):
    english, chinese = trained("entities"), trained("entities", "zh")
    found = english.spans("Tom  Hill left\nNew York. Ada saw Oslo.")
    assert labelled(found) == [
        ("Tom  Hill", "PER"),
        ("New York", "LOC"),
        ("Ada", "PER"),
        ("Oslo", "LOC"),
    ]
    assert english.tag(["Ada", "left", "New", "York"]) == ["B-PER", "O", "B-LOC", "I-LOC"]
    assert labelled(chinese.spans("\n 张三看见北京 大学。")) == [
        ("张三", "PER"),
        ("北京 大学", "ORG"),
    ]
    assert chinese.tag("张三看见北京。") == ["B-PER", "I-PER", "O", "O", "B-LOC", "I-LOC", "O"]
    assert chinese.tag(["张三", "看见", "北京", "大学"]) == ["B-PER", "O", "B-ORG", "I-ORG"]
    with pytest.raises(TypeError, match="for raw text, use spans"):
        english.tag("Ada left")


def test_no_span_cuts_a_given_token_or_a_character(trained):
    model = trained("entities", "zh")
    assert "张三" not in model.with_options(tokenised=True).split("张三看 见 北京 。")
    assert "张三" not in model.split("张三\u0301看见北京。")


@pytest.mark.parametrize("unit", ["auto", "char"])
def test_parts_of_speech_of_raw_chinese(trained, unit):
    model = trained("pos", "zh", unit)
    expected = [("北京", "PROPN"), ("喜欢", "VERB"), ("乌鲁木齐", "PROPN"), ("。", "PUNCT")]
    assert labelled(model.spans("北京喜欢乌鲁木齐。")) == expected
    assert model.tag([word for word, _ in expected]) == [tag for _, tag in expected]


def test_user_words_reach_the_segmenter(trained):
    assert "京喜" in trained("pos", "zh").with_options(user_words=["京喜"]).split("北京喜欢")
    with pytest.raises(OptionError, match="no segmenter"):
        trained("pos").with_options(user_words=["a"])


@pytest.mark.parametrize("case", [("entities", "zh"), ("pos", "zh", "char"), ("entities", "en")])
def test_a_long_sequence_is_decoded_in_stretches(trained, monkeypatch, case):
    names, joiner = (toy.NAMES, " ") if case[1] == "en" else (toy.CHINESE_NAMES, "")
    text = joiner.join(each[0] for clause in toy.clauses(60, 1, names) for each in clause[:-1])
    whole = labelled(trained(*case).spans(text))
    monkeypatch.setattr(batching, "STRETCH", 130)
    monkeypatch.setattr(batching, "MARGIN", 60)
    cut = trained(*case).spans(text)
    assert all(a.end <= b.start for a, b in itertools.pairwise(cut))
    assert labelled(cut) == whole


def test_the_kernel_scores_tokens_as_numpy_does(native, trained, monkeypatch):
    model = trained("pos")
    words = [each[0] for clause in toy.clauses(150, 2) for each in clause]
    rows = [words[:1], words[:256], words[:513], ["Ü", "a" * 40, "𠮷\ud800", " ", "\0", "a b"]]
    units = units_of(rows, model.data.normaliser)
    assert model.predictor.scorer.network
    expected = model.spans(" ".join(words))
    monkeypatch.setattr(kernel, "native", None)
    plain = seqlabel.Model(model.data)
    assert np.array_equal(
        model.predictor.scorer.scores(units), plain.predictor.scorer.scores(units)
    )
    found = plain.spans(" ".join(words))
    assert labelled(found) == labelled(expected)
    assert [span.score for span in found] == pytest.approx([span.score for span in expected])


def test_frames_have_given_or_found_predicates(trained):
    model, text = trained("roles"), "Ada met Tom Hill today. Oslo saw Ada."
    first, second = model.frames(text)
    assert labelled([first.predicate, second.predicate]) == [("met", "V"), ("saw", "V")]
    assert labelled(first.arguments) == [("Ada", "A0"), ("Tom Hill", "A1"), ("today", "TMP")]
    for predicates in (["saw"], [text.index("saw") + 1], "saw"):
        (frame,) = model.frames(text, predicates)
        assert labelled(frame.arguments) == labelled(second.arguments)
    assert model.frames(text, []) == []
    for wrong in ("sa", "ran", 3, 99):
        with pytest.raises(OptionError, match="no word of the text"):
            model.frames(text, [wrong])
    with pytest.raises(OptionError, match="knows no predicates"):
        trained("pos").frames(text)


def test_v_is_on_the_predicate_and_nowhere_else(trained):
    model, tokens = trained("roles"), ["Ada", "met", "Tom", "Hill", "."]
    assert model.tag(tokens, predicate=1) == ["B-A0", "B-V", "B-A1", "I-A1", "O"]
    assert model.tag(tokens) == ["O", "B-V", "O", "O", "O"]
    for predicate in range(5):
        found = model.tag(tokens, predicate=predicate)
        assert [at for at, tag in enumerate(found) if tag == "B-V"] == [predicate]
    with pytest.raises(OptionError, match="index of one of 5 tokens"):
        model.tag(tokens, predicate=5)


def test_arguments_are_sought_within_reach(trained, monkeypatch):
    monkeypatch.setattr(roles, "REACH", 1)
    found = trained("roles").tag(["Tom", "Hill", "met", "Ada", "today"], predicate=2)
    assert (found[0], found[2], found[4]) == ("O", "B-V", "O")


def test_roles_are_scored_without_v(trained, write):
    gold = "1 Ada X _ B-A0\n2 met X _ B-V\n3 Oslo X _ B-A2\n4 . X _ O\n"
    scores = seqlabel.evaluate(trained("roles"), write(gold))
    assert (scores["f1"], scores["found_f1"], scores["predicate_f1"]) == (50, 50, 100)
    assert (scores["f1:A0"], scores["precision:A1"], scores["recall:A2"]) == (100, 0, 0)


@pytest.mark.parametrize("strict", [False, True])
def test_scores_equal_seqevals(trained, write, strict):
    model, draw = trained("entities"), random.Random(0)
    tokens = [[each[0] for each in clause] for clause in toy.clauses(80, 3)]
    found = list(map(model.tag, tokens))
    noise = ["O", "B-PER", "I-PER", "I-LOC", "B-ORG"]
    gold = [[draw.choice(noise) if draw.random() < 0.2 else tag for tag in own] for own in found]
    blocks = ("\n".join(map("{} {}".format, *pair)) for pair in zip(tokens, gold, strict=True))
    scores = seqlabel.evaluate(model, write("\n\n".join(blocks)), strict=strict)
    mode = {"mode": "strict", "scheme": scheme.IOB2} if strict else {}
    report = metrics.classification_report(gold, found, output_dict=True, zero_division=0, **mode)
    for label in ("micro avg", "PER", "LOC", "ORG"):
        suffix = "" if label == "micro avg" else f":{label}"
        for ours, theirs in (("precision",) * 2, ("recall",) * 2, ("f1", "f1-score")):
            assert scores[ours + suffix] == pytest.approx(100 * report[label][theirs])
    mended = [bio_of(segments_of(own), len(own)) for own in gold]
    assert scores["accuracy"] == pytest.approx(100 * metrics.accuracy_score(mended, found))


@pytest.mark.parametrize("encoder", ["window", "tensor"])
def test_training_goes_on_from_a_model_and_adds_labels(tmp_path, encoder):
    def train(names, base=None, **more):
        path = toy.write_clauses(tmp_path / "train", toy.clauses(200, 0, names), "entities")
        own = SMALL | {"encoder.kind": encoder, "training.init_learning_rate": 0.01}
        return toy.train(path, own | more, "entities-fast", init=base)

    base, names = train(toy.NAMES), toy.NAMES | {"ANIMAL": ["Rex", "Black Beauty"]}
    untaught = train(names, base, **{"training.init_learning_rate": 1e-9})
    assert untaught.card["recipe"]["task"]["labels"] == ["LOC", "PER", "ANIMAL"]
    assert labelled(untaught.spans("Tom Hill left Oslo.")) == [("Tom Hill", "PER"), ("Oslo", "LOC")]
    assert labelled(train(names, base).spans("Rex left Oslo.")) == [
        ("Rex", "ANIMAL"),
        ("Oslo", "LOC"),
    ]


def test_a_column_is_a_feature_and_may_be_absent(write):
    draw = random.Random(0)
    rows = [
        draw.choice(["x N B-NP", "x V O", "it N B-NP"]) + "\n" * draw.randint(1, 2)
        for _ in range(900)
    ]
    model = toy.train(write("".join(rows)), SMALL, "chunks-bilstm")
    assert model.tag(["x", "x"], columns={2: ["V", "N"]}) == ["O", "B-NP"]
    assert model.tag(["it"]) == ["B-NP"]
    with pytest.raises(OptionError, match="column 2 has 1 values"):
        model.tag(["x", "x"], columns={2: ["V"]})


def test_offsets_train_though_they_cut_tokens_and_overlap(write):
    spans = [[0, 3, "PER"], [9, 17, "LOC"], [13, 17, "LOC"], [18, 22, "LOC"]]
    line = json.dumps({"text": "Ada left New York Osloish.", "spans": spans})
    model = toy.train(path := write(f"{line}\n" * 50), SMALL, "entities-fast")
    assert model.tag(["Ada", "left", "New", "York", "Oslo", "ish", "."])[2:5] == [
        "B-LOC",
        "I-LOC",
        "B-LOC",
    ]
    assert seqlabel.evaluate(model, path)["recall"] == 50


def test_words_and_sentences_tag_given_units_too(zh_words):
    assert zh_words.tag("我们在北京") == ["B-WORD", "I-WORD", "B-WORD", "B-WORD", "I-WORD"]
    found = seqlabel.load("sentences").tag(["It", "rained.", "We", "left."])
    assert found == ["B-SENTENCE", "I-SENTENCE"] * 2
