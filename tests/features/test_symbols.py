"""What the features that spell units mean, and how features meet units of the other kind."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import torch

import seqlabel
from seqlabel import InputError, OptionError
from seqlabel.features import FEATURES
from seqlabel.features.base import UNKNOWN, Bags
from seqlabel.features.views import Views
from seqlabel.nn.embedders.table import TableEmbedder
from seqlabel.runtime.dense.base import Weights
from seqlabel.runtime.dense.embeddings import Embeddings
from seqlabel.store.model_data import ModelData
from seqlabel.text.normalise import Normaliser
from seqlabel.text.units import code_points
from tests import toy
from tests.features.fitting import encode, fit, listed, units


def spelled(name, text, **options):
    feature, _ = fit(name, [text.split()], min_count=1, **options)
    names = [None, *feature.names()]
    bags = feature.encode(units(name, [text]))
    return [[names[id] for id in bags.take(np.array([unit])).ids] for unit in range(len(bags))]


def test_words_and_their_parts():
    assert spelled("trigram", "Cat a")[:2] == [["#ca", "cat", "at#"], ["#a#"]]
    assert spelled("affix", "Cat a", length=2)[:2] == [["c-", "-t", "ca-", "-at"], ["a-", "-a"]]
    assert spelled("word", "New York", order=2, lower=False)[0] == ["New_York"]
    assert spelled("ngram", "甲乙丙丁") == [["甲乙丙"], ["乙丙丁"], [None], [None]]
    assert ["".join(each) for each in spelled("subword", "Walked talks")[:2]] == [
        "▁walked",
        "▁talks",
    ]


@pytest.mark.parametrize(
    ("text", "options", "parts"),
    [
        ("阳好林日a", {}, ["阝日", "女子", "木木", "日", "a"]),
        ("湖", {}, ["氵胡"]),
        ("湖", {"depth": 2}, ["氵古月"]),
        ("湖说說", {"source": "kangxi"}, ["水", "言", "言"]),
        ("明", {"source": "cangjie"}, ["AB"]),
        ("好", {"source": "wubi"}, ["vbg"]),
    ],
)
def test_the_tables_of_radicals(text, options, parts):
    assert list(map("".join, seqlabel.radicals(text, **options))) == parts


def test_radical_ngrams_keep_the_order_of_the_parts():
    assert spelled("radical", "好", order=2) == [["女", "子", "#女", "女子", "子#"]]


def test_a_shuffled_table_has_the_same_parts_on_other_characters():
    text = "好湖阳明他说林妈河想"
    true, first, second = (
        fit("radical", [[text]], min_count=1, depth=2, **options)[0]
        for options in ({}, {"shuffled": True}, {"shuffled": True, "seed": 1})
    )
    expected, found = (list(map(each.parts, text)) for each in (true, first))
    assert sorted(found) == sorted(expected)
    assert first.size == true.size
    assert expected != found != list(map(second.parts, text))
    restored = type(first).restore(first.options, first.arrays())
    assert restored.parts("鲸") == first.parts("鲸") != true.parts("鲸")


@pytest.mark.parametrize("is_folded", [True, False])
def test_a_segmenter_may_tell_the_scripts_apart(toy_train, is_folded):
    model = toy.train(toy_train, {"task.fold_script": is_folded, "training.epochs": 1})
    assert model.data.normaliser("學７") == ("学0" if is_folded else "學0")


def test_a_character_is_taken_apart_as_written_and_the_rest_is_normalised():
    feature, _ = fit("radical", [["说", "言", "0"]], min_count=1)
    raw = code_points("說说７誰")
    bags = listed(feature.encode(Normaliser.fit(raw).units(raw, np.array([4]))))
    id = {name: id for id, name in enumerate(feature.names(), 1)}
    assert id["言"] in bags[0]
    assert bags[1:] == [sorted([id["讠"], id["兑"]]), [id["0"]], [UNKNOWN, id["言"]]]


@pytest.mark.parametrize(
    "table",
    [
        "好 女 子\n孬\t不好\n",
        "# mine\n好:女,子\n孬：不，好",
        ";; -*- coding: utf-8 -*-\nU+597D\t好\t⿰女子[GT]\t⿰x子[J]\nU+5B6C\t孬\t^⿱不好$(GHT)\n",
    ],
)
def test_a_users_table(write, table):
    assert seqlabel.radicals("孬林", source=write(table), depth=2) == [["不", "女", "子"], ["林"]]


def test_a_cycle_in_a_table_ends_and_a_bad_table_is_refused(write):
    assert len(seqlabel.radicals("甲", source=write("甲 " + "甲" * 60), depth=16)[0]) == 3600
    with pytest.raises(InputError, match="line 2: found '你好 女'"):
        seqlabel.radicals("好", source=write("好 女 子\n你好 女\n"))
    with pytest.raises(OptionError, match="Did you mean 'kangxi'"):
        seqlabel.radicals("好", source="kanxi")


def test_a_model_keeps_its_table(write, toy_train):
    table = write("北 甲 乙\n背 甲 乙\n")
    model = toy.train(toy_train, {"embedders": {"radical": {"source": str(table)}}})
    table.unlink()
    model.save(table)
    assert seqlabel.load(table).split("在背京") == ["在", "背京"]


def test_the_report_counts_coverage_and_collisions(write):
    corpus = write("杏呆好好，丫 reregister registerer cat Cat")
    assert seqlabel.report_parts(corpus, source=write("杏 木口\n呆 口木\n好 女子", "table")) == {
        "tokens": 5,
        "types": 4,
        "parts": 5,
        "coverage": 80,
        "type_coverage": 75,
        "collisions": 1,
        "collision_rate": 25,
    }
    report = seqlabel.report_parts(write("abaca acaba cat Cat 好"), source="trigram")
    assert (report["types"], report["collisions"]) == (3, 0)
    assert seqlabel.report_parts(write("xabyabzab xabzabyab"), source="trigram")["collisions"] == 1


@pytest.mark.parametrize("name", ["pku/train-substitute.txt.xz", "msr/train-partial.txt.xz"])
def test_the_components_cover_the_bakeoffs(corpora, name):
    assert seqlabel.report_parts(corpora / name)["coverage"] > 99.5


def test_a_token_has_the_ids_of_its_characters():
    feature, _ = fit("char", [["甲乙a"]], min_count=1)
    (a,), (first,) = encode(feature, "a甲")
    bags = listed(Views(units("word", ["aa 甲"]), None).encode(feature))
    assert bags[:2] == [[a, a], [UNKNOWN, first]]  # with the space before it


def test_a_character_has_the_ids_of_its_word():
    feature, _ = fit("word", [["甲", "aaa", "bb"]], min_count=1)
    (a,), (b,), *_ = encode(feature, "aaa bb")
    views = Views(units("char", ["aaabb", "bb甲"]), lambda text: np.array([0, 3, text.index("甲")]))
    assert listed(views.encode(feature))[:7] == [[a]] * 3 + [[b]] * 4
    places = views.encode(FEATURES["place"](FEATURES["place"].Options()))
    assert "".join("?SBIE"[id] for id in places.ids) == "BIEBEBES"


def test_a_model_holds_its_segmenter_and_its_terms(toy_train, toy_model, tmp_path):
    segmenter = seqlabel.load(toy_model)
    toy.train(toy_train, {"card.terms": "Mine."}, init=segmenter, output=tmp_path / "first")
    settings = {"segmenter": tmp_path / "first", "embedders": {"place": {}}}
    toy.train(toy_train, settings, output=tmp_path / "second")
    (tmp_path / "first").unlink()
    model = seqlabel.load(tmp_path / "second")
    assert model.split("我们在北京") == ["我们", "在", "北京"]
    assert "Mine." in [each["licence"] for each in model.card["sources"]]
    with pytest.raises(OptionError, match="expected a model of words"):
        toy.train(toy_train, settings | {"segmenter": "sentences"})


@pytest.mark.parametrize(
    ("pooling", "expected"),
    [
        ("sum", [[111], [0], [10]]),
        ("mean", [[37], [0], [10]]),
        ("slots", [[100, 11], [0, 0], [10, 0]]),
    ],
)
def test_pooling_in_torch_and_without(engine, pooling, expected):
    feature = FEATURES["place"](FEATURES["place"].Options(width=1, pooling=pooling, slots=2))
    table, bags = (
        np.array([[1.0], [10], [100], [0], [0]]),
        Bags(np.array([2, 0, 1, 1]), np.array([0, 3, 3, 4])),
    )
    embedder = TableEmbedder(feature)
    embedder.vectors.data = torch.tensor(table)
    assert (
        embedder(torch.tensor(bags.ids), torch.tensor([0, 0, 0, 2]), 1, 3)[0].tolist() == expected
    )
    assert without_torch(feature, embedder, bags).tolist() == expected


def test_lstm_pooling_is_the_last_state_of_each_bag_alone(engine):
    torch.manual_seed(0)
    feature = FEATURES["place"](FEATURES["place"].Options(width=5, pooling="lstm"))
    embedder, reference = TableEmbedder(feature), torch.nn.LSTM(5, 5)
    embedder.vectors.data = (10 * embedder.vectors.data).half().float()
    reference.load_state_dict({f"{k}_l0": v for k, v in embedder.lstm.state_dict().items()})
    for lists in ([[1, 2], [], [2, 1], [3], [0, 1, 2, 3, 3], []], [[], []]):
        expected = [reference(embedder.vectors[ids])[0][-1] if ids else 0 for ids in lists]
        expected = torch.stack([each + torch.zeros(5) for each in expected]).detach().numpy()
        owners = np.repeat(np.arange(len(lists)), [len(ids) for ids in lists])
        bags = Bags.of_pairs(owners, np.array([id for ids in lists for id in ids]), len(lists))
        found = embedder(torch.tensor(bags.ids).long(), torch.tensor(owners), 2, len(lists) // 2)
        assert found.flatten(0, 1).detach().numpy() == pytest.approx(expected, abs=1e-6)
        assert without_torch(feature, embedder, bags) == pytest.approx(expected, abs=1e-3)


def without_torch(feature, embedder, bags):
    weights = {f"embedders.0.{name}": each.numpy() for name, each in embedder.state_dict().items()}
    data = ModelData(None, None, {}, weights, b"", {})
    return Embeddings([feature], Weights(data))([bags])


def test_any_window_network_predicts_without_torch(toy_train, tmp_path):
    embedders = {"radical": {"pooling": "slots"}, "trigram": {"pooling": "mean"}}
    embedders["affix"] = {"pooling": "lstm"}
    settings = {"embedders": embedders, "encoder.layers": 2, "encoder.activation": "gelu"}
    toy.train(toy_train, settings | {"objective": "margin"}, output=tmp_path / "model")
    program = (
        "import sys, seqlabel; seqlabel.load(sys.argv[1]).spans('x'); print('torch' in sys.modules)"
    )
    assert (
        subprocess.check_output([sys.executable, "-c", program, tmp_path / "model"]).strip()
        == b"False"
    )


def test_the_example_study_runs(toy_train, toy_test):
    example = Path(__file__).parents[2] / "examples" / "radicals.py"
    lines = subprocess.check_output([sys.executable, example, toy_train, toy_test]).splitlines()
    assert [float(line.split()[2]) > 95 for line in lines[1:]] == [True] * 3
