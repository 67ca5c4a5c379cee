import dataclasses

import numpy as np
import pytest
import torch

import seqlabel
from seqlabel import InputError, ModelError, OptionError, OutputError, TrainingError, bundled
from seqlabel.tasks.words.evaluate import WordEvaluator
from seqlabel.training.checkpoint import Checkpoint
from tests import toy
from tests.frozen import FROZEN

REFIT = {"training.epochs": 3, "training.refit": True}


class Killed(BaseException):
    pass


@pytest.fixture
def kill_after(monkeypatch):
    """Stops the next run once it has written so many checkpoints."""

    def arm(count):
        write, written = Checkpoint.write, []

        def write_and_die(state, path):
            written.append(write(state, path))
            if len(written) == count:
                raise Killed

        monkeypatch.setattr(Checkpoint, "write", write_and_die)
        return written

    return arm


def checksum(model):
    return model.data.archive().checksum


def test_training_repeats_and_follows_the_seed(toy_train, toy_model, tmp_path):
    toy.train(toy_train, output=tmp_path / "again")
    assert (tmp_path / "again").read_bytes() == toy_model.read_bytes()
    assert sorted(path.name for path in tmp_path.iterdir()) == ["again", "again.curve.jsonl"]
    other = toy.train(toy_train, {"training.seed": 1}).data.weights["output.weight"]
    assert not np.array_equal(other, seqlabel.load(toy_model).data.weights["output.weight"])


def test_training_is_silent_and_leaves_the_callers_generator_alone(toy_train, capfd):
    before = torch.get_rng_state()
    toy.train(toy_train)
    assert torch.equal(torch.get_rng_state(), before)
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("epochs_done", [1, 3, 4])
def test_a_killed_run_resumes_to_the_same_model(toy_train, write, kill_after, epochs_done):
    expected = toy.train(toy_train, REFIT)
    output = write("the old model")
    written = kill_after(epochs_done)
    with pytest.raises(Killed):
        toy.train(toy_train, REFIT, output=output)
    assert output.read_text() == "the old model"
    assert checksum(toy.train(toy_train, REFIT, output=output, resume=True)) == checksum(expected)
    assert len(written) == 3 + expected.card["epochs"]  # no epoch ran twice


@pytest.mark.parametrize("key", ["lexicon.sources", "radical.source"])
def test_a_run_does_not_resume_on_a_changed_list(toy_train, write, tmp_path, kill_after, key):
    path = write("好 女 子\n")
    settings = {f"embedders.{key}": [path] if key.endswith("s") else path}
    kill_after(1)
    with pytest.raises(Killed):
        toy.train(toy_train, settings, output=tmp_path / "model")
    write("明 日 月\n")
    with pytest.raises(OptionError, match="another word list or table"):
        toy.train(toy_train, settings, output=tmp_path / "model", resume=True)


def test_settings_may_be_numpys_numbers(toy_train):
    settings = {"training.epochs": np.int64(1), "training.learning_rate": np.float64(0.02)}
    training = toy.train(toy_train, settings).card["recipe"]["training"]
    assert (training["epochs"], training["learning_rate"]) == (1, 0.02)


def test_a_run_from_a_replaced_model_resumes_by_its_name(tmp_path, kill_after):
    gold = FROZEN / "runs" / "gold.txt"
    earlier = next(path for path in bundled.replaced_models() if path.stem == "sentences")
    settings = {"training.epochs": 2, "training.epoch_examples": 200, "training.refit": False}
    arguments = {"train": gold, "output": tmp_path / "model", "settings": settings}
    kill_after(1)
    with pytest.raises(Killed):
        seqlabel.train("sentences-fast", init=earlier, **arguments)
    model = seqlabel.train("sentences-fast", init="sentences", resume=True, **arguments)
    assert model.card["continued_from"] == seqlabel.load(earlier).data.card


def test_only_the_same_run_may_resume(toy_train, toy_test, tmp_path, kill_after):
    output = tmp_path / "model"
    kill_after(1)
    with pytest.raises(Killed):
        toy.train(toy_train, output=output)
    with pytest.raises(OptionError, match="another corpus"):
        toy.train(toy_test, output=output, resume=True)
    with pytest.raises(OptionError, match="another recipe"):
        toy.train(toy_train, {"training.seed": 1}, output=output, resume=True)
    checkpoint = tmp_path / "model.checkpoint"
    checkpoint.write_bytes(checkpoint.read_bytes()[:-100])
    with pytest.raises(ModelError, match="damaged"):
        toy.train(toy_train, output=output, resume=True)


@pytest.mark.parametrize(("tolerance", "kept"), [(0, 2), (3, 3)])
def test_the_best_epoch_is_kept(toy_train, monkeypatch, tolerance, kept):
    seen = []

    def score(evaluator, gold, options):
        seen.append(evaluator.predictor.spans("我们在北京"))
        return {"f1": [80, 90, 88, 86][len(seen) - 1]}

    monkeypatch.setattr(WordEvaluator, "score", score)
    model = toy.train(toy_train, {"training.epochs": 4, "training.tolerance": tolerance})
    assert model.card["epochs"] == kept
    assert model.spans("我们在北京") == seen[kept - 1] != seen[kept]


def test_the_end_is_held_out_until_the_refit(tmp_path, write):
    path = toy.write(tmp_path / "train.txt", [*toy.sentences(99, 0), ["鹦鹉", "。"]])
    gold = write("鹦鹉 。\n")
    assert seqlabel.evaluate(toy.train(path), gold)["oov_rate"] == 50
    assert seqlabel.evaluate(toy.train(path, REFIT), gold)["oov_rate"] == 0


def test_a_model_goes_on_from_another(toy_model, toy_test, tmp_path):
    words = ["鹦鹉螺", "飞", "翔", "在", "的", "我们"]
    path = toy.write(tmp_path / "new.txt", toy.sentences(200, 0, words))
    model = toy.train(path, {"training.epochs": 6}, init=toy_model)
    assert seqlabel.evaluate(toy_model, path)["f1"] < 80 < 97 < seqlabel.evaluate(model, path)["f1"]
    assert seqlabel.evaluate(model, toy_test)["f1"] > 90
    assert model.card["continued_from"]["data"][0]["file"] == "train.txt"
    with pytest.raises(OptionError, match=r"encoder\.hidden is 7"):
        toy.train(path, {"encoder.hidden": 7}, init=toy_model)


def test_jiebas_dictionary_brings_words_that_training_lacks(toy_train):
    model = toy.train(toy_train, recipe="words-fast")
    assert model.data.features["lexicon"].words.look_up(["鹦鹉"]) > 0


@pytest.mark.parametrize("content", ["好\n", "我们 来\n", "他 来 了 " * 3000], ids=len)
def test_the_smallest_corpus_and_one_long_line_train(write, content):
    model = toy.train(write(content), {"training.epochs": 20, "training.min_batches": 3})
    assert model.split(content.replace(" ", "")) == content.split()


def test_several_files_in_different_formats_train_together(toy_train, write):
    model = toy.train([toy_train, write("我们/r 今天/t 开会/v\n".encode("gb18030"))])
    assert [each["sentences"] for each in model.card["data"]] == [300, 1]


def test_a_failure_leaves_the_output_alone(toy_train, write):
    output = write("the old model", "model")
    with pytest.raises(InputError, match="no sentence"):
        toy.train(write(""), output=output)
    with pytest.raises(TrainingError, match="learning_rate"):
        toy.train(
            toy_train, {"training.learning_rate": 10, "training.weight_decay": 10}, output=output
        )
    assert output.read_text() == "the old model"


def test_a_corpus_is_never_overwritten(write):
    path = write("我们 来\n")
    with pytest.raises(OutputError, match="also an input"):
        toy.train(path, output=path)


@pytest.mark.parametrize("device", ["gpu", "cuda:99"])
def test_a_device_that_is_not_there_is_refused(toy_train, device):
    with pytest.raises(OptionError, match=device):
        toy.train(toy_train, device=device)


@pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no CUDA device")
@pytest.mark.parametrize("objective", ["softmax", "crf"])
def test_cuda_trains_repeats_and_predicts(toy_train, toy_test, objective):
    model, again = (toy.train(toy_train, {"objective": objective}, device="cuda") for _ in range(2))
    assert checksum(model) == checksum(again)
    assert seqlabel.evaluate(model.with_options(device="cuda"), toy_test)["f1"] > 97


def test_a_run_resumes_without_the_weights_of_a_replaced_model(
    toy_model, toy_train, tmp_path, kill_after, monkeypatch
):
    settings = {"training.epochs": 3, "training.refit": False, "training.holdout": 0.0}
    unbroken = toy.train(toy_train, settings, init=toy_model)
    kill_after(1)
    with pytest.raises(Killed):
        toy.train(toy_train, settings, init=toy_model, output=tmp_path / "model")

    old = seqlabel.load(toy_model).data
    card = {**old.card, "fingerprint": old.fingerprint()}
    dataclasses.replace(old, weights={}, card=card).archive().write(tmp_path / "toy.safetensors")
    unbroken.save(tmp_path / "newer")
    monkeypatch.setattr(bundled, "models", lambda: {"toy": tmp_path / "newer"})
    monkeypatch.setattr(bundled, "replaced_models", lambda: [tmp_path / "toy.safetensors"])
    with pytest.warns(UserWarning, match="keeps only its vocabularies"):
        model = toy.train(toy_train, settings, init="toy", output=tmp_path / "model", resume=True)
    assert model.data.fingerprint() == unbroken.data.fingerprint() != old.fingerprint()
