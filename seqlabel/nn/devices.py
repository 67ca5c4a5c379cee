"""Chooses the device that a network runs on, and makes its runs repeatable."""

import contextlib
import os
from collections.abc import Iterator
from typing import Any

import numpy as np
import torch

from seqlabel.errors import OptionError

# After a fork, torch's pool of threads is gone, and to wait for it would hang.
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=lambda: torch.set_num_threads(1))


def choose_device(name: str | None) -> torch.device:
    """Return the device called `name`: by default CUDA if there is a GPU, or else the CPU."""
    if name is None:
        return torch.device("cuda" if torch.cuda.is_available() else "cpu")
    try:
        device = torch.device(name)
    except (RuntimeError, TypeError):
        device = None
    if device is None or device.type not in ("cpu", "cuda"):
        raise OptionError(f"unknown device {name!r}. Expected cpu, cuda or cuda:N.")
    if device.type == "cuda" and (device.index or 0) >= torch.cuda.device_count():
        count = torch.cuda.device_count()
        raise OptionError(f"there is no device {name}: torch sees {count} CUDA devices. Use cpu.")
    return device


def has_bfloat16(device: torch.device) -> bool:
    """Whether the hardware multiplies in bfloat16. To emulate that is slower than float32."""
    if device.type == "cuda":
        return torch.cuda.get_device_capability(device) >= (8, 0)
    # An older torch cannot tell.
    capabilities = torch.cpu.get_capabilities() if hasattr(torch.cpu, "get_capabilities") else {}
    return any(capabilities.get(name) for name in ("avx512_bf16", "amx_bf16"))


def run_recurrent(layers: torch.nn.RNNBase, inputs: Any, *state: Any) -> Any:
    """Call recurrent layers, on CUDA in float32 whatever autocast asks for.

    cuDNN's layers have an autocast rule of their own, which may choose float16 in place of
    bfloat16. No loss is scaled here, so small gradients would become zero.
    """
    if not torch.is_autocast_enabled("cuda"):
        return layers(inputs, *state)
    with torch.autocast("cuda", enabled=False):
        return layers(inputs.float(), *state)


@contextlib.contextmanager
def seeded(device: torch.device, *seeds: int, offset: int = 0) -> Iterator[np.random.Generator]:
    """Seed torch for a while, and leave the caller's generators and settings as they were.

    `offset` changes torch's numbers, and not those of the generator that is yielded.
    """
    random = np.random.default_rng(seeds)
    seed = int(random.integers(2**63)) + offset
    is_cuda = device.type == "cuda"
    with contextlib.ExitStack() as stack:
        stack.enter_context(torch.random.fork_rng([device] if is_cuda else []))
        stack.enter_context(torch.enable_grad())
        torch.default_generator.manual_seed(seed)
        if is_cuda:
            stack.enter_context(torch.cuda.device(device))
            if not torch.are_deterministic_algorithms_enabled():
                torch.use_deterministic_algorithms(True, warn_only=True)
                stack.callback(torch.use_deterministic_algorithms, False)
            torch.cuda.manual_seed(seed)
        yield random
