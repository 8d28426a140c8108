"""The shape of the trousers or skirt that a long old top hid: a plain one, sewn to meet the part that shows."""

import numpy as np
from scipy.ndimage import gaussian_filter1d, median_filter, minimum_filter1d

from sartor.arrays import Array, blur, extended, mix, pick, pixel_grid, remap, row_ends, smoothstep
from sartor.drape.cloth import Cloth
from sartor.drape.form import AS_CUT, Form
from sartor.drape.kept_below import Below
from sartor.drape.leg_hanging import hang_leg, hang_skirt
from sartor.drape.leg_tubes import (
    CROTCH,
    LEG_FULLNESS,
    LEG_HALF_WIDTH,
    SKIRT_HALF_WIDTH,
    WORN_SKIRT,
    leg_tube,
    mirrored,
    skirt_tube,
)
from sartor.drape.light import Light
from sartor.drape.panel import Panel, Sheet
from sartor.drape.render import GarmentMesh
from sartor.drape.seams import seams
from sartor.drape.sewing import Piece, Sewn
from sartor.drape.tubes import hollow
from sartor.drape.wearer import Wearer
from sartor.kinds import KINDS
from sartor.skeleton import SIDES

GREY = 0.5
BETWEEN_LEGS = 0.9  # the light that one leg loses right behind the other
STRAIGHTENED = 0.65  # of the curves of a hidden leg
# In torso lengths.
TOP, HIP_WIDTH = 0.45, 0.9  # a level, and a skirt's flat width
PAST_TOP = 0.3  # how far below the old top it is sewn
BESIDE, STEADY = 0.025, 0.04  # an edge is the cloth's own if no top is this near, all along this height
FARTHEST, EASES_OVER = 0.25, 0.45  # the most that an edge is moved, and the least height over which that fades
PARTING, CREVICE = (1.2, 1.45), 0.02  # below the shoulders, where the legs part; and the width of the shadow there
AT_FLY = 0.006  # by which the two legs overlap


def stand_in(wearer: Wearer, below: Below, light: Light, has_seams: bool) -> tuple[Array, Array]:
    """Its brightness and its cover, at the working size."""
    form = Form(wearer.body, wearer.person.skeleton)
    hem, hidden = _level(wearer, below.hem), np.flatnonzero(wearer.upper.any(1))
    last = max(min(hem + 0.2, _level(wearer, hidden.max(initial=0)) + PAST_TOP), CROTCH[1] + 0.35)
    if below.is_skirt:
        return _skirt(wearer, form, below, light, last)
    return _trousers(wearer, form, below, light, last, has_seams)


def _level(wearer: Wearer, row: float) -> float:
    body, joints = wearer.body, ("hip", "knee", "ankle")
    rows = np.maximum.accumulate([np.mean([body.marks[f"{side}_{joint}"][1] for side in SIDES]) for joint in joints])
    return float(np.interp(row, rows, [body.rest_marks[f"left_{joint}"][1] for joint in joints]))


def _flat_width(wearer: Wearer, below: Below) -> float:
    rows = below.cloth.sum(1)
    return float(np.quantile(rows[rows > 0], 0.75)) / wearer.body.scale if rows.any() else 0.0


def _skirt(wearer: Wearer, form: Form, below: Below, light: Light, last: float) -> tuple[Array, Array]:
    widths = np.array([1.0, last]), np.array([HIP_WIDTH, max(_flat_width(wearer, below) / WORN_SKIRT, HIP_WIDTH)])
    cloth = hang_skirt(form, skirt_tube(form.body, TOP, last, widths, KINDS["skirt"].flare, AS_CUT))
    sheet = _sheet(wearer, SKIRT_HALF_WIDTH, last)
    drawn = _drawn(wearer, form, light, cloth, _hemmed(sheet, np.ones(sheet.shape, np.float32), cloth, below))
    own, seen = _ends(drawn), np.array(row_ends(below.cloth))
    rows = np.arange(own.shape[1])
    hanging = (rows > form.skeleton.at(0, wearer.waist)[1]) & (rows <= below.hem)
    ends = []
    for way, edge, real in zip((-1, 1), own, seen, strict=True):
        # It is at least as wide as all that shows of it, and hangs straight from there.
        reach = np.maximum(way * edge, np.where(below.cloth.any(1), median_filter(way * real, 9), -np.inf))
        if hanging.sum() > 3:
            reach[hanging] += hollow(reach[hanging])
            reach[rows > below.hem] = reach[hanging][-1]
        wide = way * gaussian_filter1d(reach, 0.03 * wearer.torso, mode="nearest")
        ends.append(wide + _move(wearer, wide, real, _is_free(wearer, below.cloth, real, way)))
    return _split(_stretched(drawn, own, np.array(ends)))


def _trousers(
    wearer: Wearer, form: Form, below: Below, light: Light, last: float, has_seams: bool
) -> tuple[Array, Array]:
    skeleton, sheet, legs = form.skeleton, _sheet(wearer, LEG_HALF_WIDTH, last), {}
    widths = np.array([1.2]), np.array([_flat_width(wearer, below) / 4 / LEG_FULLNESS * wearer.person.shows_knees])
    left = leg_tube(form.body, "left", TOP, last, widths, AS_CUT)
    for side, tube in zip(SIDES, (left, mirrored(left)), strict=True):
        cloth = hang_leg(form, side, tube)
        waist = float(cloth.place_at(skeleton.at(0, wearer.waist))[1])
        shade = seams(sheet, waist, side) if has_seams else np.ones(sheet.shape, np.float32)
        legs[side] = _drawn(wearer, form, light, cloth, _hemmed(sheet, shade, cloth, below))
    own = np.array([_ends(leg) for leg in legs.values()])
    ends = _on_real_legs(wearer, below.cloth, own) if below.cloth.any() else own
    placed = [_stretched(*each) for each in zip(legs.values(), own, ends, strict=True)]
    rear, front = placed[:: 1 if skeleton["left_ankle"][1] < skeleton["right_ankle"][1] else -1]
    rear[..., 0] *= 1 - BETWEEN_LEGS * blur(front[..., 1], CREVICE * wearer.torso) * smoothstep(*PARTING, wearer.down)
    return _split(front + rear * (1 - front[..., 1:]))


def _on_real_legs(wearer: Wearer, cloth: Array, own: Array) -> Array:
    """For each leg, its left and right edge in each row: its `own`, moved onto those that show."""
    rows, columns = np.arange(len(cloth)), np.arange(cloth.shape[1])
    first, last = row_ends(cloth)
    between = (columns > first[:, None]) & (columns < last[:, None]) & ~cloth
    gap = between & wearer.person.regions["background"]
    touching = cloth.any(1) & ~between.any(1) & _is_free(wearer, cloth, first, -1) & _is_free(wearer, cloth, last, 1)
    inner = np.array(row_ends(gap)) + np.array([[-1], [1]]) if gap.any() else np.zeros((2, len(rows)))
    crotch, thighs = wearer.person.skeleton.at(0, np.array(PARTING))[:, 1]
    parted = smoothstep(crotch, thighs, rows)
    ends, is_left = own.copy(), own.mean(1) <= own.mean(1)[::-1]
    for leg, left in enumerate(is_left):
        for edge, (way, outer) in enumerate(((-1, first), (1, last))):
            outside, real = left == (way < 0), inner[1 - edge]
            by_gap = gap.any(1) & _is_free(wearer, cloth, real, way)
            # Legs that touch reach at least to the middle.
            meeting = way * np.maximum(way * (first + last) / 2 + 1, way * own[leg, edge] - 0.03 * wearer.torso)
            seen = np.where(outside, outer, np.where(by_gap, real, meeting))
            free = np.where(outside, _is_free(wearer, cloth, outer, way), (by_gap | touching) & (parted > 0.5))
            ends[leg, edge] += _move(wearer, own[leg, edge], seen, free)
            # A hidden knee is a guess, and the cloth bridges it.
            hidden = rows[(parted > 0.5) & (free.cumsum() == 0)] if free.any() else rows[:0]
            if len(hidden):
                straight = np.linspace(ends[leg, edge, hidden[0]], ends[leg, edge, hidden[-1]], len(hidden))
                ends[leg, edge, hidden] += STRAIGHTENED * (straight - ends[leg, edge, hidden])
    # Above the crotch the two are one piece.
    hips = ends - own
    whole = (hips[0, 1] + hips[1, 0]) / 2
    for leg, edge in ((0, 0), (1, 1)):
        ends[leg, edge] = own[leg, edge] + mix(whole, hips[leg, edge], parted)
    return ends


def _is_free(wearer: Wearer, cloth: Array, edge: Array, way: int) -> Array:
    """For each row, whether the `cloth` ends at `edge` against the background."""
    rows, behind, beside = np.arange(len(edge)), wearer.person.regions["background"], BESIDE * wearer.torso
    outside, next_to, inside = (np.column_stack([edge + way * step, rows]) for step in (beside, 2, -beside))
    free = (pick(behind, outside) | pick(behind, next_to)) & pick(cloth, inside) & ~pick(wearer.upper, outside)
    return minimum_filter1d(free, int(STEADY * wearer.torso) + 1)


def _move(wearer: Wearer, own: Array, seen: Array, free: Array) -> Array:
    """What takes an edge to where it is `seen` in the `free` rows, and fades toward the waist."""
    rows, torso = np.arange(len(own)), wearer.torso
    free = free & (np.abs(seen - own) < FARTHEST * torso)
    if not free.any():
        return np.zeros(len(own))
    start = min(rows[free][0] - EASES_OVER * torso, wearer.person.skeleton.at(0, wearer.waist)[1])
    return gaussian_filter1d(np.interp(rows, [start, *rows[free]], [0, *(seen - own)[free]]), 0.012 * torso)


def _sheet(wearer: Wearer, half: float, last: float) -> Sheet:
    return Sheet.covering((-half - 3 * AT_FLY, TOP), (half, last), 1.5 * wearer.body.scale)


def _hemmed(sheet: Sheet, shade: Array, cloth: Cloth, below: Below) -> Panel:
    hem = np.inf
    if below.hem < min(cloth.points[..., 1].max(), len(below.cloth) - 3):
        hem = cloth.place_at(np.array([cloth.points[-1, :, 0].mean(), below.hem]))[1]
    cover = (sheet.y < max(hem, CROTCH[1] + 0.05))[:, None] & (
        sheet.x > sheet.x[0] + (2 * AT_FLY) * (not below.is_skirt)
    )
    return Panel(sheet, np.dstack([GREY * shade] * 3), cover.astype(np.float32))


def _drawn(wearer: Wearer, form: Form, light: Light, cloth: Cloth, panel: Panel) -> Array:
    """(height, width, 2): brightness times cover, and cover."""
    mesh = GarmentMesh([Sewn((Piece(cloth, panel),), {}, {})], {}, form, light)
    colour, brightness, cover = mesh.paint(wearer.shape, np.ones(2), np.zeros(2), 1)
    return np.dstack([colour[..., 0] / GREY * brightness * cover, cover]).astype(np.float32)


def _ends(drawn: Array) -> Array:
    """A piece may lie wholly outside the picture."""
    cover = drawn[..., 1] > 0.5
    return np.array(row_ends(cover)) if cover.any() else np.zeros((2, len(cover)))


def _stretched(drawn: Array, ends: Array, wanted: Array) -> Array:
    """Each row from between its `ends` to between the `wanted` ones."""
    grid, zoom = pixel_grid(drawn.shape), (ends[1] - ends[0] + 1) / np.maximum(wanted[1] - wanted[0] + 1, 1)
    shift = ends.mean(0) - zoom * wanted.mean(0)
    grid[..., 0] = grid[..., 0] * zoom[:, None] + shift[:, None]
    return remap(drawn, grid)


def _split(drawn: Array) -> tuple[Array, Array]:
    cover = drawn[..., 1]
    return extended(drawn[..., 0] / np.maximum(cover, 1e-3), cover > 0.7), cover
