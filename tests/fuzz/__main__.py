"""Runs a harness under atheris. `scripts/fuzz` sets that up.

A harness has `seeds()`, and `one(data, path)`, which may write to `path` and returns whether the
input was accepted.
"""

import contextlib
import importlib
import sys
import tempfile
from pathlib import Path

import atheris

name, folder, *options = sys.argv[1:]
guided = contextlib.nullcontext()  # the kernel's coverage comes from clang
if name != "kernel":
    guided = atheris.instrument_imports(include=["seqlabel"], enable_loader_override=False)
with guided:
    harness = importlib.import_module(f"tests.fuzz.{name}")
for number, seed in enumerate(harness.seeds()):
    Path(folder, f"seed-{number}").write_bytes(seed)
scratch = Path(tempfile.mkdtemp(dir=Path(folder).parent), "file")


def one(data):
    harness.one(data, scratch)


atheris.Setup([name, folder, *options], one)
atheris.Fuzz()
