"""Signals, full disks and dead workers end a command cleanly, and damage no file."""

import contextlib
import multiprocessing
import os
import random
import signal
import subprocess
import time

import pytest

import seqlabel
from seqlabel import OutputError, TrainingError
from tests import toy
from tests.cli.running import COMMAND, ENVIRONMENT
from tests.frozen import FROZEN

resource = pytest.importorskip("resource")
pytestmark = pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")

LINE = "我们在北京学习。\n\n".encode()
STREAMING = {
    "words": [*COMMAND, "words"],
    "jobs": [*COMMAND, "words", "--jobs", "2"],
    "sentences": [*COMMAND, "sentences"],
    "tag": [*COMMAND, "tag", "--model", FROZEN / "entities-1.safetensors"],
    "radicals": [*COMMAND, "radicals"],
    "jieba": [*COMMAND[:2], "seqlabel.compat.jieba"],
}


@contextlib.contextmanager
def at_work(name, write):
    """A command in a process group of its own, once it has begun its long output."""
    with (
        open(write(LINE * 100_000), "rb") as text,
        subprocess.Popen(
            STREAMING[name],
            stdin=text,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env=ENVIRONMENT,
            start_new_session=True,
            # A shell's background job ignores Ctrl-C, and hands that down.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        ) as process,
    ):
        try:
            assert process.stdout.read(1)
            yield process
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


@pytest.mark.parametrize("name", STREAMING)
def test_a_closed_pipe_ends_a_command_quietly(name, write):
    with at_work(name, write) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 1)


@pytest.mark.parametrize("name", STREAMING)
def test_ctrl_c_ends_a_command_quietly(name, write):
    with at_work(name, write) as process:
        os.killpg(process.pid, signal.SIGINT)
        assert (process.communicate(timeout=60)[1], process.returncode) == (b"", 130)


def test_workers_end_when_their_command_is_killed(write):
    with at_work("jobs", write) as process:
        process.kill()
        errors = process.communicate(timeout=60)[1]  # a live worker holds the pipes open
    # Unless it forks, Python warns that it has cleaned up the pool's semaphores.
    assert not errors or (b"leaked semaphore" in errors and b"Traceback" not in errors)


def test_a_dead_worker_is_reported(zh_words):
    def texts():
        yield "好" * 20_000
        for worker in multiprocessing.active_children():
            worker.kill()
        yield from ["好" * 20_000] * 50

    with pytest.raises(seqlabel.SeqlabelError, match="worker process died"):
        list(zh_words.pipe(texts(), jobs=2))


@pytest.mark.usefixtures("one_thread")
def test_runs_that_are_killed_at_any_moment_end_with_the_same_model(toy_train, toy_model, write):
    settings = {"training.epochs": 4, "training.refit": True}
    output, began = write(old := toy_model.read_bytes(), "model"), time.monotonic()
    toy.train(toy_train, settings, output=(unbroken := output.with_name("unbroken")))
    seconds, draw = time.monotonic() - began, random.Random(0)
    arguments = (toy_train, settings), {"output": output, "resume": True}
    for kills in range(200):
        run = multiprocessing.get_context("fork").Process(None, toy.train, None, *arguments)
        run.start()
        run.join(draw.uniform(0, seconds * (0.2 + kills / 20)))
        run.kill()
        run.join()
        assert output.read_bytes() in (old, unbroken.read_bytes())
        if run.exitcode != -signal.SIGKILL:
            break
    assert (run.exitcode, output.read_bytes()) == (0, unbroken.read_bytes())
    assert kills


def test_a_kill_while_saving_leaves_one_model_or_the_other(toy_model, tmp_path):
    models, path = [seqlabel.load(toy_model), seqlabel.load("sentences")], tmp_path / "model"
    models[0].save(path)

    def save_for_ever():
        while True:
            for model in models:
                model.save(path)

    for delay in random.Random(0).sample(range(10, 80), 12):
        saver = multiprocessing.get_context("fork").Process(target=save_for_ever)
        saver.start()
        saver.join(delay / 1000)
        saver.kill()
        saver.join()
        assert seqlabel.load(path).card in [each.card for each in models]


@contextlib.contextmanager
def room_for(size):
    """Each file meets the end of the disk after so many bytes."""
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def test_a_full_disk_leaves_the_old_file_and_no_other(toy_train, toy_model, write):
    model, output = seqlabel.load(toy_model), write("old", "output")
    for call in (model.save, model.vectors().save, lambda to: toy.train(toy_train, output=to)):
        with pytest.raises(OutputError, match=r"cannot write .*output"), room_for(1000):
            call(output)
        assert {each: each.read_text() for each in output.parent.iterdir()} == {output: "old"}


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="there is no /dev/full")
def test_a_full_disk_under_standard_output_gets_one_line():
    with open("/dev/full", "wb") as full:
        done = subprocess.run(STREAMING["words"], input=LINE, stdout=full, stderr=subprocess.PIPE)
    (line,) = done.stderr.splitlines()
    assert (done.returncode, b"No space left" in line) == (1, True)


@pytest.mark.parametrize("name", ["absent/model", "."])
def test_an_output_that_cannot_be_written_is_found_before_any_input_is_read(tmp_path, name):
    output, absent = tmp_path / name, tmp_path / "absent.txt"
    for call in (
        lambda: seqlabel.train("words-fast", train=absent, output=output),
        lambda: seqlabel.distill("words-fast", teacher="zh-words", raw=absent, output=output),
        lambda: seqlabel.pretrain("cbow", unit="char", train=absent, output=output),
    ):
        with pytest.raises(OutputError):
            call()


def test_a_nan_loss_leaves_the_old_model_and_a_sound_checkpoint(
    toy_train, toy_model, write, monkeypatch
):
    from seqlabel.nn.networks.labeller import Labeller
    from seqlabel.training.learner import Learner

    output, run_epoch, forward = write("old"), Learner.run_epoch, Labeller.forward

    def spoilt(learner, epoch, *rest):
        if epoch == 2:
            monkeypatch.setattr(Labeller, "forward", lambda *own: forward(*own) * float("nan"))
        return run_epoch(learner, epoch, *rest)

    monkeypatch.setattr(Learner, "run_epoch", spoilt)
    with pytest.raises(TrainingError, match="nan in epoch 2"):
        toy.train(toy_train, output=output)
    assert output.read_text() == "old"
    monkeypatch.undo()
    toy.train(toy_train, output=output, resume=True)
    assert output.read_bytes() == toy_model.read_bytes()
