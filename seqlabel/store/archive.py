"""The one kind of file that holds models, checkpoints and vectors: safetensors with a JSON header.

The metadata has one key, `seqlabel`, whose value is a JSON object with the file's `kind`, its
`format` number, a `header`, and a `sha256` of those three and of the arrays. In the package's own
models alone, `borrowed` lists arrays that are stored in another bundled model: for each, the name
of that model and of its array. The checksum covers them too.
"""

import contextlib
import hashlib
import json
import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import safetensors
import safetensors.numpy

from seqlabel import bundled
from seqlabel.arrays import Arrays
from seqlabel.errors import Inconsistent, ModelError, OptionError
from seqlabel.paths import AnyPath
from seqlabel.store.atomic import replacing

# The latest format of each kind. A model has format 2 only if it holds word lists, and
# vectors only if they are rounded to bytes.
FORMATS = {"model": 2, "checkpoint": 1, "vector file": 2}

_KEY = "seqlabel"


@dataclass(frozen=True)
class Archive:
    kind: str
    header: dict[str, Any]
    arrays: Arrays
    format: int = 1

    @property
    def checksum(self) -> str:
        names = sorted(self.arrays)
        layout = [(name, self.arrays[name].dtype.name, self.arrays[name].shape) for name in names]
        described = [self.kind, self.format, self.header, layout]
        digest = hashlib.sha256(json.dumps(described).encode())
        for name in names:
            digest.update(np.ascontiguousarray(self.arrays[name]).data)
        return digest.hexdigest()

    def write(self, path: AnyPath, borrowed: Mapping[str, tuple[str, str]] | None = None) -> None:
        envelope: dict[str, Any] = {
            "kind": self.kind,
            "format": self.format,
            "sha256": self.checksum,
            "header": self.header,
        }
        arrays = {name: np.asarray(array, order="C") for name, array in self.arrays.items()}
        if borrowed:
            envelope["borrowed"] = borrowed
            arrays = {name: array for name, array in arrays.items() if name not in borrowed}
        content = safetensors.numpy.save(arrays, {_KEY: json.dumps(envelope)})
        with replacing(path) as stream:
            stream.write(content)

    @classmethod
    def read(cls, path: AnyPath, kind: str) -> "Archive":
        name = os.fspath(path)
        with checking(name, kind), _opened(name, kind) as file:
            envelope = _envelope_of(file, name, kind)
            arrays = {key: file.get_tensor(key) for key in file.keys()}  # noqa: SIM118
            for key, (lender, its_key) in envelope.get("borrowed", {}).items():
                with _opened(os.fspath(bundled.models()[lender]), kind) as other:
                    arrays[key] = other.get_tensor(its_key)
            archive = cls(kind, envelope["header"], arrays, envelope["format"])
            if envelope["sha256"] != archive.checksum:
                raise Inconsistent("its checksum does not match")
        return archive


def read_header(path: AnyPath, kind: str) -> dict[str, Any]:
    """Return a file's header quickly, without reading its arrays or verifying its checksum."""
    name = os.fspath(path)
    with checking(name, kind), _opened(name, kind) as file:
        return {**_envelope_of(file, name, kind)["header"]}


def read_card(path: AnyPath) -> dict[str, Any]:
    """Return a model's card, from its header alone."""
    with checking(os.fspath(path), "model"):
        return {**read_header(path, "model")["card"]}


def _envelope_of(file: Any, name: str, kind: str) -> dict[str, Any]:
    metadata = file.metadata() or {}
    if _KEY not in metadata:
        raise _not_ours(name, kind, "a safetensors file of another program")
    envelope: dict[str, Any] = json.loads(metadata[_KEY])
    if envelope["kind"] != kind:
        found = envelope["kind"].removesuffix(" file")
        raise ModelError(f"{name}: it is a {found} file. Expected a {kind}: name another.")
    check_format(name, kind, envelope["format"], FORMATS[kind])
    return envelope


def _opened(name: str, kind: str) -> Any:
    try:
        return safetensors.safe_open(name, "numpy")
    except safetensors.SafetensorError:
        from seqlabel.store.other_files import recognise

        if found := recognise(name):
            raise _not_ours(name, kind, found) from None
        raise


def _not_ours(name: str, kind: str, found: str) -> ModelError:
    return ModelError(f"{name}: this is not a seqlabel {kind}. It is {found}.")


def check_format(path: AnyPath, kind: str, found: int, latest: int) -> None:
    if found > latest:
        raise ModelError(
            f"{os.fspath(path)}: the {kind} has format {found}; this seqlabel reads formats up to "
            f"{latest}. Upgrade seqlabel."
        )


@contextlib.contextmanager
def checking(name: str, kind: str) -> Iterator[None]:
    """Report what goes wrong while a file's JSON and arrays are parsed as a ModelError."""
    try:
        yield
    except OSError as error:
        raise ModelError(f"{name}: cannot read the {kind}: {error}.") from None
    except (ValueError, KeyError, OptionError, safetensors.SafetensorError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise _damaged(name, kind, cause) from error
    except (TypeError, IndexError, AttributeError, OverflowError, RecursionError) as error:
        raise ModelError(
            f"{name}: cannot parse the {kind} ({error!r}). Unless another program has edited or "
            "damaged it, this is a bug in seqlabel: please report it."
        ) from error


@contextlib.contextmanager
def building(name: str, kind: str) -> Iterator[None]:
    """Blame a file that has been parsed only for what a check finds wrong with it."""
    try:
        yield
    except (Inconsistent, OptionError) as error:
        raise _damaged(name, kind, error) from error


def _damaged(name: str, kind: str, cause: object) -> ModelError:
    found = str(cause).rstrip(".")
    return ModelError(f"{name}: the {kind} is damaged: {found}. Get a whole copy, or train again.")
