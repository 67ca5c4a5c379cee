"""CBOW and skip-gram (Mikolov et al. 2013), over bags of ids.

Both tell a target from noise by logistic regression on the mean vector of some ids. CBOW predicts a
unit from the ids of those round it; skip-gram predicts those from the ids of the unit. The context
reaches a random distance, up to `window`. As in word2vec, each id moves as far as their mean would.

A unit that is drawn as noise serves `negatives` predictions, a few apart, while its vector is still
in the cache. Each prediction's noise is distributed as if it had drawn its own.
"""

import collections
import itertools
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor

import numpy as np

from seqlabel import kernel
from seqlabel.arrays import Floats, Ints, aligned_zeros
from seqlabel.features.base import Bags
from seqlabel.pretraining.options import PretrainOptions
from seqlabel.pretraining.spool import BREAK, Spool

_LANES, _SPACING, _AHEAD, _RING = 16, 7, 4, 512  # the kernel's
_CHUNK = 1 << 16  # units, at most
_MIN_CHUNKS = 50  # so that the rate falls smoothly on a small text too
_LAST_RATE = 0.004  # as a share of the first


def train(
    is_cbow: bool,
    spool: Spool,
    bags: Bags,
    options: PretrainOptions,
    advance: Callable[[float], None],
) -> Floats:
    """Train CBOW or skip-gram, and return the input vectors, [id, width]."""
    width, ids = options.width, int(bags.ids.max()) + 1
    inputs, outputs = (
        aligned_zeros((rows, width + -width % _LANES), np.float32) for rows in (ids, len(bags))
    )
    inputs[:, :width] = np.random.default_rng(options.seed).random((ids, width), np.float32)
    inputs[:, :width] = (2 * inputs[:, :width] - 1) / width
    model = (inputs, outputs, bags.offsets, bags.ids, alias_table(spool.noise), is_cbow)
    kept = np.append(_kept_shares(spool.counts, options.sample), 1)  # the last is a BREAK's
    size = min(_CHUNK, max(spool.length // _MIN_CHUNKS, 1024))
    learn = kernel.native.word2vec if kernel.native else learn_in_numpy

    def train_chunk(index: int, start: int, done: float) -> None:
        random = np.random.default_rng([options.seed, index, 1])
        text = spool.chunk(start, size)
        text = text[random.random(len(text)) < kept[text]]
        rate = options.learning_rate * max(1 - done, _LAST_RATE)
        learn(*model, options.window, options.negatives, text, rate, int(random.integers(2**63)))
        advance(min(size, spool.length - start) / spool.length)

    with ThreadPoolExecutor(options.threads) as pool:
        running: collections.deque[Future[None]] = collections.deque()
        for index, chunk in enumerate(spool.schedule(options.epochs, size, options.seed)):
            running.append(pool.submit(train_chunk, index, *chunk))
            if len(running) > 2 * options.threads:
                running.popleft().result()
        for each in running:
            each.result()
    return inputs[:, :width]


def alias_table(shares: Floats) -> Ints:
    """Return Walker's alias table, [unit, 2]. To sample, draw a unit evenly, and keep it if 32
    random bits fall below its first number. Otherwise take its second."""
    weights = (shares * len(shares)).tolist()
    table = [(0, unit) for unit in range(len(weights))]
    light = [unit for unit, weight in enumerate(weights) if weight < 1]
    heavy = [unit for unit, weight in enumerate(weights) if weight >= 1]
    while light and heavy:
        unit, other = light.pop(), heavy[-1]
        table[unit] = (int(weights[unit] * 2**32), other)
        weights[other] -= 1 - weights[unit]
        if weights[other] < 1:
            light.append(heavy.pop())
    return np.array(table, np.uint32)


def _kept_shares(counts: Ints, sample: float) -> Floats:
    """Return the share of each unit that subsampling keeps, by the formula in word2vec's code."""
    ratios = sample * counts.sum() / counts if sample else np.ones(len(counts))
    return np.sqrt(ratios) + ratios


def learn_in_numpy(
    inputs: Floats,
    outputs: Floats,
    offsets: Ints,
    ids: Ints,
    noise: Ints,
    is_cbow: bool,
    window: int,
    negatives: int,
    text: Ints,
    rate: float,
    seed: int,
) -> None:
    """Train on one chunk as the kernel does, with the same random numbers."""
    draws, noise_draws, units = _split_mix(seed), _split_mix(~seed), text.tolist()

    def draw_noise() -> int:
        bits = next(noise_draws)
        unit = (bits >> 32) * len(noise) >> 32
        return unit if bits & 0xFFFFFFFF < noise[unit, 0] else int(noise[unit, 1])

    recent = collections.deque((draw_noise() for _ in range(_RING)), _RING)
    for place, centre in enumerate(units):
        if centre == BREAK:
            continue
        reach = 1 + ((next(draws) >> 32) * window >> 32)
        sides = (units[max(place - reach, 0) : place][::-1], units[place + 1 : place + reach + 1])
        context = [unit for side in sides for unit in itertools.takewhile(BREAK.__ne__, side)]
        sources, targets = (context, [centre]) if is_cbow else ([centre], context)
        bag = [id for unit in sources for id in ids[offsets[unit] : offsets[unit + 1]]]
        if not bag:
            continue
        hidden = first = inputs[bag].mean(axis=0)
        for target in targets:
            recent.append(draw_noise())
            noisy = (recent[-_AHEAD - negative * _SPACING] for negative in range(negatives))
            rows = [target, *(unit for unit in noisy if unit != target)]
            errors = -(1 + np.tanh(outputs[rows] @ hidden / 2)) / 2 * rate
            errors[0] += rate
            step = np.zeros_like(hidden)
            for row, error in zip(rows, errors, strict=True):  # in turn, as a row may come twice
                step += error * outputs[row]
                outputs[row] += error * hidden
            hidden = hidden + step
        np.add.at(inputs, bag, hidden - first)


def _split_mix(state: int) -> Iterator[int]:
    mask = 2**64 - 1
    while True:
        bits = state = state + 0x9E3779B97F4A7C15 & mask
        bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9 & mask
        bits = (bits ^ bits >> 27) * 0x94D049BB133111EB & mask
        yield bits ^ bits >> 31
