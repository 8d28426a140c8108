"""The drape engine: the garment's own pixels, on a surface that hangs from the fitted body."""

from typing import NamedTuple

import numpy as np

from sartor.arrays import Array, mix, pixel_grid, remap, strongest
from sartor.drape.layers import Stage
from sartor.drape.light import shaded
from sartor.drape.plan import Plan
from sartor.drape.render import GarmentMesh
from sartor.drape.sewing import sew
from sartor.fit import held
from sartor.view import View

SHARPNESS = 1.35  # a panel's pixels for each of the photo's
MOST_DENSITY = 2000  # a panel's pixels to a torso length
LEAST_DENSITY = 300
SMOOTH_TORSO = 900  # pixels: below this, edges are drawn finer and then reduced
STRIP = 1_000_000  # pixels drawn at a time, which bounds the memory for a large photo


class Draped(NamedTuple):
    pixels: Array  # the photo with the garment on
    mask: Array  # uint8: how much of each pixel changed
    cloth: Array  # in the person's view: where the new garment shows


def drape(photo: Array, stage: Stage, plan: Plan) -> Draped:
    wearer, view, pattern = stage.wearer, stage.wearer.person.view, plan.pattern
    torso = wearer.torso / view.scale.mean()
    density = float(np.clip(min(SHARPNESS * torso, 1.2 * pattern.scale), LEAST_DENSITY, MOST_DENSITY))
    sewn = sew(pattern, stage.form, held(plan.settings), density, plan.styling)
    mesh = GarmentMesh(sewn, wearer.stances, stage.form, stage.light)
    layout = mesh.layout(wearer.shape)
    layers = stage.layers(layout, sewn.cuffs)
    fills = np.dstack([layers.fill, layers.erased]).astype(np.float32)
    shadows = np.dstack([layers.showing, layers.on_cloth, layers.by_cloth]).astype(np.float32)

    picture, mask = photo.copy(), np.zeros(photo.shape[:2], np.uint8)
    cloth = layout.covered & (layers.showing > 0.5)
    touched = np.argwhere(layout.covered | (layers.erased > 0) | (layers.by_cloth > 0))[:, ::-1]
    if not len(touched):
        return Draped(picture, mask, cloth)
    corners = view.to_photo(np.array([touched.min(0) - 2, touched.max(0) + 3]))
    area = View.around(np.clip(corners, *view.corners), photo.shape)
    rows = max(STRIP // area.shape[1], 1)
    for top in range(area.top, area.bottom, rows):
        box = np.s_[top : min(top + rows, area.bottom), area.left : area.right]
        corner, before = np.array([area.left, top]), photo[box]
        working = pixel_grid(before.shape) * view.scale.astype(np.float32) + view.from_photo(corner).astype(np.float32)
        fill, (showing, on_cloth, by_cloth) = remap(fills, working), np.moveaxis(remap(shadows, working), -1, 0)
        samples = int(np.clip(np.ceil(SMOOTH_TORSO / torso), 2, 3)) if torso < SMOOTH_TORSO else 1
        colour, brightness, cover = mesh.paint(
            before.shape[:2], 1 / view.scale, (corner - view.corners[0]) * view.scale, samples
        )
        behind = mix(before / np.float32(255), fill[..., :3], fill[..., 3]) * (1 - by_cloth[..., None])
        dressed = mix(behind, shaded(stage.light.exposed(colour), brightness * (1 - on_cloth)), cover * showing)
        picture[box] = np.clip(255 * dressed + 0.5, 0, 255)
        changed = np.maximum.reduce([fill[..., 3], cover * showing, by_cloth])
        mask[box] = np.where(strongest(picture[box] != before), np.maximum(255 * changed, 1), 255 * changed)
    return Draped(picture, mask, cloth)
