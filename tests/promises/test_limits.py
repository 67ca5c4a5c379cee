"""What is past a limit is refused under a cap on memory. `benchmarks.growth` has the times."""

import bz2
import gzip
import lzma
import os
import subprocess

import pytest

from seqlabel import InputError
from seqlabel.corpus import chunks
from seqlabel.corpus.lines import read_lines
from tests.cli.running import COMMAND
from tests.readers import READERS

resource = pytest.importorskip("resource")


def under_a_cap(*arguments, megabytes=800):
    """The one line with which the command is refused."""
    done = subprocess.run(
        [*COMMAND, *arguments],
        capture_output=True,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (megabytes << 20,) * 2),
    )
    assert (done.returncode, done.stdout) == (1, b"")
    (line,) = done.stderr.decode().splitlines()
    return line


@pytest.mark.parametrize("pack", [gzip, lzma, bz2], ids=["gzip", "xz", "bzip2"])
def test_a_bomb_is_refused_before_any_line_of_it_is_read(write, pack):
    bomb = write(pack.compress("好 人\n".encode() * (1 << 17)) * 4096)  # 4 GB
    assert "line 1: the file unpacks to over 200 times its size" in under_a_cap("check", bomb)


@pytest.mark.parametrize("name", READERS)
def test_every_reader_refuses_a_bomb(write, monkeypatch, name):
    monkeypatch.setattr(chunks, "MAX_EXCESS", 1 << 20)
    bomb = write(gzip.compress(READERS[name].sample.encode()) + gzip.compress(b"\n" * (1 << 22)))
    with pytest.raises(Exception, match="times its size") as raised:
        READERS[name].read(bomb)
    assert type(raised.value).__module__ == "seqlabel.errors"


def test_a_small_file_may_pack_as_well_as_it_likes(write, monkeypatch):
    path = write(gzip.compress(b"again\n" * 200_000))
    assert list(read_lines(path)) == ["again"] * 200_000
    monkeypatch.setattr(chunks, "MAX_EXCESS", 1 << 19)
    with pytest.raises(InputError, match="unpack it first"):
        list(read_lines(path))


def test_an_endless_line_is_refused():
    assert "line 1: the line is over" in under_a_cap("words", "/dev/zero")


def test_a_lack_of_memory_gets_one_line(write):
    text = write("a " * 10_000_000)
    assert "memory ran out" in under_a_cap("check", text, "--task", "words", megabytes=200)
