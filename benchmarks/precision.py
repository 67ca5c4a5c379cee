"""The precision in which the teachers multiply: bfloat16, where the processor has it."""

import torch
from torch import nn
from torch.ao.quantization import per_channel_dynamic_qconfig, quantize_dynamic

from seqlabel.nn.devices import has_bfloat16

FAST = torch.bfloat16 if has_bfloat16(torch.device("cpu")) else torch.float32


def autocast() -> torch.autocast:
    return torch.autocast("cpu", torch.bfloat16, enabled=FAST is torch.bfloat16)


def frozen(network: nn.Module) -> nn.Module:
    """Return a network that will learn no more, in bfloat16 or else with 8-bit linear layers."""
    if FAST is torch.bfloat16:
        return network.to(FAST)
    torch.backends.quantized.engine = "onednn"
    return quantize_dynamic(network, {nn.Linear: per_channel_dynamic_qconfig}, inplace=True)
