"""Beam search for the likeliest translations, under one network or the mean of several."""

import math
from collections.abc import Sequence

import torch
from torch import Tensor

from seqlabel.nn.batch import Batch
from seqlabel.nn.networks.translator import Translator
from seqlabel.text.pieces import END, UNKNOWN_PIECE


def search(
    networks: Sequence[Translator], batches: Sequence[Batch], limits: Tensor, beam: int
) -> list[list[int]]:
    """Return the pieces of each source's translation. Each network has its own batch.

    A hypothesis that has ended keeps its place in the beam while its probability earns it. Once
    all have ended, or have `limits` pieces, the highest mean log-probability of a piece wins.
    """
    pairs = zip(networks, batches, strict=True)
    sources, states = map(list, zip(*(each.read(batch) for each, batch in pairs), strict=True))
    found: list[list[int]] = [[] for _ in limits]
    open_rows = torch.arange(len(limits), device=limits.device)
    # [batch, beam] and [batch, beam, time]. END also stands before the first piece.
    totals = torch.zeros(len(limits), 1, device=limits.device)
    history = torch.full((len(limits), 1, 1), END, device=limits.device)
    while len(open_rows):
        previous, written = history[..., -1].contiguous(), history.shape[2] - 1
        steps = [
            network.step(previous, state, source)
            for network, state, source in zip(networks, states, sources, strict=True)
        ]
        logs = _mean_of([logs for logs, _ in steps])
        logs[..., UNKNOWN_PIECE] = -torch.inf
        has_ended = (previous == END) & (written > 0)
        logs[..., END].masked_fill_(has_ended, 0)
        must_end = has_ended | (limits[open_rows, None] <= written)
        logs[..., END + 1 :].masked_fill_(must_end[..., None], -torch.inf)

        candidates = (totals[..., None] + logs).flatten(1)
        totals, best = candidates.topk(min(beam, candidates.shape[1]))
        parents, pieces = best // logs.shape[2], best % logs.shape[2]
        pieces[totals.isinf()] = END  # there were too few to fill the beam
        rows = torch.arange(len(open_rows), device=limits.device)[:, None]
        history = torch.cat([history[rows, parents], pieces[..., None]], dim=2)

        is_open = (pieces != END).any(1)
        for row in (~is_open).nonzero()[:, 0].tolist():
            found[open_rows[row]] = _winner(history[row], totals[row])
        kept = (rows * previous.shape[1] + parents)[is_open].ravel()
        states = [state[:, :, kept] for _, state in steps]
        if not is_open.all():
            sources = [source.take(is_open) for source in sources]
            open_rows, totals, history = open_rows[is_open], totals[is_open], history[is_open]
    return found


def _mean_of(logs: Sequence[Tensor]) -> Tensor:
    if len(logs) == 1:
        return logs[0]
    return torch.stack(list(logs)).logsumexp(0) - math.log(len(logs))


def _winner(history: Tensor, totals: Tensor) -> list[int]:
    best = history[(totals / ((history != END).sum(1) + 1)).argmax()]
    return best[best != END].tolist()
