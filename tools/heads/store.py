"""Examples on disk with their backbone features, so that training never runs the backbone."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from rich.progress import track
from safetensors.torch import load_file, save_file

from sartor.perception.backbone import Backbone
from tools.heads.example import Example

MOST_CHESTS = 3
Batch = dict[str, torch.Tensor]


def as_tensors(example: Example) -> Batch:
    chests = [*example.chests, *[(0, 0, 0)] * MOST_CHESTS][:MOST_CHESTS]
    return {
        "pixels": torch.from_numpy(example.pixels),
        "regions": torch.from_numpy(example.regions[::2, ::2].copy()),
        "points": torch.tensor(example.points, dtype=torch.float32),
        "kind": torch.tensor(example.kind),
        "chests": torch.tensor(chests, dtype=torch.float32),
    }


def write_examples(make: Callable[[np.random.Generator], Example], folder: Path, seeds: range) -> None:
    """One file for each seed. Those that exist are kept, so a stopped run goes on."""
    folder.mkdir(parents=True, exist_ok=True)
    backbone = Backbone().to(torch.bfloat16)
    for seed in track(seeds, f"Examples in {folder}"):
        path = folder / f"{seed:06}.safetensors"
        if path.exists():
            continue
        tensors = as_tensors(make(np.random.default_rng(seed)))
        with torch.inference_mode():
            tensors["features"] = backbone(tensors["pixels"][None])[0]
        save_file({name: tensor.contiguous() for name, tensor in tensors.items()}, path.with_suffix(".part"))
        path.with_suffix(".part").replace(path)


def read_batch(paths: list[Path]) -> Batch:
    examples = [load_file(path) for path in paths]
    return {name: torch.stack([example[name] for example in examples]) for name in examples[0]}
