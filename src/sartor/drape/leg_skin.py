"""The knees, shins and calves that the body's mesh is too smooth to have."""

from functools import cache

import cv2
import numpy as np
import torch

from sartor.arrays import Array, blur, extended, mix, resize, shrink, spread
from sartor.body.model import body_model
from sartor.drape.changing import Changing
from sartor.drape.leg_net import STEP, TORSO, Clue, LegNet, Look, described
from sartor.drape.light import Light
from sartor.drape.toning import SKIN_SHADOW
from sartor.view import View
from sartor.weights import with_shipped_weights

# In torso lengths.
FACETS, SURROUNDINGS, MARGIN = 0.004, 0.1, 0.15
LEGS, SHORTS = 1.0, 1.22  # levels of the mean body: where they start, and to where they are always clothed
CONTRAST, SLOPE_SAY = 0.155, 0.8  # for each unit of the light's hardness, and of its slope
OWN_HUES = 0.5  # the share that is kept. They lean to blue where the legs are already pale
SHADES = (-1.1, 0.45)  # log ratios: the least and the most


@cache
def _network() -> LegNet:
    return with_shipped_weights(LegNet(), "legs")


def leg_clues(wearer: Changing, clothes: Array) -> Array:
    """(height, width, clues)."""
    trunk, mean_body = wearer.trunk, body_model().vertices
    values = np.column_stack([wearer.body.normals[:, :2], np.abs(mean_body[:, 0]), mean_body[:, 1]])
    surface = extended(trunk.spread(values), trunk.covered)
    surface[..., :2] = blur(surface[..., :2], FACETS * wearer.torso)
    outline = np.maximum.reduce([trunk.covered * wearer.paintable, wearer.hidden_legs, wearer.person.chance("skin")])
    return np.dstack([surface, outline, trunk.covered, clothes, _surroundings(wearer)]).astype(np.float32)


def _surroundings(wearer: Changing) -> Array:
    cells = tuple(max(round(side / (SURROUNDINGS * wearer.torso)), 1) for side in wearer.shape)
    behind = resize(wearer.person.chance("background"), cells) > 0.9
    return resize(blur(spread(resize(wearer.person.picture, cells).mean(-1), behind), 1), wearer.shape)


@torch.inference_mode()
def leg_shading(wearer: Changing, light: Light, lightness: float) -> Array:
    """What the tone of the legs, which has this `lightness`, is multiplied by."""
    clues, shading = leg_clues(wearer, wearer.trunk.covered), np.ones((*wearer.shape, 3), np.float32)
    clues[..., Clue.CLOTHES] *= clues[..., Clue.DOWN] < SHORTS
    if not (legs := wearer.trunk.covered & (clues[..., Clue.DOWN] > LEGS)).any():
        return shading
    view = View.of_mask(legs, MARGIN * wearer.torso, TORSO / wearer.torso, STEP)
    seen = torch.from_numpy(view.of(clues))[None].permute(0, 3, 1, 2)
    look = Look(SLOPE_SAY * float(light.slope[0]), CONTRAST * light.hardness, lightness)
    logs = _network()(described(seen, torch.tensor([look])), torch.Generator().manual_seed(0))[0].permute(1, 2, 0)
    full = cv2.resize(logs.numpy(), view.full_shape[::-1], interpolation=cv2.INTER_CUBIC)
    full = mix(full.mean(-1, keepdims=True) * SKIN_SHADOW, full, np.array(OWN_HUES))
    shading[view.box] = np.exp(extended(full, shrink(clues[view.box][..., Clue.OUTLINE] > 0.5, 1)).clip(*SHADES))
    return shading
