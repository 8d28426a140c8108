"""A sleeve of the asked length: its tube and its panel."""

import numpy as np
from scipy.spatial import KDTree

from sartor.arrays import Array, blur, resize, smoothstep, tiled
from sartor.body.posed import Body
from sartor.drape.length import with_length
from sartor.drape.panel import Panel
from sartor.drape.pattern import Pattern
from sartor.drape.sleeve_cutting import sleeve_panel, sleeve_sheet
from sartor.drape.sleeve_outline import SleeveOutline
from sartor.drape.tubes import UPPER_ARM, Tube, sleeve_tube
from sartor.skeleton import Skeleton

MOST_JOINT_MISS = 0.05  # torso lengths by which a cuff follows the seen joints rather than the fitted ones
TAPER = 0.45  # of a sleeve's width, for each torso length that is added to it
SLEEVE_BULK = 0.8  # of the room that a coat leaves round the trunk
SAME_LENGTH = 1.2  # within this ratio a sleeve keeps its outline


def cuff_distance(body: Body, skeleton: Skeleton, side: str, share: float) -> float:
    """The distance along the resting arm that shows at `share` of the arm in the picture."""
    arm, fitted = body.arm(side), Skeleton({name: mark[:2] for name, mark in body.marks.items()})
    bone = np.subtract(*fitted.along_arm(side, np.array([1, 0.5] if share > 0.5 else [0.5, 0])))
    miss = (
        (skeleton.along_arm(side, share) - fitted.along_arm(side, share))
        @ bone
        / max(bone @ bone, (0.3 * body.scale) ** 2)
    )
    distance = np.interp(share, [0, 0.5, 1], [0, arm.elbow, arm.wrist])
    return max(float(distance + np.clip(miss * arm.elbow, -MOST_JOINT_MISS, MOST_JOINT_MISS)), 0.01)


def made_sleeve(
    pattern: Pattern,
    body: Body,
    side: str,
    outline: SleeveOutline | None,
    length: float,
    size: float,
    cloth: Array,
    density: float,
    fullness: float,
) -> tuple[Tube, Panel]:
    """With no `outline` the sleeve is a plain one of `cloth`. `fullness` scales its width."""
    if outline is None:
        tube, panel = sleeve_tube(body, side, length, None), _plain(cloth, length, density)
    else:
        own, along, widths = size * outline.length, size * outline.along, size * pattern.sleeve_widths(outline)
        panel = with_length(sleeve_panel(pattern, outline, size, density), min(0.15, own / 3), (own, own), length - own)
        # A lengthened sleeve tapers with the arm; a shortened one keeps the width it had there.
        if length > SAME_LENGTH * own:
            widths = widths * (1 - TAPER * np.maximum(along - own, 0))
        elif length > own / SAME_LENGTH:
            along = along * length / own
        tube = sleeve_tube(body, side, length, (along, fullness * widths), SLEEVE_BULK * pattern.kind.bulk / UPPER_ARM)
    return tube, panel


def _plain(cloth: Array, length: float, density: float) -> Panel:
    sheet = sleeve_sheet(length, density)
    from_cuff = length - sheet.points[..., 1]
    stitching = 1 - 0.1 * np.exp(-np.square((from_cuff - 0.04) / 0.004))
    return Panel(sheet, tiled(cloth, sheet.shape) * stitching[..., None], smoothstep(-0.01, 0.01, from_cuff))


def resting_points(tube: Tube, panel: Panel) -> Array:
    """Where each pixel of a sleeve's panel lies on the resting body, seen from the front."""
    quarter = (tube.points.shape[1] - 1) // 4
    places, points = (grid[:, quarter : 3 * quarter + 1, :2].reshape(-1, 2) for grid in (tube.places, tube.points))

    def terms(at: Array) -> Array:
        return np.stack([np.ones_like(at[..., 0]), at[..., 0], at[..., 1]], -1)

    # The arm rests straight, so that only the cap departs from a plane; the nearest point of the tube corrects that.
    plane = np.linalg.lstsq(terms(places), points, rcond=None)[0]
    coarse = panel.sheet.points[::8, ::8]
    nearest = KDTree(places).query(coarse)[1]
    correction = blur((points - terms(places) @ plane)[nearest], 0.01 * panel.sheet.density / 8 + 0.5)
    return terms(panel.sheet.points) @ plane + resize(correction, panel.sheet.shape)
