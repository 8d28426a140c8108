"""Frozen DINOv2 features, which the person head and the garment head both read."""

import torch
from torch import Tensor

MODEL = "facebook/dinov2-small"
PATCH = 14  # pixels
LAYERS = (4, 8, 12)
CHANNELS = 384 * len(LAYERS)


def normalised(pixels: Tensor) -> Tensor:
    """uint8 (batch, height, width, 3) as ImageNet-scaled (batch, 3, height, width)."""
    mean, deviation = torch.tensor([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]], device=pixels.device)
    return ((pixels / 255 - mean) / deviation).permute(0, 3, 1, 2)


def _head_by_head(
    module: object, query: Tensor, key: Tensor, value: Tensor, mask: None, scaling: float, **unused: object
) -> tuple[Tensor, None]:
    """Attention as plain matrix products. Without AMX, torch's own uses none of a CPU's bfloat16 instructions."""
    linear = torch.nn.functional.linear
    heads = [
        linear(linear(queries, keys.contiguous()).softmax(-1), values.T.contiguous())
        for queries, keys, values in zip(*(each.flatten(0, 1) for each in (scaling * query, key, value)), strict=True)
    ]
    return torch.stack(heads).view(query.shape).transpose(1, 2).contiguous(), None


class Backbone(torch.nn.Module):
    def __init__(self, head_by_head: bool = False) -> None:
        from transformers import AttentionInterface, Dinov2Model
        from transformers.utils import logging

        from sartor.hub import model_file

        super().__init__()
        logging.disable_progress_bar()
        folder = [model_file(MODEL, file) for file in ("config.json", "model.safetensors")][-1].parent
        AttentionInterface.register("head_by_head", _head_by_head)
        attention = "head_by_head" if head_by_head else "sdpa"
        self.model = Dinov2Model.from_pretrained(folder, attn_implementation=attention).eval()

    def forward(self, pixels: Tensor) -> Tensor:
        """uint8 (batch, height, width, 3), sides divisible by PATCH, to (batch, rows, columns, CHANNELS)."""
        states = self.model(normalised(pixels).to(self.model.dtype), output_hidden_states=True).hidden_states
        tokens = torch.cat([torch.nn.functional.layer_norm(states[layer][:, 1:], (384,)) for layer in LAYERS], -1)
        return tokens.unflatten(1, (pixels.shape[1] // PATCH, pixels.shape[2] // PATCH))

    def summary(self, pixels: Tensor) -> Tensor:
        """(batch, 384): the class token."""
        return self.model(normalised(pixels).to(self.model.dtype)).pooler_output
