"""Matte hair strand by strand, and give it the colour that it has without what shows through it or lights it."""

from dataclasses import replace
from functools import cache
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from sartor.arrays import (
    Array,
    blur,
    connected_to,
    distance_to,
    extended,
    grow,
    local_mean,
    mix,
    shrink,
    smoothstep,
    strongest,
)
from sartor.perception.dye import off_hue
from sartor.perception.person import CLOTHES, REGION, Person
from sartor.view import View
from sartor.weights import with_shipped_weights

WIDTHS = (16, 32, 48, 64, 64)  # at full size, and at each half of the one before
STEP = 2 ** (len(WIDTHS) - 1)  # pixels
ROUGH, SURE, AROUND = 0.012, 0.035, 0.07  # torso lengths: three blurs of the hair that the head found
BY_CLOTHES, STRAY, MARGIN = 0.1, 0.11, 0.16  # torso lengths: where hair is matted, and how far a strand may stray
BELOW_NECK = (-0.22, -0.12)  # levels
NEAREST_SAY = 0.3
USUAL_DYE = 1.5  # deviations from the hue that the hair on the head has at the same brightness
HAZE = (0.03, 0.92)  # of the matte: less is none, and more is solid


def _convolution(inputs: int, outputs: int, stride: int = 1) -> nn.Module:
    return nn.Sequential(nn.Conv2d(inputs, outputs, 3, stride, 1, bias=False), nn.BatchNorm2d(outputs), nn.ReLU(True))


class HairNet(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        pairs = list(pairwise(WIDTHS))
        self.enter = _convolution(10, WIDTHS[0])
        self.down = nn.ModuleList(nn.Sequential(_convolution(a, b, 2), _convolution(b, b)) for a, b in pairs)
        self.narrow = nn.ModuleList(nn.Conv2d(b, a, 1) for a, b in reversed(pairs))
        self.up = nn.ModuleList(_convolution(a, a) for a, _ in reversed(pairs))
        self.leave = nn.Conv2d(WIDTHS[0], 4, 3, padding=1)

    def forward(self, clues: Tensor) -> tuple[Tensor, Tensor]:
        """The matte's logits, and the hair's colour. The sides of `clues` are divisible by STEP."""
        levels = [self.enter(clues)]
        for down in self.down:
            levels.append(down(levels[-1]))
        maps = levels.pop()
        for narrow, up in zip(self.narrow, self.up, strict=True):
            maps = up(levels.pop() + F.interpolate(narrow(maps), scale_factor=2.0))
        logits, change = self.leave(maps).float().split([1, 3], 1)
        return logits, (clues[:, :3] + 0.2 * change).clamp(min=0).square()


def clues(picture: Array, hair: Array, torso: float) -> Array:
    """The picture, the rough `hair`, and the colours well inside and outside it. Roots bring out dark strands."""
    roots, sure = np.sqrt(picture.clip(0, 1)), blur(hair, SURE * torso)
    sides = (local_mean(roots, side**8 + 1e-4 * side, AROUND * torso) - roots for side in (sure, 1 - sure))
    return np.dstack([roots, blur(hair, ROUGH * torso), *sides])


@cache
def _network() -> HairNet:
    return with_shipped_weights(HairNet(), "hair")


@torch.inference_mode()
def matted_hair(picture: Array, hair: Array, torso: float) -> tuple[Array, Array]:
    """A matte and its colour, from the rough mask `hair`."""
    height, width = hair.shape
    padded = np.pad(clues(picture, hair, torso), ((0, -height % STEP), (0, -width % STEP), (0, 0)), "edge")
    logits, colour = _network()(torch.from_numpy(padded)[None].permute(0, 3, 1, 2))
    return logits[0, 0, :height, :width].sigmoid().numpy(), colour[0, :, :height, :width].permute(1, 2, 0).numpy()


def with_hair_matted(person: Person) -> tuple[Person, Array]:
    """The `person` whose chance of hair is a matte by their shoulders, and their picture with the hair's own colour."""
    skeleton, hair, torso = person.skeleton, person.regions["hair"], person.skeleton.torso
    if not (by_clothes := hair & grow(person.mask(*CLOTHES), BY_CLOTHES * torso)).any():
        return person, person.picture
    box = View.of_mask(by_clothes, MARGIN * torso).box
    picture, rough, chances = person.picture[box], hair[box], person.chances[box]
    matte, colour = matted_hair(picture, rough, torso)
    matte = smoothstep(*HAZE, matte) * smoothstep(STRAY * torso, STRAY * torso / 2, distance_to(rough))
    matte *= grow(connected_to(grow(matte > HAZE[0], 3), rough), 1)  # a thin shadow looks like a strand

    colour = _in_own_dye(colour, person)
    others = chances * (np.arange(chances.shape[2]) != REGION["hair"]).astype(np.float32)
    # What shows through the hair is whatever is nearest to it.
    others += NEAREST_SAY * np.eye(len(REGION), dtype=np.float32)[extended(person.labels[box], ~rough)]
    others /= others.sum(-1, keepdims=True)
    on_clothes = others[..., [REGION[name] for name in CLOTHES]].sum(-1)
    # Elsewhere the head knows best: of hats, and of the shadow behind a neck.
    trust = smoothstep(BY_CLOTHES * torso, BY_CLOTHES * torso / 3, distance_to(on_clothes > 0.5))
    on_chest = skeleton.grid(hair.shape)[1][box]
    trust = np.maximum(trust * blur(on_clothes, 2) ** 0.3, smoothstep(*BELOW_NECK, on_chest)).astype(np.float32)
    matted = others * (1 - matte[..., None])
    matted[..., REGION["hair"]] = matte
    all_chances, own = person.chances.copy(), person.picture.copy()
    all_chances[box], own[box] = mix(chances, matted, trust), mix(picture, colour.clip(0, 1), trust * (matte > 0))
    return replace(person, chances=all_chances), own


def _in_own_dye(colour: Array, person: Person) -> Array:
    """Bright clothes tint fair hair further in than the network sees."""
    clear = shrink(person.regions["hair"], 3) & ~grow(person.mask(*CLOTHES), BY_CLOTHES * person.skeleton.torso)
    off, usual = off_hue(colour, person.picture[clear])
    # All three channels are held by one factor, so that no new hue comes of it.
    return colour - off + off / np.maximum(strongest(np.abs(off) / (USUAL_DYE * usual)), 1)[..., None]
