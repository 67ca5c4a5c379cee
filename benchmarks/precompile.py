"""Records the kernel's calls that load `zh-words`, for `seqlabel.runtime.precompiled` to replay.

`benchmarks.bundle` does this for a new model. Run it by itself after a change to those calls.
"""

import functools
import json
import zlib
from dataclasses import dataclass
from typing import Any
from unittest import mock

import numpy as np

import seqlabel
from seqlabel import bundled, kernel
from seqlabel.store.atomic import replacing

NAME = "zh-words"
CACHE_LINE = 64
SHARED_FROM = 4096  # bytes of an array that is read from the model's file


@dataclass(eq=False)
class Call:
    function: str
    arguments: tuple[Any, ...]


class Recorder:
    """Stands in for the kernel."""

    def __getattr__(self, function: str) -> Any:
        return lambda *arguments: Call(function, arguments)


def recording(name: str) -> bytes:
    """Return the content of a model's precompiled file."""
    with mock.patch.object(kernel, "native", Recorder()):
        model: Any = seqlabel.load(name)
    stored, arrays = bundled.models()[name].read_bytes(), bytearray()
    calls: list[Any] = []

    @functools.cache
    def result_of(call: Call) -> dict[str, int]:
        calls.append([call.function, *described(call.arguments)])
        return {"result": len(calls) - 1}

    def described(value: Any) -> Any:
        if value is model.data.normaliser.table:  # 4 MB, of a few runs
            runs = model.data.normaliser.arrays().values()
            value = Call("code_table", tuple(each.astype(np.uint32) for each in runs))
        if isinstance(value, Call):
            return result_of(value)
        if isinstance(value, tuple | list):
            return list(map(described, value))
        if not isinstance(value, np.ndarray):
            return value
        file, offset = 0, stored.find(value.tobytes())
        if offset < 0 or offset % value.itemsize or value.nbytes < SHARED_FROM:
            file, offset = 1, len(arrays)
            arrays.extend(_padded(value.tobytes()))
        element = "q" if value.dtype == np.int64 else value.dtype.char  # a long's size varies
        return {"array": [file, offset, element, value.shape]}

    _classes, _settle, *arguments = model.predictor.shortcut.arguments
    header = {"arguments": described(arguments), "calls": calls}
    header["checksum"] = zlib.crc32(arrays, zlib.crc32(stored))
    return _padded(json.dumps(header).encode() + b" ")[:-1] + b"\n" + arrays


def _padded(content: bytes) -> bytes:
    return content + b" " * (-len(content) % CACHE_LINE)


def write() -> None:
    with replacing(bundled.precompiled(NAME)) as stream:
        stream.write(recording(NAME))


if __name__ == "__main__":
    write()
