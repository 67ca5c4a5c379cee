"""Starts a bundled model of words without NumPy, whose import would take most of the time.

Loading a model ends in a few calls of the kernel, whose arguments are plain arrays. A precompiled
file is a recording of those calls, which `benchmarks.bundle` makes by loading the model as usual.
Replaying them gives the model's `shortcut`. The arrays are mapped as they are stored.

The file's first line is JSON: `calls`, each a name with its arguments; the rest of the shortcut's
`arguments`; and a `checksum` of the model's file and of the arrays, which follow that line. An
argument may be `{"result": index}` of an earlier call, or `{"array": [file, offset, type, shape]}`,
in the model's file (0) or in those arrays (1).
"""

import json
import math
import mmap
import struct
import sys
import zlib
from pathlib import Path
from typing import TYPE_CHECKING, Any

from seqlabel import bundled, kernel
from seqlabel.text.protect import character_classes, settle

if TYPE_CHECKING:
    from seqlabel.kernel import interface


def precompiled(name: str) -> "interface.WordSplitter | None":
    """Return a bundled model's shortcut; or None without a kernel, or if a file has changed."""
    if not kernel.native or sys.byteorder != "little":
        return None
    try:
        model, own = _mapped(bundled.models()[name]), _mapped(bundled.precompiled(name))
        header = json.loads(own.readline())
    except (OSError, ValueError, KeyError):
        return None
    files = memoryview(model), memoryview(own)[own.tell() :]
    if header["checksum"] != zlib.crc32(files[1], zlib.crc32(files[0])):
        return None

    def value_of(argument: Any) -> Any:
        match argument:
            case {"result": index}:
                return results[index]
            case {"array": [file, offset, element, shape]}:
                size = math.prod(shape) * struct.calcsize(element)
                return files[file][offset : offset + size].cast(element, shape)
            case list():
                return tuple(map(value_of, argument))
        return argument

    results: list[Any] = []
    for function, *arguments in header["calls"]:
        results.append(getattr(kernel.native, function)(*value_of(arguments)))
    return kernel.native.WordSplitter(character_classes(), settle, *value_of(header["arguments"]))


def _mapped(path: Path) -> mmap.mmap:
    with path.open("rb") as file:
        return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
