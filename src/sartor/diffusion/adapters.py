"""The trained parts. Each starts as a no-op. The report's three run once for a picture, not once for a step."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import torch
from diffusers import T2IAdapter
from diffusers.models.adapter import AdapterResnetBlock
from torch import Tensor, nn
from torch.nn import functional as F

from sartor.diffusion.config import Model

SDXL_CHANNELS = (320, 640, 1280)
SDXL_REDUCTION = 8  # pixels to a latent
STEM_SHARE = 0.4  # of the widest block: Table 4's 512 for 1280
GATE_GAIN = 20.0  # Adam moves a gate by the learning rate at most, and it must get from 0 to about 1


@dataclass(frozen=True)
class Widths:
    """What the adapters must match in the frozen models."""

    channels: tuple[int, ...]
    reduction: int
    embedding: int
    resnets: int  # in each of the UNet's down blocks

    @property
    def after_resnets(self) -> list[int]:
        """The channels after each resnet, in the order in which they run."""
        down = [width for width in self.channels for _ in range(self.resnets)]
        up = [width for width in self.channels[::-1] for _ in range(self.resnets + 1)]
        return [*down, self.channels[-1], self.channels[-1], *up]


class _Gates(nn.Module):
    """One for each channel of each output, from zero."""

    def __init__(self, channels: Sequence[int]) -> None:
        super().__init__()
        self.gates = nn.ParameterList(torch.zeros(width, 1, 1) for width in channels)

    def forward(self, maps: Sequence[Tensor]) -> list[Tensor]:
        return [each * (GATE_GAIN * gate) for each, gate in zip(maps, self.gates, strict=True)]


class LabelMLP(nn.Module):
    """Section 5.1: what to add to the image embedding. With many tokens it reads their mean and moves them all."""

    def __init__(self, embedding: int, conditions: int, width: int) -> None:
        super().__init__()
        self.from_image = nn.Sequential(nn.LayerNorm(embedding), nn.Linear(embedding, width))
        # A layer of their own, or a thousand numbers of the image would drown the few that set the fit.
        self.from_conditions = nn.Linear(conditions, width)
        self.last = nn.Linear(width, embedding)
        self.hidden = nn.Sequential(nn.SiLU(), nn.Linear(width, width), nn.SiLU())
        nn.init.zeros_(self.last.weight)
        nn.init.zeros_(self.last.bias)

    def forward(self, embedding: Tensor, conditions: Tensor) -> tuple[Tensor, Tensor]:
        """(batch, tokens, embedding) and (batch, conditions) to (batch, 1, embedding), and the last hidden layer."""
        hidden = self.hidden(self.from_image(embedding.mean(1)) + self.from_conditions(conditions))
        return self.last(hidden)[:, None], hidden


class Steering(nn.Module):
    """A thin layer after each of the UNet's resnets, which the MLP tunes.

    The UNet's features know where on the body they lie, so a moved threshold on them moves an edge of the garment.
    """

    def __init__(self, channels: Sequence[int], width: int, mlp_width: int) -> None:
        super().__init__()
        self.tuning = nn.Sequential(nn.Linear(mlp_width, 2 * width * len(channels)), nn.Unflatten(1, (-1, 2, width)))
        self.first = nn.ModuleList(nn.Conv2d(each, width, 1) for each in channels)
        self.last = nn.ModuleList(nn.Conv2d(width, each, 1) for each in channels)
        for parameter in self.last.parameters():
            nn.init.zeros_(parameter)

    def forward(self, number: int, features: Tensor, tuning: Tensor) -> Tensor:
        """What to add to the `features` that resnet `number` gave."""
        gain, shift = tuning[:, number, ..., None, None].float().unbind(1)
        levelled = F.normalize(features.float(), dim=1) * features.shape[1] ** 0.5
        return self.last[number](F.silu(torch.addcmul(shift, self.first[number](levelled), 1 + gain)))


class DownAdapter(nn.Module):
    """The stock T2I adapter: a residual for each down block and one for the middle."""

    def __init__(self, channels: Sequence[int] = SDXL_CHANNELS, reduction: int = SDXL_REDUCTION) -> None:
        super().__init__()
        widths = [*channels, channels[-1]]
        self.body = T2IAdapter(3, widths, 2, 2 * reduction, "full_adapter_xl")
        self.gates = _Gates(widths)

    def forward(self, hint: Tensor) -> list[Tensor]:
        return self.gates(self.body(hint))


class UpAdapter(nn.Module):
    """Section 5.2 and Table 4: a residual for the output of each up block."""

    def __init__(
        self, channels: Sequence[int] = SDXL_CHANNELS, reduction: int = SDXL_REDUCTION, resnets: int = 3
    ) -> None:
        super().__init__()
        narrow, middle, wide = channels
        stem = round(STEM_SHARE * wide)

        def block(width: int, *first: nn.Module) -> nn.Module:
            return nn.Sequential(*first, *(AdapterResnetBlock(width) for _ in range(resnets)))

        self.unshuffle = nn.PixelUnshuffle(reduction)
        self.conv_in1 = nn.Conv2d(3 * reduction**2, stem, 5, 2, 2)
        self.conv_in2 = nn.Conv2d(stem, wide, 3, 1, 1)
        self.body = nn.ModuleList(
            [
                block(wide),
                block(middle, nn.ConvTranspose2d(wide, wide, 2, 2), nn.Conv2d(wide, middle, 1)),
                block(narrow, nn.Conv2d(middle, narrow, 1)),
            ]
        )
        self.gates = _Gates((wide, middle, narrow))

    def forward(self, hint: Tensor) -> list[Tensor]:
        maps = [self.conv_in2(self.conv_in1(self.unshuffle(hint)))]
        for block in self.body:
            maps.append(block(maps[-1]))
        return self.gates(maps[1:])


class Additions(NamedTuple):
    embedding: Tensor
    tuning: Tensor  # for the steering
    down: list[Tensor]
    up: list[Tensor]


class Adapters(nn.Module):
    def __init__(self, config: Model, widths: Widths, conditions: int) -> None:
        super().__init__()
        self.mlp = LabelMLP(widths.embedding, conditions, config.mlp_width)
        self.down = DownAdapter(widths.channels, widths.reduction) if config.down else None
        self.up = UpAdapter(widths.channels, widths.reduction, config.up_resnets) if config.up else None
        self.steering = Steering(widths.after_resnets, config.steering, config.mlp_width) if config.steering else None

    def forward(self, embedding: Tensor, conditions: Tensor, hint: Tensor) -> Additions:
        """`hint` is (batch, 3, height, width), from 0 to 1."""
        change, hidden = self.mlp(embedding, conditions)
        return Additions(
            change,
            self.steering.tuning(hidden) if self.steering else hidden[:, :0],
            self.down(hint) if self.down else [],
            self.up(hint) if self.up else [],
        )
