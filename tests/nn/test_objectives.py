import itertools

import numpy as np
import pytest
import torch

from seqlabel.nn import partition
from seqlabel.nn.objectives import NoOptions, SentenceLikelihood, Softmax, SoftmaxOptions
from seqlabel.text.scheme import ALLOWED_TRANSITIONS, B, E, I, S

LENGTHS = torch.tensor([4, 1, 3])
TAGS = torch.tensor([[B, I, E, S], [S, 0, 0, 0], [S, B, E, 0]])


def random(*shape):
    return torch.tensor(np.random.default_rng(0).normal(size=shape), requires_grad=True)


@pytest.mark.parametrize("smoothing", [0.0, 0.2])
def test_softmax_is_torchs_cross_entropy_without_the_padding(smoothing):
    scores = random(3, 4, 4)
    real = torch.arange(4) < LENGTHS[:, None]
    expected = torch.nn.functional.cross_entropy(
        scores[real], TAGS[real], reduction="sum", label_smoothing=smoothing
    )
    loss = Softmax(SoftmaxOptions(smoothing), ALLOWED_TRANSITIONS)(scores, TAGS, LENGTHS)
    torch.testing.assert_close(loss, expected)


@pytest.mark.parametrize("way", [partition.log_partition, partition.by_torch_operations])
def test_the_crf_and_its_gradients_match_an_enumeration(way, monkeypatch):
    monkeypatch.setattr("seqlabel.nn.objectives.log_partition", way)
    crf = SentenceLikelihood(NoOptions(), ALLOWED_TRANSITIONS)
    crf.transitions = torch.nn.Parameter(random(5, 5))
    scores = random(3, 4, 4)
    forbidden = torch.zeros(3, 4, 4, dtype=torch.bool)
    forbidden[0, 1, [S, B]] = True

    def score(row, path):
        steps = list(itertools.pairwise([-1, *path, -1]))
        emissions = [(row, time, tag) for time, tag in enumerate(path)]
        if all(ALLOWED_TRANSITIONS[s] for s in steps) and not any(forbidden[e] for e in emissions):
            yield sum(scores[e] for e in emissions) + sum(crf.transitions[s] for s in steps)

    expected = 0
    for row, length in enumerate(LENGTHS.tolist()):
        every = [s for path in itertools.product(range(4), repeat=length) for s in score(row, path)]
        expected += torch.stack(every).logsumexp(0) - next(score(row, TAGS[row, :length].tolist()))

    loss = crf(scores.masked_fill(forbidden, -torch.inf), TAGS, LENGTHS)
    torch.testing.assert_close(loss, expected)
    inputs = (scores, crf.transitions)
    torch.testing.assert_close(*(torch.autograd.grad(each, inputs) for each in (loss, expected)))
