"""Optional parts of Sartor name the extra that installs them."""

from importlib.util import find_spec

from sartor.errors import SartorError

MODULES = {
    "diffusion": ("accelerate", "diffusers", "peft", "psutil", "pydantic", "tensorboard"),
    "eval": ("skimage", "torchmetrics"),
    "openai": ("openai",),
    "ray": ("ray",),
}


def require(extra: str, purpose: str) -> None:
    if not all(map(find_spec, MODULES[extra])):
        raise SartorError(f"{purpose} needs more packages; install them with: pip install 'sartor[{extra}]'")
