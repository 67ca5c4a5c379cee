"""Any bytes, to any reader: an answer or a SeqlabelError. What reads as gold can be scored on."""

import contextlib
import functools
import gzip

import seqlabel
from seqlabel.corpus.formats import likely_task
from seqlabel.corpus.lines import read_lines
from seqlabel.training.preparing import completed
from tests.frozen import FROZEN
from tests.readers import READERS

_NAMES = list(READERS)
_SCORED = ("words", "sentences", "entities", "pos")


def seeds():
    for number, reader in enumerate(READERS.values()):
        yield bytes([number]) + reader.sample.encode()
    yield b"\0" + READERS["text"].sample.encode("big5")
    yield b"\0" + READERS["text"].sample.encode("utf-16")
    yield b"\0" + gzip.compress(b"text\n", mtime=0)
    yield bytes([_NAMES.index("word2vec")]) + b"2 1\na \0\0\x80?\nb \0\0\0@\n"


@functools.cache
def _model(task):
    return seqlabel.load(FROZEN / f"{task}-1.safetensors")


def one(data, path):
    name = _NAMES[sum(data[:1]) % len(_NAMES)]
    reader = READERS[name]
    path.write_bytes(data[1:])
    with contextlib.suppress(seqlabel.SeqlabelError):
        if name == "text":
            likely_task([line for line in enumerate(read_lines(path), 1) if line[1].strip()])
        found = reader.read(path)
        if name == "recipe":
            completed(found)
        if reader.task in _SCORED:
            seqlabel.evaluate(_model(reader.task), path)
        return True
    return False
