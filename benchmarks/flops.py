"""The arithmetic of one 1024 x 768 picture at SDXL's real size, through `Tailor` and through diffusers' own pipeline.

`python -m benchmarks.flops` needs no GPU and no download: the models have shapes but no weights, and their output is
replaced by grey. A multiply-add counts as two; perception is counted too.
"""

import os
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

import torch
from diffusers import EulerDiscreteScheduler, StableDiffusionXLInpaintPipeline
from torch.utils.flop_counter import FlopCounterMode
from transformers import CLIPImageProcessorPil

from benchmarks.real_size import dress, stock
from sartor import Tailor
from sartor.diffusion import Adapters, engine
from sartor.diffusion.checkpoint import Checkpoint
from sartor.diffusion.config import Config, Model
from sartor.diffusion.frozen import Frozen
from sartor.hub import FOLDER_VARIABLE
from sartor.statistics import street_statistics
from sartor.vocabulary import VOCABULARY
from tools.random_models import REAL, write_models


class Weightless(Frozen):
    def __init__(self, config: Model, *unused: Any) -> None:
        super().__init__(config, "meta", torch.bfloat16)

    def _load(self, kind: Any, part: str, dtype: torch.dtype | None = None) -> Any:
        config = self.configs[part]
        with torch.device("meta"):
            model = kind.from_config(config) if part in ("unet", "vae") else kind(kind.config_class.from_dict(config))
        return model.to(self.dtype).eval().requires_grad_(False)

    def _fuse_lora(self, pipeline: Any) -> None:
        """A fused LoRA adds no operation."""

    def pictures(self, latents: torch.Tensor) -> torch.Tensor:
        return torch.zeros(super().pictures(latents).shape)


def stock_pipeline() -> Any:
    parts = Weightless(Model())
    (tokenizer, text), (tokenizer_2, text_2) = parts.text_encoders
    schedule = EulerDiscreteScheduler.from_config(parts.schedule)
    on_cpu = schedule.set_timesteps
    schedule.set_timesteps = lambda steps, device: on_cpu(steps)
    return StableDiffusionXLInpaintPipeline(
        parts.vae, text, text_2, tokenizer, tokenizer_2, parts.denoiser.unet, schedule, parts.image_encoder,
        CLIPImageProcessorPil(),
        add_watermarker=False,
    )  # fmt: skip


def counted(draw: Callable[[int], Any], number: int) -> float:
    with FlopCounterMode(display=False) as counter:
        draw(number)
    return counter.get_total_flops() / 1e12


def main(folder: Path) -> None:
    os.environ[FOLDER_VARIABLE] = str(folder)
    write_models(folder, replace(REAL, weights=False))
    state = Checkpoint(Config(), VOCABULARY, street_statistics())
    state.write(
        folder, {"adapters": Adapters(Model(), Weightless(Model()).widths, state.conditions.width).state_dict()}
    )
    with patch.object(engine, "Frozen", Weightless):
        trained, public = (partial(dress, Tailor("diffusion", "cpu", adapters=run)) for run in (folder, None))
    rows: dict[str, Callable[[int], Any]] = {
        "diffusers, with no adapters": stock(stock_pipeline(), folder, Model().size),
        "The paper's sampling": partial(trained, guided=1, reuse=1),
        "Default": trained,
        "fast": partial(trained, fast=True),
        "Default, without adapters": public,
    }
    first = 0.0
    for number, (title, draw) in enumerate(rows.items()):
        total = counted(draw, number)
        first = first or total
        print(f"{title:32}{total:6.1f} TFLOPs ({total / first:.2f})", flush=True)


if __name__ == "__main__":
    with TemporaryDirectory() as temporary:
        main(Path(temporary))
