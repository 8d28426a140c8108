"""Plain shoes, for feet that a long hem hid."""

from typing import NamedTuple

import cv2
import numpy as np

from sartor.arrays import Array, blur, distance_to, in_frame, matte, mix, smoothstep, unit
from sartor.drape.changing import Changing
from sartor.drape.light import Light, shaded
from sartor.perception.settling import near_joints
from sartor.skeleton import SIDE_SIGN, SIDES

PLAIN_SHOES = np.array([0.12, 0.11, 0.11], np.float32)
ROUNDNESS, FLOOR_SHADE = 1.3, 0.55  # brightness for a unit of the normal, and the light that the floor loses
# In torso lengths.
AT_ANKLE, LEAST_FOOT = 0.11, 0.004  # a foot shows if this area of it is so near the ankle
TOE_REACH, LEAST_TOE = 0.27, 0.001
HEEL, TOE = (0, 0.05), (0.055, 0.17)  # outward from the ankle, and down
ALONG, RADII = (0, 0.7, 1), (0.062, 0.08, 0.06)  # shares of the way from the heel to the toe, and the radius there
VAMP = 0.5  # the share at which the shoe closes over the foot
SOLE, FLOOR_SHADOW = 0.015, 0.025


class Shoes(NamedTuple):
    outline: Array
    opening: Array  # where the foot shows
    shadow: Array  # on the floor


def hidden_shoes(wearer: Changing) -> Shoes:
    """Each runs from its ankle to what shows of its toe."""
    person, torso, (outline, opening) = wearer.person, wearer.torso, np.zeros((2, *wearer.shape), np.uint8)
    feet, between = person.mask("shoes", "skin"), person.skeleton.between("ankle")[0]
    for side in SIDES if wearer.change.bottom and person.shows_knees else ():
        ankle = person.skeleton[f"{side}_ankle"]
        near, around = (
            near_joints(person.skeleton, (f"{side}_ankle",), r, wearer.shape) for r in (AT_ANKLE, TOE_REACH)
        )
        is_hidden = (near & wearer.old).sum() > 0.3 * near.sum() and (near & feet).sum() < LEAST_FOOT * torso**2
        if not (is_hidden and in_frame(wearer.shape, ankle)):
            continue
        heel, toe = (ankle + torso * np.array([SIDE_SIGN[side] * x, y]) for x, y in (HEEL, TOE))
        seen = np.argwhere(around & feet)[:, ::-1]
        seen = seen[(seen[:, 0] - between) * (ankle[0] - between) >= 0]
        if len(seen) > LEAST_TOE * torso**2:
            toe = np.array([seen[:, 0].mean(), max(seen[:, 1].max() - RADII[-1] * torso, heel[1])])
        for share in np.linspace(0, 1, 12):
            middle, radius = heel + share * (toe - heel), torso * np.interp(share, ALONG, RADII)
            cv2.ellipse(outline, (tuple(middle), (2 * radius, 1.7 * radius), 0), (1,), -1)
            if share < VAMP:
                cv2.ellipse(opening, ((middle[0], middle[1] - 0.5 * radius), (1.6 * radius,) * 2, 0), (1,), -1)
    drawn = outline > 0
    sole = drawn & ~np.roll(drawn, -round(2 * SOLE * torso), 0)
    return Shoes(drawn, opening > 0, FLOOR_SHADE * np.minimum(3 * blur(sole, FLOOR_SHADOW * torso), 1))


def shod(wearer: Changing, body: Array, skin: Array, light: Light) -> Array:
    """The picture of the bare `body`, with the shoes on it."""
    (outline, opening, shadow), real = hidden_shoes(wearer), wearer.person.regions["shoes"]
    if not outline.any():
        return body
    colour = np.median(wearer.person.picture[real], 0) if real.sum() > 30 else PLAIN_SHOES
    height = blur(np.sqrt(distance_to(~outline) * RADII[1] * wearer.torso), 1.5)
    down, across = np.gradient(height)
    normals = unit(-np.dstack([across, down, np.ones_like(down)]))
    brightness = light.on(normals) + ROUNDNESS * smoothstep(0.1, 0.5, -normals[..., 1]) * normals[..., 2] ** 4
    brightness *= 0.5 + 0.5 * blur(np.roll(outline, -round(SOLE * wearer.torso), 0), 1)
    foot = mix(body * (1 - shadow[..., None]), skin, matte(opening & outline))
    return mix(foot, shaded(colour, brightness), matte(outline & ~opening))
