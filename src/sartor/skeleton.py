"""Joints in a picture, and the torso coordinates that every measurement and control is stated in."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from sartor.arrays import Array

SIDES = ("left", "right")
SIDE_SIGN = {"left": 1, "right": -1}


def both_sides(*names: str) -> tuple[str, ...]:
    return tuple(f"{side}_{name}" for name in names for side in SIDES)


COCO_JOINTS = ("nose", *both_sides("eye", "ear", "shoulder", "elbow", "wrist", "hip", "knee", "ankle"))


def other_side(name: str) -> str:
    """A joint's or a measurement's name, with left and right swapped."""
    return "_".join({"left": "right", "right": "left"}.get(word, word) for word in name.split("_"))


@dataclass(frozen=True)
class Skeleton:
    """Joints by name, as (x, y) in pixels. A joint may lie outside the picture."""

    joints: dict[str, Array]

    def __getitem__(self, name: str) -> Array:
        return self.joints[name]

    def moved(self, move: Callable[[Array], Array]) -> "Skeleton":
        return Skeleton({name: move(point) for name, point in self.joints.items()})

    def between(self, joint: str) -> Array:
        return (self[f"left_{joint}"] + self[f"right_{joint}"]) / 2

    @property
    def spine(self) -> Array:
        """From between the shoulders to between the hips."""
        return self.between("hip") - self.between("shoulder")

    @property
    def torso(self) -> float:
        return float(np.linalg.norm(self.spine))

    @property
    def shoulder_width(self) -> float:
        return float(np.linalg.norm(self["left_shoulder"] - self["right_shoulder"]))

    @property
    def axes(self) -> Array:
        """Rows: one torso length toward the wearer's left, and one down."""
        return np.array([[self.spine[1], -self.spine[0]], self.spine])

    def at(self, across: float | Array, down: float | Array) -> Array:
        """Pixels for torso coordinates, whose origin is between the shoulders."""
        return self.between("shoulder") + np.stack(np.broadcast_arrays(across, down), -1) @ self.axes

    def grid(self, shape: tuple[int, ...]) -> tuple[Array, Array]:
        """How far across and down each pixel is, as `locate` gives it."""
        rows, columns = (np.arange(side, dtype=np.float32) for side in shape[:2])
        start, (across, down) = (
            self.locate(np.zeros(2)).astype(np.float32),
            (self.axes / self.torso**2).astype(np.float32),
        )
        return (
            start[0] + across[0] * columns + across[1] * rows[:, None],
            start[1] + down[0] * columns + down[1] * rows[:, None],
        )

    def locate(self, points: Array) -> Array:
        """Torso coordinates (across, down) for pixels."""
        return (points - self.between("shoulder")) @ self.axes.T / self.torso**2

    def along_arm(self, side: str, share: float | Array) -> Array:
        """Pixels on the arm: 0 is the shoulder, 0.5 the elbow and 1 the wrist."""
        arm = np.array([self[f"{side}_{joint}"] for joint in ("shoulder", "elbow", "wrist")])
        return np.stack([np.interp(share, [0, 0.5, 1], axis) for axis in arm.T], -1)

    def _leg(self, side: str) -> tuple[Array, Array]:
        """Its joints, and the torso lengths from the hip to each."""
        leg = np.array([self[f"{side}_{joint}"] for joint in ("hip", "knee", "ankle")])
        return leg, np.pad(np.linalg.norm(np.diff(leg, axis=0), axis=1).cumsum(), (1, 0)) / self.torso

    def leg_length(self, side: str) -> float:
        return float(self._leg(side)[1][-1])

    def along_leg(self, side: str, distance: float | Array) -> Array:
        """Pixels on the leg, by torso lengths from the hip. Past either end it runs on as the spine does."""
        leg, distances = self._leg(side)
        beyond = distance - np.clip(distance, 0, distances[-1])
        return np.stack([np.interp(distance, distances, axis) for axis in leg.T], -1) + np.multiply.outer(
            beyond, self.spine
        )


@dataclass(frozen=True)
class Pose:
    skeleton: Skeleton
    depths: dict[str, float]  # each joint's rough distance behind the shoulders, in torso lengths
    confidence: dict[str, float]  # in each joint, from 0 to 1

    def moved(self, move: Callable[[Array], Array]) -> "Pose":
        return Pose(self.skeleton.moved(move), self.depths, self.confidence)
