"""The report's dynamic masks (section 4.3.3), for training and for sampling.

A mask is a few plain shapes on the joints, each grown by chance and then until it holds the garment, so its edge
says little of the garment's. A flag that is off takes that back on purpose: the mask then ends at the garment's edge.
"""

from collections.abc import Mapping
from typing import NamedTuple

import cv2
import numpy as np

from sartor.arrays import Array, grow, nearest_on_segment, pixel_grid
from sartor.measure.scene import face_oval
from sartor.perception.person import REGION
from sartor.skeleton import SIDE_SIGN, SIDES, Skeleton

COARSE_TORSO = 70  # pixels: shapes are drawn at this size, and their edges enlarged smoothly
# In torso lengths: each is drawn evenly between its two values.
HALF_WIDTH = (0.44, 0.54)
ARM_RADIUS = (0.17, 0.23)
TOP = (-0.55, -0.4)  # round the head
WAIST_BAND = (1.15, 1.5)  # the level at which the extra band ends, unless the garment is longer
PAST_LONG_HEM = (0.08, 0.35)
MARGIN = (0.02, 0.07)  # all round
PAST_EDGE = (0.008, 0.025)  # where a flag is off
HAND = (0.2, 0.19)  # its middle past the wrist, and its radius
CHANCES = (0.5, 0.8, 0.8)  # that each flag is on in training


class Flags(NamedTuple):
    """Whether the mask runs on past each edge of the garment."""

    waist: bool = True
    neck: bool = True
    sleeves: bool = True


def random_flags(rng: np.random.Generator) -> Flags:
    return Flags(*(rng.random(len(CHANCES)) < CHANCES).tolist())


def dynamic_mask(
    regions: Array, skeleton: Skeleton, flags: Flags, rng: np.random.Generator, asked: Mapping[str, float] | None = None
) -> Array:
    """True where the picture is to be painted. It covers the garment in `regions`, and one with the fit `asked`."""
    step = max(int(skeleton.torso / COARSE_TORSO), 1)
    small, joints = (
        regions[step // 2 :: step, step // 2 :: step],
        skeleton.moved(lambda point: (point - step // 2) / step),
    )
    places = _Places(joints, small.shape)
    garment = _is(small, "top", "dress")
    if asked:
        garment = garment | _to_be_covered(places, asked)
    mask = _envelope(places, garment, rng)
    near = grow(garment, rng.uniform(*PAST_EDGE) * joints.torso + 1)
    for on, zone in zip(flags, _zones(places, small, garment), strict=True):
        if not on:
            mask &= ~zone | near
    coarse = cv2.GaussianBlur(mask.view(np.uint8) * np.uint8(255), (3, 3), 0.8)
    full = cv2.resize(coarse, (regions.shape[1], regions.shape[0]), interpolation=cv2.INTER_LINEAR) > 127
    return (full | _is(regions, "top", "dress")) & ~kept(regions, skeleton)


def kept(regions: Array, skeleton: Skeleton) -> Array:
    """The face, the hands, the hair and what is carried, which no mask covers."""
    torso, stays = skeleton.torso, np.zeros(regions.shape, np.uint8)
    centre, radii, tilt = face_oval(skeleton)
    cv2.ellipse(stays, (centre.tolist(), (2 * radii).tolist(), np.degrees(tilt)), (1,), -1)
    for side in SIDES:
        wrist, way = skeleton[f"{side}_wrist"], skeleton[f"{side}_hand"] - skeleton[f"{side}_wrist"]
        centre = wrist + HAND[0] * torso * way / max(np.linalg.norm(way), 0.1 * torso)
        cv2.circle(stays, np.rint(centre).astype(int).tolist(), round(HAND[1] * torso), (1,), -1)
    return (stays.view(bool) & (regions == REGION["skin"])) | _is(regions, "hair", "other")


def _is(regions: Array, first: str, second: str) -> Array:
    return (regions == REGION[first]) | (regions == REGION[second])


class _Places:
    """Each pixel's place on the body, in torso lengths."""

    def __init__(self, skeleton: Skeleton, shape: tuple[int, ...]) -> None:
        grid, self.torso = pixel_grid(shape), skeleton.torso
        self.across, self.down = np.moveaxis(skeleton.locate(grid), -1, 0)
        distances, shares = [], []
        for side in SIDES:
            for first in (0.0, 0.5):
                start, end = skeleton.along_arm(side, np.array([first, first + 0.5])).astype(np.float32)
                distance, share = nearest_on_segment(grid, start, end)
                distances.append(distance / self.torso)
                shares.append(first + share / 2)
        self.from_arm = np.min(distances, 0)
        self.along_arm = np.take_along_axis(np.array(shares), np.argmin(distances, 0)[None], 0)[0]


def _to_be_covered(places: _Places, asked: Mapping[str, float]) -> Array:
    """Where a garment with this fit may lie, however loose."""
    hems = [asked.get(f"hem_{side}", 0.0) for side in SIDES]
    hem = 1 + np.interp(places.across, [SIDE_SIGN[side] * 0.2 for side in SIDES[::-1]], hems[::-1])
    throat = (np.abs(places.across) < 0.15 * asked.get("neck_width", 0.4)) & (
        places.down < asked.get("neck_depth", 0) - 0.05
    )
    trunk = (
        (np.abs(places.across) < 0.42 + 0.12 * np.maximum(places.down - 0.8, 0))
        & (places.down > -0.25)
        & (places.down < hem)
    )
    return (trunk & ~throat) | ((places.from_arm < 0.14) & (places.along_arm <= asked.get("sleeve", 0.0)))


def _envelope(places: _Places, garment: Array, rng: np.random.Generator) -> Array:
    half_width, radius, top, band, past_hem, margin = (
        rng.uniform(*limits) for limits in (HALF_WIDTH, ARM_RADIUS, TOP, WAIST_BAND, PAST_LONG_HEM, MARGIN)
    )
    across, down, from_arm = np.abs(places.across), places.down, places.from_arm
    # Cloth that is outside both shapes makes the nearer of them grow, all round.
    on_arm = garment & (from_arm - radius < across - half_width)
    on_trunk = garment & ~on_arm
    radius = max(radius, from_arm[on_arm].max(initial=0))
    half_width = max(half_width, across[on_trunk].max(initial=0))
    bottom = max(band, down[on_trunk].max(initial=0) + past_hem)
    top = min(top, down[on_trunk].min(initial=0))
    return (from_arm < radius + margin) | ((across < half_width + margin) & (down > top - margin) & (down < bottom))


def _zones(places: _Places, regions: Array, garment: Array) -> tuple[Array, Array, Array]:
    """What each flag, when it is off, leaves in view: all below the hem, the throat and chest, and the bare arms."""
    middle = garment & (np.abs(places.across) < 0.25)
    hem = places.down[middle].max(initial=0.5)
    skin = regions == REGION["skin"]
    arms = places.from_arm < 0.13
    lower = ((regions == REGION["bottom"]) | (skin & ~arms)) & (places.down > 0.45)
    waist = lower | ((places.down > hem) & ~(places.from_arm < ARM_RADIUS[0]))
    bare_arms = skin & arms & (places.along_arm > 0.08)
    neck = skin & ~bare_arms & (places.down < 0.45)
    return waist, neck, bare_arms
