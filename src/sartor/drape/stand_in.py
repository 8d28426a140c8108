"""The shape of the trousers or skirt that a long old top hid: a plain one, sewn as wide as the part that shows."""

import numpy as np

from sartor.arrays import Array
from sartor.drape.form import AS_CUT, Form
from sartor.drape.leg_hanging import hang_leg, hang_skirt
from sartor.drape.leg_tubes import LEG_FULLNESS, SKIRT_HALF_WIDTH, WORN_SKIRT, leg_tube, skirt_tube
from sartor.drape.light import Light
from sartor.drape.panel import Panel, Sheet
from sartor.drape.render import GarmentMesh
from sartor.drape.sewing import Piece, Sewn
from sartor.drape.wearer import Wearer
from sartor.kinds import KINDS
from sartor.skeleton import SIDES

TOP, THIGH_WIDTH, HIP_WIDTH = 0.55, 0.5, 0.9  # a level, and the cloth's flat widths, in torso lengths
DENSITY = 200  # pixels to a torso length
GREY = 0.5


def stand_in(wearer: Wearer, light: Light) -> tuple[Array, Array]:
    """Its brightness and its cover, at the working size."""
    body, form, lower = wearer.body, Form(wearer.body, wearer.person.skeleton), wearer.lower
    levels = wearer.trunk.spread(body.rest[:, 1:2])[..., 0][lower & wearer.trunk.covered]
    first, last = np.quantile(levels, [0.25, 0.98]) if levels.size else (1.4, 1.5)
    first, last = max(first, 1.35), max(last, 1.5)
    rows = lower[lower.any(1)].sum(1)
    width = float(np.quantile(rows, 0.75)) / body.scale if rows.size else 0.0
    if wearer.kind_below == "skirt":
        widths = np.array([1.0, first]), np.array([HIP_WIDTH, width / WORN_SKIRT])
        cloths = [hang_skirt(form, skirt_tube(body, TOP, last, widths, KINDS["skirt"].flare, AS_CUT))]
    else:
        flat = width / 4 / LEG_FULLNESS
        widths = np.array([1.2, first]), np.array([max(THIGH_WIDTH, flat), flat])
        cloths = [hang_leg(form, side, leg_tube(body, side, TOP, last, widths, AS_CUT)) for side in SIDES]
    sheet = Sheet.covering((-SKIRT_HALF_WIDTH, TOP), (SKIRT_HALF_WIDTH, last), DENSITY)
    plain = Panel(sheet, np.full((*sheet.shape, 3), GREY, np.float32), np.ones(sheet.shape, np.float32))
    mesh = GarmentMesh([Sewn(tuple(Piece(cloth, plain) for cloth in cloths), {}, {})], {}, form, light)
    colour, brightness, cover = mesh.paint(wearer.shape, np.ones(2), np.zeros(2), 2)
    return np.where(cover > 0.05, colour[..., 0] / GREY * brightness, 1).astype(np.float32), cover
