"""What the measurements look at, and what each gives back."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from sartor.arrays import Array, connected_to, grow, in_frame, nearest_on_segment, pick
from sartor.skeleton import SIDES, Skeleton

# In torso lengths.
FOREARM_RADIUS, HAND_RADIUS = 0.085, 0.11
FINGERS_REACH = 0.14  # past those radii
FACE_RADII = (0.2, 0.28)
CHIN = 0.16  # below the nose
FINGERS = 1.6  # from the wrist, for each unit to the knuckles
COARSE_TORSO = 120  # pixels, at the least, where fingers are sought


@dataclass(frozen=True)
class Measurement:
    value: float | None = None  # None where it cannot be seen
    lines: list[Array] = field(default_factory=list)  # each (2, 2): what was measured, in pixels
    discs: list[tuple[Array, float, bool]] = field(default_factory=list)  # centre, radius, and whether on the garment


@dataclass(frozen=True)
class Scene:
    regions: Mapping[str, Array]  # boolean pictures, named as `Tailor.measure` names them
    skeleton: Skeleton

    @cached_property
    def garment(self) -> Array:
        return self.regions["top"] | self.regions["dress"]

    @property
    def shape(self) -> tuple[int, ...]:
        return self.garment.shape

    def on(self, points: Array, *regions: str) -> Array:
        return np.any([pick(self.regions[name], points) for name in regions], 0) & in_frame(self.shape, points)

    def on_garment(self, points: Array) -> Array:
        return self.on(points, "top", "dress")

    def hidden(self, points: Array) -> Array:
        """Outside the picture, or under hair or a bag."""
        return self.on(points, "hair", "other") | ~in_frame(self.shape, points)

    def on_forearm(self, points: Array, sides: Iterable[str] = SIDES, start: float = 0.0) -> Array:
        """On a forearm, from the share `start` of it, or on a hand. Either may lie over the rest of the body."""
        near = np.min([self._from_forearm(points, side, start) for side in sides], 0) < 0
        near[near] = self.on(points[near], "skin", "top", "dress")
        return near

    def on_fingers(self, points: Array) -> Array:
        """On skin that sticks out from where the joints put a hand or a forearm, and soon ends, unlike a bare waist."""
        fingers, step = self._fingers
        return pick(fingers, points / step) & self.on(points, "skin")

    @cached_property
    def _fingers(self) -> tuple[Array, int]:
        """A coarse picture, and how many pixels each of its own stands for."""
        step = max(int(self.skeleton.torso / COARSE_TORSO), 1)
        skin = self.regions["skin"][::step, ::step]
        fingers, points = np.zeros_like(skin), step * np.argwhere(skin)[:, ::-1]
        for side in SIDES:
            away = np.zeros(skin.shape)
            away[skin] = self._from_forearm(points, side)
            outside = away > 0
            fingers |= connected_to(outside, grow(skin & ~outside, 1)) & ~connected_to(outside, away > FINGERS_REACH)
        return grow(fingers, 1.5), step

    def _from_forearm(self, points: Array, side: str, start: float = 0.0) -> Array:
        """Torso lengths outside it and its hand."""
        elbow, wrist, torso = self.skeleton[f"{side}_elbow"], self.skeleton[f"{side}_wrist"], self.skeleton.torso
        knuckles = self.skeleton.joints.get(f"{side}_hand", wrist + 0.2 * (wrist - elbow))
        forearm, _ = nearest_on_segment(points, elbow + start * (wrist - elbow), wrist)
        hand, _ = nearest_on_segment(points, wrist, wrist + FINGERS * (knuckles - wrist))
        return np.minimum(forearm / torso - FOREARM_RADIUS, hand / torso - HAND_RADIUS)

    def on_face(self, points: Array) -> Array:
        if "nose" not in self.skeleton.joints:
            return np.zeros(points.shape[:-1], bool)
        centre, radii, tilt = face_oval(self.skeleton)
        turn = np.array([[np.cos(tilt), -np.sin(tilt)], [np.sin(tilt), np.cos(tilt)]])
        return np.square((points - centre) @ turn / radii).sum(-1) < 1


def face_oval(skeleton: Skeleton) -> tuple[Array, Array, float]:
    """Its centre and two radii in pixels, and its tilt in radians."""
    across = skeleton["left_eye"] - skeleton["right_eye"]
    tilt = float(np.clip(np.arctan2(across[1], abs(across[0]) + 0.03 * skeleton.torso), -0.5, 0.5))
    radii, up = skeleton.torso * np.array(FACE_RADII), np.array([np.sin(tilt), -np.cos(tilt)])
    toward_ears = np.array([0.3 * (skeleton.between("ear") - skeleton["nose"])[0], 0])
    return skeleton["nose"] + toward_ears + (radii[1] - CHIN * skeleton.torso) * up, radii, tilt


def disc(centre: Array, radius: float) -> Array:
    """Points spread evenly over a disc, or over each of many."""
    grid = np.mgrid[-1:1:21j, -1:1:21j].reshape(2, -1).T
    return centre[..., None, :] + radius * grid[np.linalg.norm(grid, axis=1) <= 1.001]
