"""A whole set on the device. Each draw has new colours and framing, so that it cannot be learned by heart."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from sartor.arrays import Array
from sartor.dataset.masks import dynamic_mask, random_flags
from sartor.diffusion.denoising import as_picture
from sartor.diffusion.examples import Item
from sartor.diffusion.frozen import Frozen
from sartor.perception.layouts import PERSON
from sartor.perception.person import REGION
from sartor.vocabulary import VOCABULARY
from tools.study.plan import CAPTIONED

ANSWERS = VOCABULARY.questions[CAPTIONED].answers
MASKS = 3  # for each picture
TORSO_VIEW = (0.5, 1.05)  # torso lengths: the middle of the image encoder's square, and half its side
SHIFT, ZOOM, TURN = 0.08, 0.1, 0.08  # the most that the framing varies: half sides, a share, and radians
GAIN = 0.25  # the most that a region's brightness varies
WORN_SHARE = 0.5  # of the image prompts. IP-Adapter too learned from the picture that it was to paint


class Batch(NamedTuple):
    picture: Tensor  # from -1 to 1
    mask: Tensor
    prompt: Tensor  # from 0 to 1: the product shot, or the picture's own torso
    answer: Tensor  # an index into ANSWERS


class _Loaded(torch.utils.data.Dataset[tuple[Array, ...]]):
    def __init__(self, items: Sequence[Item], frozen: Frozen) -> None:
        self.items, self.frozen = items, frozen

    def __len__(self) -> int:
        return len(self.items)

    def __getitem__(self, number: int) -> tuple[Array, ...]:
        item, size, rng = self.items[number], self.frozen.config.size, np.random.default_rng(number)
        worn = item.framed(size)
        skeleton, half = worn.pose.skeleton, np.array(size[::-1]) / 2
        masks = [dynamic_mask(worn.regions, skeleton, random_flags(rng), rng) for _ in range(MASKS)]
        view = np.column_stack(
            [np.diag(TORSO_VIEW[1] * skeleton.torso / half), skeleton.at(0, TORSO_VIEW[0]) / half - 1]
        )
        product = self.frozen.square(item.prepared.garment(item.key)).copy()
        answer = list(ANSWERS).index(item.prepared.labels(item.key)[CAPTIONED])
        return worn.pixels, worn.regions, np.array(masks), product, view.astype(np.float32), np.array(answer)


class Pictures:
    def __init__(self, items: Sequence[Item], frozen: Frozen, workers: int) -> None:
        batches = list(torch.utils.data.DataLoader(_Loaded(items, frozen), 50, num_workers=workers))
        self._parts = [torch.cat(part).to(frozen.device) for part in zip(*batches, strict=True)]
        self.device = frozen.device
        self._keeps_hue = torch.tensor([name in ("skin", "hair") for name in PERSON.regions], device=self.device)

    def _evenly(self, *shape: int) -> Tensor:
        return 2 * torch.rand(shape, device=self.device) - 1

    def batch(self, count: int) -> Batch:
        chosen = torch.randint(len(self._parts[0]), (count,), device=self.device)
        pixels, regions, masks, product, view, answer = (part[chosen] for part in self._parts)
        mask = masks[torch.arange(count, device=self.device), torch.randint_like(chosen, MASKS)][:, None].float()

        hues = torch.pi * self._evenly(count, len(REGION)) * ~self._keeps_hue
        gains = 1 + GAIN * self._evenly(count, len(REGION)) * self._evenly(count, len(REGION)).abs()
        by_pixel = (each.gather(1, regions.flatten(1).long()).view_as(mask) for each in (hues, gains))
        picture = _recoloured(pixels, *by_pixel)
        product = _recoloured(product, *(each[:, REGION["top"], None, None, None] for each in (hues, gains)))

        mirror = self._evenly(count).sign()
        worn = self._reframed(picture, mirror, product.shape[2:], view)
        product = self._reframed(product, mirror, product.shape[2:])
        both = self._reframed(torch.cat([picture, mask], 1), mirror, picture.shape[2:])
        prompt = torch.where(self._evenly(count, 1, 1, 1) < 2 * WORN_SHARE - 1, worn, product)
        return Batch(2 * both[:, :3] - 1, both[:, 3:].round(), prompt, answer)

    def _reframed(self, pictures: Tensor, mirror: Tensor, size: Sequence[int], view: Tensor | None = None) -> Tensor:
        x, y, zoom, turn = self._evenly(4, len(pictures))
        zoom, turn, aspect = 1 + ZOOM * zoom, TURN * turn, size[0] / size[1]
        entries = mirror * zoom, -turn * aspect, SHIFT * x, mirror * turn / aspect, zoom, SHIFT * y
        matrix = torch.stack(entries, 1).view(-1, 2, 3)
        if view is not None:
            matrix = view[..., :2] @ matrix + F.pad(view[..., 2:], (2, 0))
        grid = F.affine_grid(matrix, [len(pictures), 1, *size], align_corners=False)
        return F.grid_sample(pictures, grid, padding_mode="border", align_corners=False)


def _recoloured(pixels: Tensor, hue: Tensor, gain: Tensor) -> Tensor:
    """From 0 to 1, turned round the axis of the greys."""
    picture = (as_picture(pixels) + 1) / 2
    grey, across = picture.mean(1, keepdim=True), (picture.roll(1, 1) - picture.roll(-1, 1)) / 3**0.5
    return (gain * (grey + (picture - grey) * hue.cos() + across * hue.sin())).clamp(0, 1)
