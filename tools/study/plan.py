"""What the study trains, how much of it, and where it keeps things."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch

from sartor.diffusion.config import Model, merged
from sartor.sampling import Sampling
from tools.random_models import Sizes

SIZES = Sizes(
    channels=(64, 96, 96), heads=(2, 2, 2), depths=(1, 1, 1), resnets=1, groups=4, time_width=8, vae=(16, 32, 48, 64),
    texts=((16, 32, 2, 2), (48, 64, 2, 2)), image=(96, 192, 3, 3), image_side=112, words=514,
)  # fmt: skip
MODEL = Model(
    base="study/inpainting", ip_adapter="study/ip-adapter", size=(256, 192), mlp_width=128, steering=32, up_resnets=1
)
SAMPLING = Sampling(guided=0.5, reuse=2)
CAPTIONED = "chest_fit"  # the one label that the frozen model learns words for

# How each run differs from Sartor's defaults.
_FLAT = {"hint": "flat"}
RUNS: dict[str, dict[str, Any]] = {
    "drape": {},
    "flat": {"model": _FLAT},
    "yoke": {"model": _FLAT, "training": {"yoke_weight": 6}},
    "classes": {"model": _FLAT | {"sleeve": "classes"}},
    "unmeasured": {"model": _FLAT | {"measurements": False}},
    "unsteered": {"model": _FLAT | {"steering": 0}},
    "report": {"model": _FLAT | {"steering": 0, "sleeve": "classes"}, "training": {"loss": "noise"}},
}
SCORED = ("drape",)  # by `sartor eval` too


@dataclass(frozen=True)
class Scale:
    pretraining_pairs: int
    pairs: int  # for the adapters; every tenth is held out
    autoencoder_steps: int
    unet_steps: int
    adapter_steps: int
    views: int  # of the pretraining pairs, encoded once for the UNet
    batch: int  # the autoencoder takes half of it, the adapters three quarters, and the UNet four times it
    figures: int  # in each sweep


FULL = Scale(1400, 2000, 2000, 4750, 1200, 40_000, 32, 24)
TRIAL = Scale(20, 20, 4, 4, 4, 8, 2, 1)


@dataclass(frozen=True)
class Study:
    folder: Path
    scale: Scale
    device: str
    cores: int

    def autocast(self) -> torch.autocast:
        return torch.autocast(self.device, torch.bfloat16, self.device == "cuda", cache_enabled=False)

    @property
    def models(self) -> Path:
        return self.folder / "models"

    @property
    def pretraining_set(self) -> Path:
        """Apart from the adapters' set: on pictures that the frozen model has learned, they have nothing to add."""
        return self.folder / "pretraining-set"

    @property
    def adapter_set(self) -> Path:
        return self.folder / "set"

    @property
    def weights(self) -> Path:
        return self.folder / "weights"

    @property
    def results(self) -> Path:
        return self.folder / "results"

    def run(self, name: str) -> Path:
        return self.folder / "runs" / name

    def changes(self, name: str) -> dict[str, Any]:
        steps = self.scale.adapter_steps
        training = {
            "steps": steps,
            "batch": 3 * self.scale.batch // 4,
            "accumulation": 1,
            "learning_rate": 1.5e-3,
            "warm_up": 60,
            "cool_down": steps // 2,
            "gradient_checkpointing": False,
            "workers": self.cores // len(RUNS),
            "save_every": 200,
            "check_every": steps,
            "dropout": {"prompt": 1.0},  # the frozen model knows few of the words
        }
        return merged({"model": MODEL.model_dump(), "training": training}, RUNS[name])
