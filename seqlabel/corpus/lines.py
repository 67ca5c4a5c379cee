"""Streams the lines of a file as people save it: any common encoding, line end or compression."""

import codecs
import contextlib
import itertools
from collections.abc import Iterable, Iterator

from seqlabel.corpus.chunks import CHUNK, Unreadable, chunks_of
from seqlabel.corpus.chunks import STANDARD_INPUT as STANDARD_INPUT
from seqlabel.corpus.chunks import name_of as name_of
from seqlabel.corpus.encoding import detect
from seqlabel.errors import InputError, OptionError
from seqlabel.paths import AnyPath as AnyPath
from seqlabel.paths import listed as listed

MAX_LINE = 1 << 27  # characters


def read_lines(
    path: AnyPath,
    encoding: str | None = None,
    *,
    option: str | None = "--encoding",
    exact: bool = False,
) -> Iterator[str]:
    """Yield the lines of a file, or of standard input for `-`, without their ends.

    `option` is how the user can name the encoding, for the message when it is in doubt. If
    `exact`, U+FEFF may begin a later line, and a bad byte in UTF-8 becomes a surrogate.
    """
    for batch in read_line_batches(path, encoding, option=option, exact=exact):
        yield from batch


def read_line_batches(
    path: AnyPath,
    encoding: str | None = None,
    *,
    option: str | None = "--encoding",
    exact: bool = False,
) -> Iterator[list[str]]:
    """Yield the lines of `read_lines` in lists: at a time, those that have arrived together."""
    number = 1
    try:
        for lines in _split(_decode(chunks_of(path), encoding, exact)):
            # A BOM also starts each part of files that were joined together.
            marked = int(number == 1) if exact else len(lines)
            lines[:marked] = [line.removeprefix("\ufeff") for line in lines[:marked]]
            number += len(lines)
            yield lines
    except Unreadable as error:
        raise _located(error, path, number, option) from None


def read_text(path: AnyPath, encoding: str | None = None) -> Iterator[str]:
    """Yield the text of a file in pieces, with its line ends as they are and no byte order mark."""
    number, size, last = 1, 0, ""  # the line, its characters so far, and the character before
    try:
        for piece in filter(None, _decode(chunks_of(path), encoding, exact=False)):
            yield piece if last else piece.removeprefix("\ufeff")
            number += piece.count("\n") + piece.count("\r") - (last + piece).count("\r\n")
            line_start, last = max(piece.rfind("\n"), piece.rfind("\r")) + 1, piece[-1]
            _check_length(size := len(piece) - line_start + (0 if line_start else size))
    except Unreadable as error:
        raise _located(error, path, number, "--encoding") from None


def read_chunks(path: AnyPath) -> Iterator[bytes]:
    """Yield the bytes of a file, decompressed."""
    try:
        yield from chunks_of(path)
    except Unreadable as error:
        raise InputError(f"{name_of(path)}: {error} {error.remedy}") from None


def encoding_of(path: AnyPath) -> str:
    """Return the encoding in which `read_lines` reads a file. This uses up a pipe."""
    chunks = itertools.dropwhile(_is_ascii, read_chunks(path))
    return _detected(first, chunks)[0] if (first := next(chunks, None)) else "ascii"


def _located(error: Unreadable, path: AnyPath, number: int, option: str | None) -> InputError:
    remedy = "Save the file as UTF-8" + (
        f", or name its encoding with {option}." if option else "."
    )
    return InputError(f"{name_of(path)}, line {number}: {error} {error.remedy or remedy}")


def _check_length(size: int) -> None:
    if size > MAX_LINE:
        raise Unreadable(f"the line is over {MAX_LINE:,} characters long.", "Break it up.")


def _decode(chunks: Iterator[bytes], encoding: str | None, exact: bool) -> Iterator[str]:
    """Yield text up to the first bad byte, so that the caller knows the line of the error."""
    if encoding is None:
        # ASCII reads the same in every candidate, so the choice can wait for anything else.
        for chunk in chunks:
            if not _is_ascii(chunk):
                break
            yield chunk.decode("ascii")
        else:
            return
        encoding, sample = _detected(chunk, chunks)
        chunks = itertools.chain([sample], chunks)

    decoder = _decoder(encoding)
    if exact and codecs.lookup(encoding).name == "utf-8":
        decoder.errors = "surrogateescape"
    for chunk in itertools.chain(chunks, [b""]):
        state = decoder.getstate()
        try:
            yield decoder.decode(chunk, final=not chunk)
        except UnicodeError:
            decoder.setstate(state)
            with contextlib.suppress(UnicodeError):
                for position in range(len(chunk)):
                    yield decoder.decode(chunk[position : position + 1])
            raise Unreadable(f"found bytes that are not valid {encoding}.") from None


def _is_ascii(chunk: bytes) -> bool:
    return chunk.isascii() and b"\0" not in chunk


def _detected(sample: bytes, chunks: Iterable[bytes]) -> tuple[str, bytes]:
    """Return the encoding, UTF-8 if in doubt, and the bytes that were read to find it: a chunk
    past the ASCII, or only the lines so far, as whoever writes to a pipe may await an answer."""
    if len(sample) < CHUNK and sample.endswith(b"\n") and (encoding := detect(sample)):
        return encoding, sample
    ascii_length = len(sample.decode("ascii", "replace").partition("\ufffd")[0])
    for chunk in chunks:
        sample += chunk
        if len(sample) >= ascii_length + CHUNK:
            break
    return detect(sample) or "utf-8", sample


def _decoder(encoding: str) -> codecs.IncrementalDecoder:
    try:
        "".encode(encoding)  # refuses codecs that are not for text, such as hex
        return codecs.getincrementaldecoder(encoding)()
    except (LookupError, ValueError):
        raise OptionError(
            f"unknown encoding {encoding!r}. Expected a name such as utf-8, gb18030 or big5."
        ) from None


def _split(pieces: Iterable[str]) -> Iterator[list[str]]:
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
            yield complete
        pending.append(rest)
        size += len(rest)
        _check_length(size)
    if size:
        yield ["".join(pending)]
