"""Each loss and its gradients, against its formula over an enumeration of the paths."""

import itertools

import pytest
import torch

from seqlabel.nn.objectives import OBJECTIVES, restricted
from seqlabel.text.tags import WORD_TAGS

ALLOWED_TRANSITIONS, (S, B) = WORD_TAGS.allowed_transitions, range(2)

GOLD = {"full": ["B I E S", "S", "S B E"], "partial": ["SB IE SBIE SE", "S", "SB SBIE SE"]}


def mask_of(rows):
    return torch.tensor(
        [
            [[tag in own for tag in "SBIE"] for own in (row.split() + ["SBIE"] * 3)[:4]]
            for row in rows
        ]
    )


def loss_of(kind, legal, gold):
    """From the score, and the count of wrong tags, of the legal paths and of the gold ones."""
    if kind in ("margin", "perceptron"):
        kappa = 0.7 if kind == "margin" else 0
        return max(score + kappa * wrong for score, wrong in legal) - max(gold)
    total = torch.stack([score for score, _ in legal]).logsumexp(0) if kind == "crf" else 0
    return total - torch.stack(gold).logsumexp(0)


@pytest.mark.parametrize("labels", GOLD)
@pytest.mark.parametrize(
    ("kind", "has_edges"),
    [each for each in itertools.product(OBJECTIVES, [False, True]) if each != ("softmax", False)],
)
def test_a_loss_over_paths(device, kind, has_edges, labels):
    options = OBJECTIVES[kind].Options(*[0.7] * (kind == "margin"))
    objective = OBJECTIVES[kind](options, ALLOWED_TRANSITIONS).double()
    for parameter in objective.parameters():
        torch.nn.init.normal_(parameter)
    output = torch.randn(3, 4, *[5] * has_edges, 4, dtype=torch.float64, requires_grad=True)
    allowed = torch.ones(3, 4, 4, dtype=torch.bool)
    allowed[0, 1, [S, B]] = False
    scores, gold = restricted(objective.normalise(output), allowed), mask_of(GOLD[labels])
    transitions, lengths = objective.legal_transitions(), [4, 1, 3]

    expected = 0
    for row, length in enumerate(lengths):
        legal = []
        for path in itertools.product(range(4), repeat=length):
            steps = list(itertools.pairwise([-1, *path, -1]))
            score = sum(transitions[step] for step in steps)
            for time, (previous, tag) in enumerate(steps[:-1]):
                score = score + scores[(row, time, *[previous] * has_edges, tag)]
            if score.isfinite():
                legal.append(
                    (score, sum(not gold[row, time, tag] for time, tag in enumerate(path)))
                )
        expected += loss_of(kind, legal, [score for score, wrong in legal if not wrong])

    loss = objective(scores, gold, torch.tensor(lengths))
    torch.testing.assert_close(loss, expected)
    inputs = (output, *objective.parameters())
    gradients = (torch.autograd.grad(each, inputs, retain_graph=True) for each in (loss, expected))
    torch.testing.assert_close(*gradients)


@pytest.mark.parametrize("smoothing", [0.0, 0.2])
@pytest.mark.parametrize("has_edges", [False, True])
def test_softmax_is_torchs_cross_entropy_without_the_padding(device, smoothing, has_edges):
    softmax = OBJECTIVES["softmax"](OBJECTIVES["softmax"].Options(smoothing), ALLOWED_TRANSITIONS)
    output = torch.randn(3, 4, *[5] * has_edges, 4)
    rows = [["SBIE".index(tag) for tag in row.split()] for row in GOLD["full"]]
    logits = [
        output[(row, time, *[previous] * has_edges)]
        for row, tags in enumerate(rows)
        for time, previous in enumerate([-1, *tags[:-1]])
    ]
    targets = torch.tensor([tag for tags in rows for tag in tags])
    expected = torch.nn.functional.cross_entropy(
        torch.stack(logits), targets, reduction="sum", label_smoothing=smoothing
    )
    loss = softmax(softmax.normalise(output), mask_of(GOLD["full"]), torch.tensor([4, 1, 3]))
    torch.testing.assert_close(loss, expected)


def test_softmax_takes_the_gold_tags_of_a_unit_together():
    softmax = OBJECTIVES["softmax"](OBJECTIVES["softmax"].Options(), ALLOWED_TRANSITIONS)
    scores = torch.tensor([0.1, 0.2, 0.3, 0.4]).log().expand(1, 4, 4)
    loss = softmax(scores, mask_of(["SB SBIE E"]), torch.tensor([3]))
    assert loss.neg().exp().item() == pytest.approx(0.3 * 1 * 0.4)
