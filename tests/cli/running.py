"""Runs a command as a user does."""

import os
import subprocess
import sys

COMMAND = [sys.executable, "-m", "seqlabel"]
# A locale that cannot write Chinese must change nothing.
ENVIRONMENT = os.environ | {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}


def run(*arguments, stdin=b"", status=0):
    command = [*COMMAND, *map(str, arguments)]
    result = subprocess.run(command, input=stdin, capture_output=True, env=ENVIRONMENT)
    assert result.returncode == status, result.stderr
    assert b"Traceback" not in result.stderr
    return (result.stderr if status else result.stdout).decode()
