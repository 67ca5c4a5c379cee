"""What a run says and does about a starting model, and about a score of nothing."""

import pytest

import seqlabel
from seqlabel.store.recipe import Training
from seqlabel.training.checkpoint import Checkpoint
from seqlabel.training.learner import Learner
from tests import toy, toy_texts


@pytest.fixture
def misleading(tmp_path):
    """Each character is a word, so training on it does harm."""
    sentences = [list("".join(each)) for each in toy.sentences(200, 0, toy.WORDS[:25])]
    return toy.write(tmp_path / "characters.txt", sentences)


def test_a_starting_model_that_is_better_on_dev_is_kept(toy_model, toy_test, misleading, capsys):
    output, before = misleading.with_name("model"), seqlabel.evaluate(toy_model, toy_test)
    toy.train(misleading, dev=toy_test, init=toy_model, output=output, progress=True)
    notes, model = capsys.readouterr().err, seqlabel.load(output)
    assert f"starting model: dev f1 {before['f1']:.2f}\n" in notes
    assert "so the starting model is kept" in notes
    assert model.data.fingerprint() == seqlabel.load(toy_model).data.fingerprint()
    assert (model.card["epochs"], model.card["scores"]["dev"]["f1"]) == (0, before["f1"])


def test_so_it_is_after_resuming_and_python_is_warned(toy_model, toy_test, misleading, monkeypatch):
    arguments = {"dev": toy_test, "init": toy_model, "output": misleading.with_name("model")}
    run_epoch, epochs = Learner.run_epoch, []

    def stopped_once(learner, epoch, *rest):
        epochs.append(epoch)
        if epochs == [1, 2]:
            raise KeyboardInterrupt
        return run_epoch(learner, epoch, *rest)

    monkeypatch.setattr(Learner, "run_epoch", stopped_once)
    with pytest.raises(KeyboardInterrupt):
        toy.train(misleading, **arguments)
    with pytest.warns(UserWarning, match="starting model is kept"):
        model = toy.train(misleading, {"card.description": "New."}, resume=True, **arguments)
    assert epochs == [1, 2, 2]
    assert model.data.fingerprint() == seqlabel.load(toy_model).data.fingerprint()


def test_the_tolerance_never_trades_an_epoch_for_one_below_the_start():
    state = Checkpoint({})
    for epoch, score in enumerate([90.5, 90.2, 89.8], 1):
        state.consider(epoch, {"f1": score}, "f1", Training(tolerance=1.0), floor=90.0)
    assert state.best_epoch == 2


@pytest.mark.filterwarnings("ignore:the best epoch")
@pytest.mark.parametrize("recipe", ["classify-fnn", "rank-dnn", "translate-lstm"])
def test_models_of_whole_texts_are_held_to_their_start_too(text_model, tmp_path, capsys, recipe):
    harm = {"training.epochs": 1, "training.holdout": 0.2, "training.init_learning_rate": 0.5}
    model = toy_texts.train(recipe, tmp_path, harm, init=text_model(recipe), progress=True)
    (line,) = [
        each for each in capsys.readouterr().err.splitlines() if each.startswith("starting m")
    ]
    *_, name, score = line.split()
    assert round(model.card["scores"]["dev"][name], 2) >= float(score) > 0


def test_a_dev_score_of_nothing_is_no_silent_success(toy_train, write):
    dev = write("我们在北京研究生命。\n今天天气很好。\n")  # whose lines are read as one word each
    with pytest.warns(UserWarning, match="0 at every epoch.*--format"):
        toy.train(toy_train, dev=dev)


def test_a_run_says_how_it_read_each_file(toy_train, write, capsys):
    dev = write("我们/r 在/p 北京/ns\n今天/t 天气/n 很/d 好/a\n".encode("gb18030"), "dev.txt")
    toy.train(toy_train, {"training.epochs": 1}, dev=dev, progress=True)
    notes = capsys.readouterr().err
    assert "words (spaced, utf-8)\n" in notes
    assert "dev.txt: 2 sentences, 7 words (tagged, gb18030)\n" in notes
