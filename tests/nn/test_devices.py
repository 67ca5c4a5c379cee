"""What CUDA's autocast does to recurrent layers. Its switch can be set without a GPU."""

import pytest
import torch

from seqlabel.nn.encoders import ENCODERS


@pytest.mark.filterwarnings("ignore:.*CUDA is not available")
@pytest.mark.parametrize("device", ["cpu", "cuda"])
@pytest.mark.parametrize("kind", ["rnn", "lstm", "bilstm"])
def test_recurrent_layers_never_see_cudas_autocast(kind, device):
    if device == "cuda" and not torch.cuda.is_available():
        pytest.skip("there is no CUDA device")
    encoder, seen = ENCODERS[kind](ENCODERS[kind].Options(hidden=4), 3, 2).to(device), []
    encoder.stack.register_forward_hook(
        lambda _, __, out: seen.append((torch.is_autocast_enabled("cuda"), out[0].data.dtype))
    )
    vectors, lengths = torch.ones(2, 5, 3, device=device).bfloat16(), torch.tensor([5, 2])
    torch.set_autocast_enabled("cuda", True)
    try:
        (encoder._packed if kind == "bilstm" else encoder)(vectors, lengths)
        encoder.summarise(vectors, 2)
        assert torch.is_autocast_enabled("cuda")
    finally:
        torch.set_autocast_enabled("cuda", False)
    assert seen == [(False, torch.float32)] * 2
