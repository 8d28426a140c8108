"""Section 4.1 as plain functions of tensors: the context, the loss and the sampling loop."""

from typing import NamedTuple

import numpy as np
import torch
from diffusers import DDPMScheduler, EulerDiscreteScheduler
from torch import Tensor, nn
from torch.nn import functional as F

from sartor.arrays import Array
from sartor.diffusion.conditions import without_fit
from sartor.diffusion.denoiser import Context
from sartor.diffusion.frozen import Frozen
from sartor.sampling import Sampling

UNGUIDED = Sampling(guidance=1)


class Inputs(NamedTuple):
    """A batch. Pictures are (batch, channels, height, width), from 0 to 1."""

    picture: Tensor
    mask: Tensor  # 1 where it is painted
    hint: Tensor
    embedding: Tensor  # of the garment: (batch, tokens, width)
    conditions: Tensor
    prompts: list[str]


def as_tensor(pixels: Array) -> Tensor:
    return torch.from_numpy(np.array(pixels)).permute(2, 0, 1) / 255


def as_pixels(picture: Tensor) -> Array:
    """From the autoencoder's range of -1 to 1."""
    return ((picture + 1) * 127.5).round().clamp(0, 255).byte().permute(1, 2, 0).contiguous().cpu().numpy()


def context_of(frozen: Frozen, adapters: nn.Module | None, inputs: Inputs, sampling: Sampling = UNGUIDED) -> Context:
    """With guidance `inputs` is one picture. Both halves get the T2I residuals, which training never drops."""
    picture, mask, hint, embedding, conditions = (each.to(frozen.device) for each in inputs[:5])
    prompts = list(inputs.prompts)
    if sampling.guidance > 1:
        embedding, prompts = torch.cat([frozen.no_image, embedding]), ["", *prompts]
        conditions = torch.cat([without_fit(conditions), conditions])
    masked = frozen.latents((2 * picture - 1) * (1 - mask))
    hole = torch.cat([F.interpolate(mask, masked.shape[2:]), masked], 1)
    change, down, up = adapters(embedding, conditions, hint) if adapters else (0, [], [])
    return Context(
        *frozen.text(prompts),
        embedding + sampling.label_scale * change,
        hole,
        (picture.shape[2], picture.shape[3]),
        [sampling.down_scale * each for each in down],
        [sampling.up_scale * each for each in up],
        sampling.image_scale,
    )


def loss(frozen: Frozen, context: Context, latents: Tensor, noise: Tensor, timesteps: Tensor) -> Tensor:
    """Equations 2 and 3."""
    schedule = DDPMScheduler.from_config(frozen.schedule)
    latents, noise, timesteps = (each.to(frozen.device) for each in (latents, noise, timesteps))
    by_velocity = schedule.config.prediction_type == "v_prediction"
    wanted = schedule.get_velocity(latents, noise, timesteps) if by_velocity else noise
    return F.mse_loss(frozen.denoiser(schedule.add_noise(latents, noise, timesteps), timesteps, context), wanted)


@torch.no_grad()
def sample(frozen: Frozen, context: Context, sampling: Sampling, seed: int, start: Tensor | None = None) -> Tensor:
    """One picture's latents: from pure noise, in which nothing of the old garment is left, or from `start`."""
    schedule = EulerDiscreteScheduler.from_config(frozen.schedule, timestep_spacing="trailing")
    schedule.set_timesteps(sampling.steps, frozen.device)
    shape = (1, context.hole.shape[1] - 1, *context.hole.shape[2:])
    noise = torch.randn(shape, generator=torch.Generator().manual_seed(seed)).to(frozen.device)
    first = 0 if start is None else sampling.steps - max(round(sampling.strength * sampling.steps), 1)
    schedule.set_begin_index(first)
    latents = noise * schedule.sigmas[first] + (0 if start is None else start)
    for timestep in schedule.timesteps[first : sampling.steps]:  # for a few counts, rounding gives it one too many
        noisy = schedule.scale_model_input(latents, timestep).expand(len(context.text), -1, -1, -1)
        guess = frozen.denoiser(noisy, timestep, context)
        latents = schedule.step(guess[:1] + sampling.guidance * (guess[-1:] - guess[:1]), timestep, latents).prev_sample
    return latents
