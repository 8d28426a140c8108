"""A run's losses and sample pictures, for TensorBoard."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from torch import nn
from torch.utils.data import default_collate
from torch.utils.tensorboard import SummaryWriter

from sartor.diffusion.denoising import as_pixels, context_of, loss, sample
from sartor.diffusion.examples import NO_DROPOUT, Examples
from sartor.diffusion.frozen import Frozen
from sartor.sampling import Sampling

PICTURES = 4


class Monitor:
    def __init__(self, run: Path, frozen: Frozen, held_out: Examples, step: int) -> None:
        """What a killed run logged after `step` is hidden."""
        self.log, self._frozen = SummaryWriter(str(run / "logs"), purge_step=step + 1), frozen
        training = held_out.training.model_copy(update={"dropout": NO_DROPOUT, "flips": False})
        self._examples = replace(held_out, training=training)

    @torch.no_grad()
    def check(self, adapters: nn.Module, step: int) -> float | None:
        """The held-out loss. Masks, noise and timesteps are the same each time, so only the model moves it."""
        frozen, examples = self._frozen, self._examples
        sampling, losses = Sampling(steps=examples.training.sample_steps), []
        for position in range(len(examples.items)):
            inputs, latents, noise, *_ = default_collate([examples[position]])
            timestep = torch.tensor([int((position + 0.5) / len(examples.items) * examples.timesteps)])
            context = context_of(frozen, adapters, inputs, sampling)
            losses.append(float(loss(frozen, context, latents, noise, timestep, examples.training.loss)))
            if position < PICTURES:
                drawn = as_pixels(frozen.pictures(sample(frozen, context, sampling, [position])))
                row = np.concatenate([inputs.picture * ~inputs.mask[..., None], inputs.hint, drawn, inputs.picture], 2)
                self.log.add_image(f"masked, hint, sample, target/{position}", row[0], step, dataformats="HWC")
        if losses:
            self.log.add_scalar("loss/held out", np.mean(losses), step)
        return float(np.mean(losses)) if losses else None
