"""Where a garment ends along a path over the body."""

from collections.abc import Sequence

import numpy as np

from sartor.arrays import Array
from sartor.measure.scene import Scene

# In torso lengths.
STEP = 0.0025
GAP = 0.04  # a break shorter than this, such as a belt, does not end the garment
MOST_HIDDEN = 0.06  # of the path, at the edge

DETOURS = (0.0, 0.2, 0.4)  # shares of the way across the body, for when a hand is in the way


def edge(scene: Scene, path: Array, places: Array, regions: Sequence[str], start: float | None = None) -> float | None:
    """Where the longest stretch of these regions ends, as one of `places`, which number the points of `path`.

    With a `start`, it is the stretch at that place or, if there is none, the nearest before it.
    """
    seen = ~(scene.hidden(path) | scene.on_forearm(path) | scene.on_fingers(path))
    places, worn = places[seen], np.flatnonzero(scene.on(path, *regions)[seen])
    stretches = [
        stretch
        for stretch in np.split(worn, np.flatnonzero(np.diff(worn) > GAP / STEP) + 1)
        if len(stretch) > GAP / STEP and (start is None or places[stretch[0]] <= start)
    ]
    if not stretches:
        return None
    last = (max(stretches, key=len) if start is None else stretches[-1])[-1]
    if last + 1 == len(places) or places[last + 1] - places[last] >= MOST_HIDDEN:
        return None
    return float(places[last : last + 2].mean())
