"""A linear-chain CRF for any torch model, with the interface of pytorch-crf."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.jit import is_scripting  # type: ignore[attr-defined]
from torch.nn import functional

from seqlabel import chain
from seqlabel.arrays import Bools
from seqlabel.nn import paths, posteriors
from seqlabel.nn.batch import mask_of


class CRF(nn.Module):
    """Takes the constructor's arguments, the calls and the state dict of `torchcrf.CRF`.

    Emissions are [time, batch, tag], or with `batch_first` [batch, time, tag]. A `mask` is false
    at the units to pass over, wherever they are.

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
        allowed = None if constraints is None else _table_of(constraints, num_tags)
        self._forbidden = None if allowed is None else torch.from_numpy(~allowed)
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
        if reduction not in ("none", "sum", "mean", "token_mean"):
            raise ValueError(
                f"invalid reduction: {reduction}. Expected none, sum, mean or token_mean."
            )
        found: tuple[Tensor, Tensor] = _log_likelihoods(
            emissions, tags, mask, self._transitions(), self._forbidden, self.batch_first
        )
        likelihoods, lengths = found
        if reduction == "none":
            return likelihoods
        if reduction == "token_mean":
            return likelihoods.sum() / lengths.sum()
        return likelihoods.sum() if reduction == "sum" else likelihoods.mean()

    @torch.jit.export
    def decode(self, emissions: Tensor, mask: Tensor | None = None) -> list[list[int]]:
        """Return the best tags of each sequence, for the units that are not masked."""
        scores, lengths, transitions, _ = _chain(
            emissions, mask, self._transitions(), self._forbidden, self.batch_first
        )
        rows: list[list[int]] = paths.best_tags(scores, lengths, transitions).tolist()
        sizes: list[int] = lengths.tolist()
        return [row[: sizes[index]] for index, row in enumerate(rows)]

    @torch.jit.export
    def best_tags(self, emissions: Tensor, mask: Tensor | None = None) -> Tensor:
        """Return the best tags as a tensor, each at its unit's place, and -100 where masked."""
        table, forbidden = self._transitions(), self._forbidden
        tags: Tensor = _best_tags(emissions, mask, table, forbidden, self.batch_first)
        return tags

    @torch.no_grad()
    def n_best(
        self, emissions: Tensor, n: int, mask: Tensor | None = None
    ) -> list[list[tuple[list[int], float]]]:
        """Return each sequence's `n` best paths, as tags and log-probability, the best first."""
        scores, lengths, transitions, _ = _chain(
            emissions, mask, self._transitions(), self._forbidden, self.batch_first
        )
        on_cpu = posteriors.chain_of(scores, lengths, transitions)
        totals = chain.Posterior(on_cpu).log_partition.tolist()
        return [
            [(tags, score - total) for tags, score in found]
            for found, total in zip(chain.n_best(on_cpu, n), totals, strict=True)
        ]

    def marginals(self, emissions: Tensor, mask: Tensor | None = None) -> Tensor:
        """Return each tag's probability, shaped as the emissions: 0 where masked; no gradient."""
        scores, lengths, transitions, places = _chain(
            emissions, mask, self._transitions(), self._forbidden, self.batch_first
        )
        found = _restored(paths.marginals(scores, lengths, transitions), places)
        return _by_batch(found, self.batch_first)

    def _transitions(self) -> Tensor:
        """Return the transitions as one matrix, the form that `chain` takes."""
        inner = torch.cat([self.transitions, self.start_transitions[None]])
        closing = functional.pad(self.end_transitions, (0, 1))
        return torch.cat([inner, closing[:, None]], dim=1)


# The functions below are TorchScript too. A trace holds them as scripts, so it suits any length.
_script_if_tracing: Callable[[Any], Any] = torch.jit.script_if_tracing


class _Chain(NamedTuple):
    """A batch as `paths` takes it: [batch, time, ...], with each sequence's masked units last."""

    scores: Tensor
    lengths: Tensor
    transitions: Tensor
    places: Tensor | None  # [batch, time], where each unit has been moved to, if any has


@_script_if_tracing
def _log_likelihoods(
    emissions: Tensor,
    tags: Tensor,
    mask: Tensor | None,
    table: Tensor,
    forbidden: Tensor | None,
    batch_first: bool,
) -> tuple[Tensor, Tensor]:
    """Return each sequence's log-likelihood and length."""
    scores, lengths, transitions, places = _chain(emissions, mask, table, forbidden, batch_first)
    is_partial = tags.dtype == torch.bool
    _check_shape("tags", tags, emissions, 3 if is_partial else 2)
    tags = _moved(_by_batch(tags, batch_first), places)
    if is_partial:
        gold = paths.log_partition(scores.masked_fill(~tags, -torch.inf), lengths, transitions)
        likelihoods = gold - paths.log_partition(scores, lengths, transitions)
    else:
        likelihoods = -paths.log_partition(scores, lengths, transitions, tags.long())
    if forbidden is not None and _has_values() and bool((likelihoods < -1e29).any()):
        first = int((likelihoods < -1e29).nonzero()[0])
        raise ValueError(
            f"the tags of sequence {first} break the constraints. "
            "Convert them to the scheme: an I- tag, for one, may not begin a span."
        )
    return likelihoods, lengths


@_script_if_tracing
def _best_tags(
    emissions: Tensor,
    mask: Tensor | None,
    table: Tensor,
    forbidden: Tensor | None,
    batch_first: bool,
) -> Tensor:
    scores, lengths, transitions, places = _chain(emissions, mask, table, forbidden, batch_first)
    tags = paths.best_tags(scores, lengths, transitions)
    tags = tags.masked_fill(~mask_of(lengths, tags.shape[1]), -100)
    return _by_batch(_restored(tags, places), batch_first)


def _chain(
    emissions: Tensor,
    mask: Tensor | None,
    table: Tensor,
    forbidden: Tensor | None,
    batch_first: bool,
) -> _Chain:
    if emissions.dim() != 3:
        raise ValueError(f"emissions must have dimension of 3, got {emissions.dim()}")
    if emissions.shape[2] != len(table) - 1:
        raise ValueError(
            f"expected last dimension of emissions is {len(table) - 1}, got {emissions.shape[2]}"
        )
    # Half precision cannot hold the score of a long path.
    is_double = emissions.dtype == torch.float64 or table.dtype == torch.float64
    dtype = torch.float64 if is_double else torch.float32
    scores, table = _by_batch(emissions.to(dtype), batch_first), table.to(dtype)
    if forbidden is not None:
        table = table.masked_fill(torch.as_tensor(forbidden, device=table.device), -torch.inf)
    batch, time = scores.shape[0], scores.shape[1]
    if mask is None:
        lengths = torch.full([batch], time, dtype=torch.int64, device=scores.device)
        return _Chain(scores, lengths, table, None)

    _check_shape("mask", mask, emissions, 2)
    mask = _by_batch(mask, batch_first).to(torch.bool)
    lengths = mask.sum(1)
    if _has_values():
        if not bool(lengths.all()):
            raise ValueError(
                "mask of the first timestep must all be on, or else of a later one: sequence "
                f"{int(lengths.argmin())} is all masked. Leave it out of the batch."
            )
        if torch.equal(mask, mask_of(lengths, time)):
            return _Chain(scores, lengths, table, None)
    kept = mask.long().cumsum(1)
    skipped = torch.arange(time, device=mask.device) - kept
    places = torch.where(mask, kept - 1, lengths[:, None] + skipped)
    return _Chain(_moved(scores, places), lengths, table, places)


def _has_values() -> bool:
    """Return whether code may branch on a tensor's values, which a captured graph cannot."""
    if is_scripting():
        return True
    else:
        return not torch.compiler.is_compiling()


def _by_batch(values: Tensor, batch_first: bool) -> Tensor:
    return values if batch_first else values.transpose(0, 1)


def _moved(values: Tensor, places: Tensor | None) -> Tensor:
    if places is None:
        return values
    return torch.zeros_like(values).scatter(1, _spread(places, values), values)


def _restored(values: Tensor, places: Tensor | None) -> Tensor:
    return values if places is None else values.gather(1, _spread(places, values))


def _spread(places: Tensor, values: Tensor) -> Tensor:
    return places if values.dim() == 2 else places[:, :, None].expand_as(values)


def _check_shape(name: str, values: Tensor, emissions: Tensor, axes: int) -> None:
    if values.shape[:2] != emissions.shape[:2]:
        found = ", ".join([str(size) for size in values.shape])
        raise ValueError(
            f"the first two dimensions of emissions and {name} must match, got "
            f"({emissions.shape[0]}, {emissions.shape[1]}) and ({found})"
        )
    if values.shape != emissions.shape[:axes]:
        raise ValueError(f"{name} must have dimension of {axes}, and match the emissions")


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
