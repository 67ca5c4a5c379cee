"""Each encoder, against its formula."""

import pytest
import torch
from torch.nn import functional

from seqlabel.errors import OptionError
from seqlabel.nn.encoders import ENCODERS
from seqlabel.nn.encoders.base import ACTIVATIONS, dropout
from seqlabel.runtime.dense import twin

LENGTHS = torch.tensor([7, 2, 5])


@pytest.fixture
def vectors():
    torch.manual_seed(0)
    return torch.randn(3, 7, 3) * (torch.arange(7) < LENGTHS[:, None])[..., None]


def encoder(kind, **options):
    return ENCODERS[kind](ENCODERS[kind].Options(**options), 3, 4)


def windows(vectors, before, after):
    padded = functional.pad(vectors, (0, 0, before, after))
    return torch.cat([padded[:, offset : offset + 7] for offset in range(before + after + 1)], 2)


@pytest.mark.parametrize(("size", "before", "after"), [(1, 0, 0), (4, 2, 1), (5, 2, 2)])
def test_a_window_is_layers_over_its_neighbours(vectors, size, before, after):
    inputs = windows(vectors, before, after)
    torch.testing.assert_close(encoder("window", size=size, layers=0)(vectors, LENGTHS), inputs)
    deep = encoder("window", size=size, layers=2, activation="tanh")
    expected = deep.deeper[0](deep.layer(inputs).tanh()).tanh()
    torch.testing.assert_close(deep(vectors, LENGTHS), expected)


def test_a_tensor_layer_is_a_bilinear_form_of_the_window_and_the_previous_tag(vectors):
    tensor = encoder("tensor", size=3, hidden=6, rank=2)
    torch.nn.init.normal_(tensor.bias)
    weights = torch.cat([tensor.of_window.weight, tensor.of_tag.weight], 1).view(5, 6, -1)
    forms = torch.einsum("rki,rkj->kij", weights[:2], weights[2:4])  # P(k) Q(k)
    found = tensor(vectors, LENGTHS)
    for previous, vector in enumerate(tensor.tag_vectors):
        a = torch.cat([windows(vectors, 1, 1), vector.expand(3, 7, -1)], 2)
        sums = torch.einsum("bti,kij,btj->btk", a, forms, a) + a @ weights[4].T + tensor.bias
        torch.testing.assert_close(found[:, :, previous], sums.tanh())


@pytest.mark.parametrize(("dilated", "reach"), [(False, 3), (True, 7)])
def test_convolutions_see_as_far_as_their_windows_add_up_to(dilated, reach):
    torch.manual_seed(0)
    inputs = torch.randn(1, 21, 3, requires_grad=True)
    encoder("conv", dilated=dilated)(inputs, torch.tensor([21]))[0, 10].sum().backward()
    assert inputs.grad[0].any(1).tolist() == [abs(time - 10) <= reach for time in range(21)]


def test_each_direction_that_is_read_out_at_the_gap_has_seen_its_own_side(vectors):
    bilstm = encoder("bilstm", hidden=4, readout="gap")
    before, after = bilstm.lstm(vectors[:, :3])[0], bilstm.lstm(vectors[:, 3:])[0]
    expected = torch.cat([before[:, -1, :4], after[:, 0, 4:]], dim=1)
    torch.testing.assert_close(bilstm.summarise(vectors, focus=2), expected)


def test_a_stacked_bilstm_is_torchs_on_each_sequence(vectors):
    bilstm = encoder("bilstm", hidden=4, layers=2)
    for found in (bilstm(vectors, LENGTHS), bilstm._packed(vectors, LENGTHS)):
        for row, length in enumerate(LENGTHS):
            torch.testing.assert_close(found[row, :length], bilstm.lstm(vectors[row, :length])[0])


@pytest.mark.parametrize("name", ACTIVATIONS | twin.ACTIVATIONS)
def test_an_activation_is_the_same_in_numpy(name):
    values = torch.linspace(-100, 100, 2001)
    found = torch.from_numpy(twin.ACTIVATIONS[name](values.numpy()))
    torch.testing.assert_close(found, ACTIVATIONS[name](values))


def test_dropout_hides_its_share_and_keeps_the_mean():
    torch.manual_seed(0)
    kept = dropout(torch.ones(100_000), 0.2, is_training=True)
    assert ((kept == 0).float().mean(), kept.mean()) == pytest.approx((0.2, 1), abs=0.01)


def test_tanh_layers_may_lie_under_and_over_a_recurrence(vectors):
    deep = encoder("bilstm", before=6, hidden=5, after=2)
    expected = deep.after[0](deep.stack(deep.before[0](vectors[:1]).tanh())[0]).tanh()
    torch.testing.assert_close(deep(vectors, LENGTHS)[:1], expected)
    assert deep.width == 2


def test_a_summing_lstm_starts_as_a_bag_of_its_inputs():
    """The last states of two texts then have the cosine of the sums of their vectors."""
    torch.manual_seed(0)
    with pytest.raises(OptionError, match="Set memory to 0"):
        ENCODERS["lstm"].Options(summing=True, memory=50)
    options = ENCODERS["lstm"].Options(hidden=16, summing=True)
    encoder, vectors = ENCODERS["lstm"](options, 16, 0), 0.02 * torch.randn(5, 12, 16)
    lengths = torch.full((5,), 12)
    states = encoder.last(encoder(vectors, lengths), lengths)
    found, expected = (functional.normalize(each) for each in (states, vectors.sum(1)))
    assert torch.allclose(found @ found.T, expected @ expected.T, atol=0.02)
