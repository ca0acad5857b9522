"""Where a network runs: the choice of a device, and the precision and memory layout that are fastest on it."""

from functools import cache

import torch
from torch import Tensor, nn

from pellucid.common.errors import UserError


def choose_device(name: str | None) -> torch.device:
    """The named device, or the best that there is."""
    present = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available(), "cpu": True}
    usable = [kind for kind, available in present.items() if available]
    usable += [f"cuda:{number}" for number in range(torch.cuda.device_count())]
    if name is not None and name.lower() not in usable:
        raise UserError(f"There is no device '{name}' here. Choose from: {', '.join(usable)}.")
    return torch.device((name or usable[0]).lower())


@cache
def has_bfloat16(device: torch.device) -> bool:
    """Whether the device computes bfloat16 natively. Emulated, it is several times slower than float32."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return device.type == "cpu" and bool(torch.cpu._is_avx512_bf16_supported())


def use_fastest_layout(module: nn.Module, probe: Tensor) -> torch.memory_format:
    """Put a module's convolutions in the fastest memory layout that it can run in, and give that layout.

    `probe` is a batch of inputs on the module's device.
    """
    if probe.device.type == "mps":  # There, torch's gradients of batch norms and of average pooling fail otherwise.
        return torch.contiguous_format
    for layer in module.modules():
        if isinstance(layer, nn.Conv2d):
            layer.weight.data = layer.weight.data.contiguous(memory_format=torch.channels_last)
    try:
        module(probe.contiguous(memory_format=torch.channels_last))
    except RuntimeError:  # Hand-written networks often flatten with `view`, which this layout forbids.
        module.to(memory_format=torch.contiguous_format)
        return torch.contiguous_format
    return torch.channels_last
