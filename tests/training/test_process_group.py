"""Training under torchrun, with two processes that talk by gloo on the loopback interface."""

import os
import socket
import subprocess
import sys

import numpy as np
import pytest

import seqlabel
from seqlabel.corpus.lines import read_lines
from tests import toy

# Without dropout, two processes must take the very steps of one. Many batches have one sentence.
EXACT = """
task = "words"
embedders.char = { width = 8, dropout = 0 }
encoder = { kind = "window", hidden = 16, dropout = 0 }
objective = "crf"
training = { epochs = 2, optimiser = "sgd", learning_rate = 0.5, batch_units = 32, refit = true }
"""


def torchrun(*arguments):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2"]
    command += ["--master-addr=127.0.0.1", f"--master-port={port}", *map(str, arguments)]
    loopback = "lo0" if sys.platform == "darwin" else "lo"
    environment = os.environ | {"GLOO_SOCKET_IFNAME": loopback, "OMP_NUM_THREADS": "1"}
    return subprocess.run(command, capture_output=True, text=True, env=environment, timeout=300)


def train_in_two(recipe, corpus, output, *options):
    arguments = (recipe, f"--train={corpus}", f"--output={output}", "--device=cpu", *options)
    result = torchrun("-m", "seqlabel", "train", *arguments)
    assert result.returncode == 0, result.stderr
    assert result.stderr.count("2 processes") == 1
    return seqlabel.load(output)


def test_two_processes_take_the_steps_of_one(write, tmp_path):
    recipe = write(EXACT, "recipe.toml")
    corpus = toy.write(tmp_path / "train.txt", toy.sentences(100, seed=0))
    one = seqlabel.train(recipe, train=corpus, device="cpu")
    two = train_in_two(recipe, corpus, tmp_path / "model")
    for name, weights in one.data.weights.items():
        np.testing.assert_allclose(two.data.weights[name], weights, atol=2e-3, err_msg=name)
    assert two.card["scores"] == one.card["scores"]
    assert not (tmp_path / "model.checkpoint").exists()


def test_two_processes_score_as_one_on_a_real_corpus(corpora, write, tmp_path):
    lines = list(read_lines(corpora / "pku/train-substitute.txt.xz"))
    train, dev = write("\n".join(lines[:1500]), "train"), write("\n".join(lines[-1500:]), "dev")
    settings = {"training.epochs": 2, "training.holdout": 0}
    one = seqlabel.train("words-fast", train=train, settings=settings, device="cpu")
    options = (f"--set={key}={value}" for key, value in settings.items())
    two = train_in_two("words-fast", train, tmp_path / "model", *options)
    scores = [seqlabel.evaluate(model, dev)["f1"] for model in (one, two)]
    assert scores[0] > 90
    assert scores[1] == pytest.approx(scores[0], abs=0.2)


def test_processes_with_different_corpora_are_stopped(write, toy_train, toy_test):
    script = write(
        "import os, sys, seqlabel\n"
        "seqlabel.train('words-closed', train=sys.argv[1 + int(os.environ['RANK'])], device='cpu')",
        "script.py",
    )
    result = torchrun(script, toy_train, toy_test)
    assert result.returncode != 0
    assert "process 1 has another corpus than process 0" in result.stderr
