"""Streams the lines of a file as people save it: any common encoding, line end or compression."""

import bz2
import codecs
import contextlib
import gzip
import io
import itertools
import lzma
import os
import re
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from seqlabel.corpus import encoding as encodings
from seqlabel.errors import InputError, OptionError

AnyPath = str | os.PathLike[str]

STANDARD_INPUT = "-"
MAX_LINE = 1 << 27  # characters

_CHUNK = 1 << 16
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


def listed(paths: AnyPath | Iterable[AnyPath]) -> list[AnyPath]:
    return [paths] if isinstance(paths, str | os.PathLike) else list(paths)


def name_of(path: AnyPath) -> str:
    return "standard input" if path == STANDARD_INPUT else os.fspath(path)


def read_lines(
    path: AnyPath, encoding: str | None = None, *, option: str | None = "--encoding"
) -> Iterator[str]:
    """The lines of a file, or of standard input for `-`, without their ends.

    `option` is how the user can name the encoding, for the message when it is in doubt.
    """
    name = name_of(path)
    remedy = "Save the file as UTF-8" + (
        f", or name its encoding with {option}." if option else "."
    )
    number = 1
    try:
        for line in _split(_decode(_chunks(path), encoding)):
            # A BOM also starts each part of files that were joined together.
            yield line.removeprefix("\ufeff")
            number += 1
    except _Unreadable as error:
        raise InputError(f"{name}, line {number}: {error} {error.remedy or remedy}") from None


def read_chunks(path: AnyPath) -> Iterator[bytes]:
    """The bytes of a file, unpacked."""
    try:
        yield from _chunks(path)
    except _Unreadable as error:
        raise InputError(f"{name_of(path)}: {error} {error.remedy}") from None


def _chunks(path: AnyPath) -> Iterator[bytes]:
    try:
        with _open(path) as stream:
            yield from iter(lambda: stream.read1(_CHUNK), b"")
    except (EOFError, zlib.error, lzma.LZMAError, OSError) as error:
        if isinstance(error, OSError) and error.strerror:
            raise InputError(
                f"{name_of(path)}: {error.strerror}. Expected a readable file."
            ) from None
        raise _Unreadable(
            f"the compressed data is damaged ({error}).", "Get a whole copy."
        ) from None


class _Unreadable(Exception):
    def __init__(self, found: str, remedy: str | None = None) -> None:
        super().__init__(found)
        self.remedy = remedy


@contextlib.contextmanager
def _open(path: AnyPath) -> Iterator[io.BufferedIOBase]:
    with contextlib.ExitStack() as stack:
        stream: Any = (
            sys.stdin.buffer if path == STANDARD_INPUT else stack.enter_context(open(path, "rb"))
        )
        head = stream.peek(10) if hasattr(stream, "peek") else b""
        for magic, what in _NOT_TEXT.items():
            if head.startswith(magic):
                raise _Unreadable(f"the file is {what}.", "Unpack it, or save it as plain text.")
        for magic, opener in _COMPRESSED.items():
            if re.match(magic, head):
                stream = stack.enter_context(opener(stream))
        yield stream


def _decode(chunks: Iterator[bytes], encoding: str | None) -> Iterator[str]:
    """Text up to the first bad byte, so that the caller knows the line of the error."""
    if encoding is None:
        # ASCII reads the same in every candidate, so the choice can wait for anything else.
        for index, chunk in enumerate(chunks):
            if chunk.isascii() and b"\0" not in chunk:
                yield chunk.decode("ascii")
                continue
            sample = _complete(chunk, chunks)
            encoding = (index == 0 and encodings.from_bom(sample)) or encodings.guess(sample)
            if encoding is None:
                yield sample.decode("ascii", "replace").partition("\ufffd")[0]
                raise _Unreadable("the text is not UTF-8, and not clearly GB18030 or Big5.")
            chunks = itertools.chain([sample], chunks)
            break
        else:
            return

    decoder = _decoder(encoding)
    for chunk in itertools.chain(chunks, [b""]):
        state = decoder.getstate()
        try:
            yield decoder.decode(chunk, final=not chunk)
        except UnicodeError:
            decoder.setstate(state)
            with contextlib.suppress(UnicodeError):
                for position in range(len(chunk)):
                    yield decoder.decode(chunk[position : position + 1])
            raise _Unreadable(f"found bytes that are not valid {encoding}.") from None


def _complete(sample: bytes, chunks: Iterable[bytes]) -> bytes:
    """Read on until there is enough to judge by: a chunk past ASCII, or all that a user typed."""
    ascii_length = len(sample.decode("ascii", "replace").partition("\ufffd")[0])
    if len(sample) < _CHUNK and sample.endswith(b"\n") and encodings.guess(sample):
        return sample
    for chunk in chunks:
        sample += chunk
        if len(sample) >= ascii_length + _CHUNK:
            break
    return sample


def _decoder(encoding: str) -> codecs.IncrementalDecoder:
    try:
        "".encode(encoding)  # refuses codecs that are not for text, such as hex
        return codecs.getincrementaldecoder(encoding)()
    except (LookupError, ValueError):
        raise OptionError(
            f"unknown encoding {encoding!r}. Expected a name such as utf-8, gb18030 or big5."
        ) from None


def _split(pieces: Iterable[str]) -> Iterator[str]:
    pending: list[str] = []
    size = 0
    after_return = False
    for piece in filter(None, pieces):
        # A CRLF may fall across two pieces.
        text = piece.removeprefix("\n") if after_return else piece
        after_return = piece.endswith("\r")
        if "\r" in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        *complete, rest = text.split("\n")
        if complete:
            complete[0] = "".join([*pending, complete[0]])
            pending, size = [], 0
            yield from complete
        pending.append(rest)
        size += len(rest)
        if size > MAX_LINE:
            raise _Unreadable(f"the line is over {MAX_LINE:,} characters long.", "Break it up.")
    if size:
        yield "".join(pending)
