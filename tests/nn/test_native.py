"""The kernel's operations for training, against torch's in double precision."""

from types import SimpleNamespace

import pytest
import torch

from seqlabel import kernel
from seqlabel.features.base import EmbedderOptions
from seqlabel.nn import folded
from seqlabel.nn.embedders.table import TableEmbedder
from seqlabel.nn.encoders.window import Window
from seqlabel.nn.native import summed_rows
from seqlabel.nn.objectives import Softmax, SoftmaxOptions, restricted
from seqlabel.text.tags import WORD_TAGS


def assert_same_in_both_precisions(function, values):
    results = []
    for dtype in (torch.float32, torch.float64):  # the kernel takes only the first
        found = function(own := values.to(dtype).requires_grad_())
        weights = torch.linspace(1, 2, found.numel(), dtype=dtype).view_as(found)
        results.append((found, torch.autograd.grad(found, own, weights)))
    torch.testing.assert_close(*results, check_dtype=False, atol=1e-4, rtol=1e-5)


@pytest.mark.parametrize(("width", "count"), [(1, 40), (37, 40), (4, 0)])
def test_summed_rows(width, count):
    ids, places = torch.randint(9, (count,)), torch.randint(20, (count,))
    assert_same_in_both_precisions(
        lambda table: summed_rows(table, ids, places, 20), torch.randn(9, width)
    )


@pytest.mark.parametrize("tags", [2, 4, 11])
@pytest.mark.parametrize(("smoothing", "scale"), [(0, 1), (0.2, 1), (0.2, 2000)])
def test_softmax_with_partial_labels_and_forbidden_tags(tags, smoothing, scale):
    torch.manual_seed(0)
    softmax = Softmax(SoftmaxOptions(smoothing), WORD_TAGS.allowed_transitions)
    gold = torch.nn.functional.one_hot(torch.randint(tags, (3, 9)), tags).bool()
    gold |= torch.rand(gold.shape) < 0.1
    allowed, lengths = gold | (torch.rand(gold.shape) < 0.7), torch.tensor([9, 1, 5])
    assert_same_in_both_precisions(
        lambda scores: softmax(restricted(scores, allowed), gold, lengths),
        scale * torch.randn(gold.shape),
    )


@pytest.mark.skipif(not kernel.native, reason="only the kernel folds")
@pytest.mark.parametrize(("size", "time"), [(1, 6), (2, 6), (5, 6), (4, 1), (9, 3)])
@pytest.mark.parametrize(("activation", "tags"), [("relu", 3), ("relu", 9), ("tanh", 4)])
def test_a_folded_network_is_the_convolution(size, time, activation, tags):
    torch.manual_seed(0)
    features = [SimpleNamespace(size=30, options=EmbedderOptions(width)) for width in (3, 20, 1)]
    embedders = torch.nn.ModuleList(map(TableEmbedder, features))
    window = Window(Window.Options(size=size, hidden=32, activation=activation), 24, tags)
    output = torch.nn.Linear(32, tags)
    pairs = [(torch.randint(30, (n,)), torch.randint(4 * time, (n,))) for n in (9, 70, 0)]
    assert folded.is_foldable(embedders, window)
    vectors = [each(*pair, 4, time) for each, pair in zip(embedders, pairs, strict=True)]
    weights = torch.randn(4, time, tags)
    parameters = [*embedders.parameters(), *window.parameters(), *output.parameters()]
    plain = output(window(torch.cat(vectors, 2), None))
    results = plain, folded.scores(embedders, window, output, pairs, (4, time))
    both = ((each, torch.autograd.grad(each, parameters, weights)) for each in results)
    torch.testing.assert_close(*both, atol=1e-4, rtol=1e-4)
