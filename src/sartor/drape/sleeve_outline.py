"""The shape of a sleeve in its product photo."""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import gaussian_filter1d, median_filter

from sartor.arrays import Array, pick, row_ends, unit
from sartor.drape.panel import Sheet


@dataclass(frozen=True)
class SleeveOutline:
    """A sleeve along its own axis, which starts at the shoulder joint."""

    region: str  # which of the photo's two it is
    start: Array
    axes: Array  # rows: outward, and along
    along: Array
    outer: Array  # at each of `along`
    width: Array
    end: Array  # where the cuff is, at even steps from the outer edge to the inner

    @property
    def length(self) -> float:
        return float(np.median(self.end))


def traced_sleeve(mask: Array, garment: Array, sheet: Sheet, start: Array, armpit: Array) -> SleeveOutline:
    """`mask` is the sleeve and `garment` all the cloth, both on `sheet`."""
    sign, points = np.sign(start[0]), sheet.points[mask]
    far = np.linalg.norm(points - start, axis=1)
    # A short sleeve says little of its own direction, so the usual one counts too.
    toward = unit(points[far > 0.75 * far.max()].mean(0) - start) * far.max() + 0.15 * np.array([0.35 * sign, 0.94])
    along = unit(toward)
    axes = np.array([sign * np.array([along[1], -along[0]]), along])
    frame = Sheet.covering((-0.4, -0.15), (0.4, 1.6), sheet.density)
    upright = pick(mask, sheet.pixels(start + frame.points @ axes))
    inner, outer = (frame.origin[0] + ends / frame.density for ends in row_ends(upright))
    cuff = frame.origin[1] + row_ends(upright.T)[1] / frame.density
    reach = frame.y[upright.any(1)].max()
    # Over the shoulder the outline is the whole garment's.
    whole = pick(garment, sheet.pixels(start + frame.points @ axes)) & (np.abs(frame.x) < 0.2)
    outer = np.where(frame.y < 0.02, frame.origin[0] + row_ends(whole)[1] / frame.density, outer)
    steady = np.minimum(np.arange(len(outer)), frame.row(max(reach - 0.09, 0.06)))
    outer, inner = (gaussian_filter1d(median_filter(edge[steady], 9), 2) for edge in (outer, inner))
    # Above the armpit the sleeve's inner edge is its seam, past which the cloth runs on.
    pit = float((armpit - start) @ along)
    width = np.maximum(outer - inner, 0.07)
    width = np.where(frame.y < pit, max(np.interp(pit, frame.y, width), 0.15), width)
    across = np.linspace(0.12, 0.88, 9)
    ends = np.interp(outer[-1] - across * (outer[-1] - inner[-1]), frame.x, cuff)
    ends = np.polyval(np.polyfit(across, np.clip(ends, reach - 0.18, reach), 2), np.linspace(0, 1, 9))
    ends = ends.clip(max=reach)
    return SleeveOutline(
        "left_sleeve" if sign > 0 else "right_sleeve", start, axes, frame.y, outer, gaussian_filter1d(width, 8), ends
    )
