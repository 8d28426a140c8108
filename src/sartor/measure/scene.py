"""What the measurements look at, and what each gives back."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from sartor.arrays import Array, in_frame, pick
from sartor.skeleton import SIDES, Skeleton

# In torso lengths.
FOREARM_RADIUS, HAND_RADIUS = 0.085, 0.11
FACE_RADII = (0.2, 0.28)
CHIN = 0.16  # below the nose
FINGERS = 1.6  # from the wrist, for each unit to the knuckles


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
        near, torso = np.zeros(points.shape[:-1], bool), self.skeleton.torso
        for side in sides:
            elbow, wrist = self.skeleton[f"{side}_elbow"], self.skeleton[f"{side}_wrist"]
            knuckles = self.skeleton.joints.get(f"{side}_hand", wrist + 0.2 * (wrist - elbow))
            near |= _from_line(points, elbow + start * (wrist - elbow), wrist) < FOREARM_RADIUS * torso
            near |= _from_line(points, wrist, wrist + FINGERS * (knuckles - wrist)) < HAND_RADIUS * torso
        near[near] = self.on(points[near], "skin", "top", "dress")
        return near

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


def _from_line(points: Array, start: Array, end: Array) -> Array:
    x, y, (across, down) = points[..., 0] - start[0], points[..., 1] - start[1], end - start
    share = np.clip((x * across + y * down) / max(across**2 + down**2, 1e-9), 0, 1)
    return np.sqrt(np.square(x - share * across) + np.square(y - share * down))


def disc(centre: Array, radius: float) -> Array:
    """Points spread evenly over a disc, or over each of many."""
    grid = np.mgrid[-1:1:21j, -1:1:21j].reshape(2, -1).T
    return centre[..., None, :] + radius * grid[np.linalg.norm(grid, axis=1) <= 1.001]
