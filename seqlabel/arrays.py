"""Names for the array types that the layers pass around, and the index arithmetic they share."""

import math
from collections.abc import Mapping
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

T = TypeVar("T")

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Bools = NDArray[np.bool_]
Arrays = Mapping[str, NDArray[Any]]


def offsets_of(lengths: Ints | Bools) -> Ints:
    """Return the start of each of some consecutive stretches, and then the end of the last."""
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """Return `range(start, start + length)` for each pair, end to end."""
    offsets = offsets_of(lengths)
    return np.repeat(starts - offsets[:-1], lengths) + np.arange(offsets[-1])


def unit_length(vectors: Floats) -> Floats:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-20)  # type: ignore[no-any-return]


def aligned_zeros(shape: tuple[int, ...], dtype: type[np.generic]) -> NDArray[Any]:
    """Return zeros aligned to a cache line, as a vector load that crosses one costs double."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    memory = np.zeros(size + 64, np.uint8)
    start = -memory.ctypes.data % 64
    return memory[start : start + size].view(dtype).reshape(shape)


def compact(values: Ints) -> Ints:
    """Return non-negative values in the smallest type that holds them, for storage."""
    return values.astype(np.min_scalar_type(int(values.max(initial=0))), "C", copy=False)


def shapes_of(arrays: Mapping[str, Any]) -> dict[str, tuple[int, ...]]:
    return {name: tuple(array.shape) for name, array in arrays.items()}


def nest(prefix: str, arrays: Mapping[str, T]) -> dict[str, T]:
    """Return the arrays with `prefix.` before each name."""
    return {f"{prefix}.{name}": array for name, array in arrays.items()}


def unnest(prefix: str, arrays: Arrays) -> dict[str, NDArray[Any]]:
    """Return the arrays whose names start with `prefix.`, with that prefix removed."""
    start = prefix + "."
    return {name[len(start) :]: array for name, array in arrays.items() if name.startswith(start)}


def stored_indices(arrays: Arrays, *names: str) -> list[Ints]:
    """Return a file's named vectors, checking that it has no others, and that they are unsigned and
    equally long."""
    if sorted(arrays) != sorted(names):
        raise ValueError(f"found the arrays {sorted(arrays)}, expected {sorted(names)}")
    for name in names:
        array = arrays[name]
        if array.dtype.kind != "u" or array.itemsize > 4 or array.ndim != 1:
            raise ValueError(f"{name} is not a vector of unsigned integers")
        if len(array) != len(arrays[names[0]]):
            raise ValueError(f"{name} and {names[0]} differ in length")
    return [arrays[name] for name in names]
