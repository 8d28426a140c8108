"""Change a panel's outline as a tailor would: new cloth matches the old, and a new edge gets the neckline's band."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from scipy.ndimage import gaussian_filter1d

from sartor.arrays import (
    Array,
    blur,
    distance_to,
    folded,
    grow,
    local_mean,
    mix,
    remap,
    smoothstep,
    spread,
    tiled,
    unit,
)
from sartor.drape.panel import Panel

Zone = Callable[[Array], Array]  # points (..., 2) to whether each is in it

# In torso lengths.
BAND = 0.038  # the width of the old neckline's binding that moves to a new edge
NECK_CENTRE = -0.25  # the level about which the band is laid


@dataclass
class Recut:
    """Cloth is added in `added`, then cut away in `removed`. Whatever those do, `lined` is covered."""

    added: list[Zone] = field(default_factory=list)
    removed: list[Zone] = field(default_factory=list)
    lined: Zone | None = None

    def applied(self, cloth: Array, points: Array) -> Array:
        for zone in self.added:
            cloth = cloth | zone(points)
        for zone in self.removed:
            cloth = cloth & ~zone(points)
        return cloth | self.lined(points) if self.lined else cloth


@dataclass(frozen=True)
class Trimmings:
    cloth: Array  # a swatch
    band: Array  # the neckline's, straightened: rows go in from the edge


def binding(front: Panel, half_width: float) -> Array:
    """The band at the front of a neckline."""
    sheet = front.sheet
    x = np.arange(-0.7 * half_width, 0.7 * half_width, 1 / sheet.density)
    edge = np.column_stack([x, np.interp(x, sheet.x, gaussian_filter1d(front.top_edge, 0.008 * sheet.density))])
    along = unit(gaussian_filter1d(np.gradient(edge, axis=0), 0.02 * sheet.density, axis=0))
    inward = np.arange(0, 1.3 * BAND, 1 / sheet.density)[:, None, None] * (along[:, ::-1] * [-1, 1])
    return remap(np.ascontiguousarray(front.colour), sheet.pixels(edge + inward))


def recut_panel(panel: Panel, points: Array, recut: Recut, trimmings: Trimmings) -> Panel:
    """`points` says where each of the panel's pixels lies for the recut's zones."""
    density, old = panel.sheet.density, panel.cover > 0.5
    new = recut.applied(old, points)
    if (new == old).all():
        return panel
    from_old_edge, from_new_edge = distance_to(~old), distance_to(~new)
    # An old edge that now lies within the cloth loses its binding.
    stale = ~old | ((from_old_edge < 1.25 * BAND * density) & (from_new_edge > from_old_edge + 2))
    stale = grow(stale & new, 2)
    known = old & ~stale & (from_old_edge > BAND * density)
    cloth = tiled(trimmings.cloth, old.shape)
    tone = spread(local_mean(panel.colour, known, 0.04 * density), known) if known.any() else cloth
    # The swatch takes on the light of the cloth beside it, but not the colour of a print there.
    patch = cloth + np.clip(tone - blur(cloth, 0.06 * density), -0.04, 0.04)
    colour = mix(panel.colour, patch, np.clip(2 * blur(stale, 0.006 * density), 0, 1))

    length = trimmings.band.shape[1]
    round_neck = np.arctan2(points[..., 0], points[..., 1] - NECK_CENTRE) * -NECK_CENTRE * density + length / 2
    strip = remap(trimmings.band, np.stack([folded(round_neck, 0, length - 1), from_new_edge], -1))
    fresh = blur((np.abs(from_new_edge - from_old_edge) > 2) | (new != old), 0.006 * density)
    bound = smoothstep(1.25 * BAND * density, BAND * density, from_new_edge) * fresh
    return Panel(panel.sheet, mix(colour, strip, bound.astype(np.float32)), blur(new, 0.003 * density))
