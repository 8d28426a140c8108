"""Where the models run, and in which precision."""

import torch

from sartor.errors import SartorError


def chosen_device(named: str | None = None) -> str:
    """Unless one is named, the best that there is."""
    device = named or ("cuda" if torch.cuda.is_available() else "mps" if torch.backends.mps.is_available() else "cpu")
    try:
        torch.empty(0, device=device)
    except (RuntimeError, AssertionError) as error:
        raise SartorError(
            f"There is no device {device!r} here; use cpu, or cuda or mps on a machine with one."
        ) from error
    return device


def fast_precision(device: str) -> torch.dtype:
    """The heads learned from bfloat16 features, which take half the time on a CPU that has the instructions."""
    features = torch.cpu.get_capabilities()
    return (
        torch.bfloat16
        if device == "cpu" and (features.get("avx512_bf16") or features.get("amx_bf16"))
        else torch.float32
    )


def half_precision(device: str) -> torch.dtype:
    """Many CPUs have no fast half precision."""
    if device.startswith("cuda"):
        return torch.bfloat16 if torch.cuda.is_bf16_supported(including_emulation=False) else torch.float16
    return torch.float16 if device.startswith("mps") else torch.float32
