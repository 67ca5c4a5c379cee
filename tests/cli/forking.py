"""Runs each command in a fork of one process that has imported the libraries, which take most of
a short command's time. `running.py` sends a request on each line, and is sent the exit status."""

import contextlib
import gc
import importlib
import json
import os
import runpy
import sys

from seqlabel.cli import application


def next_request():
    """Return once for each request, in a new process."""
    with open(os.dup(0), "rb") as requests:
        for line in requests:
            if not os.fork():
                return json.loads(line)
            os.write(1, b"%d\n" % os.waitstatus_to_exitcode(os.wait()[1]))
    os._exit(0)


application()
for name in sys.argv[1:]:
    with contextlib.suppress(ImportError):  # the command itself says what to install
        importlib.import_module(name)
gc.freeze()  # or each fork would copy and collect all that it inherits as it exits

arguments, folder, streams = next_request()
os.chdir(folder)
for number, path in enumerate(streams):
    os.dup2(os.open(path, os.O_RDWR), number)
# The bytes of a name are decoded as this process's locale has it, as those of an argument are.
sys.argv[1:] = (os.fsdecode(each.encode(errors="surrogateescape")) for each in arguments)
runpy.run_module("seqlabel", run_name="__main__", alter_sys=True)
