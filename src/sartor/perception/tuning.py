"""Low-rank changes (LoRA) that fit the backbone's later blocks to reading people."""

from copy import deepcopy

import torch
from torch import nn

from sartor.perception.backbone import LAYERS, Backbone

RANK = 16


def tuned_layers(backbone: Backbone) -> list[nn.Linear]:
    """By their order, as their names differ between releases of transformers."""
    return [part for part in backbone.model.encoder.layer[LAYERS[0] :].modules() if isinstance(part, nn.Linear)]


class Tuning(nn.Module):
    """A layer's weight gains `up @ down`, which is zero at first."""

    def __init__(self, backbone: Backbone) -> None:
        super().__init__()
        layers = tuned_layers(backbone)
        self.down = nn.ParameterList(torch.randn(RANK, layer.in_features) / layer.in_features**0.5 for layer in layers)
        self.up = nn.ParameterList(torch.zeros(layer.out_features, RANK) for layer in layers)

    @torch.no_grad()
    def applied_to(self, backbone: Backbone) -> Backbone:
        tuned = deepcopy(backbone)
        for layer, down, up in zip(tuned_layers(tuned), self.down, self.up, strict=True):
            layer.weight.addmm_(up, down)
        return tuned
