"""Runs a command as a user does, in a process of its own."""

import atexit
import functools
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

COMMAND = [sys.executable, "-m", "seqlabel"]
# A locale that cannot write Chinese must change nothing.
ENVIRONMENT = os.environ | {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}

_IN_TORCH = {"train", "distill", "translate", "study"}


def run(*arguments, stdin=b"", status=0):
    """Return the command's output or, if it is to fail, its message."""
    start = _fork if sys.platform == "linux" else _spawn
    found, output, errors = start(list(map(str, arguments)), stdin)
    assert found == status, errors
    assert b"Traceback" not in errors
    return (errors if status else output).decode()


def _spawn(arguments, stdin):
    done = subprocess.run([*COMMAND, *arguments], input=stdin, capture_output=True, env=ENVIRONMENT)
    return done.returncode, done.stdout, done.stderr


def _fork(arguments, stdin):
    parent = _parent("seqlabel.training.run") if _IN_TORCH & {*arguments[:1]} else _parent()
    with tempfile.TemporaryDirectory() as folder:
        streams = [Path(folder, name) for name in ("stdin", "stdout", "stderr")]
        for stream, content in zip(streams, (stdin, b"", b""), strict=True):
            stream.write_bytes(content)
        request = [arguments, os.getcwd(), list(map(str, streams))]
        print(json.dumps(request), file=parent.stdin, flush=True)
        return int(parent.stdout.readline()), *map(Path.read_bytes, streams[1:])


@functools.cache
def _parent(*modules):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    command, root = [sys.executable, "-m", "tests.cli.forking", *modules], Path(__file__).parents[2]
    parent = subprocess.Popen(command, cwd=root, env=ENVIRONMENT, text=True, **pipes)
    atexit.register(parent.communicate)
    return parent
