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


class Backbone(torch.nn.Module):
    def __init__(self) -> None:
        from transformers import Dinov2Model
        from transformers.utils import logging

        from sartor.hub import model_file

        super().__init__()
        logging.disable_progress_bar()
        folder = [model_file(MODEL, file) for file in ("config.json", "model.safetensors")][-1].parent
        self.model = Dinov2Model.from_pretrained(folder).eval()

    def forward(self, pixels: Tensor) -> Tensor:
        """uint8 (batch, height, width, 3), sides divisible by PATCH, to (batch, rows, columns, CHANNELS)."""
        states = self.model(normalised(pixels).to(self.model.dtype), output_hidden_states=True).hidden_states
        tokens = torch.cat([torch.nn.functional.layer_norm(states[layer][:, 1:], (384,)) for layer in LAYERS], -1)
        return tokens.unflatten(1, (pixels.shape[1] // PATCH, pixels.shape[2] // PATCH))

    def summary(self, pixels: Tensor) -> Tensor:
        """(batch, 384): the class token."""
        return self.model(normalised(pixels).to(self.model.dtype)).pooler_output
