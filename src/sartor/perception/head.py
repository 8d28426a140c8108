"""The small network that turns backbone features into regions and points."""

from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from sartor.perception.backbone import CHANNELS, PATCH, normalised

CELL = PATCH // 2  # pixels: the side of one cell of the vote maps
VOTE_REACH = 32.0  # pixels for one unit of a vote's offset


@dataclass(frozen=True)
class HeadLayout:
    name: str
    regions: tuple[str, ...]
    points: tuple[str, ...]
    kinds: tuple[str, ...]  # one answer for the whole picture
    width: int


class HeadOutput(NamedTuple):
    regions: Tensor  # (batch, regions, height / 2, width / 2) logits
    weights: Tensor  # (batch, points, cells) logits: how much each cell knows of each point
    votes: Tensor  # (batch, points, cells, 3): x and y in pixels, and depth in torso lengths
    chests: Tensor  # (batch, 2, rows, columns): a chest's logit, and the log of its torso's length in cells
    kinds: Tensor  # (batch, kinds) logits

    def points(self, temperature: float = 0.5) -> Tensor:
        """(batch, points, 4): the mean of the votes that agree with the strongest, and their share of all votes."""
        best = self.weights.argmax(-1)[..., None, None].expand(-1, -1, 1, 3)
        agrees = (self.votes - self.votes.gather(2, best))[..., :2].norm(dim=-1) < 4 * CELL
        shares = (self.weights / temperature).masked_fill(~agrees, -torch.inf).softmax(-1)
        near = (self.votes - self.votes.gather(2, best))[..., :2].norm(dim=-1) < 1.5 * CELL
        return torch.cat(
            [(shares[..., None] * self.votes).sum(2), (self.weights.softmax(-1) * near).sum(-1, keepdim=True)], -1
        )


def _convolution(inputs: int, outputs: int, size: int = 3, stride: int = 1) -> nn.Module:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, size, stride, (size - 1) // 2, bias=False), nn.BatchNorm2d(outputs), nn.ReLU(True)
    )


class _Block(nn.Module):
    """A convolution for what is near, then attention for what is far: which arm is the left one, say."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.near = nn.Sequential(_convolution(width, width // 2), nn.Conv2d(width // 2, width, 3, padding=1))
        self.norm = nn.LayerNorm(width)
        self.attend = nn.Linear(width, 3 * 64)
        self.merge = nn.Linear(64, width)

    def forward(self, maps: Tensor) -> Tensor:
        maps = maps + self.near(maps)
        tokens = self.attend(self.norm(maps.permute(0, 2, 3, 1))).flatten(1, 2)
        far = F.scaled_dot_product_attention(*tokens.unflatten(2, (3, 2, 32)).permute(2, 0, 3, 1, 4))
        return maps + self.merge(far.transpose(1, 2).flatten(2)).unflatten(1, maps.shape[2:]).permute(0, 3, 1, 2)


class Head(nn.Module):
    def __init__(self, layout: HeadLayout) -> None:
        super().__init__()
        width = layout.width
        self.layout = layout
        self.enter = nn.Sequential(
            nn.BatchNorm2d(CHANNELS, affine=False), nn.Dropout2d(0.1), nn.Conv2d(CHANNELS, width, 1)
        )
        self.blocks = nn.Sequential(*(_Block(width) for _ in range(3)), nn.BatchNorm2d(width))
        self.to_cells = nn.Sequential(nn.Conv2d(width, 4 * 64, 1), nn.PixelShuffle(2), _convolution(64, 64))
        self.vote = nn.Conv2d(64, 4 * len(layout.points) + 2, 1)
        self.kind = nn.Linear(width, len(layout.kinds))
        self.colour_half = _convolution(3, 16, 4, 2)
        self.colour_quarter = _convolution(16, 32, 4, 2)
        self.to_quarter = nn.Conv2d(64, 32, 1)
        self.quarter = nn.Sequential(_convolution(32, 32), _convolution(32, 16))
        self.half_size = nn.Sequential(_convolution(16, 16), nn.Conv2d(16, len(layout.regions), 1))
        self.coarse = nn.Conv2d(64, len(layout.regions), 1)

    def forward(self, pixels: Tensor, features: Tensor) -> HeadOutput:
        def enlarged(maps: Tensor, like: Tensor) -> Tensor:
            return F.interpolate(maps, like.shape[2:], mode="bilinear")

        patches = self.blocks(self.enter(features.permute(0, 3, 1, 2)))
        cells = self.to_cells(patches)
        half = self.colour_half(normalised(pixels))
        quarter = self.colour_quarter(half)
        quarter = self.quarter(quarter + enlarged(self.to_quarter(cells), quarter))
        regions = self.half_size(half + enlarged(quarter, half)) + enlarged(self.coarse(cells), half)

        maps = self.vote(cells).float()
        weights, across, down, depth = maps[:, 2:].flatten(2).chunk(4, 1)
        x, y = cell_centres(maps).unbind(-1)
        votes = torch.stack([x + VOTE_REACH * across, y + VOTE_REACH * down, depth], -1)
        return HeadOutput(regions.float(), weights, votes, maps[:, :2], self.kind(patches.mean((2, 3))).float())


def cell_centres(maps: Tensor) -> Tensor:
    """(cells, 2): where the cells of `maps` lie, in pixels."""
    rows, columns = (torch.arange(side, device=maps.device) for side in maps.shape[-2:])
    return (torch.cartesian_prod(rows, columns).flip(-1) + 0.5) * CELL - 0.5
