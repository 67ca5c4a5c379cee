"""`--version`, and completion in each shell that is installed."""

import os
import shlex
import shutil
import subprocess

import pytest

import seqlabel
from tests.cli.running import COMMAND, run

# Each loads the script that the shell is given, and prints what a line completes to. Outside its
# line editor zsh cannot offer anything, so `_arguments` prints what it is asked to offer.
SCRIPTS = {
    "bash": """eval "$(seqlabel --show-completion)"
        COMP_WORDS=($LINE); COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
        _seqlabel_completion seqlabel; echo "${COMPREPLY[@]}" """,
    "zsh": """autoload -U compinit; compinit -D -u; eval "$(seqlabel --show-completion)"
        _arguments() { print -r -- $@ }; words=(${=LINE}); CURRENT=$#words; $_comps[seqlabel]""",
    "fish": "seqlabel --show-completion | source; complete --do-complete $LINE",
}


def test_version():
    assert run("--version") == f"seqlabel {seqlabel.__version__}\n"


@pytest.mark.parametrize(
    ("shell", "line", "offered", "not_offered"),
    [
        ("bash", "seqlabel train words-f", "words-fast", "words-crf"),
        ("zsh", "seqlabel vi", "view", "vectors"),
        ("fish", "seqlabel train words-fast --corpus pk", "pku", "msr"),
    ],
)
def test_a_shell_completes(shell, line, offered, not_offered, write, tmp_path):
    if not shutil.which(shell):
        pytest.skip(f"{shell} is not installed")
    write(f'#!/bin/sh\nexec {shlex.join(COMMAND)} "$@"\n', "seqlabel").chmod(0o755)
    path = f"{tmp_path}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"PATH": path, "HOME": str(tmp_path), "LINE": line}
    output = subprocess.check_output([shell, "-c", SCRIPTS[shell]], env=environment, text=True)
    assert offered in output
    assert not_offered not in output
