"""The compiled inner loops. `native` is None where the NumPy paths run instead.

The extension is a top-level module, so that it is also found when a checkout's `seqlabel`
folder shadows the installed package. `SEQLABEL_KERNEL=numpy` turns it off; `portable`, `avx2` or
`neon` caps the instruction set.
"""

import importlib
import os
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from seqlabel.kernel.interface import Kernel


def _load() -> "Kernel | None":
    if os.environ.get("SEQLABEL_KERNEL") == "numpy":
        return None
    try:
        return importlib.import_module("_seqlabel_kernel")
    except ImportError:
        return None


native = _load()


def describe() -> str:
    return f"compiled ({native.instruction_set})" if native else "NumPy (no compiled kernel)"
