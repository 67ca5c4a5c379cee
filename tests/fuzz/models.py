"""A stored file that is damaged, or wrong under a right checksum: it is refused, or it works."""

import contextlib
import copy
import json
import random

import numpy as np

import seqlabel
from seqlabel.cli.info import outline
from seqlabel.store.archive import Archive
from tests.frozen import FROZEN, MODELS, answer
from tests.fuzz.draw import Draw

FILES = [*MODELS, *sorted(FROZEN.glob("*.vectors"))]
TEXT = "我们在北京大学研究生命。Dr. Hill met Ada in New York, 3.5% 𠮷!\n\nThe cat sees."

_ARCHIVES = [Archive.read(p, "vector file" if p.suffix == ".vectors" else "model") for p in FILES]
_VALUES = [0, 1, 2, 3, 64, 255, 4096, -1, 10**9, 2**64, 0.5, float("nan"), True, False, None]
_VALUES += ["", "x", "char", "token", "window", "bilstm", "crf", "margin", "slots", "jieba", "pos"]
_VALUES += ["words", "roles", "ranking", "lexicon", "\ud800", [], ["V"], [1], [[]], {}, {"a": 1}]
_TYPES = ["u1", "u2", "u4", "u8", "i1", "i8", "f2", "f4", "f8", "?"]


def seeds():
    draw = random.Random(0)
    return (bytes([number]) + draw.randbytes(16) for number in range(len(FILES)) for _ in range(12))


def one(data, path):
    draw = Draw(data)
    number = draw.below(len(FILES))
    whole = _ARCHIVES[number]
    header, arrays = copy.deepcopy(whole.header), dict(whole.arrays)
    for _ in range(draw.of([1, 1, 1, 2, 3])):
        if draw.below(2):
            _change_json(draw, header)
        else:
            _change_array(draw, arrays)
    Archive(whole.kind, header, arrays).write(path)
    if draw.below(16) == 15:
        content = bytearray(path.read_bytes())
        content[draw.below(min(len(content), draw.of([16, 4096, 1 << 20])))] ^= 1 << draw.below(8)
        path.write_bytes(content[: draw.below(len(content))] if draw.below(2) else content)
    with contextlib.suppress(seqlabel.SeqlabelError):
        use(seqlabel.load(path)) if whole.kind == "model" else _query(seqlabel.load_vectors(path))
        return True
    return False


def use(model):
    list(outline(model.card))
    found = answer(model, TEXT)
    if model._spanning:
        assert all(TEXT[span.start : span.end] == span.text for span in found)
        assert len(model.tag(TEXT.split())) == len(TEXT.split())
    _query(model.vectors())


def _query(vectors):
    for name in vectors.names[:1]:
        vectors.neighbours(name)


def _places(parent):
    for key in list(parent) if isinstance(parent, dict) else range(min(len(parent), 2)):
        yield parent, key
        if isinstance(parent[key], dict | list):
            yield from _places(parent[key])


def _change_json(draw, root):
    parent, key = draw.of([*_places(root)] or [({0: 0}, 0)])
    if draw.below(8):
        parent[key] = copy.deepcopy(draw.of(_VALUES))
    else:
        del parent[key]


def _change_array(draw, arrays):
    name = draw.of(sorted(arrays))
    array = arrays[name] = arrays[name].copy()
    way = draw.below(10)
    if array.tobytes().startswith(b"{"):  # what a model keeps of a transformer
        with contextlib.suppress(ValueError):
            _change_json(draw, facts := json.loads(array.tobytes()))
            arrays[name] = np.frombuffer(json.dumps(facts).encode(), np.uint8)
    elif way < 5 and array.size:
        octets, start = array.reshape(-1).view(np.uint8), draw.below(array.nbytes)
        octets[start : start + draw.of([1, 1, 2, 4, 1 << 20])] = draw.of([0, 1, 0x7B, 0xFF, 0x20])
    elif way == 5:
        with np.errstate(all="ignore"):
            arrays[name] = array.astype(draw.of(_TYPES))
    elif way == 6 and array.ndim:
        arrays[name] = array[draw.of([slice(0), slice(-1), slice(1, None), slice(None, None, -1)])]
    elif way == 7:
        arrays[name] = draw.of([array.T, array[None], array.ravel(), np.zeros((), array.dtype)])
    elif way == 8:
        arrays[name] = arrays[draw.of(sorted(arrays))]
    elif len(arrays) > 1:
        del arrays[name]
