"""Train the hair's matte: `python -m tools.hair STREET PHONE WEIGHTS`. docs/model-card.md has the shipped recipe."""

from pathlib import Path

import numpy as np
import torch
import typer
from safetensors.torch import save_file
from torch import Tensor
from torch.nn import functional as F

from sartor.perception.hair import HairNet
from tools.hair.examples import HairExamples

BATCH = 12
PEAK_RATE = 4e-3
SAVE_EVERY = 500  # steps


def losses(logits: Tensor, colour: Tensor, matte: Tensor, own: Tensor) -> Tensor:
    """Cross entropy alone would answer doubt with a haze, which shows; the other two ask for strands."""
    miss = logits.sigmoid() - matte
    edges = miss.diff(dim=2).abs().mean() + miss.diff(dim=3).abs().mean()
    tint = ((colour - own).abs() * matte).mean()
    return torch.stack([0.3 * F.binary_cross_entropy_with_logits(logits, matte), miss.abs().mean(), edges, 3 * tint])


def train(street: Path, phone: Path, weights: Path, steps: int = 9000) -> None:
    torch.manual_seed(0)
    examples = HairExamples(street, phone, np.random.default_rng(0))
    network = HairNet().to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.02, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, PEAK_RATE, steps, pct_start=0.03)
    recent = torch.zeros(4)
    for step in range(1, steps + 1):
        batch = torch.from_numpy(np.stack([examples.example() for _ in range(BATCH)])).permute(0, 3, 1, 2)
        clues, matte, own = batch.split([10, 1, 3], 1)
        with torch.autocast("cpu", torch.bfloat16):
            logits, colour = network(clues.contiguous(memory_format=torch.channels_last))
        parts = losses(logits, colour, matte, own)
        optimiser.zero_grad()
        parts.sum().backward()
        optimiser.step()
        schedule.step()
        recent += parts.detach() / SAVE_EVERY
        if step % SAVE_EVERY == 0 or step == steps:
            print(f"step {step}: entropy, matte, edges, colour {recent.numpy().round(4)}", flush=True)
            recent.zero_()
            save_file({name: value.half().contiguous() for name, value in network.state_dict().items()}, weights)


typer.run(train)
