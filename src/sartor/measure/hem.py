"""Garment length, by the report's walk from the hip (section 4.3.2)."""

import numpy as np

from sartor.arrays import Array, in_frame, unit
from sartor.measure.scene import Measurement, Scene

STEP = 0.0025  # torso lengths
WALK = np.arange(-0.75, 2.4, STEP)  # torso lengths below the hip
GAP = 0.04  # torso lengths: a break shorter than this, such as a belt, does not end the garment
MOST_HIDDEN = 0.06  # torso lengths of the walk that may be out of sight at the hem
HIGHEST_KNEE = 1.4  # torso lengths down: a higher one is a guess at the edge of the frame, or is raised
DETOURS = (0.0, 0.2, 0.4)  # of the way to the other hip, for when a hand is in the way


def hem(scene: Scene, side: str) -> Measurement:
    skeleton = scene.skeleton
    hip, knee = skeleton[f"{side}_hip"], skeleton.joints.get(f"{side}_knee")
    down = skeleton.spine
    if knee is not None and in_frame(scene.shape, knee) and skeleton.locate(knee)[1] > HIGHEST_KNEE:
        down = unit(knee - hip) * skeleton.torso
    for detour in DETOURS:
        start = hip + 2 * detour * (skeleton.between("hip") - hip)
        path = start + WALK[:, None] * np.where(WALK[:, None] < 0, skeleton.spine, down)
        if (length := _edge(scene, path)) is not None:
            return Measurement(length, [np.array([start, path[np.abs(WALK - length).argmin()]])])
    return Measurement()


def _edge(scene: Scene, path: Array) -> float | None:
    seen = ~(scene.hidden(path) | scene.on_forearm(path))
    places, clothed = WALK[seen], scene.on_garment(path)[seen]
    if not clothed.any():
        return None
    # The walk starts from the garment at the hip or, if there is none, from the nearest above it.
    worn = np.flatnonzero(clothed)
    runs = np.split(worn, np.flatnonzero(np.diff(worn) > GAP / STEP) + 1)
    above = [run for run in runs if places[run[0]] <= 0 and len(run) > GAP / STEP]
    if not above or above[-1][-1] + 1 == len(places):
        return None
    last, beyond = places[above[-1][-1] :][:2]
    return float(last + beyond) / 2 if beyond - last < MOST_HIDDEN else None
