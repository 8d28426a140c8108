"""The hem and the rise of trousers or a skirt."""

import numpy as np

from sartor.measure.scene import Measurement, Scene
from sartor.measure.walk import DETOURS, STEP, edge

DOWN_LEG = np.arange(0, 2.5, STEP)  # torso lengths from the hip
UP_TORSO = np.arange(-0.3, 0.6, STEP)


def leg_hem(scene: Scene, side: str) -> Measurement:
    """Along the leg, by its knee."""
    skeleton = scene.skeleton
    for detour in DETOURS:
        path = skeleton.along_leg(side, DOWN_LEG) + detour * (skeleton.between("hip") - skeleton[f"{side}_hip"])
        if (end := edge(scene, path, DOWN_LEG, ("bottom", "dress"))) is not None:
            return Measurement(end, [np.array([path[0], path[np.abs(DOWN_LEG - end).argmin()]])])
    return Measurement()


def rise(scene: Scene) -> Measurement:
    """As high as the garment shows, which is less than its rise if a top hangs over it."""
    skeleton = scene.skeleton
    ends = [edge(scene, skeleton.at(across, 1 - UP_TORSO), UP_TORSO, ("bottom",)) for across in (-0.1, 0, 0.1)]
    if not (seen := [end for end in ends if end is not None]):
        return Measurement()
    value = float(np.median(seen))
    return Measurement(value, [skeleton.at(0, np.array([1, 1 - value]))])
