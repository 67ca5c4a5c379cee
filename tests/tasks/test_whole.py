"""Classification, ranking and translation, from Python."""

import math
import pickle
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings

import seqlabel
from seqlabel import bundled
from seqlabel.errors import InputError, OptionError
from seqlabel.nn.losses import Pairwise
from seqlabel.tasks.whole import predict as whole
from seqlabel.training.checkpoint import Checkpoint
from tests import toy_texts
from tests.strategies import texts as any_text

RECIPES = sorted(name for name in bundled.recipes() if name.split("-")[0] in toy_texts.ROWS)
ONE_OF_EACH = ["classify-fnn", "rank-dnn", "translate-attention"]
TEXTS = ["足球", "今天股票市场非常好，我们已经买了", "台风 cat", "?", "the red dog sees Ada"]


def outputs(model, texts):
    kind = model.predictor.call
    if kind == "classify":
        labels = model.predictor.options.labels
        return [[each.probabilities[label] for label in labels] for each in model.classify(texts)]
    return model.encode(texts) if kind == "rank" else model.translate(texts)


def assert_alike(found, expected):
    if isinstance(expected[0], str):
        assert found == expected
    else:
        np.testing.assert_allclose(found, expected, atol=1e-5)


@pytest.mark.parametrize("recipe", RECIPES)
def test_each_recipe_learns_and_a_batch_changes_nothing(recipe, text_model, tmp_path):
    model = seqlabel.load(text_model(recipe))
    gold = toy_texts.write(tmp_path / "test.tsv", toy_texts.ROWS[model.predictor.call](90, seed=1))
    assert seqlabel.evaluate(model, gold)[model.task.evaluator.main_scores[0]] > 90
    together = outputs(model, TEXTS)
    assert_alike([outputs(model, [text])[0] for text in TEXTS], together)
    assert_alike(outputs(pickle.loads(pickle.dumps(model)), TEXTS), together)
    assert len(outputs(model, [])) == 0


def test_classifiers_and_rankers_predict_without_torch(text_model):
    code = f"""
import seqlabel, sys
seqlabel.load({str(text_model("classify-fnn"))!r}).classify("a")
seqlabel.load({str(text_model("rank-lstm"))!r}).rank("a", ["b"])
sys.exit("torch" in sys.modules)"""
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize("recipe", ONE_OF_EACH)
@settings(max_examples=25)
@given(text=any_text.filter(str.strip))
def test_any_text_has_an_answer(recipe, text_model, text):
    (found,) = outputs(seqlabel.load(text_model(recipe)), [text])
    assert isinstance(found, str) or np.isfinite(found).all()


@pytest.mark.parametrize("recipe", ONE_OF_EACH)
def test_a_resumed_run_ends_as_an_unbroken_one(recipe, tmp_path, monkeypatch):
    def train(name, **arguments):
        changes = {"training.epochs": 2, "training.holdout": 0.1}
        rows = toy_texts.ROWS[recipe.split("-")[0]](90, seed=0)
        toy_texts.train(recipe, tmp_path, changes, rows, output=tmp_path / name, **arguments)
        return (tmp_path / name).read_bytes()

    def write_and_stop(state, path, write=Checkpoint.write):
        write(state, path)
        raise KeyboardInterrupt

    with monkeypatch.context() as patched:
        patched.setattr(Checkpoint, "write", write_and_stop)
        with pytest.raises(KeyboardInterrupt):
            train("broken")
    assert train("broken", resume=True) == train("whole")


def test_a_prediction_has_all_labels_in_order(text_model):
    found = seqlabel.load(text_model("classify-fnn")).classify("台风今天下雨")
    assert (
        next(iter(found.probabilities.items()))
        == ("天气", found.score)
        == (found.label, found.score)
    )
    assert found.probabilities.keys() == toy_texts.TOPICS.keys()
    assert sum(found.probabilities.values()) == pytest.approx(1)


def test_an_unknown_label_is_named_with_its_line(text_model, write, tmp_path):
    gold = write("sport\t足球比赛冠军\nsprot\t冠军球队比赛\n")
    with pytest.raises(InputError, match=r"line 2: unknown label 'sprot'.*'sport'"):
        seqlabel.evaluate(text_model("classify-fnn"), gold)
    with pytest.raises(InputError, match="line 2: unknown label"):
        toy_texts.train("classify-fnn", tmp_path, dev=gold)


def test_the_golds_fields_may_be_numbered(text_model, write):
    gold = write("a\t足球比赛冠军\tsport\nb\t冠军球队比赛\tsport\n")
    assert seqlabel.evaluate(text_model("classify-fnn"), gold, fields=[3, 2])["accuracy"] == 100


def test_a_file_sorted_by_label_holds_out_some_of_each(tmp_path):
    rows = sorted(toy_texts.classify(200, seed=0))
    model = toy_texts.train("classify-fnn", tmp_path, {"training.holdout": 0.4}, rows)
    assert model.card["scores"]["dev"]["macro_f1"] > 90


def test_a_classifier_goes_on_with_a_new_label(text_model, tmp_path):
    rows = toy_texts.classify(200, 1) + [("food", "米饭面条")] * 60
    changes = {"training.init_learning_rate": 0.01}
    model = toy_texts.train(
        "classify-fnn", tmp_path, changes, rows, init=text_model("classify-fnn")
    )
    assert [each.label for each in model.classify(["面条米饭", "足球比赛"])] == ["food", "sport"]


@pytest.mark.parametrize("recipe", ["rank-dnn", "translate-lstm"])
def test_going_on_starts_from_the_model(recipe, text_model, tmp_path):
    changes = {"training.init_learning_rate": 1e-9, "training.epochs": 1}
    model = toy_texts.train(recipe, tmp_path, changes, init=text_model(recipe))
    assert_alike(outputs(model, TEXTS), outputs(seqlabel.load(text_model(recipe)), TEXTS))


@pytest.mark.parametrize(
    "changes", [{"task.unit": "token"}, {"embedders.word.width": 8, "embedders.radical.width": 8}]
)
def test_chinese_by_words_and_radicals(tmp_path, changes):
    model = toy_texts.train("classify-fnn", tmp_path, changes)
    assert model.card["recipe"]["segmenter"].startswith("zh-words")
    assert model.classify("银行利率").label == "money"


def test_a_translator_that_goes_on_says_what_it_cannot_write(text_model, tmp_path, capsys):
    base, rows = text_model("translate-lstm"), [("the cat", "le chat €")]
    toy_texts.train(
        "translate-lstm", tmp_path, {"training.epochs": 1}, rows, init=base, progress=True
    )
    assert "cannot learn to write '€'" in capsys.readouterr().err


def test_queries_that_cannot_tell_models_apart_are_not_held_out(tmp_path):
    rows = [*toy_texts.rank(27, seed=0), ("比赛", "银行", 0)]
    assert not toy_texts.train("rank-dnn", tmp_path, {"training.holdout": 0.1}, rows).card["scores"]


def test_ranking_learns_from_clicks_alone(tmp_path):
    clicks = [row[:2] for row in toy_texts.rank(400, seed=0) if row[2]]
    model = toy_texts.train("rank-dnn", tmp_path, {"training.holdout": 0.1}, clicks)
    assert 0 < model.card["scores"]["dev"]["ndcg@3"] < 100
    assert model.rank("足球比赛", ["股票市场", "冠军球队", "台风气温"])[0].index == 1


def test_candidates_are_ordered_by_the_cosines_of_their_vectors(text_model):
    model, documents = seqlabel.load(text_model("rank-dnn")), ["银行", "冠军", "银行", "足球"]
    cosines = model.encode(documents) @ model.encode("足球")
    found = model.rank("足球", iter(documents))
    assert [each.index for each in found] == [3, 1, 0, 2]
    assert [each.score for each in found] == pytest.approx(cosines[[3, 1, 0, 2]], abs=1e-5)
    assert found[0] == seqlabel.Candidate(3, "足球", 1.0)


def test_an_ensemble_joins_unlike_translators(text_model, tmp_path):
    model = seqlabel.load(text_model("translate-lstm"))
    joined = model.with_options(ensemble=[text_model("translate-attention")], beam=2)
    assert joined.translate(["Ada sees the cat", " "]) == ["Adé voit le chat", ""]
    other = toy_texts.train(
        "translate-lstm", tmp_path, {"training.epochs": 1}, [("a b", "c d")] * 9
    )
    for stranger in (other, "zh-words"):
        with pytest.raises(OptionError, match="the same pieces"):
            model.with_options(ensemble=[stranger])


@pytest.mark.parametrize(
    ("recipe", "call", "error", "message"),
    [
        ("classify-fnn", lambda m: m.classify(["a", " "]), InputError, "index 1 is empty"),
        ("classify-fnn", lambda m: m.classify([None]), TypeError, "not NoneType"),
        ("classify-fnn", lambda m: m.split("a"), OptionError, "Use its method classify"),
        ("classify-fnn", lambda m: m.with_options(beam=2), OptionError, "no option beam"),
        ("rank-dnn", lambda m: m.rank("", ["a"]), InputError, "query is empty"),
        ("rank-dnn", lambda m: m.rank("a", "b"), TypeError, "not one string"),
        ("rank-dnn", lambda m: m.translate("a"), OptionError, "Use its method rank"),
        ("translate-lstm", lambda m: m.translate("a" * 1001), InputError, "1,000 at most"),
        ("translate-lstm", lambda m: m.with_options(beam=0), OptionError, "beam is 0"),
    ],
)
def test_a_misuse_is_explained(text_model, recipe, call, error, message):
    with pytest.raises(error, match=message):
        call(seqlabel.load(text_model(recipe)))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"objective": "crf"}, "objective.kind"),
        ({"encoder.kind": "tensor"}, "tensor encoder"),
        ({"head.poolng": "max"}, "pooling"),
    ],
)
def test_a_recipe_that_does_not_fit_is_refused(tmp_path, changes, message):
    with pytest.raises(OptionError, match=message):
        toy_texts.train("classify-fnn", tmp_path, changes)


@pytest.mark.parametrize("recipe", ["classify-fnn", "classify-lstm"])
def test_a_long_text_is_pooled_in_stretches(recipe, text_model, monkeypatch):
    model, texts = seqlabel.load(text_model(recipe)), ["足球比赛冠军", "股票银行利率"]
    odds = [
        math.log(each.probabilities["sport"] / each.probabilities["money"])
        for each in model.classify(texts)
    ]
    monkeypatch.setattr(whole, "STRETCH", 6)
    both = model.classify("".join(texts)).probabilities
    assert math.log(both["sport"] / both["money"]) == pytest.approx(sum(odds) / 2, abs=1e-3)


def test_a_query_with_many_documents_is_trained_on_in_groups(tmp_path, monkeypatch):
    sizes, forward = [], Pairwise.forward

    def watched(loss, queries, documents, *rest):
        sizes.append(len(documents))
        return forward(loss, queries, documents, *rest)

    monkeypatch.setattr(Pairwise, "forward", watched)
    rows = [("足球", f"比赛{number}", number % 3) for number in range(3000)]
    toy_texts.train("rank-dnn", tmp_path, {"training.epochs": 1}, rows)
    assert (sum(sizes), max(sizes)) == (3000, 500)
