"""A linear-chain CRF for any torch model, with the interface of pytorch-crf."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from seqlabel import chain
from seqlabel.arrays import Bools
from seqlabel.nn import paths, posteriors
from seqlabel.nn.batch import mask_of

_REDUCTIONS = ("none", "sum", "mean", "token_mean")


class CRF(nn.Module):
    """Takes the constructor's arguments, the calls and the state dict of `torchcrf.CRF`.

    Emissions are [time, batch, tag], or with `batch_first` [batch, time, tag]. A `mask` is false
    at the units to pass over, and true at the first of each sequence.

    Args:
        constraints: the tags' names in BIO, BIOES or S/B/I/E, or a boolean table of the allowed
            transitions, as `chain.allowed_transitions` returns. They hold in training too.
    """

    def __init__(
        self,
        num_tags: int,
        batch_first: bool = False,
        *,
        constraints: Sequence[str] | Sequence[Sequence[bool]] | Tensor | None = None,
    ) -> None:
        if num_tags <= 0:
            raise ValueError(f"invalid number of tags: {num_tags}")
        super().__init__()
        self.num_tags = num_tags
        self.batch_first = batch_first
        self.start_transitions = nn.Parameter(torch.empty(num_tags))
        self.end_transitions = nn.Parameter(torch.empty(num_tags))
        self.transitions = nn.Parameter(torch.empty(num_tags, num_tags))
        # Not a buffer, which a model that is built on the meta device would lose.
        self._forbidden = None if constraints is None else ~_table_of(constraints, num_tags)
        self.reset_parameters()

    def reset_parameters(self) -> None:
        for parameter in (self.start_transitions, self.end_transitions, self.transitions):
            nn.init.uniform_(parameter, -0.1, 0.1)

    def __repr__(self) -> str:
        return f"{type(self).__name__}(num_tags={self.num_tags})"

    def forward(
        self, emissions: Tensor, tags: Tensor, mask: Tensor | None = None, reduction: str = "sum"
    ) -> Tensor:
        """Return the log-likelihood of `tags`. Negate it for a loss.

        For partly labelled text, `tags` is boolean and shaped as the emissions, and true for each
        tag that the labels allow.
        """
        if reduction not in _REDUCTIONS:
            raise ValueError(f"invalid reduction: {reduction}. Expected one of {_REDUCTIONS}.")
        is_partial = tags.dtype == torch.bool
        lengths, scores, tags = self._padded(mask, emissions, tags)
        _check_shape("tags", tags, scores.shape if is_partial else scores.shape[:2])
        transitions = self._transitions(scores)
        if is_partial:
            gold = paths.log_partition(scores.masked_fill(~tags, -torch.inf), lengths, transitions)
            likelihoods = gold - paths.log_partition(scores, lengths, transitions)
        else:
            likelihoods = paths.log_likelihood(scores, lengths, transitions, tags.long())
        if self._forbidden is not None and (is_barred := likelihoods < -1e29).any():
            raise ValueError(
                f"the tags of sequence {int(is_barred.nonzero()[0])} break the constraints. "
                "Convert them to the scheme: an I- tag, for one, may not begin a span."
            )
        if reduction == "none":
            return likelihoods
        counts = {"sum": 1, "mean": len(lengths), "token_mean": lengths.sum()}
        return likelihoods.sum() / counts[reduction]  # type: ignore[operator]

    @torch.no_grad()
    def decode(self, emissions: Tensor, mask: Tensor | None = None) -> list[list[int]]:
        """Return the best tags of each sequence."""
        lengths, scores = self._padded(mask, emissions)
        tags = paths.best_tags(scores, lengths, self._transitions(scores))
        return [row[:length] for row, length in zip(tags.tolist(), lengths.tolist(), strict=True)]

    @torch.no_grad()
    def n_best(
        self, emissions: Tensor, n: int, mask: Tensor | None = None
    ) -> list[list[tuple[list[int], float]]]:
        """Return each sequence's `n` best paths, as tags and log-probability, the best first."""
        lengths, scores = self._padded(mask, emissions)
        on_cpu = posteriors.chain_of(scores, lengths, self._transitions(scores))
        totals = chain.Posterior(on_cpu).log_partition.tolist()
        return [
            [(tags, score - total) for tags, score in found]
            for found, total in zip(chain.n_best(on_cpu, n), totals, strict=True)
        ]

    def marginals(self, emissions: Tensor, mask: Tensor | None = None) -> Tensor:
        """Return each tag's probability, shaped as the emissions: 0 where masked; no gradient."""
        lengths, scores = self._padded(mask, emissions)
        found = paths.marginals(scores, lengths, self._transitions(scores))
        if mask is not None:
            units = found[mask_of(lengths, found.shape[1])]
            found = torch.zeros_like(found).index_put_((self._by_batch(mask).bool(),), units)
        return self._by_batch(found)

    def _transitions(self, scores: Tensor) -> Tensor:
        """Return the transitions as one matrix, the form that `chain` takes."""
        inner = torch.cat([self.transitions, self.start_transitions[None]])
        closing = functional.pad(self.end_transitions, (0, 1))
        table = torch.cat([inner, closing[:, None]], dim=1).to(scores.dtype)
        if self._forbidden is None:
            return table
        return table.masked_fill(torch.as_tensor(self._forbidden, device=table.device), -torch.inf)

    def _by_batch(self, values: Tensor) -> Tensor:
        return values if self.batch_first else values.transpose(0, 1)

    def _padded(self, mask: Tensor | None, emissions: Tensor, *more: Tensor) -> tuple[Tensor, ...]:
        """Return the lengths, and the tensors as [batch, time, ...] with masked units last."""
        if emissions.dim() != 3:
            raise ValueError(f"emissions must have dimension of 3, got {emissions.dim()}")
        if emissions.shape[2] != self.num_tags:
            raise ValueError(
                f"expected last dimension of emissions is {self.num_tags}, got {emissions.shape[2]}"
            )
        for name, values in (("mask", mask), *(("tags", each) for each in more)):
            if values is not None and values.shape[:2] != emissions.shape[:2]:
                raise ValueError(
                    f"the first two dimensions of emissions and {name} must match, got "
                    f"{tuple(emissions.shape[:2])} and {tuple(values.shape)}"
                )
        # Half precision cannot hold the score of a long path.
        is_double = torch.float64 in (emissions.dtype, self.transitions.dtype)
        emissions = emissions.double() if is_double else emissions.float()
        tensors = [self._by_batch(each) for each in (emissions, *more)]
        batch, time, _ = tensors[0].shape
        if mask is None:
            return torch.full((batch,), time, device=emissions.device), *tensors

        _check_shape("mask", mask, emissions.shape[:2])
        mask = self._by_batch(mask).bool()
        if not mask[:, 0].all():
            raise ValueError("mask of the first timestep must all be on")
        if (mask[:, 1:] > mask[:, :-1]).any():
            rows = torch.arange(batch, device=mask.device)[:, None]
            tensors = [each[rows, (~mask).argsort(dim=1, stable=True)] for each in tensors]
        return mask.sum(1), *tensors


def _check_shape(name: str, values: Tensor, shape: torch.Size) -> None:
    if values.shape != shape:
        raise ValueError(f"{name} must have dimension of {len(shape)}, and match the emissions")


def _table_of(constraints: Any, tags: int) -> Bools:
    table = np.asarray(constraints.cpu() if isinstance(constraints, Tensor) else list(constraints))
    if table.dtype.kind == "U":
        table = chain.allowed_transitions(table.tolist())
    if table.dtype != bool or table.shape != (tags + 1, tags + 1):
        raise ValueError(
            f"the constraints do not fit {tags} tags. Expected their {tags} names, or a boolean "
            f"table of {tags + 1} by {tags + 1} whose last row and column are for start and end."
        )
    return table
