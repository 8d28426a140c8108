"""Sew trousers or a skirt for one body and one fit."""

import numpy as np

from sartor.arrays import Array, blur, smoothstep
from sartor.drape.bottom_pattern import CLOTH, STEPS, BottomPattern, Quad
from sartor.drape.cloth import Cloth
from sartor.drape.cutout import INSET
from sartor.drape.cutting import clean_part
from sartor.drape.form import Form, Styling
from sartor.drape.ironing import evenly_lit
from sartor.drape.leg_hanging import hang_leg, hang_skirt
from sartor.drape.leg_tubes import CROTCH, LEG_HALF_WIDTH, SKIRT_HALF_WIDTH, leg_tube, skirt_tube
from sartor.drape.length import slanted, with_length
from sartor.drape.panel import Panel, Sheet
from sartor.drape.sewing import Piece, Sewn
from sartor.drape.sides import LIT_EDGE
from sartor.skeleton import SIDES

# In torso lengths.
POCKETS = 0.4  # below the waistband: a change of length leaves the cloth above this alone
OVERLAP = 0.012  # of the two legs' cloth, at the fly
MOST_STRETCH = 1.25  # of a whole piece, to reach its own length on this wearer


def sew_bottom(pattern: BottomPattern, form: Form, fit: dict[str, float], density: float, styling: Styling) -> Sewn:
    """`fit` has the rise and both hems. `density` is the panels' pixels to a torso length."""
    body, skeleton = form.body, form.skeleton
    per_torso = skeleton.torso / body.scale
    top = float(body.rest_marks["left_hip"][1]) - 0.04 - fit["rise"] * per_torso
    bottom = top + 1.3 * per_torso * (fit["rise"] + max(fit["hem_left"], fit["hem_right"]))  # with cloth to spare
    bottom = max(bottom, CROTCH[1] + 0.3)
    pieces = []
    for name, quad in pattern.pieces.items():
        widths = top + np.linspace(0, quad.length, STEPS), quad.widths
        if pattern.kind.has_legs:
            cloth, sides = hang_leg(form, name, leg_tube(body, name, top, bottom, widths, styling)), [name]
        else:
            cloth, sides = (
                hang_skirt(form, skirt_tube(body, top, bottom, widths, pattern.kind.flare, styling)),
                [*SIDES],
            )
        waist = _level_at(cloth, skeleton.at(0, 1 - fit["rise"]))
        hems = [_level_at(cloth, skeleton.along_leg(side, fit[f"hem_{side}"])) for side in sides]
        if not pattern.kind.has_legs:  # it hangs level, whichever knee is bent
            hems = [_level_at(cloth, skeleton[f"{side}_hip"] + fit[f"hem_{side}"] * skeleton.spine) for side in sides]
        length = float(np.clip(max(hems) - waist, quad.length / MOST_STRETCH, quad.length * MOST_STRETCH))
        half = LEG_HALF_WIDTH if pattern.kind.has_legs else SKIRT_HALF_WIDTH
        panel = _panel(pattern, quad, half, waist, length, density)
        panel = with_length(panel, waist + POCKETS, (waist + length,) * 2, max(hems) - waist - length)
        if fit["hem_left"] != fit["hem_right"] and not pattern.kind.has_legs:
            raised = np.interp(panel.sheet.x, [-half / 2, half / 2], max(hems) - np.array(hems[::-1]))
            panel = slanted(panel, max(hems), raised)
        pieces.append(Piece(cloth, panel))
    return Sewn(tuple(pieces), {}, dict.fromkeys(SIDES, 0.0))


def _level_at(cloth: Cloth, pixel: Array) -> float:
    return float(cloth.place_at(pixel)[1])


def _panel(pattern: BottomPattern, quad: Quad, half: float, waist: float, length: float, density: float) -> Panel:
    """The piece straightened into a rectangle, between the levels `waist` and `waist + length`."""
    sheet = Sheet.covering((-half - 3 * OVERLAP, waist - 0.03), (half + OVERLAP, waist + length + 0.03), density)
    inset = LIT_EDGE / 2 / float(quad.widths.mean())
    across = np.clip(0.5 + sheet.x / (2 * half), 0, 1) * (1 - 2 * inset) + inset
    down = np.clip((sheet.y - waist) / length, 0, 1) * (1 - 2 * INSET / length) + INSET / length
    source = quad.at(across, down).astype(np.float32)
    chance = blur(pattern.chance_at(source, *CLOTH), 0.002 * density)
    cover = smoothstep(0.01, -0.01, np.abs(sheet.y - waist - length / 2) - length / 2)[:, None] * (
        sheet.x > -half - OVERLAP
    )
    panel = Panel.cut(sheet, pattern.colour_at(source, density), cover, clean_part(chance > 0.5, chance, density))
    return evenly_lit(panel, pattern.colour, pattern.garment)
