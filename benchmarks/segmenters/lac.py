"""Baidu's LAC 2.1.2 (Apache-2.0), as a peer and as a teacher.

LAC's own code needs a PaddlePaddle that is no longer made, so this module reads its weights and
runs its network, two layers of BiGRU under a CRF, in torch. The package need only be present:

    pip install --no-deps --no-build-isolation lac==2.1.2 cutword==0.1.1
"""

import importlib.util
import sys
from collections.abc import Iterator, Sequence, Sized
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from benchmarks import cache
from seqlabel.arrays import offsets_of
from seqlabel.store.atomic import replacing

_HIDDEN = 96
WIDTH = 2 * _HIDDEN  # of a character's state
_OPENS = torch.tensor([True, False, False, True])  # the tags are B, I, E and S
SCALE = 127  # states lie between -1 and 1, and are cached as bytes
_BATCH = 8000  # characters


def package_folder(name: str) -> Path:
    """Return the folder of an installed package without importing the package."""
    package = importlib.util.find_spec(name)
    if package is None or package.origin is None:
        sys.exit(f"{name} is missing. The top of benchmarks/segmenters/lac.py says how to get it.")
    return Path(package.origin).parent


def batches(texts: Sequence[Sized], characters: int = _BATCH) -> Iterator[list[int]]:
    """Yield the indices of texts that are equally long, so that no batch needs padding."""
    lengths = np.fromiter(map(len, texts), np.int64, len(texts))
    for length in np.unique(lengths):
        members = np.flatnonzero(lengths == length)
        for part in np.array_split(members, -(-len(members) * length // characters)):
            yield part.tolist()


class Network:
    """One of LAC's models: `seg_model` or `lac_model`."""

    def __init__(self, name: str, hidden: int, tags: int) -> None:
        self._folder, self._hidden = package_folder("LAC") / name, hidden
        self._words = words = {word: int(number) for number, word in self._table("word.dic")}
        self._unknown = words["OOV"]
        self._ids = words | {a: words.get(b, self._unknown) for a, b in self._table("q2b.dic")}
        self._embeddings = self._weight("word_emb", max(words.values()) + 1, hidden)
        self._grus = [self._gru(index) for index in range(4)]
        self._output = self._weight("fc_4.w_0", 2 * hidden, tags)
        self._bias = self._weight("fc_4.b_0", tags)
        crf = self._weight("crfw", tags + 2, tags)
        self._first, self._last, self._transitions = crf[0], crf[1], crf[2:]

    def states(self, texts: Sequence[Sequence[str]]) -> Tensor:
        """Return the top layer's vectors [time, text, width] for texts of equally many tokens."""
        ids = [[self._ids.get(each, self._unknown) for each in text] for text in texts]
        vectors = self._embeddings[torch.tensor(ids).T]
        for forwards, backwards in (self._grus[:2], self._grus[2:]):
            halves = _run(vectors, *forwards), _run(vectors.flip(0), *backwards).flip(0)
            vectors = torch.cat(halves, 2)
        return vectors

    def _gru(self, index: int) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        width = self._hidden
        inputs = self._weight(f"fc_{index}.w_0", width * (1 + index // 2), 3 * width)
        bias = sum(self._weight(f"{each}_{index}.b_0", 3 * width) for each in ("fc", "gru"))
        gates, candidate = self._weight(f"gru_{index}.w_0", 3 * width, width).split(2 * width)
        return inputs, bias, gates.view(width, 2 * width), candidate

    def _weight(self, name: str, *shape: int) -> Tensor:
        """A tensor's file ends with its values."""
        content = (self._folder / "model" / name).read_bytes()[-4 * int(np.prod(shape)) :]
        return torch.tensor(np.frombuffer(content, "<f4").reshape(shape))

    def _table(self, name: str) -> list[list[str]]:
        lines = (self._folder / "conf" / name).read_text(encoding="utf-8").split("\n")
        return [fields for line in lines if len(fields := line.split("\t")) == 2]


class Lac(Network):
    """LAC's `seg_model`."""

    def __init__(self) -> None:
        super().__init__("seg_model", _HIDDEN, len(_OPENS))

    def cached_states(self, texts: Sequence[str]) -> NDArray[np.int8]:
        """Return the states of texts that lie end to end, [character, WIDTH], times SCALE."""
        path = cache.path_for("lac-states", list(texts), ".npy")
        if not path.exists():
            starts = offsets_of(np.array([len(text) for text in texts]))
            states = np.empty((starts[-1], WIDTH), np.int8)
            for members in batches(texts):
                found = self.states([texts[index] for index in members]).mul_(SCALE).round_()
                states[starts[members] + np.arange(len(found))[:, None]] = found.to(torch.int8)
            with replacing(path) as stream:
                np.save(stream, states)
        return np.load(path, mmap_mode="r")

    def cut_probabilities(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """Return the probability that a word begins, for each character of the texts."""
        states = self.cached_states(texts)
        starts = offsets_of(np.array([len(text) for text in texts]))
        probabilities = np.ones(len(states), np.float32)
        for members in batches(texts, 8 * _BATCH):
            places = starts[members] + np.arange(len(texts[members[0]]))[:, None]
            marginals = self._marginals(torch.tensor(states[places]) / SCALE)
            probabilities[places[1:]] = marginals[1:, :, _OPENS].sum(2)
        return probabilities

    def split(self, texts: Sequence[str]) -> list[list[str]]:
        """Return each text's words on the CRF's best path, as LAC itself does."""
        words: list[list[str]] = [[] for _ in texts]
        for members in batches(texts):
            states = self.states([texts[index] for index in members])
            opens = _OPENS[self._best_tags(states @ self._output + self._bias)].T.numpy()
            for index, is_start in zip(members, opens, strict=True):
                text = texts[index]
                spaced = (" " * int(cut) + each for cut, each in zip(is_start, text, strict=True))
                words[index] = "".join(spaced).split()
        return words

    def _marginals(self, states: Tensor) -> Tensor:
        scores = states @ self._output + self._bias
        scores[0] += self._first
        scores[-1] += self._last
        weights, steps = scores.double().softmax(2), self._transitions.double().exp()
        forward, backward = weights.clone(), torch.ones_like(weights)
        for time in range(1, len(weights)):
            forward[time] = _shares(forward[time - 1] @ steps * weights[time])
            backward[-time - 1] = _shares(backward[-time] * weights[-time] @ steps.T)
        return _shares(forward * backward)

    def _best_tags(self, scores: Tensor) -> Tensor:
        best, pointers = scores[0] + self._first, []
        for row in scores[1:]:
            best, previous = (best[:, :, None] + self._transitions).max(1)
            best += row
            pointers.append(previous)
        tags = [(best + self._last).argmax(1)]
        for previous in reversed(pointers):
            tags.append(previous.gather(1, tags[-1][:, None])[:, 0])
        return torch.stack(tags[::-1])


def _run(vectors: Tensor, inputs: Tensor, bias: Tensor, gates: Tensor, candidate: Tensor) -> Tensor:
    """Run one GRU. Unlike torch's, PaddlePaddle's resets the state before it is multiplied."""
    width = len(candidate)
    states = vectors.new_empty(*vectors.shape[:2], width)
    state = vectors.new_zeros(vectors.shape[1], width)
    for time, column in enumerate(vectors):
        row = bias.addmm(column, inputs)
        update, reset = row[:, : 2 * width].addmm(state, gates).sigmoid_().split(width, 1)
        proposal = row[:, 2 * width :].addmm(reset * state, candidate).tanh_()
        state = torch.lerp(state, proposal, update, out=states[time])
    return states


def _shares(weights: Tensor) -> Tensor:
    return weights / weights.sum(-1, keepdim=True)
