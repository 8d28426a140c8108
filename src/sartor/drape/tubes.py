"""The garment's own surface round the resting body: one tube for the torso and one for each sleeve."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.spatial import ConvexHull

from sartor.arrays import Array, mix, smoothstep, unit
from sartor.body.model import body_model
from sartor.body.posed import Body
from sartor.drape.form import AS_CUT, Styling
from sartor.drape.rings import ACROSS, DIRECTIONS, half_width, rings, sections, unrolled
from sartor.kinds import KINDS, Kind
from sartor.skeleton import SIDE_SIGN

# All in torso lengths.
ROW = 0.0125
THICKNESS = 0.009
LIES_ON = ((-0.22, -0.16, -0.1), (0.0, 0.004, THICKNESS))  # levels, and how far cloth is off the skin
STRAPS_LIE_ON = ((-0.06, 0.05), (0.003, THICKNESS))
NECK_TOP, NECK_BASE = -0.38, -0.21
ARMPIT = 0.23  # below the shoulder joint
SEAM = 0.015  # the shoulder seam's end, outward from the joint
WAIST = (0.27, 1.12)  # the levels between which cloth bridges the side of the body
FLARES_FROM, THIGH, SHIN = 0.7, 1.2, 2.3  # levels
GIRTH_LEVELS = {"chest": 0.29, "waist": 0.58, "hip": 0.97}
SLEEVE_HALF_WIDTH = 0.12  # of a sleeve's panel, whatever the sleeve's own width
SEAM_LEAD = 0.05
USUAL_CHEST = 0.3  # half the width of a close top, under the arms
BLOUSING = 0.12  # above a waistband, over which tucked cloth draws in
BUNCHING = 0.014  # how far a pushed-up sleeve swells
COLLAR_SWELLS = {  # levels, and how far it stands off the neck at each
    "collar": ((-0.27, -0.23, -0.2, -0.15), (0.004, 0.028, 0.046, 0.0)),
    "hood": ((-0.35, -0.31, -0.25, -0.19, -0.13), (0.0, 0.07, 0.115, 0.11, 0.0)),
}
SET_IN = (0.003, 0.007)  # outward and up, at the tip of the shoulder
UPPER_ARM = 0.1  # its usual radius
FITTED_WAIST = (0.012, 0.027)  # a mannequin gives even a plain tee some
FREE_GAP = 0.045  # cloth this far from the skin hangs free
MOST_STAND_OFF = 0.1  # cloth that is wider still falls in folds

CUFF_BOW = 0.008  # a cuff is seen a little from above, and so is curved

TORSO_COLUMNS, SLEEVE_COLUMNS, CAP_ROWS = 128, 48, 18
UNDERLAP_ROWS = 4  # a sleeve runs on under the torso's cloth, so that no crack opens at the seam
ARMPIT_ROW = UNDERLAP_ROWS + CAP_ROWS
# Distances along a worn sleeve, and its radius for each unit of its width in the product photo.
SLEEVE_FULLNESS = ((0.3, 0.9), (0.59, 0.44))
FLARE = ((0.2, 0.33, 0.45, 0.65), (1.0, 1.12, 1.12, 1.0))  # lengths of a sleeve, and what that radius is multiplied by
CONE = (0.02, 0.42)  # between which a sleeve comes free
# The sine of an upper arm's angle from the trunk, and the share of the spare width that lies outward, not under it.
PUSHED_OUT = ((-0.15, 0.0, 0.22, 0.6), (0.3, 0.95, 0.95, -0.6))
ARC_SHARE = 0.45
TURNED_ARC_SHARE = ((0.05, 0.3), (ARC_SHARE, 0.8))  # the sine of the body's turn, and the share for it
SLEEVE_ARC_SHARE = 0.1  # a sleeve's stripes lie at its very edge, where more would hide them
SPARE_IN_FRONT = (0.15, 0.4)  # of that at the sides: of a top, which falls straight from the bust, and of a skirt
TIGHT_SLOPE, LOOSE_SLOPE = 0.2, 0.03  # how fast cloth draws in below the bust


@dataclass(frozen=True)
class Tube:
    """Rows of rings. The middle column faces the front, and the first and last meet at the back."""

    points: Array  # (rows, columns, 3)
    close: Array  # the same, lying on the skin
    places: Array  # (rows, columns, 2): each point's place on its panel
    waist: Array | float = 0.0  # at each row, how far the garment's own side curves in

    @property
    def levels(self) -> Array:
        return self.places[:, self.places.shape[1] // 2, 1]

    @property
    def cling(self) -> float:
        """0 for a straight cut, to 1 for one so shaped at the waist that it must be of stretch cloth."""
        return float(smoothstep(*FITTED_WAIST, np.max(self.waist)))

    def edge(self, y: Array | float) -> Array:
        """How far across its panel the tube reaches."""
        return np.interp(y, self.levels, np.ptp(self.places[..., 0], axis=1) / 2)


def ridge_level(tube: Tube, x: Array) -> Array:
    """The top of the body's shoulder at `x`, on the front panel."""
    y = tube.levels[(tube.levels > NECK_BASE) & (tube.levels < 0.05)]
    return np.interp(np.abs(x), np.maximum.accumulate(tube.edge(y)) + 1e-4 * y, y)


def seam(body: Body) -> float:
    return float(body.rest_marks["left_shoulder"][0]) + SEAM


def stand_off(spare: Array, most: float | Array = MOST_STAND_OFF) -> Array:
    return most * np.tanh(0.75 * np.maximum(spare, 0) / most)


def trunk_vertices(body: Body) -> Array:
    """What a torso tube goes round: the trunk, the neck and the tops of the shoulders."""
    model = body_model()
    return ((model.either_arm < 0.4) | (body.rest[:, 1] < 0.17)) & (model.share("head") < 0.55)


def hollow(outline: Array, places: Array | None = None) -> Array:
    """How far each value lies below a thread stretched over them all. They are evenly spaced, or at rising `places`."""
    places = np.arange(len(outline)) if places is None else places
    points = np.column_stack([[*places, places[-1], places[0]], [*outline, *[outline.min() - 1] * 2]])
    corners = np.sort([corner for corner in ConvexHull(points).vertices if corner < len(places)])
    return np.interp(places, places[corners], outline[corners]) - outline


def graded(y: Array, own: Array, body: Array, eases: Mapping[str, float]) -> Array:
    """The garment's `own` widths at the levels `y`, let out or taken in until it has a size's `eases`."""
    if not eases:
        return own
    levels = [GIRTH_LEVELS[name] for name in eases]
    wanted = (1 + np.array(list(eases.values()))) * np.interp(levels, y, body)
    return own * np.interp(y, levels, wanted / np.interp(levels, y, own))


def hung_from(close: Array, y: Array, own: Array, freed: tuple[float, float], flare: float) -> Array:
    """The reaches of cloth of the half width `own` over those `close` to the skin. It comes free between two levels."""
    loose = smoothstep(0, 0.08, float(np.mean((own - half_width(close))[(y > 0.4) & (y < max(0.8, freed[1]))])))
    slopes = np.where(y > THIGH, LOOSE_SLOPE, TIGHT_SLOPE + loose * (LOOSE_SLOPE - TIGHT_SLOPE))
    hung = close.copy()
    for row in np.flatnonzero(y > freed[0] + 0.16):
        hung[row] = np.maximum(hung[row], hung[row - 1] - ROW * slopes[row])
    most = MOST_STAND_OFF + flare * np.interp(y - FLARES_FROM, [0, 0.9, 2], [0, 0.9, 1.5])
    spare = stand_off(own - half_width(hung), most) * smoothstep(*freed, y)
    in_front = SPARE_IN_FRONT[bool(flare)]
    hung += spare[:, None] * np.hypot(ACROSS, in_front) / np.hypot(1, in_front)
    smooth = gaussian_filter1d(hung, 0.065 / ROW, axis=0, mode="nearest") + 0.003
    return hung + smoothstep(freed[0] - 0.12, freed[0] + 0.08, y)[:, None] * (smooth - hung)


def _arc_share(body: Body) -> float:
    """The side of a turned body faces the camera, and would show any stretch in its cloth."""
    return float(np.interp(abs(unit(body.marks["left_shoulder"] - body.marks["right_shoulder"])[2]), *TURNED_ARC_SHARE))


def torso_tube(
    body: Body,
    bottom: float,
    tips: float,
    widths: tuple[Array, Array],
    sleeved: bool,
    styling: Styling = AS_CUT,
    kind: Kind = KINDS["top"],
) -> tuple[Tube, float]:
    """The tube down to `bottom`, and the garment's size on this body: 1 on its own wearer.

    `tips` is the garment's width across the shoulders, and `widths` its width at levels down the body, which
    `styling` may change.
    """
    model = body_model()
    y = np.arange(NECK_TOP, bottom + ROW, ROW)
    trunk, origins = trunk_vertices(body), np.outer(np.clip(y, NECK_BASE, SHIN), [0, 1, 0])
    # The tube ends at the seam over the shoulder, and draws in under the arm unless a sleeve needs it there.
    limit = seam(body) + np.interp(y, [-0.06, 0.17, 0.24, 0.4], [0.005, 0.005 if sleeved else -0.055, -0.01, 1])
    close = sections(
        body.rest, model.edges[trunk[model.edges].all(1)], origins, np.tile([1.0, 0, 0], (len(y), 1)), (-limit, limit)
    )
    close = (
        gaussian_filter1d(close, 0.8, axis=0, mode="nearest")
        + np.interp(y, *(LIES_ON if sleeved else STRAPS_LIE_ON))[:, None]
    )

    chest = float(np.interp(0.36, y, half_width(close)))
    size = float(np.clip(0.5 * (2 * seam(body) / max(tips, 0.1) + chest / USUAL_CHEST), 0.8, 1.5))
    own = cut = graded(y, size * np.interp(y, *widths) / 2, half_width(close), styling.eases)
    if (ease := styling.ease) is not None:  # a straight cut, down to any skirt
        own = (1 + ease) * mix(half_width(close), np.maximum(half_width(close), chest), smoothstep(0, 0.15, ease))
        own += (
            bool(kind.flare) * np.maximum(cut - np.interp(GIRTH_LEVELS["hip"], y, cut), 0) * (y > GIRTH_LEVELS["hip"])
        )
    hung = hung_from(close, y, own, (0.12, 0.45), kind.flare) + kind.bulk * smoothstep(-0.3, 0.1, y)[:, None]

    def in_space(ring: Array) -> Array:
        return np.stack([ring[..., 0], np.broadcast_to(y[:, None], ring.shape[:2]), ring[..., 1]], -1)

    ring = rings(hung, TORSO_COLUMNS)
    # The body's mesh is coarse, and would leave steps in an armhole.
    ring = mix(ring, gaussian_filter1d(ring, 1.5, axis=0, mode="nearest"), smoothstep(-0.1, -0.05, y)[:, None, None])
    places = np.stack(
        [unrolled(ring, _arc_share(body) * smoothstep(0.03, 0.3, y)[:, None]), in_space(ring)[..., 1]], -1
    )
    sides = (y > WAIST[0]) & (y < WAIST[1])
    waist = np.zeros(len(y))
    waist[sides] = hollow(own[sides])
    if styling.eases or ease is not None:  # then its width is known, and may be too little to bridge the body's waist
        body_waist = hollow(half_width(close)[sides])
        waist[sides] = np.maximum(waist[sides], body_waist - (own - half_width(close))[sides].clip(0))
    return Tube(in_space(ring), in_space(rings(close, TORSO_COLUMNS)), places, waist), size


def tucked(tube: Tube, level: float) -> Tube:
    """`tube` drawn in to a waistband at `level`."""
    drawn_in = smoothstep(level - BLOUSING, level, tube.levels)[:, None, None]
    return replace(tube, points=mix(tube.points, tube.close, drawn_in), waist=1.0)


def collared(tube: Tube, collar: str) -> Tube:
    """A collar or a hood is seen from the front as a swell on either side of the neck."""
    if collar not in COLLAR_SWELLS:
        return tube
    across = tube.points[..., 0] - tube.points[:, :-1, 0].mean(1, keepdims=True)
    share = across / np.abs(across).max(1, keepdims=True)
    swell = gaussian_filter1d(np.interp(tube.levels, *COLLAR_SWELLS[collar]), 1)[:, None] * share**5
    return replace(tube, points=tube.points + np.dstack([swell, np.zeros_like(swell), 0.5 * np.abs(swell)]))


def squared_off(tube: Tube, body: Body, neck: float) -> Tube:
    """Where a sleeve is set in, its seam stands up off the shoulder, and the cloth falls straight from there.

    The cloth lies on the skin as far out as `neck`, where its neckline ends.
    """
    joint = body.rest_marks["left_shoulder"][0]
    out = np.abs(tube.points[..., 0]) - joint
    y = tube.points[..., 1]
    up = (
        SET_IN[1]
        * smoothstep(np.clip(neck - joint, -0.2, -0.02), 0.02 + max(neck - joint + 0.12, 0), out)
        * smoothstep(0.1, -0.07, y)
    )
    aside = SET_IN[0] * smoothstep(-0.04, 0.06, out) * smoothstep(0.06, -0.08, y) * np.sign(tube.points[..., 0])
    return replace(tube, points=tube.points + np.dstack([aside, -up, np.zeros_like(up)]))


def gripping(tube: Tube, top: float) -> Tube:
    """A sleeve that starts at the level `top`, below the shoulder, holds on to the arm there."""
    return replace(
        tube, points=mix(tube.points, tube.close, smoothstep(top + 0.2, top + 0.04, tube.levels)[:, None, None])
    )


def bunched(tube: Tube, cuff: float) -> Tube:
    """A sleeve that is pushed up to `cuff` swells above it, and grips the arm there."""
    above = (cuff - tube.levels)[:, None, None]
    outward = unit(tube.close - tube.close[:, :-1].mean(1, keepdims=True))
    swollen = tube.points + BUNCHING * outward * smoothstep(0.45, 0.15, above)
    return replace(tube, points=mix(swollen, tube.close, smoothstep(0.11, 0.03, above)))


def _pushed_out(body: Body, side: str) -> float:
    across, down = unit((body.marks[f"{side}_elbow"] - body.marks[f"{side}_shoulder"])[:2])
    return float(np.interp(SIDE_SIGN[side] * across if down > 0 else 1, *PUSHED_OUT))


def sleeve_tube(body: Body, side: str, length: float, widths: tuple[Array, Array] | None, ease: float = 0.0) -> Tube:
    """A sleeve `length` along the arm. `widths` gives the cloth's own width at distances along it.

    Its panel runs from the inner edge to the outer, and along the arm from the shoulder joint.
    """
    model, arm, sign = body_model(), body.arm(side), SIDE_SIGN[side]
    # The cap is a fan of planes about the armpit, from the seam to square with the arm.
    armpit = arm.shoulder + np.array([-0.05 * sign, ARMPIT, 0])
    upright = np.array([sign * (SEAM + 0.05), -ARMPIT - 0.07, 0])
    turn = np.linspace(
        np.arctan2(sign * upright[0], -upright[1]), np.arctan2(sign * arm.outward[0], -arm.outward[1]), CAP_ROWS
    )
    fan = np.column_stack([sign * np.sin(turn), -np.cos(turn), np.zeros(CAP_ROWS)])
    fan = np.concatenate([fan[:1].repeat(UNDERLAP_ROWS, 0), fan])
    cap_rows, start = len(fan), float(arm.distance(armpit))
    beyond = np.arange(ROW, max(length - start, 0) + 4 * ROW, ROW)
    across = np.concatenate([fan, np.tile(arm.outward, (len(beyond), 1))])
    origins = armpit + np.concatenate([np.zeros(cap_rows), beyond])[:, None] * arm.along
    origins[:UNDERLAP_ROWS, 0] -= sign * ROW * np.arange(UNDERLAP_ROWS, 0, -1)

    near = (
        (sign * body.rest[:, 0] > 0.2)
        & (np.abs(body.rest[:, 1] - 0.05) < 0.25)
        & ((body.rest[:, 1] < armpit[1] + 0.01) | ((body.rest - armpit) @ arm.outward > -0.02))
    )
    cap = sections(body.rest, model.edges[near[model.edges].all(1)], origins[:cap_rows], fan, (0, 0.5))
    # Past the wrist a cuff keeps the wrist's girth.
    held = armpit + np.minimum(beyond, arm.wrist - start - 0.02)[:, None] * arm.along
    limb = sections(
        body.rest, model.edges[(model.arm_share[side] > 0.5)[model.edges].all(1)], held, across[cap_rows:], (0, 0.5)
    )
    close = gaussian_filter1d(np.concatenate([cap, limb]), 1.5, axis=0, mode="nearest") + THICKNESS

    along = np.concatenate([np.linspace(-0.08, start, cap_rows), start + beyond])
    close -= THICKNESS * smoothstep(cap_rows + 8, UNDERLAP_ROWS, np.arange(len(close)))[:, None] * 0.8
    loose = close + (ease * UPPER_ARM * smoothstep(-0.05, 0.4, along))[:, None]
    if widths is not None:
        # The cap's sections run on to the armpit, and are wider than the arm.
        girth = half_width(np.concatenate([limb[:1].repeat(cap_rows, 0), limb])) + THICKNESS
        spare = stand_off(
            np.interp(along, *SLEEVE_FULLNESS) * np.interp(length, *FLARE) * np.interp(along, *widths) - girth
        )
        # A short sleeve is a cone from the tip of the shoulder, which the trunk pushes outward, or which hangs.
        spare *= np.clip((along - CONE[0]) / (min(CONE[1], max(length, 0.25)) - CONE[0]), 0, 1)
        loose += spare[:, None] * (
            1 + _pushed_out(body, side) * smoothstep(0.9, 0.5, along)[:, None] * DIRECTIONS[:, 0]
        )
    # Cloth does not follow the muscles.
    smooth = gaussian_filter1d(loose, 0.07 / ROW, axis=0, mode="nearest") + 0.003
    loose += smoothstep(start - 0.03, start + 0.03, along)[:, None] * np.maximum(smooth - loose, 0)

    def in_space(ring: Array) -> Array:
        return origins[:, None] + ring[..., :1] * across[:, None] + ring[..., 1:] * np.array([0, 0, 1])

    ring = rings(loose, SLEEVE_COLUMNS)
    points, flat = in_space(ring), unrolled(ring, SLEEVE_ARC_SHARE)
    quarter = SLEEVE_COLUMNS // 4
    flat = 2 * (flat - flat[:, quarter, None]) / (flat[:, 3 * quarter] - flat[:, quarter])[:, None] - 1
    tube = Tube(
        points,
        in_space(rings(close, SLEEVE_COLUMNS)),
        np.stack(
            [
                SLEEVE_HALF_WIDTH * flat,
                arm.distance(points) + CUFF_BOW * flat**2 * smoothstep(0.1, 0.3, along)[:, None],
            ],
            -1,
        ),
    )
    # Columns run to the wearer's left across the front of every tube.
    return tube if sign > 0 else Tube(tube.points[:, ::-1], tube.close[:, ::-1], tube.places[:, ::-1])


def seam_lead(places: Array) -> Array:
    """How far before the torso's cloth each point of a sleeve is drawn, so that the seam is one clean line."""
    across, along = np.moveaxis(places, -1, 0)
    end = min(0.36, along[-1].mean() - 0.08)  # a short sleeve's hem shows whole
    # The underside of the cap stays in the armpit, behind an arm that reaches across.
    on_cap = smoothstep(ARMPIT_ROW + 6, ARMPIT_ROW - 10, np.arange(len(places)))[:, None]
    inner = smoothstep(-0.2, -0.9, across / SLEEVE_HALF_WIDTH)
    lead = SEAM_LEAD * (1 - 3 * inner * smoothstep(end, end - 0.14, along) - 4 * inner**3 * on_cap)
    lead[:UNDERLAP_ROWS] = -3 * SEAM_LEAD
    return lead
