"""The stand-alone CRF, against pytorch-crf."""

import itertools
import pickle

import pytest
import torch
import torchcrf

from seqlabel.chain import allowed_transitions
from seqlabel.nn import CRF

NAMES = ["O", "B-X", "I-X"]


def pair(tags, batch_first=True, scale=1):
    theirs = torchcrf.CRF(tags, batch_first).double()
    for parameter in theirs.parameters():
        torch.nn.init.normal_(parameter, std=scale)
    ours = CRF(tags, batch_first).double()
    ours.load_state_dict(theirs.state_dict())
    theirs.load_state_dict(ours.state_dict())
    return ours, theirs


def batch(tags, lengths=(6, 1, 4), time=7):
    emissions = torch.randn(len(lengths), time, tags, dtype=torch.float64)
    mask = torch.arange(time) < torch.tensor(lengths)[:, None]
    return emissions.requires_grad_(), torch.randint(tags, mask.shape), mask


@pytest.mark.parametrize("tags", [1, 4, 37])
@pytest.mark.parametrize("reduction", ["none", "sum", "mean", "token_mean"])
@pytest.mark.parametrize(
    ("batch_first", "is_masked"), [(True, True), (False, True), (False, False)]
)
def test_values_gradients_and_paths_are_pytorch_crfs(
    device, tags, reduction, batch_first, is_masked
):
    emissions, gold, mask = (each if batch_first else each.transpose(0, 1) for each in batch(tags))
    mask = mask if is_masked else torch.ones_like(mask)
    weights = torch.randn(3, dtype=torch.float64)
    results = []
    for crf, given in zip(
        pair(tags, batch_first), (mask if is_masked else None, mask), strict=True
    ):
        value = crf(emissions, gold, given, reduction)
        gradients = torch.autograd.grad((value * weights).sum(), (emissions, *crf.parameters()))
        results.append((value, gradients, crf.decode(emissions, given)))
    torch.testing.assert_close(*results)


def test_huge_scores_and_hand_set_constraints_stay_exact(device):
    emissions, gold, mask = batch(5)
    ours, theirs = pair(5, scale=10_000)
    torch.testing.assert_close(
        ours(emissions * 500, gold, mask), theirs(emissions * 500, gold, mask)
    )


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16, torch.float16])
def test_lower_precisions_byte_masks_and_ignored_tags(device, dtype):
    emissions, gold, mask = batch(4)
    ours, theirs = pair(4)
    emissions = emissions.detach().to(dtype).requires_grad_()
    value = ours.float()(emissions, gold.masked_fill(~mask, -100), mask.byte())
    value.backward()
    torch.testing.assert_close(value, theirs(emissions.double(), gold, mask).float())
    assert emissions.grad.dtype == dtype


@pytest.mark.parametrize("first", [0, 1])
def test_masked_units_within_a_sequence_are_passed_over(device, first):
    emissions, gold, _ = batch(4, [7])
    mask = torch.tensor([[first, 0, 0, 1, 1, 0, 1]]).bool()
    crf, _ = pair(4)
    kept = emissions[mask][None]
    torch.testing.assert_close(crf(emissions, gold, mask), crf(kept, gold[mask][None]))
    assert crf.decode(emissions, mask) == crf.decode(kept)
    best = crf.best_tags(emissions, mask)
    assert [best[mask].tolist()] == crf.decode(kept)
    assert set(best[~mask].tolist()) == {-100}
    assert not crf.marginals(emissions, mask)[~mask].any()
    torch.testing.assert_close(crf.marginals(emissions, mask)[mask], crf.marginals(kept)[0])


@pytest.mark.parametrize("constraints", [None, NAMES])
def test_marginals_n_best_and_partial_labels_follow_from_the_legal_paths(device, constraints):
    emissions, _, mask = batch(3, [4], time=5)
    _, theirs = pair(3)
    crf = CRF(3, batch_first=True, constraints=constraints).double()
    crf.load_state_dict(theirs.state_dict())
    legal = [
        list(path)
        for path in itertools.product(range(3), repeat=4)
        if not constraints or (0, 2) not in itertools.pairwise([0, *path])
    ]
    tags = torch.tensor(legal)
    logs = theirs(
        emissions[:, :4].expand(len(legal), -1, -1), tags, mask[:, :4].expand_as(tags), "none"
    )
    logs = logs.log_softmax(0).detach()

    order = logs.argsort(descending=True).tolist()
    (found,) = crf.n_best(emissions, 100, mask)
    assert [path for path, _ in found] == [legal[index] for index in order]
    assert [log for _, log in found] == pytest.approx(logs[order].tolist())
    assert crf.decode(emissions, mask) == [found[0][0]]

    expected = (torch.nn.functional.one_hot(tags) * logs.exp()[:, None, None]).sum(0)
    with torch.inference_mode():
        marginals = crf.marginals(emissions * 1, mask)[0]
    torch.testing.assert_close(marginals, torch.nn.functional.pad(expected, (0, 0, 0, 1)))

    known = torch.ones(1, 5, 3, dtype=torch.bool)
    known[0, 1, 0] = False
    torch.testing.assert_close(crf(emissions, known, mask).exp(), 1 - expected[1, 0])


def test_constraints_are_booleans_and_survive_the_meta_device():
    with torch.device("meta"):
        crf = CRF(3, constraints=allowed_transitions(NAMES))
    crf.to_empty(device="cpu").load_state_dict(CRF(3).state_dict())
    assert crf.decode(torch.tensor([[[0.0, 1, 9]]])) == [[1]]
    with pytest.raises(ValueError, match="boolean table"):
        CRF(3, constraints=torch.zeros(4, 4))


def test_it_pickles_with_its_constraints():
    crf = pickle.loads(pickle.dumps(CRF(3, constraints=NAMES)))
    assert crf.decode(torch.tensor([[[0.0, 1, 9]], [[0, 1, 9]]])) == [[1, 2]]
    with pytest.raises(ValueError, match="sequence 0 break the constraints"):
        crf(torch.zeros(2, 1, 3), torch.tensor([[0], [2]]))


@pytest.mark.parametrize(
    "call",
    [
        lambda crf: type(crf)(0),
        lambda crf: crf(torch.zeros(2, 3), torch.zeros(2, 1).long()),
        lambda crf: crf(torch.zeros(2, 1, 4), torch.zeros(2, 1).long()),
        lambda crf: crf(torch.zeros(2, 1, 3), torch.zeros(1, 2).long()),
        lambda crf: crf(torch.zeros(2, 1, 3), torch.zeros(2, 1).long(), reduction="max"),
        lambda crf: crf.decode(torch.zeros(2, 1, 3), torch.ones(1, 2).bool()),
        lambda crf: crf.decode(torch.zeros(2, 1, 3), torch.tensor([[False], [False]])),
    ],
)
def test_mistakes_raise_what_pytorch_crf_raises(call):
    with pytest.raises(ValueError, match=r"must|expected|invalid") as theirs:
        call(torchcrf.CRF(3))
    with pytest.raises(ValueError, match=r"must|expected|invalid") as ours:
        call(CRF(3))
    assert str(ours.value).startswith(str(theirs.value))


@pytest.mark.parametrize("tags", [1, 2, 4, 7])
@pytest.mark.parametrize("scale", [1, 300])
def test_a_batch_in_the_kernels_lanes_is_as_pytorch_crfs_in_double_precision(tags, scale):
    """Eleven sequences leave lanes empty. At the larger scale the probabilities underflow."""
    torch.manual_seed(tags)
    emissions, gold, mask = batch(tags, [6, 1, 4, 7, 2, 2, 5, 3, 1, 6, 4], time=8)
    ours, theirs = pair(tags, scale=scale)
    weights, results = torch.randn(len(gold)), []
    for crf, dtype in ((ours.float(), torch.float32), (theirs, torch.float64)):
        value = crf(emissions.to(dtype) * scale, gold, mask, "none")
        gradients = torch.autograd.grad((value * weights).sum(), (emissions, *crf.parameters()))
        results.append((value, gradients))
    torch.testing.assert_close(*results, check_dtype=False, atol=1e-5 * scale, rtol=1e-5)
    with pytest.raises(ValueError, match=f"tags from 0 to {tags - 1}"):
        ours(emissions.float(), gold + tags, mask)
