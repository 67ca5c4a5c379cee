"""Reads and writes the formats of word2vec, and reads GloVe's and fastText's text.

word2vec's files open with a line that gives the count and the width. Then each vector is its name,
a space, and its numbers: as text, or as little-endian float32. GloVe's text lacks the first line.
"""

import codecs
import itertools
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import BinaryIO

import numpy as np

from seqlabel.arrays import Floats
from seqlabel.corpus.lines import name_of, read_chunks, read_lines
from seqlabel.errors import InputError, excerpt
from seqlabel.paths import AnyPath

MAX_WIDTH = 1 << 16
MAX_NAME = 1 << 16  # bytes, in a binary file

_HEADER = r"[ \t]*([0-9]{1,12})[ \t]+([0-9]{1,12})[ \t]*"
_FASTTEXT = (793712314).to_bytes(4, "little")
_BLOCK = 4096  # vectors that are put together at a time
_FORMATS = "word2vec's text or binary format, GloVe's or fastText's .vec"

Record = tuple[str, Floats]


def write(names: Sequence[str], matrix: Floats, stream: BinaryIO, is_binary: bool) -> None:
    """Write word2vec's text or binary format. White space in a name becomes `▁`."""
    stream.write(b"%d %d\n" % matrix.shape)
    template = " ".join(["%.9g"] * matrix.shape[1])  # enough digits to give each float32 back
    for name, row in zip(names, matrix, strict=True):
        numbers = (
            row.astype("<f4").tobytes() if is_binary else (template % tuple(row.tolist())).encode()
        )
        label = re.sub(r"[\0 \t-\r]", "▁", name or " ").encode(errors="replace")
        stream.write(b"%s %s\n" % (label, numbers))


def read(path: AnyPath, limit: int | None, encoding: str | None) -> tuple[list[str], Floats]:
    """Read the first `limit` vectors, or all. The format is told from the content."""
    head = b"".join(itertools.islice(read_chunks(path), 2))
    if head.startswith(_FASTTEXT):
        raise InputError(f"{name_of(path)}: this is a fastText model. Give its .vec file.")
    records = _read_binary(path, encoding) if _is_binary(head) else _read_text(path, encoding)
    names: list[str] = []
    blocks = []
    records = itertools.islice(records, limit and min(limit, sys.maxsize))
    while block := list(itertools.islice(records, _BLOCK)):
        names += (name for name, _ in block)
        blocks.append(np.stack([row for _, row in block]))
    if not names:
        raise InputError(f"{name_of(path)}: found no vector. Expected {_FORMATS}.")
    matrix = np.concatenate(blocks)
    if not (is_finite := np.isfinite(matrix).all(axis=1)).all():
        index = int(is_finite.argmin())
        raise InputError(
            f"{name_of(path)}, vector {index + 1}: {excerpt(names[index])} has a value that is not "
            "a finite number. Train the vectors again."
        )
    return names, matrix


def _is_binary(head: bytes) -> bool:
    """Return whether anything but a line of numbers follows the header and the first name."""
    start = re.match(_HEADER.encode() + rb"\n[ \t]*[^ \t]* ([^\r\n]*)", head)
    if not start:
        return False
    if not re.fullmatch(rb"[ \t]*[!-~][ -~\t]*", start[3]):
        return True
    # A few bytes of a float may look like a short line by chance. A file of them has control codes.
    return len(start[3]) < 16 and bool(re.search(rb"[\0-\x08\x0e-\x1f]", head))


def _read_text(path: AnyPath, encoding: str | None) -> Iterator[Record]:
    name = name_of(path)
    every = enumerate(read_lines(path, encoding, exact=True), 1)
    lines = ((number, line.rstrip()) for number, line in every if line.strip())
    first = list(itertools.islice(lines, 1))
    header = re.fullmatch(_HEADER, first[0][1]) if first else None
    count, width = map(int, header.groups()) if header else (None, 0)
    found = 0
    for found, (number, line) in enumerate(lines if header else itertools.chain(first, lines), 1):
        # Other white space may be a name.
        fields = list(filter(None, line.replace("\t", " ").split(" ")))
        width = width or len(fields) - 1
        label = fields[:-width]  # a few of GloVe's have spaces
        if header and len(fields) == width and line[0] in " \t":
            label = [line[0].strip(" ")]  # gensim writes any name
        try:
            with np.errstate(over="ignore"):
                row = np.array(fields[-width:], np.float32)
        except ValueError:
            label = []
        if not label or (len(label) > 1 and _is_number(label[-1])):
            expected = f"a name and {width} numbers" if header or found > 1 else _FORMATS
            raise InputError(
                f"{name}, line {number}: found {excerpt(line)}, with {len(fields) - 1} fields "
                f"after the first; expected {expected}. If the file was cut short, get it again."
            )
        try:
            yield _name_in(" ".join(label).encode(errors="surrogateescape"), "utf-8"), row
        except UnicodeError:
            raise InputError(
                f"{name}, line {number}: its name is not valid UTF-8. Name the file's encoding "
                "with --encoding."
            ) from None
    if count is not None and found != count:
        raise _miscounted(name, found, count)


def _read_binary(path: AnyPath, encoding: str | None) -> Iterator[Record]:
    name, chunks = name_of(path), read_chunks(path)
    header, _, data = _filled(b"", chunks, 64).partition(b"\n")
    count, width = map(int, header.split())
    if not 0 < width <= MAX_WIDTH:
        raise InputError(f"{name}, line 1: the width is {width}; expected 1 to {MAX_WIDTH:,}.")
    position, longest = 0, MAX_NAME + 4 * width
    for index in range(count):
        if len(data) - position < longest:
            data, position = _filled(data[position:], chunks, 8 * longest), 0
        space = data.find(b" ", position, position + MAX_NAME)
        if space < 0 or space + 4 * width >= len(data):
            raise _miscounted(name, index, count)
        try:
            label = _name_in(data[position:space].lstrip(b"\n"), encoding or "utf-8")
        except (UnicodeError, LookupError):
            raise InputError(
                f"{name}, vector {index + 1}: its name is not valid {encoding or 'UTF-8'}. "
                f"Either the vectors are not {width} wide, as line 1 says, or --encoding must name "
                "another."
            ) from None
        yield label, np.frombuffer(data, "<f4", width, space + 1)
        position = space + 1 + 4 * width
    if _filled(data[position:], chunks, 64).strip():
        raise InputError(
            f"{name}: more follows the {count:,} vectors of width {width} that line 1 announces. "
            "Mend that line, or get a whole copy."
        )


def _name_in(data: bytes, encoding: str) -> str:
    """Decode a name, which word2vec may have cut off within a character."""
    return codecs.getincrementaldecoder(encoding)().decode(data) or "\ufffd" * bool(data)


def _filled(data: bytes, chunks: Iterable[bytes], size: int) -> bytes:
    for chunk in chunks:
        data += chunk
        if len(data) >= size:
            break
    return data


def _is_number(text: str) -> bool:
    return bool(re.fullmatch(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?", text))


def _miscounted(name: str, found: int, count: int) -> InputError:
    remedy = "The file was cut short: get a whole copy." if found < count else "Mend that line."
    return InputError(f"{name}: found {found:,} vectors, but line 1 announces {count:,}. {remedy}")
