"""Trains a window network as it predicts, with its first layer folded into the embeddings.

That layer is linear in the vectors. So the kernel multiplies each distinct id's vector by the layer
once, and adds the product to the units round each of its occurrences. A batch repeats most of its
ids, so this is a fraction of the convolution's work.
"""

from collections.abc import Iterator, Sequence
from typing import Any, cast

import numpy as np
import torch
from torch import Tensor, nn
from torch.autograd.function import once_differentiable

from seqlabel import kernel
from seqlabel.arrays import Floats
from seqlabel.nn.embedders import Embedder
from seqlabel.nn.embedders.table import TableEmbedder
from seqlabel.nn.encoders import Encoder
from seqlabel.nn.encoders.window import Window
from seqlabel.nn.native import fits_kernel

Pairs = Sequence[tuple[Tensor, Tensor]]  # for each embedder, ids and their units, as in a `Batch`

_LANES = 16  # the kernel's
_FEW_TAGS = 8  # for more, torch's matrix product is as quick
_MAX_WEIGHTS = 1 << 17  # of an embedder; more than the second cache holds are quicker in torch
_MAX_ROW = 1 << 12  # floats; the kernel holds a folded row for each distinct id of a batch


def is_foldable(embedders: Sequence[Embedder], encoder: Encoder) -> bool:
    """Return whether only sums of trainable vectors come before a window's first layer."""
    options = encoder.options
    return (
        type(encoder) is Window
        and options.layers > 0
        and not options.dropout
        and options.hidden % _LANES == 0
        and options.size * options.hidden <= _MAX_ROW
        and all(
            type(each) is TableEmbedder
            and each.start is None
            and each.options.pooling == "sum"
            and each.options.width * options.size * options.hidden <= _MAX_WEIGHTS
            and fits_kernel(each.vectors)
            for each in embedders
        )
    )


def scores(
    embedders: Sequence[Embedder],
    encoder: Encoder,
    output: nn.Linear,
    pairs: Pairs,
    shape: tuple[int, int],
) -> Tensor:
    """Return the output layer's scores [batch, time, tag], for a foldable encoder."""
    window, tables = cast(Window, encoder), cast(Sequence[TableEmbedder], embedders)
    layer: nn.Linear = window.layer
    # [input, size * hidden]: what an input adds to each unit that sees it, from first to last.
    weights = layer.weight.view(layer.out_features, window.options.size, -1).flip(1)
    weights = weights.permute(2, 1, 0).flatten(1).contiguous()
    pairs = [(each.thinned(ids), owners) for each, (ids, owners) in zip(tables, pairs, strict=True)]
    vectors = (each.vectors for each in tables)
    sums = _FirstLayer.apply(pairs, shape, layer.bias, weights, *vectors)  # type: ignore[no-untyped-call]
    if window.options.activation != "relu" or window.deeper or output.out_features > _FEW_TAGS:
        return output(window.finish(sums))  # type: ignore[no-any-return]
    return _Readout.apply(sums, output.weight, output.bias)  # type: ignore[no-any-return,no-untyped-call]


class _FirstLayer(torch.autograd.Function):
    @staticmethod
    def forward(
        context: Any, pairs: Pairs, shape: tuple[int, int], bias: Tensor, *parameters: Tensor
    ) -> Tensor:
        assert kernel.native
        sums = bias.expand(*shape, -1).clone()
        context.save_for_backward(*parameters)
        context.pairs = [(ids.numpy(), owners.numpy()) for ids, owners in pairs]
        for arrays, (ids, owners) in zip(_by_embedder(*parameters), context.pairs, strict=True):
            kernel.native.fold_windows(*arrays, ids, owners, shape[1], _matrix(sums))
        return sums

    @staticmethod
    @once_differentiable
    def backward(context: Any, outer: Tensor) -> tuple[Tensor | None, ...]:
        assert kernel.native
        parameters, by_sum = context.saved_tensors, outer.flatten(0, 1).contiguous()
        gradients = list(map(torch.zeros_like, parameters))
        each = zip(_by_embedder(*parameters), context.pairs, _by_embedder(*gradients), strict=True)
        for arrays, (ids, owners), out in each:
            kernel.native.fold_windows(*arrays, ids, owners, outer.shape[1], by_sum.numpy(), out)
        return None, None, by_sum.sum(0), *gradients


class _Readout(torch.autograd.Function):
    """A ReLU and a linear layer."""

    @staticmethod
    def forward(context: Any, sums: Tensor, weights: Tensor, bias: Tensor) -> Tensor:
        assert kernel.native
        context.save_for_backward(sums, weights)
        scores = bias.expand(*sums.shape[:2], -1).clone()
        kernel.native.read_out(_matrix(sums), _matrix(weights), _matrix(scores))
        return scores

    @staticmethod
    @once_differentiable
    def backward(context: Any, outer: Tensor) -> tuple[Tensor, ...]:
        assert kernel.native
        (sums, weights), by_score = context.saved_tensors, _matrix(outer.contiguous())
        gradients = torch.empty_like(sums), torch.zeros_like(weights)
        kernel.native.read_out(
            _matrix(sums), _matrix(weights), by_score, [*map(_matrix, gradients)]
        )
        return *gradients, torch.from_numpy(np.einsum("ut->t", by_score))


def _matrix(values: Tensor) -> Floats:
    """Return a view with a row for each unit."""
    return values.numpy(force=True).reshape(-1, values.shape[-1])


def _by_embedder(weights: Tensor, *tables: Tensor) -> Iterator[tuple[Any, Any]]:
    """Yield each table with its rows of the weights, as arrays."""
    rest = weights.detach().numpy()
    for table in tables:
        yield table.detach().numpy(), rest[: table.shape[1]]
        rest = rest[table.shape[1] :]
