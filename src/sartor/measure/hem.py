"""Garment length, by the report's walk from the hip (section 4.3.2)."""

import numpy as np

from sartor.arrays import in_frame, unit
from sartor.measure.scene import Measurement, Scene
from sartor.measure.walk import DETOURS, STEP, edge

WALK = np.arange(-0.75, 2.4, STEP)  # torso lengths below the hip
HIGHEST_KNEE = 1.4  # torso lengths down: a higher one is a guess at the edge of the frame, or is raised


def hem(scene: Scene, side: str) -> Measurement:
    skeleton = scene.skeleton
    hip, knee = skeleton[f"{side}_hip"], skeleton.joints.get(f"{side}_knee")
    down = skeleton.spine
    if knee is not None and in_frame(scene.shape, knee) and skeleton.locate(knee)[1] > HIGHEST_KNEE:
        down = unit(knee - hip) * skeleton.torso
    for detour in DETOURS:
        start = hip + 2 * detour * (skeleton.between("hip") - hip)
        path = start + WALK[:, None] * np.where(WALK[:, None] < 0, skeleton.spine, down)
        if (length := edge(scene, path, WALK, ("top", "dress"), start=0)) is not None:
            return Measurement(length, [np.array([start, path[np.abs(WALK - length).argmin()]])])
    return Measurement()
