"""What the measurements look at, and what each gives back."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from sartor.arrays import Array, in_frame, pick
from sartor.skeleton import SIDES, Skeleton

FOREARM_RADIUS = 0.085  # torso lengths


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

    def on_forearm(self, points: Array) -> Array:
        """On a forearm or a hand, which may lie over the torso."""
        near = np.zeros(points.shape[:-1], bool)
        for side in SIDES:
            elbow, wrist = self.skeleton[f"{side}_elbow"], self.skeleton[f"{side}_wrist"]
            reach = 1.35 * (wrist - elbow)
            share = np.clip((points - elbow) @ reach / max(reach @ reach, 1e-9), 0, 1)
            near |= (
                np.linalg.norm(points - elbow - share[..., None] * reach, axis=-1)
                < FOREARM_RADIUS * self.skeleton.torso
            )
        return near & self.on(points, "skin", "top", "dress")


def disc(centre: Array, radius: float) -> Array:
    """Points spread evenly over a disc, or over each of many."""
    grid = np.mgrid[-1:1:21j, -1:1:21j].reshape(2, -1).T
    return centre[..., None, :] + radius * grid[np.linalg.norm(grid, axis=1) <= 1.001]
