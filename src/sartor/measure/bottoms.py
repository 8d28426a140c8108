"""The hem and the rise of trousers or a skirt."""

import numpy as np

from sartor.arrays import Array
from sartor.measure.hem import DETOURS, GAP, MOST_HIDDEN, STEP
from sartor.measure.scene import Measurement, Scene

DOWN_LEG = np.arange(0, 2.5, STEP)  # torso lengths from the hip
UP_TORSO = np.arange(-0.3, 0.6, STEP)


def leg_hem(scene: Scene, side: str) -> Measurement:
    """Along the leg, by its knee."""
    skeleton = scene.skeleton
    for detour in DETOURS:
        path = skeleton.along_leg(side, DOWN_LEG) + detour * (skeleton.between("hip") - skeleton[f"{side}_hip"])
        if (end := _end(scene, path, DOWN_LEG, ("bottom", "dress"))) is not None:
            return Measurement(end, [np.array([path[0], path[np.abs(DOWN_LEG - end).argmin()]])])
    return Measurement()


def rise(scene: Scene) -> Measurement:
    """As high as the garment shows, which is less than its rise if a top hangs over it."""
    skeleton = scene.skeleton
    ends = [_end(scene, skeleton.at(across, 1 - UP_TORSO), UP_TORSO, ("bottom",)) for across in (-0.1, 0, 0.1)]
    if not (seen := [end for end in ends if end is not None]):
        return Measurement()
    value = float(np.median(seen))
    return Measurement(value, [skeleton.at(0, np.array([1, 1 - value]))])


def _end(scene: Scene, path: Array, places: Array, regions: tuple[str, ...]) -> float | None:
    """Where the longest stretch of these regions along `path` ends."""
    seen = ~(scene.hidden(path) | scene.on_forearm(path))
    places, worn = places[seen], np.flatnonzero(scene.on(path, *regions)[seen])
    last = max(np.split(worn, np.flatnonzero(np.diff(worn) > GAP / STEP) + 1), key=len)
    if len(last) < GAP / STEP or last[-1] + 1 == len(places):
        return None
    inside, beyond = places[last[-1] :][:2]
    return float(inside + beyond) / 2 if beyond - inside < MOST_HIDDEN else None
