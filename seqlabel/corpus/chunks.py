"""Streams the bytes of a file or of standard input, unpacked."""

import bz2
import contextlib
import gzip
import lzma
import os
import re
import sys
import zlib
from collections.abc import Callable, Iterator
from typing import Any

from seqlabel.errors import InputError
from seqlabel.paths import AnyPath

STANDARD_INPUT = "-"
CHUNK = 1 << 16
# A file unpacks to at most so many times its size, and so many bytes more. Text reaches about 10.
MAX_RATIO, MAX_EXCESS = 200, 1 << 27
_READ_AHEAD = 1 << 14  # packed bytes that a decompressor may have taken and not yet used

_COMPRESSED: dict[bytes, Callable[[Any], Any]] = {
    rb"\x1f\x8b\x08": gzip.open,
    rb"\xfd7zXZ\x00": lzma.open,
    rb"BZh[1-9](1AY&SY|\x17rE8P\x90)": bz2.open,
}
_NOT_TEXT = {
    b"PK\x03\x04": "a zip archive or an Office document",
    b"\xd0\xcf\x11\xe0\xa1\xb1": "an Office document",
    b"%PDF-": "a PDF document",
    b"\x28\xb5\x2f\xfd": "compressed with zstd",
}


class Unreadable(Exception):
    """Bytes that cannot be read. The caller adds the file's name and the line."""

    def __init__(self, found: str, remedy: str | None = None) -> None:
        super().__init__(found)
        self.remedy = remedy


def is_standard_input(path: AnyPath) -> bool:
    """Return whether a path stands for standard input. Windows has no file `/dev/stdin`."""
    return path == STANDARD_INPUT or (sys.platform == "win32" and path == "/dev/stdin")


def name_of(path: AnyPath) -> str:
    return "standard input" if is_standard_input(path) else os.fspath(path)


def chunks_of(path: AnyPath) -> Iterator[bytes]:
    try:
        with contextlib.ExitStack() as stack:
            is_standard = is_standard_input(path)
            file: Any = sys.stdin.buffer if is_standard else stack.enter_context(open(path, "rb"))
            if opener := _opener_for(file.peek(10) if hasattr(file, "peek") else b""):
                yield from _unpacked(file, opener)
            else:
                yield from iter(lambda: file.read1(CHUNK), b"")
    except UnicodeEncodeError:
        raise InputError(
            f"{name_of(path)}: no file can have this name in this locale. Set PYTHONUTF8=1."
        ) from None
    except (EOFError, zlib.error, lzma.LZMAError, OSError) as error:
        if isinstance(error, OSError) and error.strerror:
            raise InputError(
                f"{name_of(path)}: {error.strerror}. Expected a readable file."
            ) from None
        raise Unreadable(
            f"the compressed data is damaged ({error}).", "Get a whole copy."
        ) from None


def _opener_for(head: bytes) -> Callable[[Any], Any] | None:
    for magic, what in _NOT_TEXT.items():
        if head.startswith(magic):
            raise Unreadable(f"the file is {what}.", "Unpack it, or save it as plain text.")
    return next((opener for magic, opener in _COMPRESSED.items() if re.match(magic, head)), None)


class _Counted:
    def __init__(self, file: Any) -> None:
        self._file, self.size = file, 0

    def read(self, size: int) -> bytes:
        """Read a little at a time, so that the count stays close to what has been unpacked."""
        data: bytes = self._file.read(min(size, 512))
        self.size += len(data)
        return data


def _unpacked(file: Any, opener: Callable[[Any], Any]) -> Iterator[bytes]:
    """Unpack a file. Chunks ahead of the ratio are held back, so a bomb is refused early."""
    packed, size = _Counted(file), 0
    held: list[bytes] = []
    with opener(packed) as stream:
        while chunk := stream.read(CHUNK):
            held.append(chunk)
            size += len(chunk)
            if size <= MAX_RATIO * (packed.size - _READ_AHEAD):
                yield from held
                held = []
            elif len(held) * CHUNK > MAX_EXCESS:
                raise Unreadable(
                    f"the file unpacks to over {MAX_RATIO} times its size, which no text does.",
                    "If that is meant, unpack it first.",
                )
    yield from held
