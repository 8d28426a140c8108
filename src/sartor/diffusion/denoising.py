"""Section 4.1 as plain functions of tensors: the context, the loss and the sampling loop."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from diffusers import EulerDiscreteScheduler, LCMScheduler
from torch import Tensor
from torch.nn import functional as F

from sartor.arrays import Array
from sartor.diffusion.conditions import without_fit
from sartor.diffusion.denoiser import Context, Cue
from sartor.diffusion.frozen import Frozen
from sartor.sampling import Sampling

UNGUIDED = Sampling(guidance=1)
FAST_STEPS = 8


class Inputs(NamedTuple):
    """A batch. Pictures are uint8 (batch, height, width, 3), which keeps what a loader hands over small."""

    picture: Tensor
    mask: Tensor  # (batch, height, width), true where it is painted
    hint: Tensor
    embedding: Tensor  # of the garment: (batch, tokens, width)
    conditions: Tensor
    prompts: list[str]


def as_picture(pixels: Tensor) -> Tensor:
    """From uint8 (batch, height, width, 3) to the autoencoder's (batch, 3, height, width), from -1 to 1."""
    return pixels.permute(0, 3, 1, 2).contiguous() / 127.5 - 1


def as_pixels(pictures: Tensor) -> Array:
    return ((pictures + 1) * 127.5).round().clamp(0, 255).byte().permute(0, 2, 3, 1).contiguous().cpu().numpy()


def hole_in(frozen: Frozen, pictures: Tensor, mask: Tensor) -> Tensor:
    """`mask` is (batch, 1, height, width), and 1 where it is painted."""
    masked = frozen.latents(pictures * (1 - mask))
    return torch.cat([F.interpolate(mask, masked.shape[2:]), masked], 1)


def context_of(frozen: Frozen, adapters: Any, inputs: Inputs, sampling: Sampling = UNGUIDED) -> Context:
    """`adapters` are `Adapters`, as they are or shared between processes, or None."""
    picture, mask, hint, embedding, conditions = (each.to(frozen.device) for each in inputs[:5])
    prompts, guided = list(inputs.prompts), sampling.guidance > 1 and not sampling.fast
    if guided:  # Both halves get the T2I residuals, which training never drops.
        embedding, prompts = torch.cat([embedding, frozen.no_image.expand_as(embedding)]), prompts + [""] * len(prompts)
        conditions = torch.cat([conditions, without_fit(conditions)])
    nothing = 0, conditions[:, :0], list[Tensor](), list[Tensor]()
    change, tuning, down, up = adapters(embedding, conditions, (as_picture(hint) + 1) / 2) if adapters else nothing
    parts = (*frozen.text(prompts), embedding + sampling.label_scale * change, tuning)
    cues = [Cue(*half) for half in zip(*(part.split(len(picture)) for part in parts), strict=True)]
    size = picture.shape[1:3]
    return Context(
        cues[0],
        hole_in(frozen, as_picture(picture), mask[:, None].float()),
        torch.tensor([[*size, 0, 0, *size]], device=frozen.device),
        cues[1] if guided else None,
        [(sampling.down_scale * each).to(frozen.dtype) for each in down],
        [(sampling.up_scale * each).to(frozen.dtype) for each in up],
        getattr(getattr(adapters, "module", adapters), "steering", None),
        sampling.image_scale,
        sampling.label_scale,
    )


def loss(
    frozen: Frozen,
    context: Context,
    latents: Tensor,
    noise: Tensor,
    timesteps: Tensor,
    of: str,
    weights: Tensor | None = None,
) -> Tensor:
    """The squared error `of` the noise, as in equations 2 and 3, or of the velocity.

    The first all but ignores the noisiest steps, and those decide where the garment ends.
    """
    latents, noise, timesteps = (each.to(frozen.device) for each in (latents, noise, timesteps))
    left = frozen.signal_left[timesteps, None, None, None]
    signal, spread = left.sqrt(), (1 - left).sqrt()
    guess = frozen.denoiser(signal * latents + spread * noise, timesteps, context)
    if frozen.schedule.get("prediction_type") == "v_prediction":
        noise_error = signal * (guess - (signal * noise - spread * latents))
    else:
        noise_error = guess - noise
    error = noise_error / signal if of == "velocity" else noise_error
    return (error.square() if weights is None else weights.to(frozen.device) * error.square()).mean()


@torch.no_grad()
def sample(
    frozen: Frozen, context: Context, sampling: Sampling, seeds: Sequence[int], start: Tensor | None = None
) -> Tensor:
    """Latents for each seed: from pure noise, in which nothing of the old garment is left, or from `start`."""
    kind, steps = (LCMScheduler, FAST_STEPS) if sampling.fast else (EulerDiscreteScheduler, sampling.steps)
    schedule = kind.from_config(frozen.schedule, timestep_spacing="trailing")
    if not sampling.fast:  # it makes an array of them, in a way that NumPy warns of for a tensor
        schedule.alphas_cumprod = schedule.alphas_cumprod.numpy()
    schedule.set_timesteps(steps)  # on the CPU, where reading them does not wait for the GPU
    first = 0 if start is None else steps - max(round(sampling.strength * steps), 1)
    schedule.set_begin_index(first)
    timesteps = schedule.timesteps[first:steps]  # for a few counts, rounding gives it one too many

    generators, shape = [torch.Generator().manual_seed(seed) for seed in seeds], context.hole[0, 1:].shape
    noise = torch.stack([torch.randn(shape, generator=each) for each in generators]).to(frozen.device)
    latents = noise * schedule.init_noise_sigma if start is None else schedule.add_noise(start, noise, timesteps[:1])
    denoiser = frozen.ready_denoiser(sampling)
    for number, (timestep, on_device) in enumerate(zip(timesteps, timesteps.to(frozen.device), strict=True)):
        guided = number < sampling.guided * len(timesteps)
        shallow = number % sampling.reuse > 0 and not sampling.fast
        guesses = denoiser(schedule.scale_model_input(latents, timestep), on_device, context, guided, shallow)
        guess = guesses[: len(seeds)].lerp(guesses[-len(seeds) :], sampling.guidance)
        latents = schedule.step(guess, timestep, latents, generator=generators).prev_sample
    return latents
