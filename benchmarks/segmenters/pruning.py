"""Prunes the three million listed words to those that text is likeliest to use.

A word's own count would not do: most useful words are missing from any sample, and a network would
learn to trust whatever the sample has used. So a word is judged by how often words like it, of its
length and in the same lists, are used.
"""

from collections.abc import Iterable, Iterator

import numpy as np
import torch

from benchmarks.segmenters import lists
from seqlabel.arrays import Floats, Ints

# A lexicon tells words apart by jieba's tags. The first of these facts that holds gives the tag.
_TAGS = {
    "i": [(name, "idiom") for name in ("cc-cedict", "thuocl", "namemoe-names")],
    "ns": [("thuocl", "place"), ("china-divisions", 0), ("jieba", "ns")],
    "nrt": [("cc-cedict", "proper"), ("jieba", "nrt")],
    "v": [("cutword", "VV")],
    "n": [("cc-cedict", 0)],
    "nr": [("thuocl", "person"), ("jieba", "nr")],
    "nz": [("cutword", "NR"), ("namemoe-companies", 0)],
    "t": [("cutword", "NN")],
    "nt": [("wikipedia-titles", 0), ("jieba", "nt")],
    "l": [("jieba", "l"), *(("cutword-long", band) for band in range(3))],
    "m": [("jieba", "m")],
}
# A frequency in each of a lexicon's bands, and the chances of use that divide the bands.
_FREQUENCIES, _CHANCES = (3, 15, 100, 1000, 10_000), (0.1, 0.25, 0.55, 0.9)


def pruned(used: Iterable[str], size: int, free: str | None = None) -> Iterator[str]:
    """Yield the lines of a word list with `size` words, besides those of the list `free`."""
    trie, facts = lists.merged()
    words = [""] * len(facts)
    for word, number in trie.items():
        words[number] = word
    lengths = np.array([len(word) for word in words])
    is_used = np.zeros(len(words), bool)
    is_used[trie.look_up(list(set(used)))] = True
    is_used[0] = False
    chances = _chances_of_use(facts, lengths, is_used)
    is_free = facts & lists.mask(*filter(None, [free])) != 0
    worth = np.where(is_free | (lengths == 0), 0, chances)
    kept = np.union1d(np.argsort(-worth, kind="stable")[:size], np.flatnonzero(is_free))
    conditions = [facts[kept] & sum(map(lists.BITS.get, each)) != 0 for each in _TAGS.values()]
    tags = np.select(conditions, list(_TAGS), "x")
    frequencies = np.take(_FREQUENCIES, np.searchsorted(_CHANCES, chances[kept]))
    for number, frequency, tag in zip(kept.tolist(), frequencies, tags, strict=True):
        yield f"{words[number]}\t{frequency}\t{tag}"


def _chances_of_use(facts: Ints, lengths: Ints, is_used: Ints) -> Floats:
    """Fit a small network from a word's facts and length to whether the text uses the word."""
    length_bits = 1 << len(lists.FACTS) + lengths.astype(np.uint64)
    kinds, kind_of = np.unique(facts | length_bits, return_inverse=True)
    counts = torch.tensor(np.bincount(kind_of)).float()
    shares = torch.tensor(np.bincount(kind_of, is_used)).float() / counts
    bits = torch.tensor(np.unpackbits(kinds[:, None].view(np.uint8), 1)).float()
    torch.manual_seed(0)
    network = torch.nn.Sequential(torch.nn.Linear(64, 24), torch.nn.ReLU(), torch.nn.Linear(24, 1))
    optimiser = torch.optim.AdamW(network.parameters(), 0.02)
    loss = torch.nn.BCEWithLogitsLoss(counts / counts.mean())
    for _ in range(400):
        optimiser.zero_grad()
        loss(network(bits)[:, 0], shares).backward()
        optimiser.step()
    return network(bits)[:, 0].detach().sigmoid().numpy()[kind_of]
