import pytest
import torch

from seqlabel.nn import paths


@pytest.fixture(params=["kernel", "torch operations", "cuda"])
def device(request, monkeypatch):
    """Runs a test on each way of chain inference. The second is CUDA's, on the CPU."""
    if request.param == "cuda" and not torch.cuda.is_available():
        pytest.skip("there is no CUDA device")
    if request.param == "torch operations":
        monkeypatch.setattr(paths, "_is_on_cpu", lambda _: False)
    with torch.device("cuda" if request.param == "cuda" else "cpu") as chosen:
        torch.manual_seed(0)
        yield chosen
