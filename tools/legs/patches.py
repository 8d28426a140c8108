"""Patches of real legs, without their tone, and the clues to each."""

import numpy as np
import torch
from torch import Tensor

from sartor.arrays import Array, resize
from sartor.drape.leg_net import Clue, Look, described
from tools.legs.sources import Source

SIDE = 96  # pixels
SKIN = len(Clue)  # its layer
EVENED = 0.8  # an exponent of each photo's weight
# Exact figures would tell the network whose legs they are, so these deviations are added.
SLOPE_NOISE, CONTRAST_NOISE, TONE_NOISE, AROUND_NOISE = 0.02, 0.08, 0.04, 0.06


class Patches:
    def __init__(self, sources: list[Source], rng: np.random.Generator) -> None:
        weights = np.array([source.weight for source in sources]) ** EVENED
        self.chances, self.rng, self.looks = weights / weights.sum(), rng, [source.look for source in sources]
        self.layers = [np.pad(source.layers, ((SIDE, SIDE), (SIDE, SIDE), (0, 0))) for source in sources]
        self.centres = [np.argwhere(layers[..., SKIN] > 0.5) for layers in self.layers]

    def batch(self, count: int) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """The network's features, where the skin is, the same with a rim, and its shading."""
        layers, looks = zip(*map(self._patch, self.rng.choice(len(self.looks), count, p=self.chances)), strict=True)
        clues, skin, rimmed, shading = torch.from_numpy(np.stack(layers)).permute(0, 3, 1, 2).split([SKIN, 1, 1, 3], 1)
        return described(clues, torch.tensor(looks, dtype=torch.float32)), skin, rimmed, shading

    def _patch(self, number: int) -> tuple[Array, Look]:
        rng, (slope, contrast, tone, sharp) = self.rng, self.looks[number]
        width, height = np.rint(SIDE / 2 * np.exp(rng.normal(0, 0.06, 2) + rng.normal(0, 0.04))).astype(int)
        y, x = rng.choice(self.centres[number]) + rng.integers(-SIDE // 6, SIDE // 6, 2)
        cut = torch.from_numpy(self.layers[number][y - height : y + height, x - width : x + width])
        patch = resize(cut.float().numpy(), (SIDE, SIDE))
        way, gain = rng.choice([-1, 1]), float(np.exp(rng.normal(-0.08, 0.15)))
        patch[..., Clue.NORMAL_X] *= way
        patch[..., Clue.AROUND] += rng.normal(0, AROUND_NOISE)
        patch[..., -3:] *= gain
        slope, contrast = rng.normal(way * gain * slope, SLOPE_NOISE), contrast * rng.lognormal(0, CONTRAST_NOISE)
        return patch[:, ::way], Look(slope, gain * contrast, rng.normal(tone, TONE_NOISE), sharp)
