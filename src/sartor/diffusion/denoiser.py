"""One call of the frozen UNet, with the adapters' residuals added. diffusers is hooked, not changed."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F


@dataclass(frozen=True)
class Context:
    """All that stays the same from step to step. With guidance, the negative half of the batch comes first."""

    text: Tensor
    pooled: Tensor
    image: Tensor  # (batch, tokens, width)
    hole: Tensor  # (batch, 5, rows, columns): the mask, then the latents of the masked picture
    size: tuple[int, int]  # pixels
    down: list[Tensor]
    up: list[Tensor]
    image_scale: float = 1.0


class Denoiser:
    """It serves one call at a time."""

    def __init__(self, unet: Any, injection: str) -> None:
        # The hooks stay for good: torch.compile ignores one that comes after its first call. So do the residuals,
        # until the next call, because gradient checkpointing runs the inner layers again during `backward`.
        self.unet, self._up = unet, list[Tensor]()
        for number, block in enumerate(unet.up_blocks):
            if injection == "attention" and hasattr(block, "attentions"):
                for transformer in block.attentions:
                    transformer.transformer_blocks[0].attn2.register_forward_hook(partial(self._into_attention, number))
            else:
                block.register_forward_hook(partial(self._after_block, number))

    def _after_block(self, number: int, module: nn.Module, inputs: object, output: Tensor) -> Tensor:
        return output + self._up[number] if self._up else output

    def _into_attention(self, number: int, module: nn.Module, inputs: object, output: Tensor) -> Tensor:
        """A block's attention runs before its upsampler, at half the residual's size."""
        return output + F.avg_pool2d(self._up[number], 2).flatten(2).transpose(1, 2) if self._up else output

    def __call__(self, noisy: Tensor, timestep: Tensor, context: Context) -> Tensor:
        def ready(tensor: Tensor) -> Tensor:
            # diffusers silently drops the last down residual unless its batch is the UNet's.
            return tensor.to(self.unet.dtype).expand(len(noisy), *tensor.shape[1:])

        for processor in self.unet.attn_processors.values():
            if hasattr(processor, "to_k_ip"):
                processor.scale = [context.image_scale]
        self._up = [ready(each) for each in context.up]
        image = ready(context.image)
        sizes = torch.tensor([[*context.size, 0, 0, *context.size]], device=noisy.device)
        return self.unet(
            torch.cat([ready(noisy), ready(context.hole)], 1),
            timestep,
            ready(context.text),
            added_cond_kwargs={
                "text_embeds": ready(context.pooled),
                "time_ids": ready(sizes),
                "image_embeds": [image[:, None] if image.shape[1] > 1 else image],
            },
            # A new list for each call, as diffusers empties it.
            down_intrablock_additional_residuals=[ready(each) for each in context.down] or None,
        ).sample.float()
