"""Tune the backbone's later blocks together with the person head, on examples that are drawn as it goes."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file
from torch.nn.functional import linear

from sartor.arrays import in_frame, pick, shrink
from sartor.perception.backbone import Backbone
from sartor.perception.head import Head
from sartor.perception.layouts import PERSON
from sartor.perception.tuning import Tuning, tuned_layers
from tools.heads.example import Example
from tools.heads.figures import Figures
from tools.heads.people import People
from tools.heads.store import as_tensors
from tools.heads.train import SAVE_EVERY, Progress, losses, rate_share, save_weights

BATCH = 4  # examples of any shape, one at a time
BESIDE_FIGURE = 2  # pixels of the regions
KEPT = 0.65  # of the change. With all of it, what street photos lack, such as a bare midriff, is read worse
RATES = (5e-4, 7e-4)  # at the peak: the head's and the backbone's


def _any_example(people: People, seed: int) -> Example:
    shares: dict[Callable[[np.random.Generator], Example], float] = {
        people.example: 0.4,
        people.rare_pose: 0.2,
        people.puppet: 0.13,
        people.full_length: 0.17,
        Figures(people).example: 0.1,
    }
    rng = np.random.default_rng([seed, 1])  # none of those that the head has seen
    return list(shares)[rng.choice(len(shares), p=list(shares.values()))](rng)


def _on_figure(regions: torch.Tensor, points: torch.Tensor) -> torch.Tensor:
    """MediaPipe puts some arms on passers-by, and those count as rare poses. The head's own regions give them away."""
    backdrop = shrink(regions.softmax(0)[0].numpy() > 0.9, BESIDE_FIGURE)
    places = points[:, :2].numpy() / 2
    return torch.from_numpy(~pick(backdrop, places) | ~in_frame(backdrop.shape, places))


def tune(people: People, start: Path, folder: Path, steps: int) -> None:
    """Write the head and the tuning into `folder`. A stopped run goes on from the checkpoint there."""
    torch.manual_seed(0)
    backbone = Backbone(head_by_head=True).to(torch.bfloat16).requires_grad_(False)
    head, tuning = Head(PERSON).eval(), Tuning(backbone)  # batches are too small to keep statistics of
    head.load_state_dict(load_file(start))
    head.to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    for layer, down, up in zip(tuned_layers(backbone), tuning.down, tuning.up, strict=True):
        layer.register_forward_hook(
            lambda _, inputs, output, down=down, up=up: (
                output + linear(linear(inputs[0], down.bfloat16()), up.bfloat16())
            )
        )
    both = torch.nn.ModuleList([head, tuning])
    optimiser = torch.optim.AdamW(
        [{"params": part.parameters()} for part in both], betas=(0.9, 0.99), weight_decay=0.05, fused=True
    )
    folder.mkdir(parents=True, exist_ok=True)
    progress = Progress(folder / f"tuning.{steps}.checkpoint", both, optimiser)
    for step in range(progress.done + 1, steps + 1):
        for group, rate in zip(optimiser.param_groups, RATES, strict=True):
            group["lr"] = rate * rate_share(step, steps)
        optimiser.zero_grad()
        for seed in range(step * BATCH, (step + 1) * BATCH):
            batch = {name: tensor[None] for name, tensor in as_tensors(_any_example(people, seed)).items()}
            features = backbone(batch["pixels"])
            with torch.autocast("cpu", torch.bfloat16):
                output = head(batch["pixels"], features)
            batch["points"][0, :, 3] *= _on_figure(output.regions[0].detach(), batch["points"][0])
            parts = losses(output, batch) / BATCH
            parts.sum().backward()
            progress.count(parts)
        torch.nn.utils.clip_grad_norm_(both.parameters(), 3.0)
        optimiser.step()
        if step % SAVE_EVERY == 0 or step == steps:
            progress.save(step)
    with torch.no_grad():
        untuned = load_file(start)
        for name, weight in head.named_parameters():
            weight.lerp_(untuned[name].float(), 1 - KEPT)
        for up in tuning.up:
            up.mul_(KEPT)
    save_weights(head, folder / "person.safetensors")
    save_weights(tuning, folder / "tuning.safetensors")
