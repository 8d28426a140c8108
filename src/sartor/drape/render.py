"""Draw the sewn pieces."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from sartor.arrays import Array, as_bytes, extended, pixel_grid, remap, resize
from sartor.body.raster import Raster, rasterise
from sartor.drape.cloth import Cloth
from sartor.drape.form import Form
from sartor.drape.light import Light
from sartor.drape.sewing import Sewn
from sartor.drape.stance import Stance
from sartor.drape.tubes import seam_lead
from sartor.skeleton import SIDES

SOFTNESS = 0.45  # pixels: no lens is as sharp as a rendering
FINER = 3
LAYER = 0.2  # torso lengths by which each garment is drawn behind the next
TORSO_PIECE = len(SIDES)  # sleeves are numbered by side


@dataclass(frozen=True)
class Layout:
    """The garment at the working size. The maps run on past its outline."""

    covered: Array
    depth: Array
    piece: Array
    sheet: Array  # numbers each piece of cloth
    layer: Array  # the garment's place in the outfit
    colour: Array  # the cloth's usual one


def _shade(cloth: Cloth, light: Light) -> Array:
    """Its brightness, on a finer grid than its own, so that a crease is sharp and has no steps."""
    normals, unfolded, in_creases = (
        cv2.resize(each.astype(np.float32), None, fx=FINER, fy=FINER, interpolation=cv2.INTER_CUBIC)
        for each in (cloth.normals, cloth.unfolded, cloth.in_creases)
    )
    open_to_light = resize(np.broadcast_to(cloth.open_to_light, cloth.places.shape[:2]).copy(), normals.shape)
    return (light.on_cloth(normals, unfolded, in_creases) * open_to_light).astype(np.float32)


class GarmentMesh:
    """All the pieces as one mesh, with their panels side by side in one picture."""

    def __init__(self, outfit: Sequence[Sewn], stances: dict[str, Stance], form: Form, light: Light) -> None:
        """Each garment of the `outfit` is drawn over those before it."""
        pieces = [
            (number, piece, len(outfit) - 1 - layer)
            for layer, sewn in enumerate(outfit)
            for number, piece in [
                *((TORSO_PIECE, piece) for piece in sewn.trunk),
                *((SIDES.index(side), piece) for side, piece in sewn.sleeves.items()),
            ]
        ]
        height = max(piece.panel.sheet.shape[0] for _, piece, _ in pieces) + 2
        vertices, faces, values, panels, shades = [], [], [], [], []
        left = count = 0
        for index, (number, piece, under) in enumerate(pieces):
            cloth, sheet = piece.cloth, piece.panel.sheet
            points = cloth.points.copy()
            points[..., 2] += under * LAYER * form.body.scale
            if number != TORSO_PIECE:
                order = stances[SIDES[number]].order(form.body, SIDES[number], cloth.places[..., 1])
                points[..., 2] += order - form.skeleton.torso * seam_lead(cloth.places)
            places = np.clip(sheet.pixels(cloth.places), 0, [sheet.shape[1] - 1, np.inf]) + np.array([left + 2, 0])
            shades.append(_shade(cloth, light))
            knots = FINER * (pixel_grid(places.shape) + 0.5) - 0.5 + [sum(each.shape[1] for each in shades[:-1]), 0]
            vertices.append(points.reshape(-1, 3))
            values.append(np.dstack([places, knots, np.full_like(places, [number, index])]).reshape(-1, 6))
            faces.append(cloth.faces + count)
            layers = cv2.copyMakeBorder(
                as_bytes(piece.panel.layers),
                0,
                height - sheet.shape[0],
                2,
                2,
                cv2.BORDER_REPLICATE,
            )
            layers[sheet.shape[0] :, :, 3] = 0
            panels.append(layers)
            left, count = left + layers.shape[1], count + len(vertices[-1])
        self.vertices, self.faces, self.values = map(np.concatenate, (vertices, faces, values))
        self.atlas = np.hstack(panels)
        rows = max(map(len, shades))
        self._shades = np.hstack([np.pad(shade, ((0, rows - len(shade)), (0, 0)), "edge") for shade in shades])
        self._stencil, self._places = self.atlas[..., 3].copy(), self.values[:, :2].copy()
        levels = self.vertices[self.faces.T, 1]
        self._highest, self._lowest = levels.min(0), levels.max(0)
        self.layer_of = np.array([len(outfit) - 1 - under for _, _, under in pieces])
        outer = outfit[-1].torso.panel
        self.colour = np.median(outer.colour[outer.cover > 0.5][::31], 0)

    def _raster(self, shape: tuple[int, ...], zoom: Array, corner: Array) -> Raster:
        top, bottom = corner[1] - 1, corner[1] + shape[0] / zoom[1] + 1
        faces = self.faces[(self._lowest > top) & (self._highest < bottom)]
        vertices = (self.vertices + np.append(0.5 - corner, 0)) * np.append(zoom, 1) - [0.5, 0.5, 0]
        return rasterise(vertices, faces, shape, (self._stencil, self._places))

    def layout(self, shape: tuple[int, ...]) -> Layout:
        raster = self._raster(shape, np.ones(2), np.zeros(2))
        maps = extended(np.dstack([raster.depth, raster.spread(self.values[:, 4:])]), raster.covered)
        piece, sheet = np.moveaxis(np.rint(maps[..., 1:]).astype(int), -1, 0)
        return Layout(raster.covered, maps[..., 0], piece, sheet, self.layer_of[sheet], self.colour)

    def paint(self, shape: tuple[int, int], zoom: Array, corner: Array, samples: int) -> tuple[Array, Array, Array]:
        """Colour, brightness and cover of a picture that starts at `corner`, with `zoom` pixels to a working one."""
        raster = self._raster((samples * shape[0], samples * shape[1]), samples * zoom, corner)
        places, levels = (
            raster.spread(self._places),
            remap(self._shades, raster.spread(self.values[:, 2:4])) * raster.covered,
        )
        colour, covered = remap(self.atlas, places, cv2.INTER_CUBIC), raster.covered.view(np.uint8)
        colour[..., 3] = 255
        colour = resize(cv2.bitwise_and(colour, colour, mask=covered), shape).astype(np.float32)
        colour, brightness = (cv2.GaussianBlur(plane, (3, 3), SOFTNESS) for plane in (colour, resize(levels, shape)))
        cover = np.maximum(colour[..., 3], 1e-3)
        return (
            cv2.merge([plane / cover for plane in cv2.split(colour)[:3]]),
            brightness * 255 / cover,
            colour[..., 3] / 255,
        )
