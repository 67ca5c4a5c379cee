"""Operations with gradients that the kernel does several times as fast as torch does on the CPU."""

from typing import Any

import torch
from torch import Tensor
from torch.autograd.function import once_differentiable

from seqlabel import kernel


def fits_kernel(values: Tensor) -> bool:
    """Return whether the kernel can work on a tensor."""
    return kernel.native is not None and values.is_cpu and values.dtype == torch.float32


def summed_rows(table: Tensor, ids: Tensor, places: Tensor, count: int) -> Tensor:
    """Return [count, width], where row `ids[i]` of `table` is added to row `places[i]`."""
    if fits_kernel(table):
        return _SummedRows.apply(table, ids, places, count)  # type: ignore[no-any-return,no-untyped-call]
    return table.new_zeros(count, table.shape[1]).index_add_(0, places, table.index_select(0, ids))


class _SummedRows(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, table: Tensor, ids: Tensor, places: Tensor, count: int) -> Tensor:
        assert kernel.native
        context.reverse = places, ids, len(table)
        sums = table.new_zeros(count, table.shape[1])
        if len(ids):
            rows, sources, targets = (
                each.contiguous().numpy(force=True) for each in (table, ids, places)
            )
            kernel.native.add_rows(rows, sources, targets, sums.numpy())
        return sums

    @staticmethod
    def backward(context: Any, outer: Tensor) -> tuple[Tensor, None, None, None]:
        return summed_rows(outer, *context.reverse), None, None, None


class SoftmaxLoss(torch.autograd.Function):
    """The loss of `objectives.Softmax`, for scores [batch, time, tag] that fit the kernel."""

    @staticmethod
    def forward(
        context: Any, scores: Tensor, gold: Tensor, lengths: Tensor, smoothing: float
    ) -> Tensor:
        assert kernel.native
        context.gradient = scores.new_zeros(scores.shape)
        rows, golds, gradient = (
            each.flatten(0, 1).contiguous().numpy(force=True)
            for each in (scores, gold.view(torch.uint8), context.gradient)
        )
        loss = kernel.native.softmax_loss(rows, golds, lengths.numpy(), smoothing, gradient)
        return scores.new_tensor(loss)

    @staticmethod
    @once_differentiable
    def backward(context: Any, outer: Tensor) -> tuple[Tensor, None, None, None]:
        return context.gradient * outer, None, None, None
