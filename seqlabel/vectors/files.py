"""Loads vectors from a file in any format."""

import os

from seqlabel import bundled
from seqlabel.corpus.chunks import is_standard_input
from seqlabel.corpus.lines import read_chunks
from seqlabel.errors import InputError, OptionError
from seqlabel.paths import AnyPath
from seqlabel.store.archive import Archive, checking
from seqlabel.vectors import word2vec
from seqlabel.vectors.vectors import KIND, Composed, Vectors
from seqlabel.vectors.vectors import vectors_of as vectors_of  # earlier pickles look for it here

_SAFETENSORS = b'\0\0\0\0{"'  # from its fifth byte


def load_vectors(
    path: AnyPath, *, limit: int | None = None, encoding: str | None = None
) -> Vectors:
    """Read word2vec's text or binary format, GloVe's, fastText's `.vec`, or seqlabel's own.

    `en-words`, `en-meanings` and `zh-chars` name the bundled vectors.
    With a `limit`, only the first so many are read: files list the commonest first.
    """
    if limit is not None and limit < 1:
        raise OptionError(f"limit is {limit}; expected 1 or more.")
    if isinstance(path, str):
        path = bundled.vectors().get(path, path)
    if is_standard_input(path) or (os.path.exists(path) and not os.path.isfile(path)):
        raise InputError(
            f"{os.fspath(path)}: this is a folder or a pipe. Expected a file of vectors."
        )
    if next(read_chunks(path), b"")[4:10] != _SAFETENSORS:
        return Vectors(*word2vec.read(path, limit, encoding))
    with open(path, "rb") as file:
        if file.read(10)[4:] != _SAFETENSORS:
            raise InputError(f"{os.fspath(path)}: seqlabel's own format is packed. Unpack it.")
    archive = Archive.read(path, KIND)
    with checking(os.fspath(path), KIND):
        vectors = vectors_of(archive)
    if limit is None or isinstance(vectors, Composed):  # whose every part is needed
        return vectors
    return Vectors(vectors.names[:limit], vectors.matrix[:limit])
