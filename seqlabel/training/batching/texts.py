"""Batches of whole texts. However long a text is, it is never cut."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from seqlabel.arrays import Ints, ranges
from seqlabel.features.base import Bags
from seqlabel.nn.batch import Batch, group_by_length, pad
from seqlabel.nn.networks.pooled import Pooled
from seqlabel.nn.networks.translator import Translator
from seqlabel.store.recipe import Training
from seqlabel.tasks.base.gold import ClassifiedTexts, JudgedTexts, TranslatedTexts
from seqlabel.text.pieces import END
from seqlabel.training.batching.base import Batcher


class _Texts(Batcher):
    def __init__(
        self, gold: Any, bags: Mapping[str, Bags], options: Training, device: torch.device
    ) -> None:
        self._gold = gold
        super().__init__(self._sizes(), bags, options, device)

    def _sizes(self) -> Ints:
        """Return each example's length in units."""
        return self._gold.text.units.lengths  # type: ignore[no-any-return]

    def _batch(self, sequences: Ints) -> Batch:
        return Batch.of_sequences(
            self._bags, self._gold.text.units.offsets, sequences, self._device
        )

    def _tensor(self, values: NDArray[Any]) -> Tensor:
        return torch.from_numpy(values).to(self._device)


class ClassificationBatcher(_Texts):
    _gold: ClassifiedTexts

    def loss(self, network: Pooled, chosen: Ints) -> tuple[Tensor, int]:
        labels = self._tensor(self._gold.labels[chosen])
        return network.objective(network(self._batch(chosen)), labels), len(chosen)


class RankingBatcher(_Texts):
    """Batches for ranking. An example is a query with all its documents."""

    _gold: JudgedTexts

    def _sizes(self) -> Ints:
        gold, lengths = self._gold, self._gold.text.units.lengths
        documents = np.add.reduceat(lengths[gold.documents.ids], gold.documents.offsets[:-1])
        return lengths[gold.queries] + documents

    def loss(self, network: Pooled, chosen: Ints) -> tuple[Tensor, int]:
        gold, offsets = self._gold, self._gold.documents.offsets
        counts = offsets[chosen + 1] - offsets[chosen]
        judged = ranges(offsets[chosen], counts)
        documents, owners = gold.documents.ids[judged], np.repeat(np.arange(len(chosen)), counts)
        vectors = self._vectors(network, np.concatenate([gold.queries[chosen], documents]))
        facts = map(self._tensor, (owners, gold.grades[judged], documents))
        queries, candidates = vectors.split([len(chosen), len(documents)])  # type: ignore[no-untyped-call]
        return network.objective(queries, candidates, *facts), len(chosen)

    def _vectors(self, network: Pooled, sequences: Ints) -> Tensor:
        groups = group_by_length(self._gold.text.units.lengths[sequences])
        vectors = torch.cat([network(self._batch(sequences[each])) for each in groups])
        return vectors.index_select(0, self._tensor(np.argsort(np.concatenate(groups))))


class TranslationBatcher(_Texts):
    """Batches for translation, with teacher forcing."""

    _gold: TranslatedTexts

    def _sizes(self) -> Ints:
        return np.maximum(np.diff(self._gold.targets.offsets), self._gold.text.units.lengths)

    def loss(self, network: Translator, chosen: Ints) -> tuple[Tensor, int]:
        targets = self._gold.targets.take(chosen)
        pieces, lengths = targets.ids.astype(np.int64), np.diff(targets.offsets)
        previous = pad(np.roll(pieces, 1), lengths, END, self._device)  # so each begins with END
        scores = network(self._batch(chosen), previous, self._tensor(lengths))
        return network.objective(scores, self._tensor(pieces)), len(pieces)
