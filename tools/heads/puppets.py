"""Street photos with an arm cut out and moved: few people in the street raise one, or reach across."""

import cv2
import numpy as np

from sartor.arrays import Array, blur, grow, mix, nearest_on_segment, pixel_grid
from sartor.mirroring import continued
from sartor.perception.layouts import PERSON
from sartor.perception.person import REGION
from sartor.skeleton import SIDE_SIGN, Skeleton
from tools.heads.example import UNKNOWN, moved_points, placement, warped

UPPER_ARM, FOREARM = 0.115, 0.095  # torso lengths: the radius that is cut out
FINGERS = 0.9  # how far the hand goes on past its joint, in lengths from the wrist to it
SWINGS = ((-45, 10), (20, 135))  # degrees outward at the shoulder: across the body, or away from it
BENDS = (60, 165)  # degrees at the elbow
SHADOW = 0.025  # torso lengths
ARM = [REGION[name] for name in ("top", "dress", "skin")]


def with_arm_moved(
    rng: np.random.Generator, picture: Array, regions: Array, points: Array, side: str
) -> tuple[Array, Array, Array]:
    """The three again. The forearm always turns, and in half of the pictures the upper arm too."""
    skeleton = Skeleton(dict(zip(PERSON.points, points[:, :2], strict=True)))
    shoulder, elbow, wrist, hand = (skeleton[f"{side}_{joint}"] for joint in ("shoulder", "elbow", "wrist", "hand"))
    grid, torso, outward = pixel_grid(regions.shape), skeleton.torso, SIDE_SIGN[side]

    def cut(start: Array, end: Array, radius: float) -> Array:
        return (nearest_on_segment(grid, start, end)[0] < radius * torso) & np.isin(regions, ARM)

    swing = rng.uniform(*SWINGS[rng.integers(2)]) if rng.random() < 0.5 else 0.0
    bend = rng.uniform(*BENDS) * (1 if swing > 70 or (swing >= 0 and rng.random() < 0.2) else -1)
    at_shoulder = placement(shoulder, shoulder, 1, outward * swing)
    at_elbow = placement(elbow, at_shoulder @ [*elbow, 1], 1, outward * (swing + bend))
    upper_arm = cut(mix(shoulder, elbow, np.array(0.1)), elbow, UPPER_ARM)
    forearm = cut(elbow, hand + FINGERS * (hand - wrist), FOREARM)

    hole = grow(forearm | (upper_arm & (abs(swing) > 0)), 0.02 * torso)
    moved = continued(picture, ~hole, 0.1 * torso)
    labels = np.where(hole, UNKNOWN, regions).astype(np.uint8)
    for part, matrix in ((upper_arm, at_shoulder), (forearm, at_elbow)):
        cover = warped(blur(part, 0.8), matrix, regions.shape, cv2.BORDER_CONSTANT)
        moved = moved * (1 - rng.uniform(0, 0.5) * blur(cover, SHADOW * torso))[..., None]
        moved = mix(moved, warped(picture, matrix, regions.shape), cover)
        labels = np.where(cover > 0.5, warped(regions, matrix, regions.shape), labels)
    lower = [PERSON.points.index(f"{side}_{joint}") for joint in ("elbow", "wrist", "hand")]
    points = points.copy()
    points[lower] = moved_points(points, at_elbow, PERSON.points)[lower]
    points[lower[1:], 2] = points[lower[0], 2] - 0.5  # it lies in front
    return moved.astype(np.float32), labels, points
