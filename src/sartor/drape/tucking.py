"""Tuck a top into a waistband, all round or at the front."""

from dataclasses import replace

import numpy as np

from sartor.arrays import smoothstep
from sartor.drape.cloth import Cloth
from sartor.drape.folds import GATHERED
from sartor.drape.light import shaded
from sartor.drape.panel import Panel
from sartor.skeleton import Skeleton

# In torso lengths.
FRONT_TUCK = (0.0, 0.46)  # from the middle: where the cloth starts to come out, and where it hangs free
OFF_MIDDLE = 0.04
SAG = 0.006  # of the cloth between two gathers
UNDERSIDE, UNDERSIDE_SHADE = 0.035, 0.22  # where the cloth turns in toward the band, and the light that it loses
GATHERS_RISE = 0.35


def tucked_in(front: Panel, cloth: Cloth, skeleton: Skeleton, hems: list[float], hem: float | None) -> Panel:
    """`front`, ending at the waistband, which is at `hems` on the left and the right.

    With the level of its own `hem` on the panel, only the middle goes in.
    """
    hips = skeleton.locate(np.array([skeleton["left_hip"], skeleton["right_hip"]]))
    places = np.array(
        [cloth.place_at(skeleton.at(across, down + each)) for (across, down), each in zip(hips, hems, strict=True)]
    )
    x, y = front.sheet.x, front.sheet.y[:, None]
    slope = (places[0, 1] - places[1, 1]) / max(places[0, 0] - places[1, 0], 0.2)
    band = places[:, 1].mean() + slope * (x - places[:, 0].mean()) + SAG * np.sin(41 * x) * np.sin(17 * x + 1)
    held = np.ones_like(x) if hem is None else smoothstep(*FRONT_TUCK[::-1], np.abs(x - OFF_MIDDLE))
    edge = band if hem is None else band + (1 - held) * np.maximum(hem + 0.03 - band, 0)

    light = 1 - UNDERSIDE_SHADE * held * smoothstep(edge - UNDERSIDE, edge, y)
    cover = np.minimum(front.cover, smoothstep(edge + 0.01, edge - 0.01, y))
    return replace(front, colour=shaded(front.colour, light.astype(np.float32)), cover=cover.astype(np.float32))


def gathered_in_front(cloth: Cloth, skeleton: Skeleton, waist: float) -> Cloth:
    """Folds fan out from where a front tuck goes in."""
    level, (x, y) = cloth.place_at(skeleton.at(0, 1 + waist))[1], np.moveaxis(cloth.places, -1, 0)
    near = smoothstep(level - GATHERS_RISE, level, y) * smoothstep(*FRONT_TUCK[::-1], np.abs(x - OFF_MIDDLE))
    return cloth.with_more(girth=GATHERED * near)
