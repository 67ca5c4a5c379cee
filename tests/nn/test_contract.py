"""What every embedder, encoder and objective must do. A new row of their tables is tested here."""

import itertools
import pickle

import numpy as np
import pytest

import seqlabel
from seqlabel.corpus.lines import read_lines
from seqlabel.features import FEATURES
from seqlabel.nn.encoders import ENCODERS
from seqlabel.nn.objectives import OBJECTIVES
from seqlabel.tasks import task_of
from seqlabel.training.embedders import InitialParts
from seqlabel.training.learner import Learner
from seqlabel.training.process_group import ProcessGroup
from tests import tiny, toy
from tests.rows import units_of

# Each part comes once at least, and so does each pair of an encoder and an objective.
_ROUND = [(feature,) for feature in FEATURES]
PAIRS = [(("char",), *pair) for pair in itertools.product(ENCODERS, OBJECTIVES)]
EMBEDDERS = [(names, "window", "softmax") for names in _ROUND]
MIXED = [
    (names, encoder, objective)
    for names, encoder, objective in zip(
        _ROUND, itertools.cycle(ENCODERS), itertools.cycle(OBJECTIVES), strict=False
    )
]
CASES = [("words", *case) for case in dict.fromkeys(PAIRS + EMBEDDERS)]
CASES += [(task, *case) for task in ("sentences", "entities") for case in MIXED]
CASES += [(task, *case) for task in ("pos", "roles") for case in MIXED[:5]]

# These say too little by themselves, in the task, so they come with the characters.
WEAK = {"words": {"ngram", "place", "shape", "usage"}, "sentences": {"lexicon", "place", "usage"}}
WEAK["entities"] = {"lexicon", "place", "shape", "usage"}
_OF_ROLES = ("predicate", "distance")


def name_of(case):
    return "-".join([case[0], *case[1], *case[2:]])


def recipe(task, names, encoder, objective, epochs=4):
    weak = (*WEAK.get(task, ()), "column", "layout", *_OF_ROLES)
    is_weak = names[0] in weak or task in ("pos", "roles")
    names = {*names, *["char"] * is_weak, *_OF_ROLES * (task == "roles")}
    return {
        "task": task,
        "segmenter": "zh-words-open" if task in ("words", "sentences") else "",
        "embedders": {
            name: tiny.embedder() if name == "transformer" else {"width": 16}
            for name in sorted(names)
        },
        "encoder": {"kind": encoder, "hidden": 32},
        "objective": objective,
        "training": {"epochs": epochs, "min_batches": 20, "learning_rate": 0.02},
    }


@pytest.fixture(scope="module")
def files(toy_train, toy_test):
    def write(name, paragraphs):
        path = toy_train.with_name(name)
        path.write_text("\n\n".join(map("\n".join, paragraphs)), encoding="utf-8")
        return path

    sentences = write("en-train", toy.paragraphs(100, 0)), write("en-test", toy.paragraphs(20, 1))
    return {"words": (toy_train, toy_test), "sentences": sentences} | {
        task: [
            toy.write_clauses(toy_train.with_name(f"{task}{seed}"), toy.clauses(count, seed), task)
            for seed, count in enumerate((200, 30))
        ]
        for task in ("entities", "pos", "roles")
    }


@pytest.fixture(scope="class")
def model(case, files):
    return seqlabel.train(recipe(*case), train=files[case[0]][0], device="cpu")


@pytest.mark.parametrize("case", CASES, ids=name_of, scope="class")
class TestEveryPart:
    def test_learns(self, case, model, files):
        assert seqlabel.evaluate(model, files[case[0]][1])["f1"] > 88

    def test_every_parameter_gets_a_gradient(self, case, model, files):
        own = model.data.recipe
        sentences = task_of(own).examples.read(files[case[0]][1], None, None, {}).sentences
        given = InitialParts(None, {}, model.data.segmenter, model.data.segment)
        learner = Learner(own, sentences, set(), given, ProcessGroup("cpu"))
        every = np.concatenate(learner.batcher.deal(np.random.default_rng(0)))
        learner.batcher.loss(learner.network, every)[0].backward()
        for name, parameter in learner.network.named_parameters():
            is_idle = name.endswith("going_on") and case[0] != "words"  # no tokens share a piece
            assert (parameter.grad.abs().sum() > 0) != is_idle, name

    def test_a_batch_scores_as_its_members_do_alone_and_as_torch_does(self, case, model):
        def scores(model, *texts):
            if case[0] == "sentences":
                return np.tanh(
                    model.predictor.classifier.boundary_logits("\n\n".join(texts))[1] / 10
                )
            rows = [t if case[0] == "words" else t.split() for t in texts]
            return model.predictor.scorer.scores(units_of(rows, model.data.normaliser))

        texts = ["我们在北京。他看书", "他", "研究生命的问题。好", "Dr.Hill?We"]
        if case[0] != "words":
            texts = ["We met Dr. Hill. She met 2.5 bakers!", "No", "他。They met."]
        batch = scores(model, *texts)
        alone = np.concatenate([scores(model, text) for text in texts])
        np.testing.assert_allclose(batch, alone, atol=1e-3)
        np.testing.assert_allclose(
            batch, scores(model.with_options(device="cpu"), *texts), atol=0.1
        )

    def test_is_the_same_once_reloaded(self, case, model, files, tmp_path):
        text = files[case[0]][1].read_text(encoding="utf-8")[:500] + " 鑫\ud800 x\0"
        text = text.replace(" ", "") if case[0] == "words" else text.replace("\n", " ")
        model.save(tmp_path / "model")
        spans = model.spans(text)
        assert seqlabel.load(tmp_path / "model").spans(text) == spans
        assert pickle.loads(pickle.dumps(model)).split(text) == [span.text for span in spans]
        assert "".join(span.text for span in spans).split() == "".join(model.split(text)).split()
        has_probabilities = case[3] in ("softmax", "crf")
        assert all(0 < s.score <= 1 if has_probabilities else s.score is None for s in spans)


def test_windows_of_characters_take_embedders_of_words(files):
    table = recipe("sentences", ("word", "place"), "conv", "crf") | {
        "task": {"kind": "sentences", "unit": "char"}
    }
    model = seqlabel.train(table, train=files["sentences"][0], device="cpu")
    assert seqlabel.evaluate(model, files["sentences"][1])["f1"] > 95


@pytest.fixture(scope="module")
def news(corpora, tmp_path_factory):
    lines = itertools.islice(read_lines(corpora / "pku" / "train-substitute.txt.xz"), 200)
    return toy.write(tmp_path_factory.mktemp("news") / "train.txt", map(str.split, lines))


@pytest.mark.parametrize("case", MIXED, ids=lambda case: name_of(("words", *case)))
def test_every_part_learns_real_text(news, case):
    """A cut after every character scores 33."""
    table = recipe("words", *case, epochs=2)
    table["training"] |= {"learning_rate": 0.02, "min_batches": 30}
    assert seqlabel.train(table, train=news, device="cpu").card["scores"]["dev"]["f1"] > 55
