"""What differs on Windows. Elsewhere, a module is given that platform's name."""

import concurrent.futures
import errno
import io
import subprocess
import sys
from types import SimpleNamespace

import pytest

from seqlabel import console, parallel
from seqlabel.corpus import chunks
from seqlabel.corpus.lines import read_lines
from tests.cli.running import COMMAND, run


@pytest.fixture
def pretend(monkeypatch):
    """Gives one module a `sys` of its own, with another platform and other streams."""

    def pretend(module, platform="win32", **streams):
        own = SimpleNamespace(**vars(sys) | {"platform": platform} | streams)
        monkeypatch.setattr(module, "sys", own)

    return pretend


@pytest.mark.parametrize(("platform", "workers"), [("win32", 61), ("linux", 64)])
def test_a_pool_has_no_more_workers_than_it_can_wait_for(pretend, monkeypatch, platform, workers):
    asked = []

    def pool(count, *_, **__):
        asked.append(count)
        return concurrent.futures.ThreadPoolExecutor(count)

    pretend(parallel, platform)
    monkeypatch.setattr(concurrent.futures, "ProcessPoolExecutor", pool)
    assert list(parallel.in_processes(len, [], 64)) == []
    assert asked == [workers]


@pytest.mark.parametrize(
    ("platform", "file", "is_quiet"),
    [("win32", None, True), ("win32", "a?b", False), ("linux", None, False)],
)
def test_an_invalid_argument_may_be_a_closed_pipe(pretend, tmp_path, platform, file, is_quiet):
    with open(tmp_path / "output", "w", encoding="utf-8") as output:
        pretend(console, platform, stdout=output, stderr=io.StringIO())
        with pytest.raises(SystemExit) as stopped, console.as_program():
            raise OSError(errno.EINVAL, "Invalid argument", file)
    assert (stopped.value.code == 1) == is_quiet


def test_dev_stdin_is_standard_input(pretend):
    pretend(chunks, stdin=SimpleNamespace(buffer=io.BytesIO("我们\r\n".encode())))
    assert list(read_lines("/dev/stdin")) == ["我们"]


def test_a_command_reads_dev_stdin_and_takes_any_number_of_jobs():
    jobs = 62 if sys.platform == "win32" else 2  # where processes are forked, all start at once
    assert (
        run("words", "/dev/stdin", "--jobs", jobs, stdin="我们在北京".encode()) == "我们 在 北京\n"
    )


def test_a_command_stops_quietly_when_nobody_reads(write):
    command = [*COMMAND, "words", write("我们在北京\n" * 50_000)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline().decode() == "我们 在 北京\n"
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 1)
