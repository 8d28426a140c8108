"""Sew several garments so that each hangs outside those under it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from sartor.arrays import Array, pick
from sartor.body.raster import rasterise
from sartor.drape.bottom_pattern import BottomPattern
from sartor.drape.bottoms import sew_bottom
from sartor.drape.form import Form
from sartor.drape.plan import Plan
from sartor.drape.sewing import Piece, Sewn, sew
from sartor.fit import held

SHARPNESS = 1.35  # a panel's pixels for each of the photo's
MOST_DENSITY = 2000  # a panel's pixels to a torso length
LEAST_DENSITY = 300
UNDER_CUFF = 0.08  # torso lengths of an inner sleeve that are kept inside an outer one


def sewn_outfit(plans: Sequence[Plan], form: Form, shape: tuple[int, ...], torso: float) -> list[Sewn]:
    """`shape` is that of the form's picture, and `torso` the length of a torso in the photo's own pixels."""
    outfit: list[Sewn] = []
    for plan in plans:
        for piece in outfit[-1].trunk if outfit else ():
            form = replace(form, lower_body=form.lower_body | _outline(piece, shape))
        density = float(np.clip(min(SHARPNESS * torso, 1.2 * plan.pattern.scale), LEAST_DENSITY, MOST_DENSITY))
        if isinstance(plan.pattern, BottomPattern):
            sewn = sew_bottom(plan.pattern, form, plan.drawn, density, plan.styling)
        else:
            sewn = sew(plan.pattern, form, held(plan.settings), density, plan.styling, plan.own)
        outfit = [*(_under(inner, sewn) for inner in outfit), sewn]
    return outfit


def _outline(piece: Piece, shape: tuple[int, ...]) -> Array:
    cloth, panel = piece.cloth, piece.panel
    places = panel.sheet.pixels(cloth.places).reshape(-1, 2)
    solid = (pick(panel.cover, places) > 0.5) & (places[:, 1] < panel.sheet.shape[0])
    return rasterise(cloth.points.reshape(-1, 3), cloth.faces[solid[cloth.faces].all(1)], shape).covered


def _under(inner: Sewn, outer: Sewn) -> Sewn:
    """An inner sleeve is cut away inside an outer one, through which it might bulge."""
    sleeves = {}
    for side, piece in inner.sleeves.items():
        shows = (piece.panel.sheet.y > outer.cuffs[side] - UNDER_CUFF) | (not outer.cuffs[side])
        sleeves[side] = replace(piece, panel=replace(piece.panel, cover=piece.panel.cover * shows[:, None]))
    return replace(inner, sleeves=sleeves)
