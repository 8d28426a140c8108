"""Fit a head to stored examples."""

import math
import random
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor
from torch.nn import functional as F

from sartor.perception.head import CELL, Head, HeadLayout, HeadOutput, cell_centres
from tools.heads.example import SOME_GARMENT, UNKNOWN
from tools.heads.store import Batch, read_batch

BATCH = 8
PEAK_RATE = 2.5e-3
WARM_UP = 60  # steps
SAVE_EVERY = 200  # steps
VOTE_SPREAD = 1.1 * CELL  # pixels


def region_loss(logits: Tensor, regions: Tensor) -> Tensor:
    labelled = (regions != UNKNOWN).flatten(1).any(1)
    if not labelled.any():
        return 0 * logits.sum()
    logits, regions = logits[labelled].permute(0, 2, 3, 1), regions[labelled].long()
    chances = logits.log_softmax(-1)
    exact = regions < SOME_GARMENT
    losses = -chances.gather(-1, (regions * exact)[..., None])[..., 0] * exact
    if (regions == SOME_GARMENT).any():
        losses = losses - chances[..., 1:].logsumexp(-1) * (regions == SOME_GARMENT)
    # Edges decide how a picture looks, and are a small share of its pixels.
    corners = [regions.roll(shift, (1, 2)) for shift in ((2, 2), (2, -2), (-2, 2), (-2, -2))]
    near_edge = (torch.stack(corners) != regions).any(0)
    return (losses * (1 + 2 * near_edge)).mean()


def point_loss(output: HeadOutput, points: Tensor) -> Tensor:
    centres = cell_centres(output.chests)
    nearest = points[..., :2].clamp(centres[0], centres[-1])
    wanted = (-torch.cdist(nearest, centres[None]).square() / (2 * VOTE_SPREAD**2)).softmax(-1)
    chances = output.weights.log_softmax(-1)
    misses = (output.votes - points[:, :, None, :3]).abs() @ torch.tensor([0.06, 0.06, 0.5])
    voters = (wanted + chances.exp().detach()) / 2
    inside = (nearest == points[..., :2]).all(-1)
    trust = points[..., 3] * torch.where(inside, 1.0, 0.15)
    return ((F.kl_div(chances, wanted, reduction="none") + voters * misses).sum(-1) * trust).mean()


def chest_loss(maps: Tensor, chests: Tensor) -> Tensor:
    torso = chests[..., 2:]
    reach = (0.15 * torso).clamp(min=CELL)
    near = (-(torch.cdist(chests[..., :2], cell_centres(maps)[None]) / reach).square() / 2).exp() * (torso > 0)
    found, size = maps.flatten(2).unbind(1)
    sizes = (size[:, None] - (torso / CELL).clamp(min=1).log()).abs()
    share = near / near.sum(-1, keepdim=True).clamp(min=1e-3)
    losses = F.binary_cross_entropy_with_logits(found, near.amax(1), reduction="none")
    return (5 * losses.mean(1) + 0.3 * (losses[:, None] * share).sum((1, 2)) + 0.5 * (sizes * share).sum((1, 2))).mean()


def losses(output: HeadOutput, batch: Batch) -> Tensor:
    kind = F.cross_entropy(output.kinds, batch["kind"], ignore_index=UNKNOWN, reduction="none").mean()
    return torch.stack(
        [
            4 * region_loss(output.regions, batch["regions"]),
            point_loss(output, batch["points"]),
            chest_loss(output.chests, batch["chests"]),
            0.3 * kind,
        ]
    )


def rate_share(step: int, steps: int) -> float:
    return min(step / WARM_UP, 0.5 + math.cos(math.pi * step / steps) / 2)


def save_weights(model: torch.nn.Module, path: Path) -> None:
    """In half precision, but for the variances, which would overflow it."""
    weights = {name: value if "running_var" in name else value.half() for name, value in model.state_dict().items()}
    save_file({name: value.contiguous() for name, value in weights.items()}, path)


class Progress:
    """A run's checkpoint, which is loaded if it exists, and its losses since."""

    def __init__(self, path: Path, model: torch.nn.Module, optimiser: torch.optim.Optimizer) -> None:
        self.path, self.model, self.optimiser = path, model, optimiser
        self.done, self.losses = 0, torch.zeros(4)
        if path.exists():
            self.done, model_state, optimiser_state = torch.load(path)
            model.load_state_dict(model_state)
            optimiser.load_state_dict(optimiser_state)

    def count(self, losses: Tensor) -> None:
        self.losses += losses.detach()

    def save(self, step: int) -> None:
        means = self.losses / (step - self.done)
        print(f"step {step}: regions, points, chests, kind {means.numpy().round(3)}", flush=True)
        self.done, self.losses = step, torch.zeros(4)
        torch.save((step, self.model.state_dict(), self.optimiser.state_dict()), self.path.with_suffix(".part"))
        self.path.with_suffix(".part").replace(self.path)


def _batch(folders: list[list[Path]], rng: random.Random) -> Batch:
    return read_batch(rng.sample(rng.choices(folders, [len(paths) ** 0.5 for paths in folders])[0], BATCH))


def train(layout: HeadLayout, examples: Path, weights: Path, steps: int, start: Path | None = None) -> None:
    """Write `weights` as it goes. A stopped run goes on from the checkpoint beside the examples."""
    torch.manual_seed(0)
    head = Head(layout).to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    if start:
        head.load_state_dict(load_file(start))
    optimiser = torch.optim.AdamW(head.parameters(), PEAK_RATE, (0.9, 0.98), weight_decay=0.05, fused=True)
    progress = Progress(examples.with_suffix(f".{steps}.checkpoint"), head, optimiser)

    # The examples in one folder have one shape, and so can share a batch.
    folders = [sorted(folder.glob("*.safetensors")) for folder in (examples, *sorted(examples.glob("*/")))]
    for step in range(progress.done + 1, steps + 1):
        optimiser.param_groups[0]["lr"] = PEAK_RATE * rate_share(step, steps)
        batch = _batch(folders, random.Random(step))
        with torch.autocast("cpu", torch.bfloat16):
            output = head(batch["pixels"], batch["features"])
        parts = losses(output, batch)
        optimiser.zero_grad()
        parts.sum().backward()
        torch.nn.utils.clip_grad_norm_(head.parameters(), 3.0)
        optimiser.step()
        progress.count(parts)
        if step % SAVE_EVERY == 0 or step == steps:
            progress.save(step)
            save_weights(head, weights)
