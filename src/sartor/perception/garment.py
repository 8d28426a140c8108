"""Cut a garment out of its photo, and place its invisible wearer."""

from dataclasses import dataclass

import cv2
import numpy as np

from sartor.arrays import Array, blur, connected_to, extended, grow, large_pieces, resize, shrink
from sartor.errors import SartorError
from sartor.images import Photo
from sartor.perception.edges import sharpened
from sartor.perception.layouts import GARMENT
from sartor.perception.network import Network, Reading
from sartor.view import View

SIDE = 392  # pixels: the square in which the head reads a garment
MARGIN = 0.06  # of the garment's longer side
WORKING_SIDE = 900  # pixels, at the most
TEXTURE_SIDE = 3000  # pixels, at the most
EDGE_REACH = 0.008  # of the garment's longer side
LEAST_SHARE = 0.003  # of the photo
FLAT = 2.5 / 255  # how far a flat backdrop's colour may vary
BACKDROP = 235  # the grey put behind a cut-out, so that a white one shows


@dataclass(frozen=True)
class Garment:
    """One garment, in the pixels of `picture`."""

    category: str
    picture: Array  # uint8 RGB
    chances: Array  # (height, width, regions), which may be smaller than `picture`
    wearer: dict[str, Array]

    def chance(self, *regions: str) -> Array:
        return np.sum([self.chances[..., GARMENT.regions.index(region)] for region in regions], 0)


def see_garment(network: Network, photo: Photo) -> Garment:
    view = View.whole(photo.pixels.shape)
    for _ in range(2):
        reading, seen = _read(network, photo, view)
        mask = reading.regions[..., 0] < 0.5
        if reading.kinds["nothing"] > 0.5 or mask.mean() < LEAST_SHARE:
            raise SartorError(f"Found no garment in {photo.name}; use a photo of one top, whole and from the front.")
        x, y, width, height = cv2.boundingRect(large_pieces(mask, 0.1 * mask.sum()).astype(np.uint8))
        corners = seen.to_photo(2.0 * np.array([(x, y), (x + width, y + height)]))
        view = View.around(corners + MARGIN * np.ptp(corners, axis=0).max() * np.array([[-1], [1]]), photo.pixels.shape)
        if max(width, height) > 0.8 * SIDE / 2:
            break

    working, texture = (
        View.around(seen.corners, photo.pixels.shape, min(side / max(seen.full_shape), 1))
        for side in (WORKING_SIDE, TEXTURE_SIDE)
    )
    picture = _shown(photo, working).astype(np.float32) / 255
    chances = sharpened(picture, reading.regions, EDGE_REACH * max(working.shape))
    chances = _keyed(picture, chances)
    if (
        photo.alpha is not None
        and (cover := working.of(photo.alpha) / np.float32(255)).mean() < 1.5 * (1 - chances[..., 0]).mean()
    ):
        parts = resize(reading.regions[..., 1:].copy(), working.shape) + 1e-9
        chances = np.dstack([1 - cover, cover[..., None] * parts / parts.sum(-1, keepdims=True)])
    wearer = {name: texture.from_photo(seen.to_photo(point[:2])) for name, point in reading.points.items()}
    return Garment(max(GARMENT.kinds[1:], key=reading.kinds.__getitem__), texture.of(photo.pixels), chances, wearer)


def _keyed(picture: Array, chances: Array) -> Array:
    """On a backdrop of one flat colour, its own pixels say more than the head: of thin straps, and white on white."""
    found, side = chances[..., 0] < 0.5, max(picture.shape)
    far = ~grow(found, 0.03 * side)
    if not far.any():
        return chances
    apart = np.abs(picture - np.median(picture[far][::7], 0)).max(-1)
    if np.quantile(apart[far][::7], 0.9) > FLAT:
        return chances
    # A shadow is darker than the backdrop too, so only what is clearly another colour, or lighter, is sure to be cloth.
    lighter = (picture - np.median(picture[far][::7], 0)).max(-1) > 2 * FLAT
    pale = not found.any() or np.median(apart[found]) < 0.15
    outside = connected_to(blur(apart, 1.0) < FLAT / 2, far) if pale else apart < 2 * FLAT
    outside &= ~shrink(found, 0.012 * side)
    if not pale:  # the backdrop also shows between a strap's front and its back
        outside |= ~grow(shrink(found, 0.022 * side), 0.035 * side) & (apart < 0.4 * np.median(apart[found]))
    thin = (apart > 0.1) & ~grow(shrink(apart > 0.1, 0.008 * side), 0.01 * side)
    cloth = connected_to((found | thin | lighter) & ~outside, found)
    parts = extended(chances[..., 1:], chances[..., 0] < 0.2) + np.array([1e-3, 0, 0, 0], np.float32)
    cover = blur(cloth, 0.7)[..., None]
    return np.dstack([1 - cover, cover * parts / parts.sum(-1, keepdims=True)])


def _shown(photo: Photo, view: View) -> Array:
    pixels = view.of(photo.pixels)
    if photo.alpha is None:
        return pixels
    return (pixels - (255 - BACKDROP) * (1 - view.of(photo.alpha)[..., None] / 255)).clip(0, 255).astype(np.uint8)


def _read(network: Network, photo: Photo, box: View) -> tuple[Reading, View]:
    """The head's answer for `box`, padded to a square for it, in the pixels of the view that is returned."""
    view = View.around(box.corners, photo.pixels.shape, SIDE / max(box.full_shape), 4)
    top, left = ((SIDE - side) // 2 for side in view.shape)
    square = cv2.copyMakeBorder(_shown(photo, view), top, top, left, left, cv2.BORDER_REPLICATE)
    reading = network.read(GARMENT, square)
    regions = reading.regions[top // 2 : (SIDE - top) // 2, left // 2 : (SIDE - left) // 2]
    points = {name: point - [left, top, 0, 0] for name, point in reading.points.items()}
    return Reading(regions, points, reading.chests, reading.kinds), view
