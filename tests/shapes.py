"""A flat figure with known measurements, drawn in torso coordinates."""

import numpy as np

from sartor.arrays import pixel_grid
from sartor.measure import Scene
from sartor.skeleton import SIDE_SIGN, SIDES, Skeleton

JOINTS = {"shoulder": (0.33, 0), "elbow": (0.55, 0.48), "wrist": (0.75, 0.96), "hip": (0.18, 1), "knee": (0.18, 1.8)}
SHOULDER_WIDTH = 0.66


def skeleton(torso=200, degrees=0):
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    axes = torso * np.array([[cos, sin], [-sin, cos]])
    origin = torso * np.array([1.5, 0.8])
    return Skeleton(
        {
            f"{side}_{name}": origin + np.array([SIDE_SIGN[side] * x, y]) @ axes
            for side in SIDES
            for name, (x, y) in JOINTS.items()
        }
    )


def figure(hem=(0.1, 0.1), sleeve=0.5, depth=0.1, width=0.5, bare=(), torso=200, degrees=0, height=3.0):
    joints = skeleton(torso, degrees)
    x, y = np.moveaxis(joints.locate(pixel_grid((int(height * torso), 3 * torso))), -1, 0)
    along = np.stack([np.abs(x) - 0.33, y], -1) @ [0.21, 0.48] / (2 * (0.21**2 + 0.48**2))
    from_arm = np.abs(np.stack([np.abs(x) - 0.33, y], -1) @ [0.916, -0.401])
    arm = (from_arm < 0.1) & (along > -0.1) & (along < 1.2)
    trunk = (np.abs(x) < 0.33) & (y > -0.12)
    head = (np.abs(x) < 0.08) & (y > -0.6) & (y <= -0.12)
    opening = np.hypot(x / (width * SHOULDER_WIDTH / 2), (y + 0.12) / (depth + 0.12)) < 1
    top = ((trunk & ~arm & (y < 1 + np.where(x > 0, *hem))) | (arm & (along < sleeve))) & ~opening
    for side in bare:
        top &= (SIDE_SIGN[side] * x < 0) | (y > 0.13)
    bottom = trunk & (y > 0.75) & ~top
    nothing = np.zeros_like(top)
    regions = {"top": top, "bottom": bottom, "skin": (trunk | arm | head) & ~top & ~bottom}
    return Scene(regions | {name: nothing.copy() for name in ("hair", "dress", "shoes", "other")}, joints)


def cover(scene, region, across, down):
    """Lay `region` over a box of torso coordinates."""
    x, y = np.moveaxis(scene.skeleton.locate(pixel_grid(scene.regions["top"].shape)), -1, 0)
    box = (x > across[0]) & (x < across[1]) & (y > down[0]) & (y < down[1])
    return Scene(
        {name: mask | box if name == region else mask & ~box for name, mask in scene.regions.items()}, scene.skeleton
    )
