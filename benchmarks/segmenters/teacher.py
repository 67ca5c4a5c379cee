"""A teacher of one standard of words: a small network on top of LAC and of all the word lists.

LAC brings what it has learnt from far more text than any gold corpus has, the lists bring three
million words, and the gold says how its standard cuts them. The teacher is too large to ship.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

import seqlabel
from benchmarks.segmenters import lac, lists
from seqlabel.arrays import Bools, Floats, Ints, offsets_of
from seqlabel.features.base import Bags, TrainingText
from seqlabel.features.lexicon import Lexicon, LexiconOptions
from seqlabel.features.ngram import Ngram, NgramOptions
from seqlabel.text.marks import CUT, JOIN
from seqlabel.text.normalise import Normaliser
from seqlabel.text.tags import WORD_TAGS
from seqlabel.text.units import CODE_POINTS, code_points

_HIDDEN = 128
_REACH = 2  # characters on each side that the network sees
_PIECE, _PIECES = 48, 24  # a batch has this many pieces of the text, each of this many characters
_PART = 4096  # characters that are labelled at once


class Inputs(NamedTuple):
    """What the network reads of sentences that lie end to end."""

    codes: Ints  # [character]
    is_first: Bools  # [character]
    states: Ints  # [character, lac.WIDTH]
    facts: Ints  # [character, lists.SLOTS], as bits
    bags: list[Bags]


def starts_of(sentences: Sequence[Sequence[str]]) -> Bools:
    """Return, for each character of some segmented sentences, whether it begins a word."""
    offsets = offsets_of(np.array([len(word) for words in sentences for word in words]))
    return np.isin(np.arange(offsets[-1]), offsets)


class Teacher:
    def __init__(
        self, corpora: Sequence[Sequence[Sequence[str]]], epochs: int, seed: int = 0
    ) -> None:
        """Learn the first corpus's standard. Each of the others helps, under a head of its own."""
        torch.manual_seed(seed)
        sentences = [words for corpus in corpora for words in corpus]
        texts, starts = ["".join(words) for words in sentences], starts_of(sentences)
        sizes = [sum(len(word) for words in corpus for word in words) for corpus in corpora]
        heads = np.repeat(np.arange(len(corpora)), sizes)
        self._normaliser = Normaliser.fit(code_points("".join(texts)))
        units = self._normaliser.units(*_joined(texts))
        text = TrainingText(units, starts, heads == 0, np.ones_like(starts), self._normaliser)
        fitted = [
            Ngram.fit(NgramOptions(order=1, min_count=2), text),
            Ngram.fit(NgramOptions(order=2, min_count=2), text),
            Lexicon.fit(LexiconOptions(sources=("train", "jieba")), text),
        ]
        self._features = [feature for feature, _ in fitted]
        self._network = _Network([feature.size for feature in self._features], len(corpora))
        tags = WORD_TAGS.gold_tags(np.where(starts, CUT, JOIN)).argmax(1)
        self._train(_inputs(texts, [bags for _, bags in fitted]), tags, heads, epochs)

    @torch.inference_mode()
    def cut_probabilities(self, texts: Sequence[str]) -> Floats:
        """Return [character, corpus]: the probability that a word begins at each character."""
        units = self._normaliser.units(*_joined(texts))
        inputs = _inputs(texts, [feature.encode(units) for feature in self._features])
        parts = []
        for start in range(0, len(units), _PART):
            places = np.arange(start - _REACH, min(start + _PART, len(units)) + _REACH)
            parts.append(self._network(inputs, places[None] % len(units))[0].softmax(2).numpy())
        tags = np.concatenate(parts)
        opens, closes = tags[..., WORD_TAGS.opens].sum(2), tags[..., WORD_TAGS.closes].sum(2)
        return np.where(inputs.is_first[:, None], 1, (opens + np.roll(closes, 1, 0)) / 2)

    def _train(self, inputs: Inputs, tags: Ints, heads: Ints, epochs: int) -> None:
        steps = epochs * len(tags) // (_PIECE * _PIECES)
        optimiser = torch.optim.AdamW(self._network.parameters(), weight_decay=0.1, fused=True)
        schedule = torch.optim.lr_scheduler.OneCycleLR(
            optimiser, 0.006, steps, pct_start=0.1, anneal_strategy="linear", cycle_momentum=False
        )
        random = np.random.default_rng(torch.initial_seed())
        for _ in range(steps):
            firsts = random.integers(len(tags), size=(_PIECES, 1))
            places = (firsts + np.arange(-_REACH, _PIECE + _REACH)) % len(tags)
            inner = places[:, _REACH:-_REACH].ravel()
            scores = self._network(inputs, places).flatten(0, 1)
            own = scores[np.arange(len(inner)), heads[inner]]
            optimiser.zero_grad()
            functional.cross_entropy(
                own, torch.tensor(tags[inner]), label_smoothing=0.02
            ).backward()
            optimiser.step()
            schedule.step()
        self._network.eval()


class _Network(nn.Module):
    def __init__(self, sizes: Sequence[int], heads: int) -> None:
        super().__init__()
        vectors = seqlabel.load_vectors("zh-chars")
        self.rows = np.zeros(CODE_POINTS, np.int64)
        self.rows[code_points("".join(vectors.names))] = np.arange(1, len(vectors.names) + 1)
        self.characters = functional.pad(torch.tensor(vectors.matrix).float(), (0, 0, 1, 0))
        self.characters /= self.characters.std()
        self.read = nn.Linear(lac.WIDTH + self.characters.shape[1] + 1, 96)
        self.weigh = nn.Linear(lists.SLOTS * len(lists.FACTS), 48)
        self.tables = nn.ModuleList(nn.Embedding(size, 16) for size in sizes)
        for table in self.tables:
            nn.init.normal_(table.weight, std=0.1)
        self.first = nn.Linear(3 * (96 + 48 + 16 * len(sizes)), _HIDDEN)
        self.second = nn.Linear(3 * _HIDDEN, _HIDDEN)
        self.output = nn.Linear(_HIDDEN, heads * len(WORD_TAGS))

    def forward(self, inputs: Inputs, places: Ints) -> Tensor:
        """Return [piece, character, head, tag] for all but _REACH characters at a piece's ends."""
        flat = places.ravel()
        known = (
            torch.tensor(inputs.states[flat]) / lac.SCALE,
            self.characters[self.rows[inputs.codes[flat]]] / 2,
            torch.tensor(inputs.is_first[flat, None]),
        )
        facts = lists.unpacked(inputs.facts[flat])
        parts = [self.read(torch.cat(known, 1)), self.weigh(torch.from_numpy(facts).float())]
        for table, bags, dropout in zip(self.tables, inputs.bags, (0.1, 0.5, 0.1), strict=True):
            own = bags.take(flat)
            ids = torch.tensor(own.ids, dtype=torch.int64)
            ids *= torch.rand(len(ids)) >= dropout * self.training
            owners = torch.tensor(np.repeat(np.arange(len(flat)), np.diff(own.offsets)))
            parts.append(torch.zeros(len(flat), 16).index_add_(0, owners, table(ids)))
        hidden = self._thinned(torch.cat(parts, 1)).view(*places.shape, -1)
        hidden = self._thinned(self.first(_triples(hidden)).relu())
        hidden = hidden[:, 1:-1] + self.second(_triples(hidden)).relu()
        return self.output(hidden).unflatten(2, (-1, len(WORD_TAGS)))

    def _thinned(self, vectors: Tensor) -> Tensor:
        return vectors * ((torch.rand(vectors.shape) >= 0.25) / 0.75) if self.training else vectors


def _triples(vectors: Tensor) -> Tensor:
    return torch.cat([vectors[:, :-2], vectors[:, 1:-1], vectors[:, 2:]], 2)


def _joined(texts: Sequence[str]) -> tuple[Ints, Ints]:
    return code_points("".join(texts)), np.array([len(text) for text in texts])


def _inputs(texts: Sequence[str], bags: list[Bags]) -> Inputs:
    units = lists.NORMALISER.units(*_joined(texts))
    is_first = np.isin(np.arange(len(units)), units.offsets)
    return Inputs(
        units.normalised, is_first, lac.Lac().cached_states(texts), lists.facts_of(units), bags
    )
