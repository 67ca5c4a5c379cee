"""The objectives of the tasks of whole texts. Each returns the loss, summed."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from seqlabel.nn.objectives import SoftmaxOptions
from seqlabel.options import between


class CrossEntropy(nn.Module):
    Options = SoftmaxOptions

    def __init__(self, options: SoftmaxOptions) -> None:
        super().__init__()
        self.options = options

    def forward(self, scores: Tensor, gold: Tensor) -> Tensor:
        """`scores` are [choice, outcome], and `gold` has the right outcome of each choice."""
        smoothing = self.options.smoothing
        return functional.cross_entropy(scores, gold, reduction="sum", label_smoothing=smoothing)


@dataclass(frozen=True)
class PairwiseOptions:
    sigma: float = between(0.01, 1000.0, default=10.0)
    negatives: float = between(0.0, 1000.0, default=4.0)


class Pairwise(nn.Module):
    """log(1 + exp(-sigma (cos(q, d+) - cos(q, d-)))), for each two documents of a query of which
    d+ has the higher grade. The documents of the batch's other queries are a d- to any relevant
    d+ too, and weigh together as much as `negatives` documents."""

    Options = PairwiseOptions

    def __init__(self, options: PairwiseOptions) -> None:
        super().__init__()
        self.options = options

    def forward(
        self, queries: Tensor, documents: Tensor, owners: Tensor, grades: Tensor, texts: Tensor
    ) -> Tensor:
        """The last three arguments give each document's query, grade and text number."""
        with torch.autocast(queries.device.type, enabled=False):
            cosines = functional.normalize(queries) @ functional.normalize(documents).T
        better = grades.nonzero()[:, 0]
        # [better document, document]
        rows = cosines.index_select(0, owners[better])
        losses = functional.softplus(self.options.sigma * (rows - rows.gather(1, better[:, None])))
        is_own = owners[better, None] == owners
        is_worse = is_own & (grades[better, None] > grades)
        # What a query has among its own documents is no stranger to it under another query.
        is_judged = (is_own.float() @ (texts[:, None] == texts).float()) > 0
        strangers = ~is_judged / (~is_judged).sum(1, keepdim=True).clamp(min=1)
        return (losses * (is_worse + self.options.negatives * strangers)).sum()
