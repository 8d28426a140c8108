"""Draw the sewn pieces."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from sartor.arrays import Array, as_bytes, extended, folded, pixel_grid, remap, resize
from sartor.body.raster import Raster, rasterise
from sartor.drape.cloth import Cloth
from sartor.drape.folds import seed_of
from sartor.drape.form import Form
from sartor.drape.light import Light
from sartor.drape.sewing import Sewn
from sartor.drape.sleeve_print import facing_places
from sartor.drape.stance import Stance
from sartor.drape.tubes import ROW, seam_lead
from sartor.drape.wrinkles import wrinkle_heights
from sartor.skeleton import SIDES

SOFTNESS = 0.45  # pixels: no lens is as sharp as a rendering
FINER = 3  # pixels of shading for each knot of cloth
MARGIN = 2  # pixels
LAYER = 0.2  # torso lengths by which each garment is drawn behind the next
YOKE, PLAIN_STRIP = 0.2, 0.05  # a level, and torso lengths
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


def _shade(cloth: Cloth, light: Light, seed: int) -> Array:
    """Its brightness, on a finer grid than its own, so that a crease is sharp and has no steps."""
    normals, unfolded, in_creases = (
        cv2.resize(each.astype(np.float32), None, fx=FINER, fy=FINER, interpolation=cv2.INTER_CUBIC)
        for each in (cloth.normals, cloth.unfolded, cloth.in_creases)
    )
    open_to_light = resize(np.broadcast_to(cloth.open_to_light, cloth.places.shape[:2]).copy(), normals.shape)
    wrinkles = light.on_relief(wrinkle_heights(cloth, FINER, seed), FINER / ROW)
    return ((light.on_cloth(normals, unfolded, in_creases) + wrinkles) * open_to_light).astype(np.float32)


def _side_by_side(pictures: list[Array]) -> tuple[Array, Array]:
    """One picture of them all, with a margin round each, and the column at which each starts."""
    height = max(map(len, pictures)) + MARGIN
    padded = [
        cv2.copyMakeBorder(each, 0, height - len(each), MARGIN, MARGIN, cv2.BORDER_REPLICATE) for each in pictures
    ]
    return np.hstack(padded), np.cumsum([MARGIN, *(each.shape[1] for each in padded[:-1])])


def _halves(cloth: Cloth, plain_back: bool) -> list[tuple[Array, Array]]:
    """The faces of a trunk's front and of its back, and where on the panel each takes its colour.

    The back is the front turned round, not its mirror image, which would make a kaleidoscope of the side seam.
    """
    columns = cloth.places.shape[1]
    in_front = np.abs((cloth.faces % columns).mean(1) - columns // 2) < columns // 4
    back = cloth.places * [-1, 1]
    if plain_back:  # below the yoke it is made of the strip by the side seam
        x, edge = cloth.places[..., 0], np.abs(cloth.places[..., :1]).max(1)
        back[..., 0] = np.where(back[..., 1] > YOKE, np.sign(x) * folded(np.abs(x), edge - PLAIN_STRIP, edge), x)
    return [(cloth.faces[in_front], cloth.places), (cloth.faces[~in_front], back)]


class GarmentMesh:
    """All the pieces as one mesh, with their panels side by side in one picture."""

    def __init__(self, outfit: Sequence[Sewn], stances: dict[str, Stance], form: Form, light: Light) -> None:
        """Each garment of the `outfit` is drawn over those before it."""
        pieces = [
            (number, piece, layer)
            for layer, sewn in enumerate(outfit)
            for number, piece in [
                *((TORSO_PIECE, piece) for piece in sewn.trunk),
                *((SIDES.index(side), piece) for side, piece in sewn.sleeves.items()),
            ]
        ]
        self.atlas, panel_starts = _side_by_side([as_bytes(piece.panel.layers) for _, piece, _ in pieces])
        self._shades, shade_starts = _side_by_side(
            [_shade(piece.cloth, light, seed_of(form.body) + number) for number, piece, _ in pieces]
        )
        self._stencil = self.atlas[..., 3].copy()
        vertices: list[Array] = []
        faces, values = [], []
        for index, (number, piece, layer) in enumerate(pieces):
            cloth, sheet, left = piece.cloth, piece.panel.sheet, panel_starts[index]
            self._stencil[sheet.shape[0] :, left - MARGIN : left + sheet.shape[1] + MARGIN] = 0
            points = cloth.points.copy()
            points[..., 2] += (len(outfit) - 1 - layer) * LAYER * form.body.scale
            if number != TORSO_PIECE:
                order = stances[SIDES[number]].order(form.body, SIDES[number], cloth.places[..., 1])
                points[..., 2] += order - form.skeleton.torso * seam_lead(cloth.places)
            knots = FINER * (pixel_grid(points.shape) + 0.5) - 0.5 + [shade_starts[index], 0]
            parts = [(cloth.faces, cloth.places if number == TORSO_PIECE else facing_places(cloth))]
            for half, places in (
                _halves(cloth, outfit[layer].has_plain_back)
                if piece is outfit[layer].torso and len(outfit[layer].trunk) == 1
                else parts
            ):
                cut, printed = (
                    np.clip(sheet.pixels(each), 0, [sheet.shape[1] - 1, np.inf]) + np.array([left, 0])
                    for each in (cloth.places, places)
                )
                faces.append(half + sum(map(len, vertices)))
                vertices.append(points.reshape(-1, 3))
                values.append(np.dstack([cut, printed, knots, np.full_like(cut, [number, index])]).reshape(-1, 8))
        self.vertices, self.faces = np.concatenate(vertices), np.concatenate(faces)
        self._cut, self._printed, self._knots, self._names = (
            part.copy() for part in np.hsplit(np.concatenate(values), 4)
        )
        levels = self.vertices[self.faces.T, 1]
        self._highest, self._lowest = levels.min(0), levels.max(0)
        self._sharpening = light.sharpening
        self.layer_of = np.array([layer for _, _, layer in pieces])
        outer = outfit[-1].torso.panel
        self.colour = np.median(outer.colour[outer.cover > 0.5][::31], 0)

    def _raster(self, shape: tuple[int, ...], zoom: Array, corner: Array) -> Raster:
        top, bottom = corner[1] - 1, corner[1] + shape[0] / zoom[1] + 1
        faces = self.faces[(self._lowest > top) & (self._highest < bottom)]
        vertices = (self.vertices + np.append(0.5 - corner, 0)) * np.append(zoom, 1) - [0.5, 0.5, 0]
        return rasterise(vertices, faces, shape, (self._stencil, self._cut))

    def layout(self, shape: tuple[int, ...]) -> Layout:
        raster = self._raster(shape, np.ones(2), np.zeros(2))
        maps = extended(np.dstack([raster.depth, raster.spread(self._names)]), raster.covered)
        piece, sheet = np.moveaxis(np.rint(maps[..., 1:]).astype(int), -1, 0)
        return Layout(raster.covered, maps[..., 0], piece, sheet, self.layer_of[sheet], self.colour)

    def paint(self, shape: tuple[int, int], zoom: Array, corner: Array, samples: int) -> tuple[Array, Array, Array]:
        """Colour, brightness and cover of a picture that starts at `corner`, with `zoom` pixels to a working one."""
        raster = self._raster((samples * shape[0], samples * shape[1]), samples * zoom, corner)
        places, levels = raster.spread(self._printed), remap(self._shades, raster.spread(self._knots)) * raster.covered
        colour, covered = remap(self.atlas, places, cv2.INTER_CUBIC), raster.covered.view(np.uint8)
        colour[..., 3] = 255
        drawn = resize(cv2.bitwise_and(colour, colour, mask=covered), shape).astype(np.float32)
        soft, brightness = (cv2.GaussianBlur(plane, (3, 3), SOFTNESS) for plane in (drawn, resize(levels, shape)))
        cover = np.maximum(soft[..., 3], 1e-3)
        planes = [plane / cover for plane in cv2.split(soft)[:3]]
        if samples > 1:  # in a larger photo, the cloth has no detail as fine as a pixel
            *sharp, solid = cv2.split(drawn * np.float32(self._sharpening / 255))
            planes = [plane + own - plane * solid for plane, own in zip(planes, sharp, strict=True)]
        return cv2.merge(planes), brightness * 255 / cover, soft[..., 3] / 255
