"""The drape engine: the garment's own pixels, on a surface that hangs from the fitted body."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from sartor.arrays import Array, as_bytes, mix, pick, pixel_grid, remap, strongest
from sartor.drape.layers import layered
from sartor.drape.light import shaded
from sartor.drape.outfit import sewn_outfit
from sartor.drape.plan import Plan
from sartor.drape.render import GarmentMesh
from sartor.drape.sewing import Sewn
from sartor.drape.stage import Stage
from sartor.drape.toning import SKIN_SHADOW
from sartor.drape.wearer import Wearer
from sartor.skeleton import SIDES
from sartor.view import View

SMOOTH_TORSO = 900  # pixels: below this, edges are drawn finer and then reduced
INSIDE_EDGE = 0.07  # torso lengths
STRIP = 60_000  # pixels drawn at a time, so that they stay in the processor's cache
LEAST_ROWS, MOST_THREADS = 48, 8


class Draped(NamedTuple):
    pixels: Array  # the photo with the garment on
    mask: Array  # uint8: how much of each pixel changed
    cloth: Array  # in the person's view: where the new garments show
    layer: Array  # there, the place in the outfit of the one that shows


def drape(photo: Array, stage: Stage, plans: Sequence[Plan]) -> Draped:
    """Each garment goes over those before it."""
    wearer, view = stage.wearer, stage.wearer.person.view
    torso = wearer.torso / view.scale.mean()
    outfit = _sewn_and_filled(stage, plans, torso)
    mesh = GarmentMesh(outfit, wearer.stances, stage.form, stage.light)
    layout = mesh.layout(wearer.shape)
    layers = layered(stage, layout, {side: max(sewn.cuffs[side] for sewn in outfit) for side in SIDES}, _hems(plans))
    fills = np.dstack([layers.fill, layers.erased]).astype(np.float32)
    shadows = np.dstack([layers.showing, layers.on_cloth, layers.by_cloth]).astype(np.float32)

    picture, mask = photo.copy(), np.zeros(photo.shape[:2], np.uint8)
    cloth = layout.covered & (layers.showing > 0.5)
    touched = np.argwhere(layout.covered | (layers.erased > 0) | (layers.by_cloth > 0))[:, ::-1]
    if not len(touched):
        return Draped(picture, mask, cloth, layout.layer)
    corners = view.to_photo(np.array([touched.min(0) - 2, touched.max(0) + 3]))
    area = View.around(np.clip(corners, *view.corners), photo.shape)
    rows = max(STRIP // area.shape[1], LEAST_ROWS)
    samples = int(np.clip(np.ceil(SMOOTH_TORSO / torso), 2, 3)) if torso < SMOOTH_TORSO else 1

    shadow_hue = SKIN_SHADOW if wearer.change.bottom else np.float32(1)  # a long hem shades only legs

    def draw_strip(top: int) -> None:
        box = np.s_[top : min(top + rows, area.bottom), area.left : area.right]
        corner, before = np.array([area.left, top]), photo[box]
        working = pixel_grid(before.shape) * view.scale.astype(np.float32) + view.from_photo(corner).astype(np.float32)
        fill, (showing, on_cloth, by_cloth) = remap(fills, working), np.moveaxis(remap(shadows, working), -1, 0)
        # With a row to spare above and below, for the blur.
        shape, start = (len(before) + 2, before.shape[1]), (corner - [0, 1] - view.corners[0]) * view.scale
        colour, brightness, cover = (each[1:-1] for each in mesh.paint(shape, 1 / view.scale, start, samples))
        behind = mix(before / np.float32(255), fill[..., :3], fill[..., 3]) * (1 - by_cloth[..., None] * shadow_hue)
        dressed = mix(behind, shaded(stage.light.exposed(colour), brightness * (1 - on_cloth)), cover * showing)
        picture[box] = as_bytes(dressed)
        changed = np.maximum.reduce([fill[..., 3], cover * showing, by_cloth])
        mask[box] = np.where(strongest(picture[box] != before), np.maximum(255 * changed, 1), 255 * changed)

    with ThreadPoolExecutor(min(os.cpu_count() or 1, MOST_THREADS)) as pool:
        list(pool.map(draw_strip, range(area.top, area.bottom, rows)))
    return Draped(picture, mask, cloth, layout.layer)


def _sewn_and_filled(stage: Stage, plans: Sequence[Plan], torso: float) -> list[Sewn]:
    with ThreadPoolExecutor(1) as pool:
        filling = pool.submit(stage.fills)
        outfit = sewn_outfit(plans, stage.form, stage.wearer.shape, torso)
    filling.result()
    return outfit


def _hems(plans: Sequence[Plan]) -> dict[str, float]:
    """How far down each leg the new clothes reach."""
    return {side: max(plan.drawn[f"hem_{side}"] for plan in plans) for side in SIDES}


def shows_edge(draped: Draped, wearer: Wearer, plans: Sequence[Plan], place: int, name: str) -> bool:
    """Whether the garment at `place` in the outfit is in view where its measurement `name` is made."""
    skeleton, fit, side = wearer.person.skeleton, plans[place].drawn, name.rpartition("_")[2]
    if name == "rise":
        inside = skeleton.at(0, 1 - fit[name] + INSIDE_EDGE)
    elif name.startswith("hem"):
        # The walk to a top's hem runs on over any other top or dress.
        rivals = [plan for plan in plans if plan.pattern.kind.is_bottom == plans[place].pattern.kind.is_bottom]
        if place == len(plans) - 1 or fit[name] < max(plan.drawn[name] for plan in rivals):
            return fit[name] >= max(plan.drawn[name] for plan in rivals)
        inside = skeleton.along_leg(side, fit[name] - INSIDE_EDGE)
    else:
        return not any("sleeve" in plan.own for plan in plans[place + 1 :])
    return bool(pick(draped.cloth, inside) and pick(draped.layer, inside) == place)
