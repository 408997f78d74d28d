"""Which device to compute on, and in which precision."""

import torch

from ske_core.errors import ModelError


def torch_device(name: str, index: int = 0) -> torch.device:
    """`auto` takes a GPU if there is one; `cuda` insists on it."""
    if name != "cpu" and torch.cuda.is_available():
        return torch.device("cuda", index)
    if name == "cuda":
        raise ModelError("device cuda was asked for, but torch finds no GPU; check the driver, or use --device cpu")
    return torch.device("cpu")


def half_precision(device: torch.device) -> torch.dtype | None:
    """The 16-bit type that the hardware computes in, if any."""
    if device.type == "cuda":
        return torch.bfloat16 if torch.cuda.is_bf16_supported(including_emulation=False) else torch.float16
    return torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else None
