"""What kernel/dense.c does, in NumPy and to the last bit. `kernel.interface` describes it.

Every step but the integer sums is in float32, in the order in which the kernel takes it.
"""

from collections.abc import Callable

import numpy as np

from seqlabel.arrays import Floats, Ints, offsets_of


def _tanh(values: Floats) -> Floats:
    x = values.clip(-7, 7)
    z = x * x
    numerator: Floats = x * (1 + z * (0.12269091 + z * (0.0022460073 + z * 3.7809803e-06)))
    denominator: Floats = 1 + z * (0.45601398 + z * (0.020930983 + z * 0.00013893406))
    return numerator / denominator


def _sigmoid(x: Floats) -> Floats:
    return 0.5 + 0.5 * _tanh(0.5 * x)


# In the order in which the kernel numbers them.
ACTIVATIONS: dict[str, Callable[[Floats], Floats]] = {
    "relu": lambda x: np.maximum(x, 0),
    "tanh": _tanh,
    "hardtanh": lambda x: x.clip(-1, 1),
    "sigmoid": _sigmoid,
    "gelu": lambda x: x * _sigmoid(x * (1.5957692 + 0.07135482 * x * x)),
    "identity": lambda x: x,
}


class DenseLayer:
    def __init__(
        self, weights: Ints, terms: Floats, bits: int, levels: int, activation: int
    ) -> None:
        self._weights = weights.T.astype(np.float64)  # in which the sums are exact, and quick
        self._scales, self._totals, self._biases = terms
        self._levels = np.float32(levels)
        self._activation = list(ACTIVATIONS.values())[activation]

    def apply(self, vectors: Floats, lengths: Ints, dilation: int, out: Floats) -> None:
        if (size := len(self._weights) // vectors.shape[1]) > 1:
            vectors = windows_of(vectors, lengths, size, dilation)
        out[:] = self._activation(self._sums(vectors))

    def recur(self, gates: Floats, lengths: Ints, is_backward: bool, states: Floats) -> None:
        hidden, order, bounds = len(self._weights), np.argsort(-lengths), offsets_of(lengths)
        firsts = (bounds[1:] - 1 if is_backward else bounds[:-1])[order]
        own = states[:, hidden * is_backward :][:, :hidden]
        state: Floats = np.zeros((len(lengths), hidden), np.float32)
        cell = state
        for time in range(lengths.max()):
            count = np.count_nonzero(lengths > time)
            units = firsts[:count] + (-time if is_backward else time)
            sums = self._sums(state[:count]) + gates[units]
            if sums.shape[1] == hidden:
                own[units] = state = _tanh(sums)
            else:
                admit, forget, _, emit = _sigmoid(sums).reshape(count, 4, -1).swapaxes(0, 1)
                cell = forget * cell[:count] + admit * _tanh(sums[:, 2 * hidden : 3 * hidden])
                own[units] = state = emit * _tanh(cell)

    def _sums(self, rows: Floats) -> Floats:
        low = rows.min(1, keepdims=True)
        extent = rows.max(1, keepdims=True) - low + 1e-20
        sums = (np.rint((rows - low) * (self._levels / extent)) @ self._weights).astype(np.float32)
        return (sums * (extent / self._levels) + self._totals * low) * self._scales + self._biases  # type: ignore[no-any-return]


def pool(
    table: Floats, ids: Ints, offsets: Ints, slots: int, is_mean: bool, column: int, out: Floats
) -> None:
    sizes, width = np.diff(offsets), table.shape[1]
    sums, owners = np.zeros((len(sizes), slots, width), np.float32), np.flatnonzero(sizes)
    for rank in range(sizes.max()):
        owners = owners[sizes[owners] > rank]
        sums[owners, min(rank, slots - 1)] += table[ids[offsets[owners] + rank]]
    if is_mean:
        sums /= np.maximum(sizes, 1, dtype=np.float32)[:, None, None]
    out[:, column : column + slots * width] = sums.reshape(len(sizes), -1)


def windows_of(vectors: Floats, lengths: Ints, size: int, dilation: int = 1) -> Floats:
    """Return the window round each unit, [unit, size * width], with zeros past a sequence's ends.
    An even window has one more unit before its centre than after."""
    bounds = offsets_of(lengths)[:, None]
    places = np.arange(len(vectors))[:, None] + (np.arange(size) - size // 2) * dilation
    windows = vectors.take(places, axis=0, mode="clip")
    windows[
        (places < bounds[:-1].repeat(lengths, 0)) | (places >= bounds[1:].repeat(lengths, 0))
    ] = 0
    return windows.reshape(len(vectors), -1)
