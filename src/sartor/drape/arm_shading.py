"""The form of a painted arm. It is rounded to its outline in the picture, which the fitted arm only comes near."""

import cv2
import numpy as np

from sartor.arrays import Array, blur, bump, smoothstep
from sartor.drape.changing import Changing

# In torso lengths.
ROUNDNESS = 0.04
FROM_SHOULDER = (0.1, 0.3)  # along the arm, over which this form takes over from the trunk's
# Swells and hollows: past the elbow, outward from the arm's middle, their length and width, and their height.
MUSCLES = (
    (0.0, -0.005, 0.04, 0.035, -0.007),  # the pit of the elbow
    (-0.005, -0.012, 0.007, 0.035, -0.0012),  # and its crease
    (-0.03, 0.05, 0.03, 0.018, 0.003),  # the knuckle of the upper arm's bone
    (0.11, 0.035, 0.13, 0.035, 0.008),  # the forearm's outer muscle
    (0.2, -0.005, 0.16, 0.014, -0.002),
    (0.42, -0.008, 0.09, 0.007, 0.0009),  # a tendon
    (0.47, 0.03, 0.018, 0.014, 0.002),  # the wrist's bone
    (-0.17, -0.005, 0.12, 0.04, 0.008),  # the biceps
    (-0.15, 0.05, 0.14, 0.016, -0.003),
    (-0.31, 0.02, 0.05, 0.06, -0.005),  # where the shoulder's muscle ends
)
FLUSH = (
    (-0.4, -0.1, 0.02, 0.2, 0.5),
    (-0.45, -0.35, 0.45, -0.25, -0.05),
)  # distances past the elbow, and the redness there


def rounded(outline: Array, torso: float) -> Array:
    """The normals of a limb that has this matte."""
    softness = ROUNDNESS * torso
    down, across = np.gradient(blur(blur(outline, softness), 2.0) * np.float32(-softness * np.sqrt(2 * np.pi)))
    return cv2.merge([np.asarray(each) for each in (across, down, -np.sqrt(np.maximum(1 - across**2 - down**2, 0.05)))])


def arm_surface(wearer: Changing, side: str, outline: Array, box: tuple[slice, slice]) -> tuple[Array, Array, Array]:
    """Within `box`: its normals, the heights of its muscles in torso lengths, and how flushed it is from -1 to 1."""
    along, out = wearer.limbs[side].along[box], wearer.limbs[side].outward[box]
    # At the shoulder the arm has no edge.
    shoulder = wearer.trunk.covered[box] * smoothstep(0.2, 0.1, along) * (wearer.down[box] < 0.25)
    past = along - np.float32(wearer.body.arm(side).elbow)
    heights = sum(height * bump(past - y, length) * bump(out - x, width) for y, x, length, width, height in MUSCLES)
    return rounded(np.maximum(outline[box], shoulder), wearer.torso), np.asarray(heights), np.interp(past, *FLUSH)
