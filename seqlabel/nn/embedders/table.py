"""An embedder that looks up a vector for each id."""

import torch
from torch import Tensor, nn

from seqlabel.arrays import Floats, Ints
from seqlabel.features import Feature
from seqlabel.nn.embedders.base import Embedder
from seqlabel.nn.native import summed_rows


class TableEmbedder(Embedder):
    start: Tensor | None
    rows: Tensor

    def __init__(self, feature: Feature) -> None:
        super().__init__(feature)
        self.vectors = nn.Parameter(0.1 * torch.randn(feature.size, self.options.width))
        self.register_buffer("start", None, persistent=False)

    def start_from(self, start: Floats, tuned: Ints) -> None:
        """From now on `vectors` are only the changes to the ids `tuned`. So training spends no time
        on the others, and weight decay draws towards the start. A row of NaN starts at random."""
        table = torch.tensor(start, dtype=torch.float32)
        is_new = table.isnan()
        self.start = table.masked_fill(is_new, 0)
        self.vectors = nn.Parameter(
            (self.vectors.detach() * is_new)[torch.from_numpy(tuned).long()]
        )
        rows = torch.full((len(table),), -1)
        rows[torch.from_numpy(tuned).long()] = torch.arange(len(tuned))
        self.register_buffer("rows", rows, persistent=False)

    def table(self) -> Tensor:
        """Return the whole table of vectors, [id, width]."""
        if self.start is None:
            return self.vectors
        ids = torch.arange(len(self.start), device=self.start.device)
        return self._look_up(ids, ids, len(ids))

    def stored(self) -> dict[str, Tensor]:
        return {"vectors": self.table().detach()}

    def sums(self, ids: Tensor, owners: Tensor, time: int, places: Tensor, count: int) -> Tensor:
        return self._look_up(self.thinned(ids), places, count)

    def thinned(self, ids: Tensor) -> Tensor:
        """Apply dropout, which turns an id into UNKNOWN, or 0."""
        return ids * self._is_kept(ids) if self.training and self.options.dropout else ids

    def _look_up(self, ids: Tensor, places: Tensor, count: int) -> Tensor:
        if self.start is None:
            return summed_rows(self.vectors, ids, places, count)
        rows = self.rows.index_select(0, ids)
        is_tuned = rows >= 0
        changes = summed_rows(self.vectors, rows[is_tuned], places[is_tuned], count)
        return summed_rows(self.start, ids, places, count) + changes
