"""Shoulder cover and sleeve length (the report's section 4.3.2)."""

import numpy as np

from sartor.arrays import Array
from sartor.fit import SLEEVE_CLASSES
from sartor.measure.scene import Measurement, Scene, disc
from sartor.skeleton import SIDES, other_side

SHOULDER_RADIUS = 0.09  # torso lengths, which unlike shoulder widths do not shrink as a person turns
PROBE_RADIUS = 0.03  # torso lengths
LEAST_SEEN = 0.2  # of a disc
ALONG = np.linspace(0, 1, 201)
CLASS_PROBES = np.linspace(0, 1, 5)
PROBE_SLACK = 0.03  # of the arm: a cuff that ends on a probe counts as reaching it
PAST_ELBOW = 0.35  # of the forearm: from here on it can lie over the upper arm
SQUARE_ON = 0.4  # how much an arm's unshortened length counts beside its bare length
MOST_HIDDEN = 0.12  # of the arm that may be out of sight at the cuff


def _cover(scene: Scene, points: Array, covered: Array) -> Array:
    """The garment's share of the person in each disc; NaN where too little is seen and not `covered`."""
    garment = (scene.on_garment(points) & ~covered).sum(-1)
    person = garment + (scene.on(points, "skin") & ~covered).sum(-1)
    return np.where(person > LEAST_SEEN * points.shape[-2], garment / np.maximum(person, 1), np.nan)


def shoulder(scene: Scene, side: str) -> Measurement:
    centre, radius = scene.skeleton[f"{side}_shoulder"], SHOULDER_RADIUS * scene.skeleton.torso
    points = disc(centre, radius)
    cover = float(_cover(scene, points, scene.on_forearm(points) | scene.on_face(points)))
    return Measurement() if np.isnan(cover) else Measurement(cover, discs=[(centre, radius, cover > 0.5)])


def sleeve(scene: Scene) -> Measurement:
    """Measured on the arm that shows most skin, or on the other if that one's cuff is hidden."""
    radius = PROBE_RADIUS * scene.skeleton.torso
    covers = {side: _arm_cover(scene, side, radius) for side in SIDES}
    skin = {side: _skin_shown(scene, side, covers[side]) for side in SIDES}
    for side in sorted(SIDES, key=lambda side: -skin[side]):
        if (length := _cuff(covers[side])) is not None:
            probes = scene.skeleton.along_arm(side, CLASS_PROBES)
            reached = _probes_reached(length)
            discs = [(probe, radius, index < reached) for index, probe in enumerate(probes)]
            cuff = scene.skeleton.along_arm(side, length)
            return Measurement(
                length,
                [
                    np.array([probes[0], probes[2] if length > 0.5 else cuff]),
                    *([np.array([probes[2], cuff])] * (length > 0.5)),
                ],
                discs,
            )
    return Measurement()


def _arm_cover(scene: Scene, side: str, radius: float) -> Array:
    """A forearm that is raised hides its own upper arm, and the other arm or hand may lie over any of it."""
    points = disc(scene.skeleton.along_arm(side, ALONG), radius)
    own = scene.on_forearm(points, [side], PAST_ELBOW) & (ALONG[:, None] < 0.45)
    other = scene.on_forearm(points, [other_side(side)]) & (ALONG[:, None] < 0.6)
    other |= scene.on_forearm(points, [other_side(side)], 1.0) & (ALONG[:, None] < 0.9)
    return _cover(scene, points, own | other)


def _skin_shown(scene: Scene, side: str, cover: Array) -> float:
    """In pixels along the arm. One that points at the camera shows its cuff from inside, and counts for less."""
    steps = np.linalg.norm(np.gradient(scene.skeleton.along_arm(side, ALONG), axis=0), axis=1)
    return float(np.nansum((1 - cover) * steps) + SQUARE_ON * len(ALONG) * steps.min())


def _cuff(cover: Array) -> float | None:
    seen = ~np.isnan(cover)
    places, clothed = np.concatenate([[0], ALONG[seen], [1]]), cover[seen] > 0.5
    # The cuff is where a step from cloth to skin fits best. Bare skin above a dropped sleeve does not count.
    first = int(clothed.argmax()) if clothed[places[1:-1] < 0.3].any() else 0
    end = first + int(np.concatenate([[0], np.cumsum(np.where(clothed[first:], 1, -1))]).argmax())
    last, beyond = places[end : end + 2]
    return float(last + beyond) / 2 if beyond - last < MOST_HIDDEN else None


def _probes_reached(length: float) -> int:
    return int((length + PROBE_SLACK >= CLASS_PROBES).sum()) if length > PROBE_SLACK else 0


def sleeve_class(length: float) -> str:
    """The report's six classes: the farthest of five probes on the arm that the sleeve reaches."""
    return list(SLEEVE_CLASSES)[_probes_reached(length)]
