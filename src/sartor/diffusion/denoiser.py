"""One call of the frozen UNet, with what the adapters add. diffusers is hooked, not changed."""

from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F


class Cue(NamedTuple):
    """What guidance moves toward, or away from."""

    text: Tensor
    pooled: Tensor
    image: Tensor  # (batch, tokens, width)
    tuning: Tensor  # for the steering


@dataclass(frozen=True)
class Context:
    """All that stays the same from step to step. A batch of one serves any number of samples."""

    cue: Cue
    hole: Tensor  # (batch, 5, rows, columns): the mask, then the latents of the masked picture
    sizes: Tensor  # (1, 6): SDXL's original size, crop corner and target size
    negative: Cue | None = None
    down: list[Tensor] = field(default_factory=list)
    up: list[Tensor] = field(default_factory=list)
    steering: nn.Module | None = None
    image_scale: float = 1.0
    steering_scale: float = 1.0


class Denoiser:
    """It serves one call at a time."""

    def __init__(self, unet: Any, injection: str) -> None:
        # The hooks stay for good: torch.compile ignores one that comes after its first call. So does what they add,
        # until the next call, because gradient checkpointing runs the inner layers again during `backward`.
        self.unet, self._up, self._deep = unet, list[Tensor](), torch.empty(0)
        self._steering: tuple[nn.Module, Tensor, float] | None = None
        self._compiled = False
        self._image_attention = [each for each in unet.attn_processors.values() if hasattr(each, "to_k_ip")]
        for number, block in enumerate(unet.up_blocks):
            if injection == "attention" and hasattr(block, "attentions"):
                for transformer in block.attentions:
                    transformer.transformer_blocks[0].attn2.register_forward_hook(partial(self._into_attention, number))
            else:
                block.register_forward_hook(partial(self._after_block, number))
        unet.up_blocks[-2].register_forward_hook(self._keep)
        blocks = (*unet.down_blocks, unet.mid_block, *unet.up_blocks)
        for number, resnet in enumerate(resnet for block in blocks for resnet in block.resnets):
            resnet.register_forward_hook(partial(self._steered, number))

    def compile(self) -> None:
        if not self._compiled:
            self.unet.compile_repeated_blocks()
            self._compiled = True

    def _after_block(self, number: int, module: nn.Module, inputs: object, output: Tensor) -> Tensor:
        return output + self._up[number] if self._up else output

    def _into_attention(self, number: int, module: nn.Module, inputs: object, output: Tensor) -> Tensor:
        """A block's attention runs before its upsampler, at half the residual's size."""
        return output + F.avg_pool2d(self._up[number], 2).flatten(2).transpose(1, 2) if self._up else output

    def _steered(self, number: int, module: nn.Module, inputs: object, output: Tensor) -> Tensor:
        if not self._steering:
            return output
        layers, tuning, scale = self._steering
        return output.add(layers(number, output, tuning).to(output.dtype), alpha=scale)

    def _keep(self, module: nn.Module, inputs: object, output: Tensor) -> None:
        self._deep = output.detach()

    def __call__(
        self, noisy: Tensor, timestep: Tensor, context: Context, guided: bool = False, shallow: bool = False
    ) -> Tensor:
        """If `guided`, the batch is doubled, and the negative half comes first.

        A `shallow` call runs only the UNet's finest level, on what the deeper ones gave in the last whole call.
        """
        cues = [context.negative, context.cue] if guided and context.negative else [context.cue]

        def ready(*halves: Tensor) -> Tensor:
            # diffusers silently drops the last down residual unless its batch is the UNet's.
            whole = [each.to(self.unet.dtype).expand(len(noisy), *each.shape[1:]) for each in halves]
            return torch.cat(whole * (len(cues) // len(whole))) if len(cues) > 1 else whole[0]

        text, pooled, image, tuning = (ready(*halves) for halves in zip(*cues, strict=True))
        for processor in self._image_attention:
            processor.scale = [context.image_scale]
        self._up = [ready(each) for each in context.up]
        self._steering = (context.steering, tuning, context.steering_scale) if context.steering else None
        latents = torch.cat([ready(noisy), ready(context.hole)], 1)
        added = {
            "text_embeds": pooled,
            "time_ids": context.sizes.expand(len(latents), -1),
            "image_embeds": [image[:, None] if image.shape[1] > 1 else image],
        }
        if shallow:
            return self._finest_level(latents, timestep, added).float()
        # A new list for each call, as diffusers empties it.
        down = [ready(each) for each in context.down] or None
        return self.unet(
            latents, timestep, text, added_cond_kwargs=added, down_intrablock_additional_residuals=down
        ).sample.float()

    def _finest_level(self, latents: Tensor, timestep: Tensor, added: dict[str, Any]) -> Tensor:
        """DeepCache (arXiv 2312.00858). That level has no attention, and no down residual reaches it."""
        unet = self.unet
        time = unet.time_embedding(unet.get_time_embed(latents, timestep))
        time = time + unet.get_aug_embed(time, None, added)
        skips = [unet.conv_in(latents)]
        for resnet in unet.down_blocks[0].resnets:
            skips.append(resnet(skips[-1], time))
        features = unet.up_blocks[-1](self._deep[-len(latents) :], tuple(skips), time)
        return unet.conv_out(unet.conv_act(unet.conv_norm_out(features)))
