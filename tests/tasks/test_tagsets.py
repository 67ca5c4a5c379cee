"""One tagger that learns both UPOS and a language's own parts of speech."""

import numpy as np
import pytest

import seqlabel
from seqlabel.errors import OptionError
from seqlabel.tasks.base.scorers import scorer_for
from seqlabel.tasks.pos.examples import PosExamples
from seqlabel.tasks.pos.predict import PosPredictor
from seqlabel.text.tags import PLAIN, Tagset
from seqlabel.text.units import Units, code_points

UPOS = ["毛/PROPN 泽东/PROPN 去/VERB 北京/PROPN", "他/PRON 读/VERB 书/NOUN"]
XPOS = ["毛泽东/nr 去/v 北京/ns", "他/r 读/v 书/n"]
SETTINGS = {
    "segmenter": "zh-words-open",
    "task.xpos": "own",
    "task.xpos_grain": "coarse",
    "encoder.hidden": 32,
    "training.epochs": 2,
    "training.min_batches": 30,
    "training.learning_rate": 0.02,
}


def corpus(folder, name, lines):
    (path := folder / name).write_text("\n".join(lines * 8), encoding="utf-8")
    return path


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tagsets")
    return [corpus(folder, "upos.txt", UPOS), corpus(folder, "xpos.txt", XPOS)]


@pytest.fixture(scope="module")
def model(files):
    return seqlabel.train("pos-fast", train=files, dev=files[1], settings=SETTINGS)


def slashed(model, text):
    return " ".join(f"{span.text}/{span.label}" for span in model.spans(text))


def test_each_tagset_has_its_own_labels_and_grain(model, tmp_path):
    model.save(tmp_path / "model")
    own = seqlabel.load(tmp_path / "model").with_options(tagset="own")
    assert slashed(model, "毛泽东去北京") == UPOS[0]
    assert slashed(own, "毛泽东去北京") == XPOS[0]
    assert slashed(own.with_options(tagset="upos"), "毛泽东去北京") == UPOS[0]
    assert own.with_options(grain="fine").split("毛泽东去北京") == ["毛", "泽东", "去", "北京"]
    assert set(own.table(["书"]).labels) == {"n", "nr", "ns", "r", "v"}


def test_in_training_a_tag_competes_only_with_its_own_set(model, files):
    recipe, random = model.data.recipe, np.random.default_rng(0)
    labels = np.array(recipe.task.options["labels"])
    for path, is_own in zip(files, (np.char.isupper, np.char.islower), strict=True):
        sentences = PosExamples.read(path, None, None, {}).sentences
        gold = PosExamples.label(recipe, sentences, model.data, random, None)
        assert (gold.allowed == is_own(labels)).all()


def test_a_tagset_scores_as_its_part_of_the_whole_network(model):
    whole = Tagset(PosPredictor.options_of(model.data.recipe).labels, PLAIN)
    own = model.with_options(tagset="own", device="cpu").predictor
    raw = code_points("他读书")
    units = Units(raw, model.data.normaliser.table[raw], np.array([3]), np.ones(3, int))
    scorer = scorer_for(model.data, whole.allowed_transitions, "token", "cpu")
    tags = [whole.labels.index(label) for label in own.labels]
    np.testing.assert_allclose(own.scorer.scores(units), scorer.scores(units)[:, tags], atol=1e-4)
    edged = np.ix_([*tags, -1], [*tags, -1])
    np.testing.assert_array_equal(own.scorer.transitions, scorer.transitions[edged])


def test_scores_are_of_the_gold_s_tagset_unless_the_user_chose_one(model, files):
    assert [seqlabel.evaluate(model, each)["accuracy"] for each in files] == [100, 100]
    assert seqlabel.evaluate(model.with_options(tagset="upos"), files[1])["accuracy"] == 0


def test_what_a_model_lacks_is_refused(model, files):
    with pytest.raises(OptionError, match=r"no tagset 'UPOS'.*upos"):
        model.with_options(tagset="UPOS")
    with pytest.raises(OptionError, match="one set of tags"):
        seqlabel.load("en-pos").with_options(tagset="jieba")
    with pytest.raises(OptionError, match="overlap"):
        model.with_options(grain="search")
    with pytest.raises(OptionError, match="tensor encoder"):
        seqlabel.train("pos-fast", train=files, settings=SETTINGS | {"encoder.kind": "tensor"})
