"""The recursions of `chain` for the graphs that `torch.compile` and `torch.export` capture.

Both would unroll a loop of Python, and so tie the graph to one length. A compiled graph calls the
kernel as one operator. An exported one must run without seqlabel, so it has torch's own loop.
"""

from typing import Any

import torch
from torch import Tensor

from seqlabel.nn import posteriors, recursions
from seqlabel.nn.batch import mask_of

_CHAIN = "Tensor scores, Tensor lengths, Tensor transitions"
_LIBRARY = torch.library.Library("seqlabel", "FRAGMENT")  # type: ignore[no-untyped-call]


def _losses(
    scores: Tensor, lengths: Tensor, transitions: Tensor, tags: Tensor | None
) -> tuple[Tensor, ...]:
    on_cpu = scores.cpu(), lengths.cpu(), transitions.cpu(), None if tags is None else tags.cpu()
    return tuple(each.to(scores.device) for each in posteriors.losses(*on_cpu))


def _shapes_of_losses(
    scores: Tensor, lengths: Tensor, transitions: Tensor, tags: Tensor | None
) -> tuple[Tensor, ...]:
    shapes = lengths.shape, scores.shape, (*lengths.shape, *transitions.shape)
    return tuple(map(scores.new_empty, shapes))


def _best_tags(scores: Tensor, lengths: Tensor, transitions: Tensor) -> Tensor:
    return posteriors.best_tags(scores.cpu(), lengths.cpu(), transitions.cpu()).to(scores.device)


def _shape_of_tags(scores: Tensor, lengths: Tensor, transitions: Tensor) -> Tensor:
    return lengths.new_empty(scores.shape[:2])


for _name, _schema, _function, _shapes in (
    ("losses", f"({_CHAIN}, Tensor? tags) -> (Tensor, Tensor, Tensor)", _losses, _shapes_of_losses),
    ("best_tags", f"({_CHAIN}) -> Tensor", _best_tags, _shape_of_tags),
):
    _LIBRARY.define(_name + _schema)  # type: ignore[no-untyped-call]
    _LIBRARY.impl(_name, _function, "CompositeExplicitAutograd")  # type: ignore[no-untyped-call]
    _LIBRARY.impl(_name, _shapes, "Meta")  # type: ignore[no-untyped-call]


def is_exporting() -> bool:
    # An older torch cannot tell, and exports the operators.
    return hasattr(torch.compiler, "is_exporting") and torch.compiler.is_exporting()


def log_partition(scores: Tensor, lengths: Tensor, transitions: Tensor) -> Tensor:
    scores, transitions = recursions.possible(scores), recursions.possible(transitions)
    longest = lengths.max()

    def step(time: Tensor, reached: Tensor) -> tuple[Tensor, Tensor]:
        own = _at(scores, time)
        return time + 1, recursions.summed_step(reached, own, transitions, time < lengths)

    start = lengths.new_ones(()), recursions.first_step(scores[:, 0], transitions)
    reached: Tensor = _while_loop(lambda time, _: time < longest, step, start)[1]
    return (reached + transitions[:-1, -1]).logsumexp(1)


def best_tags(scores: Tensor, lengths: Tensor, transitions: Tensor) -> Tensor:
    """Each tag carries its best path along, so there is no second loop for the way back."""
    scores, transitions, longest = scores.detach(), transitions.detach(), lengths.max()
    times = torch.arange(scores.shape[1], device=scores.device)
    tags = torch.arange(scores.shape[2], device=scores.device)[:, None]

    def step(time: Tensor, reached: Tensor, paths: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        own = _at(scores, time)
        reached, previous = recursions.best_step(reached, own, transitions, time < lengths)
        paths = paths.gather(1, previous[:, :, None].expand_as(paths))
        return time + 1, reached, torch.where(times == time, tags, paths)

    paths = (tags + lengths.new_zeros(scores.shape[0], 1, scores.shape[1])).contiguous()
    start = lengths.new_ones(()), recursions.first_step(scores[:, 0], transitions), paths
    _, reached, paths = _while_loop(lambda time, *_: time < longest, step, start)
    last = (reached + transitions[:-1, -1]).argmax(1)
    best: Tensor = paths.gather(1, last[:, None, None].expand(-1, 1, scores.shape[1]))[:, 0]
    return best * mask_of(lengths, scores.shape[1])


def _while_loop(*arguments: Any) -> Any:
    return torch.while_loop(*arguments)  # type: ignore[no-untyped-call]


def _at(scores: Tensor, time: Tensor) -> Tensor:
    return scores.index_select(1, time[None])[:, 0]
