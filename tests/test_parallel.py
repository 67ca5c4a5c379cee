"""Real scripts that use several processes, under each way of starting one."""

import multiprocessing
import os
import subprocess
import sys

import pytest

START = """
import functools, multiprocessing, sys
import seqlabel
from seqlabel.parallel import in_processes
multiprocessing.set_start_method(sys.argv[1], force=True)
"""
# zh-words is far larger than a pipe's buffer.
UNGUARDED = """
print("once")
model, texts = seqlabel.load("zh-words"), ["我们在北京" * 1000] * 8
print(list(model.pipe(texts, jobs=2)) == list(model.pipe(texts)), __spec__)
"""
OWN_CODE = """
def count(ballast, texts):
    return len(texts)

if {condition}:
    print(sum(in_processes(functools.partial(count, bytes(1 << 20)), ["text"] * 9, 2)))
"""


@pytest.fixture
def run(tmp_path):
    def run(code, method):
        if method not in multiprocessing.get_all_start_methods():
            pytest.skip(f"this system has no {method}")
        (script := tmp_path / "script.py").write_text(START + code, encoding="utf-8")
        command = [sys.executable, script, method]
        return subprocess.run(command, capture_output=True, text=True, timeout=120)

    return run


@pytest.mark.parametrize("method", ["fork", "spawn", "forkserver"])
def test_a_script_needs_no_guard(run, method):
    done = run(UNGUARDED, method)
    assert (done.stdout, done.stderr) == ("once\nTrue None\n", "")


@pytest.mark.parametrize("method", ["spawn", "forkserver"])
def test_a_script_whose_own_code_is_sent_needs_a_guard_and_is_told_so(run, method):
    assert run(OWN_CODE.format(condition="__name__ == '__main__'"), method).stdout == "9\n"
    errors = run(OWN_CODE.format(condition=True), method).stderr
    assert "Put the script's work under `if __name__ == '__main__':`" in errors


def count_spans(model):
    return [len(spans) for spans in model.pipe(["我们在北京", ""], jobs=2)]


@pytest.mark.skipif(not hasattr(os, "fork"), reason="the worker needs this module")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_worker_of_a_pool_does_the_work_itself(zh_words):
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(count_spans, [zh_words]).get(60) == [3, 0]
