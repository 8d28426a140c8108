"""Cut a garment out of its photo, and place its invisible wearer."""

from dataclasses import dataclass, field, replace

import cv2
import numpy as np

from sartor.arrays import Array, connected_to, grow, large_pieces, resize, strongest
from sartor.errors import SartorError
from sartor.images import Photo
from sartor.kinds import KINDS
from sartor.perception.backbone import PATCH
from sartor.perception.backdrop import is_plain, keyed
from sartor.perception.edges import sharpened
from sartor.perception.kinds import collar_of, kind_of
from sartor.perception.layouts import GARMENT, PERSON
from sartor.perception.network import Network, Reading
from sartor.skeleton import SIDE_SIGN, SIDES, both_sides
from sartor.view import View

SIDE = 392  # pixels: the square in which the head reads a garment
GLANCE = 308 * 238  # pixels, in which it is seen whether somebody wears it
MARGIN = 0.06  # of the garment's longer side
WORKING_SIDE = 900  # pixels, at the most
TEXTURE_SIDE = 3000  # pixels, at the most
EDGE_REACH = 0.008  # of the garment's longer side
MIRROR_SAY = 0.5
LEAST_SHARE = 0.003  # of the photo
SURE = 0.9  # a chance. Below it, the backdrop tells whether a garment lies flat
WORN_SKIN = 0.004  # of the picture
DOUBTFUL, HOODED, SURER = 0.72, 0.55, 0.12  # confidence
# A coat's wearer, across and down from between the tops of its sleeves, in the widths between them.
BY_TIPS = {"neck": (0.18, -0.16), "tip": (0.47, -0.03), "armpit": (0.5, 0.38), "hip": (0.24, 1.2)}
WHITE, MOST_GAIN = 0.96, 1.3  # what the brightest part of a dim photo is raised to, and by how much
BRIGHTEST = 0.98  # a quantile. What is brighter is a hanger or a glint
BACKDROP = 235  # the grey put behind a cut-out, so that a white one shows


class WornGarmentError(SartorError):
    """Somebody wears it."""


@dataclass(frozen=True)
class Garment:
    """One garment, in the pixels of `picture`."""

    kind: str  # one of KINDS
    lies_flat: bool  # rather than on an invisible mannequin
    picture: Array  # uint8 RGB
    chances: Array  # (height, width, regions), which may be smaller than `picture`
    wearer: dict[str, Array]
    confidence: float  # in where the wearer's shoulders are, from 0 to 1
    fit: dict[str, float] = field(default_factory=dict)  # what was measured on a real wearer
    collar: str = "none"  # one of COLLARS

    @property
    def category(self) -> str:
        return KINDS[self.kind].category

    @property
    def is_pressed(self) -> bool:
        """As in a product photo, where one that lies flat or is worn has creases and shadows of its own."""
        return not (self.lies_flat or self.fit)

    def chance(self, *regions: str) -> Array:
        return self.chances @ np.isin(GARMENT.regions, regions).astype(np.float32)

    def all_outside(self) -> "Garment":
        """With what was taken for its inside given to its front."""
        front, inside = (GARMENT.regions.index(name) for name in ("front", "inside"))
        chances = self.chances.copy()
        chances[..., front], chances[..., inside] = self.chance("front", "inside"), 0
        return replace(self, chances=chances)


def see_garment(network: Network, photo: Photo, named: str | None = None) -> Garment:
    """`named` is its category or kind, if that is known.

    A phone that points at the floor cannot tell which way is up, so a doubtful photo is tried turned too.
    """
    _check_unworn(network, photo)
    garment = _see_upright(network, photo, named)
    if garment.confidence > DOUBTFUL or garment.category == "bottom":
        return garment
    small = View.whole(photo.pixels.shape, min(WORKING_SIDE / max(photo.pixels.shape), 1))
    thumbnail = Photo(photo.name, _shown(photo, small))
    turned = (_turned(thumbnail, turns) for turns in range(4))
    scores = [_confidence(_read(network, each, View.whole(each.pixels.shape))[0]) for each in turned]
    best = int(np.argmax(scores))
    return (
        _see_upright(network, _turned(photo, best), named)
        if scores[best] > max(scores[0] + SURER, DOUBTFUL)
        else garment
    )


def _check_unworn(network: Network, photo: Photo) -> None:
    shape = photo.pixels.shape
    reading = network.read(PERSON, _shown(photo, View.whole(shape, np.sqrt(GLANCE / (shape[0] * shape[1])), PATCH)))
    if reading.kinds["somebody"] > SURE and reading.regions[..., PERSON.regions.index("skin")].mean() > WORN_SKIN:
        raise WornGarmentError(f"{photo.name} shows a garment on a person; use a photo of the garment alone.")


def _turned(photo: Photo, quarters: int) -> Photo:
    alpha = None if photo.alpha is None else np.rot90(photo.alpha, quarters).copy()
    return Photo(photo.name, np.rot90(photo.pixels, quarters).copy(), alpha)


def _confidence(reading: Reading) -> float:
    return float(np.mean([reading.points[name][3] for name in both_sides("neck", "tip", "armpit")]))


def read_closely(network: Network, photo: Photo) -> tuple[Reading, View]:
    """The head's answer for the part of the photo that the garment fills."""
    view = View.whole(photo.pixels.shape)
    for _ in range(2):
        reading, seen = _read(network, photo, view)
        mask = reading.regions[..., 0] < 0.5
        if reading.kinds["nothing"] > 0.5 or mask.mean() < LEAST_SHARE:
            raise SartorError(
                f"Found no garment in {photo.name}; use a photo of one garment, whole and from the front."
            )
        x, y, width, height = cv2.boundingRect(large_pieces(mask, 0.1 * mask.sum()).astype(np.uint8))
        corners = seen.to_photo(2.0 * np.array([(x, y), (x + width, y + height)]))
        view = View.around(corners + MARGIN * np.ptp(corners, axis=0).max() * np.array([[-1], [1]]), photo.pixels.shape)
        if max(width, height) > 0.8 * SIDE / 2:
            break
    return reading, seen


def _see_upright(network: Network, photo: Photo, named: str | None) -> Garment:
    reading, seen = read_closely(network, photo)
    working, texture = (
        View.around(seen.corners, photo.pixels.shape, min(side / max(seen.full_shape), 1))
        for side in (WORKING_SIDE, TEXTURE_SIDE)
    )
    picture = _shown(photo, working).astype(np.float32) / 255
    chances = sharpened(
        picture, _doubted(_settled(_attached(reading.regions)), reading), EDGE_REACH * max(working.shape)
    )
    chances = keyed(picture, chances)
    if (
        photo.alpha is not None
        and (cover := working.of(photo.alpha) / np.float32(255)).mean() < 1.5 * (1 - chances[..., 0]).mean()
    ):
        parts = resize(reading.regions[..., 1:].copy(), working.shape) + 1e-9
        chances = np.dstack([1 - cover, cover[..., None] * parts / parts.sum(-1, keepdims=True)])
    wearer = {name: texture.from_photo(seen.to_photo(point[:2])) for name, point in reading.points.items()}
    in_studio = is_plain(picture, chances)
    kind, collar = kind_of(reading, named, in_studio), collar_of(reading)
    if (kind == "coat" or collar == "hood") and _confidence(reading) < HOODED:
        wearer |= _by_sleeves(chances, texture.shape[0] / len(chances))
    return Garment(
        kind,
        reading.kinds["flat top"] > SURE if in_studio else reading.kinds["top"] < SURE,
        texture.of(photo.pixels) if in_studio else _exposed(texture.of(photo.pixels)),
        chances,
        wearer,
        _confidence(reading),
        collar=collar,
    )


def _exposed(pixels: Array) -> Array:
    """A phone makes a room mid-grey, and with it what is white there. The wearer's own light dims it later."""
    brightest = np.quantile(strongest(pixels[::8, ::8]), BRIGHTEST) / 255
    return cv2.convertScaleAbs(pixels, alpha=float(np.clip(WHITE / max(brightest, 0.01), 1, MOST_GAIN)))


def _attached(chances: Array) -> Array:
    """A sleeve starts at its shoulder. What looks like one lower down, and is not joined to it, is a crumpled front."""
    front = GARMENT.regions.index("front")
    for region in (GARMENT.regions.index(f"{side}_sleeve") for side in SIDES):
        sleeve = grow(chances[..., region] > 0.3, 2)
        rows = large_pieces(sleeve, 0.15 * sleeve.sum()).any(1)
        loose = sleeve & ~connected_to(sleeve, sleeve & (rows.cumsum() < 0.3 * rows.sum())[:, None])
        chances[loose, front] += chances[loose, region]
        chances[loose, region] = 0
    return chances


def _settled(chances: Array) -> Array:
    """A longer back shows below the whole of the hem. A mere patch of "inside" down there is the front."""
    front, inside = (GARMENT.regions.index(name) for name in ("front", "inside"))
    lower = chances[len(chances) // 2 :]
    fronts, insides = ((lower.argmax(-1) == region).any(0) for region in (front, inside))
    middle = np.array_split(np.flatnonzero(fronts), 3)[1]
    if insides.sum() < 0.7 * fronts.sum() or not insides[middle].all():
        lower[..., front] += lower[..., inside]
        lower[..., inside] = 0
    return chances


def _doubted(chances: Array, reading: Reading) -> Array:
    """A neckline is the same on both sides. Where the head's two sides disagree, the colours are left to decide."""
    front, inside = (GARMENT.regions.index(name) for name in ("front", "inside"))
    middle = np.mean([reading.points[name][0] for name in both_sides("neck", "tip")]) / 2
    mirror = np.clip(np.rint(2 * middle - np.arange(chances.shape[1])), 0, chances.shape[1] - 1).astype(int)
    moved = MIRROR_SAY * chances[..., front] * chances[:, mirror, inside]
    chances[..., front] -= moved
    chances[..., inside] += moved
    return chances


def _by_sleeves(chances: Array, zoom: float) -> dict[str, Array]:
    """The wearer of a garment whose hood the head took for shoulders, placed by where its two sleeves begin."""
    sleeves = [chances[..., GARMENT.regions.index(f"{side}_sleeve")] > 0.5 for side in SIDES]
    if min(sleeve.mean() for sleeve in sleeves) < LEAST_SHARE:
        return {}
    points = [np.argwhere(large_pieces(sleeve, 0.4 * sleeve.sum()))[:, ::-1] for sleeve in sleeves]
    if not all(map(len, points)):
        return {}
    tips = np.array([each[each[:, 1] <= np.quantile(each[:, 1], 0.01)].mean(0) for each in points]) * zoom
    middle, width = np.array([tips[:, 0].mean(), tips[:, 1].min()]), tips[0, 0] - tips[1, 0]
    return {
        f"{side}_{name}": middle + width * np.array([sign * across, down])
        for name, (across, down) in BY_TIPS.items()
        for side, sign in SIDE_SIGN.items()
    }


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
    return replace(reading, regions=regions, points=points), view
