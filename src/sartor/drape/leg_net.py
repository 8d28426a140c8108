"""A small network that shades bare legs as real ones are shaded. `tools/legs` trains it."""

from enum import IntEnum
from itertools import pairwise
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

TORSO = 200  # pixels: the size at which it sees a body
WIDTHS = (32, 64, 96, 96)  # at half size, and at each half of the one before
STEP = 2 ** len(WIDTHS)  # pixels
WAVES = (3.0, 9.0, 24.0)  # radians to a torso length, by which it tells places on a leg apart
FEATURES, NOISES = 29, 2


class Clue(IntEnum):
    """What it is told of each pixel."""

    NORMAL_X = 0
    NORMAL_Y = 1
    OUT = 2  # on the mean body: from its middle, and from its shoulders
    DOWN = 3
    OUTLINE = 4  # three mattes
    FITTED = 5
    CLOTHES = 6
    AROUND = 7  # the background's brightness


class Look(NamedTuple):
    """What holds for both legs."""

    slope: float  # of their log brightness against the normal's x
    contrast: float  # the deviation of that brightness
    lightness: float  # of their tone
    sharp: float = 1.0  # 0 for a photo that was enlarged to learn from


def described(clues: Tensor, looks: Tensor) -> Tensor:
    """(batch, FEATURES, height / 2, width / 2), each of about unit size."""
    half = F.avg_pool2d(clues, 2)
    out, down = clues[:, Clue.OUT : Clue.OUTLINE, ::2, ::2].split(1, 1)
    angles = torch.cat([wave * each for wave in WAVES for each in (out, down)], 1)
    slope, contrast, lightness, sharp = looks[..., None, None].expand(-1, -1, *half.shape[2:]).split(1, 1)
    across, around = half[:, Clue.NORMAL_X, None], half[:, Clue.AROUND, None]
    look = [4 * slope, 5 * slope * across, 8 * contrast - 1.5, 4 * lightness - 2, sharp, 2 * (around - lightness)]
    mattes = [half[:, Clue.OUTLINE : Clue.AROUND], F.pixel_unshuffle(clues[:, Clue.OUTLINE, None], 2)]
    return torch.cat([2 * half[:, :2], 4 * out, down, angles.sin(), angles.cos(), *mattes, *look], 1)


def _convolution(inputs: int, outputs: int, stride: int = 1) -> nn.Module:
    return nn.Sequential(nn.Conv2d(inputs, outputs, 3, stride, 1, bias=False), nn.BatchNorm2d(outputs), nn.SiLU())


class LegNet(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        pairs = list(pairwise(WIDTHS))
        self.enter = _convolution(FEATURES, WIDTHS[0])
        self.down = nn.ModuleList(nn.Sequential(_convolution(a, b, 2), _convolution(b, b)) for a, b in pairs)
        self.narrow = nn.ModuleList(nn.Conv2d(b + NOISES, a, 1) for a, b in reversed(pairs))
        self.up = nn.ModuleList(_convolution(a, a) for a, _ in reversed(pairs))
        self.leave = nn.Sequential(_convolution(WIDTHS[0], WIDTHS[0]), nn.Conv2d(WIDTHS[0], 3 + 4, 3, padding=1))

    def forward(self, features: Tensor, noise: torch.Generator) -> Tensor:
        """The log of the skin's colour over its tone, at full size."""
        levels = [self.enter(features)]
        for down in self.down:
            levels.append(down(levels[-1]))
        maps = levels.pop()
        for narrow, up in zip(self.narrow, self.up, strict=True):
            drawn = torch.randn(len(maps), NOISES, *maps.shape[2:], generator=noise).to(maps)
            maps = narrow(torch.cat([maps, drawn], 1))
            maps = up(levels.pop() + F.interpolate(maps, scale_factor=2.0, mode="bilinear"))
        colour, detail = self.leave(maps).float().split([3, 4], 1)
        return 0.2 * F.interpolate(colour, scale_factor=2.0, mode="bilinear") + 0.03 * F.pixel_shuffle(detail, 2)
