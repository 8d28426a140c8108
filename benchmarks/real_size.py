"""SDXL's real architecture with random weights, at 1024 x 768: training, then sampling beside diffusers' own pipeline.

`python -m benchmarks.real_size FOLDER` needs a CUDA GPU of 24 GB, and 15 GB of disk in FOLDER. The weights are written
in the hub's layout, and go through the same code as real ones. `--tiny` tries the benchmark itself, on any machine.
"""

import gc
import os
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import torch
import typer
from diffusers import StableDiffusionXLInpaintPipeline
from PIL import Image
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from sartor import Fit, Sampling, Tailor
from sartor.dataset.synth import synthesise
from sartor.devices import chosen_device, half_precision
from sartor.diffusion.checkpoint import FILE
from sartor.diffusion.config import Model
from sartor.diffusion.training import train
from sartor.hub import FOLDER_VARIABLE
from sartor.sample import FOLDER, PERSON
from tools.random_models import REAL, TINY, write_lora, write_models

GARMENT = FOLDER / "tee.jpg"
SMALL_CARD = 7.5e9  # bytes that torch may use: an 8 GiB card, less the driver's and a desktop's share
TRAINING_STEPS, LORA_RANK = 6, 64


def peak() -> float:
    """Gigabytes on the GPU since the last call."""
    if not torch.cuda.is_available():
        return 0.0
    most = torch.cuda.max_memory_allocated() / 1e9
    gc.collect()
    torch.cuda.empty_cache()
    torch.cuda.reset_peak_memory_stats()
    return most


class Table:
    def __init__(self) -> None:
        self.stock = 0.0

    def add(self, title: str, draw: Callable[[int], Any], pictures: int = 1) -> None:
        """The first call loads and warms up. Times are also given as a share of the first row's."""
        draw(0)
        peak()
        start = time.perf_counter()
        draw(1)
        if torch.cuda.is_available():
            torch.cuda.synchronize()
        seconds, memory = (time.perf_counter() - start) / pictures, peak()
        self.stock = self.stock or seconds
        print(f"{title:40}{seconds:6.2f} s ({seconds / self.stock:.2f}){memory:6.1f} GB", flush=True)


def stock(pipeline: Any, models: Path, size: tuple[int, int]) -> Callable[[int], Any]:
    pipeline.load_ip_adapter(models / Model().ip_adapter, "sdxl_models", "ip-adapter_sdxl.safetensors")
    pipeline.set_progress_bar_config(disable=True)
    photo, mask = Image.open(PERSON), Image.new("L", size[::-1], 255)
    return lambda _: pipeline(
        "a top", image=photo, mask_image=mask, ip_adapter_image=Image.open(GARMENT), height=size[0], width=size[1],
        strength=1.0, num_inference_steps=30, guidance_scale=2.0, output_type="pt",
    )  # fmt: skip


def dress(tailor: Tailor, number: int, count: int = 1, **sampling: Any) -> None:
    """A garment that is new to it each time, as it is to the stock pipeline."""
    garment = Image.open(GARMENT).convert("RGB")
    garment.putpixel((0, 0), (number, len(sampling), count))
    tailor.samples(PERSON, garment, Fit(hem=0.1), count=count, sampling=Sampling(**sampling))


def write(folder: Path, tiny: bool) -> None:
    if not (folder / "written").exists():
        write_models(folder / "models", TINY if tiny else REAL)
        write_lora(folder / "models", LORA_RANK)
        synthesise(folder / "set", 3)
        (folder / "written").touch()


def time_training(pairs: Path, run: Path, size: tuple[int, int]) -> None:
    peak()
    training = {"steps": TRAINING_STEPS, "accumulation": 1, "sample_steps": 1, "workers": 2}
    train([pairs], run, {"model": {"size": size}, "training": training})
    first, *_, last = EventAccumulator(str(run / "logs")).Reload().Scalars("loss/training")[1:]
    seconds = (last.wall_time - first.wall_time) / (last.step - first.step)
    print(f"{'Training, for a batch of 2':40}{seconds:6.2f} s{peak():13.1f} GB", flush=True)


def main(folder: Path, tiny: bool = False) -> None:
    models, run, size = folder / "models", folder / "run", (128, 96) if tiny else Model().size
    os.environ[FOLDER_VARIABLE] = str(models)
    write(folder, tiny)
    if not (run / FILE).exists():
        time_training(folder / "set", run, size)

    table, device = Table(), chosen_device()
    pipeline = StableDiffusionXLInpaintPipeline.from_pretrained(
        models / Model().base, dtype=half_precision(device), add_watermarker=False
    )
    table.add("diffusers, with no adapters or drape", stock(pipeline.to(device), models, size))
    del pipeline
    table.add("The drape alone", partial(dress, Tailor()))
    engine = partial(dress, Tailor("diffusion", adapters=run))
    table.add("The paper's sampling", partial(engine, guided=1, reuse=1))
    table.add("Default", engine)
    table.add("Default, each of 4 samples", partial(engine, count=4), 4)
    table.add("fast", partial(engine, fast=True))
    if torch.cuda.is_available():
        del engine
        peak()
        torch.cuda.set_per_process_memory_fraction(SMALL_CARD / torch.cuda.mem_get_info()[1])
        table.add("Default, held to an 8 GB card", partial(dress, Tailor("diffusion", adapters=run)))
        torch.cuda.set_per_process_memory_fraction(1.0)
    table.add("compile", partial(dress, Tailor("diffusion", adapters=run), compile=True))


if __name__ == "__main__":
    typer.run(main)
