"""One training step and one sampling step of SDXL's real architecture, with random weights, at 512 x 384.

`python -m benchmarks.real_size FOLDER` needs 15 GB of disk in FOLDER, and on a CPU 22 GB of memory. The weights are
written in the hub's layout, and go through the same loading, training and sampling code as real ones.
"""

import os
import resource
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from multiprocessing import get_context
from pathlib import Path

from accelerate import Accelerator
from torch.utils.data import default_collate

from sartor import Sampling
from sartor.dataset.store import PreparedSet
from sartor.dataset.synth import synthesise
from sartor.diffusion.examples import NO_DROPOUT, Examples
from sartor.diffusion.frozen import Frozen
from sartor.diffusion.machine import half_precision, plan_memory
from sartor.diffusion.process import context_of, sample
from sartor.diffusion.run import fill_cache, split, starting_point
from sartor.diffusion.training import PRECISIONS, Trainer
from sartor.hub import FOLDER_VARIABLE
from sartor.perception.network import best_device
from tools.random_models import REAL, write_models

SETTINGS = {"model": {"size": (512, 384)}, "training": {"batch": 1, "dropout": NO_DROPOUT.model_dump()}}


@contextmanager
def timed(title: str) -> Iterator[None]:
    start = time.perf_counter()
    yield
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    print(f"{title:36}{time.perf_counter() - start:7.1f} s, peak so far {peak:.1f} GB", flush=True)


def main(folder: Path) -> None:
    os.environ[FOLDER_VARIABLE] = str(folder / "models")
    if not (folder / "written").exists():
        with get_context("spawn").Pool(1) as pool:  # so that its memory is given back
            pool.apply(write_models, (folder / "models", REAL))
        (folder / "written").touch()
    synthesise(folder / "set", 1)
    sets, run, device = [PreparedSet(folder / "set")], folder / "run", best_device()
    state = starting_point(run, sets, SETTINGS, "the benchmark")
    frozen = Frozen(state.config.model, device, half_precision(device))
    plan_memory(frozen, cpu_was_asked=True, training_batch=1)
    items = split(sets, run, state.config.model)[0]

    with timed("image encoder, hint and latents"):
        fill_cache(items, frozen, 1)
        frozen.release("image_encoder")
    batch = default_collate([Examples(items, state.conditions, state.config.training, frozen.no_image.cpu(), 1000)[0]])
    with timed("loading the UNet and IP-Adapter"):
        precision = next(name for name, dtype in PRECISIONS.items() if dtype == frozen.dtype)
        trainer = Trainer(Accelerator(mixed_precision=precision), frozen, state, run)
    with timed("one training step"):
        loss = trainer.step([batch])
    parts = dict(trainer.adapters.named_children()) | {
        "UNet and IP-Adapter": frozen.denoiser.unet,
        "autoencoder": frozen.vae,
    }
    parts |= {f"text encoder {number}": encoder for number, (_, encoder) in enumerate(frozen.text_encoders, 1)}
    for name, part in parts.items():
        gradients = [each.grad for each in part.parameters() if each.grad is not None]
        size = sum(float(each.square().sum()) for each in gradients) ** 0.5
        print(f"  {name:22}{sum(each.numel() for each in part.parameters()):>15,} parameters, gradient {size:.2e}")
        assert (size > 0) if name in ("mlp", "down", "up") else not gradients

    trainer.optimiser.zero_grad()
    sampling = Sampling(steps=1)
    with timed("one guided sampling step, decoded"):
        context = context_of(frozen, trainer.adapters.requires_grad_(False), batch.inputs, sampling)
        picture = frozen.pictures(sample(frozen, context, sampling, 0))
    assert picture.isfinite().all()
    print(f"On {device}: loss {loss:.3f}, and a picture of {tuple(picture.shape[2:])}.")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
