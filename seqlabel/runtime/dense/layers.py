"""The layers that every encoder is made of."""

from collections.abc import Callable

import numpy as np

from seqlabel.arrays import Floats, Ints, offsets_of

ACTIVATIONS: dict[str, Callable[[Floats], Floats]] = {
    "relu": lambda x: np.maximum(x, 0),
    "tanh": np.tanh,
    "hardtanh": lambda x: x.clip(-1, 1),
    "sigmoid": lambda x: (1 + np.tanh(x / 2)) / 2,
    "gelu": lambda x: x * (1 + np.tanh((2 / np.pi) ** 0.5 * (x + 0.044715 * x * x * x))) / 2,
    "identity": lambda x: x,
}


class Linear:
    """A fully connected layer with its activation. `weight` is [output, input]."""

    def __init__(self, weight: Floats, bias: Floats, activation: str = "identity") -> None:
        self.width = len(bias)
        self._weight, self._bias = weight.T.astype(np.float32), bias.astype(np.float32)
        self._activation = activation

    def __call__(self, vectors: Floats) -> Floats:
        return ACTIVATIONS[self._activation](vectors @ self._weight + self._bias)

    def convolve(self, vectors: Floats, lengths: Ints, dilation: int = 1) -> Floats:
        """Apply the layer to the window round each unit."""
        return self(windows_of(vectors, lengths, len(self._weight) // vectors.shape[1], dilation))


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


def recur(
    inputs: Linear,
    feedback: Linear,
    vectors: Floats,
    lengths: Ints,
    is_lstm: bool,
    is_backward: bool,
) -> Floats:
    """Run one direction of one recurrent layer, and return its state at each unit."""
    gates, hidden = inputs(vectors), inputs.width // (4 if is_lstm else 1)
    order, bounds = np.argsort(-lengths), offsets_of(lengths)
    firsts = (bounds[1:] - 1 if is_backward else bounds[:-1])[order]
    states = np.empty((len(vectors), hidden), np.float32)
    state: Floats = np.zeros((len(lengths), hidden), np.float32)
    cell = state
    tanh, sigmoid = ACTIVATIONS["tanh"], ACTIVATIONS["sigmoid"]
    for time in range(lengths.max()):
        units = firsts[: np.count_nonzero(lengths > time)] + (-time if is_backward else time)
        sums = gates[units] + feedback(state[: len(units)])
        if is_lstm:
            admit, forget, update, emit = sums.reshape(len(units), 4, -1).swapaxes(0, 1)
            cell = sigmoid(forget) * cell[: len(units)] + sigmoid(admit) * tanh(update)
        states[units] = state = sigmoid(emit) * tanh(cell) if is_lstm else tanh(sums)
    return states
