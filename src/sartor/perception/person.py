"""Find the person in a photo, then read their regions and joints."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.ndimage import maximum_filter

from sartor.arrays import Array, connected_to, grow, in_frame, large_pieces, pixel_grid, resize, shrink, smoothstep
from sartor.errors import SartorError
from sartor.images import Photo
from sartor.perception.backbone import PATCH
from sartor.perception.edges import colour_shares, sharpened
from sartor.perception.head import CELL
from sartor.perception.layouts import HIP_RISE, PERSON
from sartor.perception.network import Network, Reading
from sartor.skeleton import SIDE_SIGN, Pose, Skeleton, both_sides
from sartor.view import View

SEARCH_AREAS = (448 * 336, 784 * 588)  # pixels; the larger is for when the smaller finds nobody
CLOSE_TORSO = 172  # pixels: the size at which the head reads a person
CLOSE_AREA = 630 * 378  # pixels, at the most
WORKING_TORSO = 380  # pixels, at the most
LEAST_TORSO = 40  # pixels
SIMILAR_SIZE = 0.6  # of the largest person's torso
AROUND_CHEST = np.array([(-1.15, -1.3), (1.15, 3.3)])  # torso lengths
HIP_TILT = 0.5  # of the tilt that the head sees in the hips, the rest of which is noise
HIGHEST_WAIST = (0.5, 0.42)  # torso lengths below the shoulders: from possible to impossible
FALSE_HAIR = (10, 30)  # how many times commoner a colour is on the top than on the head
SCRAP = 0.012  # square torso lengths
EDGE_REACH = 0.018  # torso lengths
REGION = {name: index for index, name in enumerate(PERSON.regions)}


@dataclass(frozen=True)
class Person:
    """One person, in the pixels of a view of the photo."""

    view: View
    picture: Array  # float RGB
    chances: Array  # (height, width, regions)
    skeleton: Skeleton
    depths: dict[str, float]  # each joint's rough distance behind the shoulders, in torso lengths
    confidence: dict[str, float]  # in each joint, from 0 to 1

    @cached_property
    def labels(self) -> Array:
        return self.chances.argmax(-1).astype(np.uint8)

    @cached_property
    def regions(self) -> dict[str, Array]:
        return {name: self.labels == index for name, index in REGION.items()}

    @property
    def pose(self) -> Pose:
        return Pose(self.skeleton, self.depths, self.confidence)

    def chance(self, *regions: str) -> Array:
        return self.chances @ np.isin(PERSON.regions, regions).astype(np.float32)

    def mask(self, *regions: str) -> Array:
        return np.any([self.regions[region] for region in regions], 0)


def see_person(network: Network, photo: Photo, index: int | None = None) -> Person:
    """`index` chooses among several people, from 0 at the left."""
    chest, torso, view, reading = _find(network, photo, index)
    wanted = chest + torso * AROUND_CHEST
    # A second close look is for when the first was at the wrong size, or cut off an arm.
    for look in range(2):
        closer = _close_view(wanted, photo, torso)
        if not _serves_as(view, closer):
            view, reading = closer, network.read(PERSON, closer.of(photo.pixels))
        elif look:
            break
        skeleton = _skeleton(reading).moved(view.to_photo)
        torso = max(skeleton.torso, 1.0)
        hands = np.array([skeleton[name] for name in both_sides("hand", "elbow")])
        wanted = np.concatenate([skeleton.at(0, 0.25) + torso * AROUND_CHEST, hands - 0.2 * torso, hands + 0.2 * torso])
    _check(photo, reading, skeleton)

    chances = _settled(reading.regions, skeleton.moved(lambda point: view.from_photo(point) / 2))
    view = View.around(view.corners, photo.pixels.shape, min(WORKING_TORSO / torso, 1))
    picture = view.of(photo.pixels).astype(np.float32) / 255
    skeleton = skeleton.moved(view.from_photo)
    chances = sharpened(picture, _without_false_hair(picture, chances, skeleton), EDGE_REACH * skeleton.torso)
    depths, confidence = ({name: float(point[part]) for name, point in reading.points.items()} for part in (2, 3))
    return Person(view, picture, chances, skeleton, depths, confidence)


def _skeleton(reading: Reading) -> Skeleton:
    seen = Skeleton({name: point[:2] for name, point in reading.points.items()})
    across, down = seen.locate(seen["left_hip"])
    hips = {
        f"{side}_hip": seen.at(sign * across, 1 - HIP_RISE + sign * HIP_TILT * (down - 1))
        for side, sign in SIDE_SIGN.items()
    }
    return Skeleton(seen.joints | hips)


def _nobody(photo: Photo) -> SartorError:
    return SartorError(
        f"Found no person in {photo.name}; use a photo that shows someone from the shoulders to the hips."
    )


def _find(network: Network, photo: Photo, index: int | None) -> tuple[Array, float, View, Reading]:
    shape = photo.pixels.shape
    for area in SEARCH_AREAS:
        view = View.whole(shape, np.sqrt(area / (shape[0] * shape[1])), PATCH)
        reading = network.read(PERSON, view.of(photo.pixels))
        if people := _chests(reading):
            break
    else:
        raise _nobody(photo)
    largest = max(torso for _, torso in people)
    people = sorted((person for person in people if person[1] > SIMILAR_SIZE * largest), key=lambda one: one[0][0])
    if index is None and len(people) > 1:
        raise SartorError(
            f"{photo.name} shows {len(people)} people; choose one with --person-index "
            f"(0 is the leftmost, {len(people) - 1} the rightmost), or crop the photo."
        )
    if not 0 <= (index or 0) < len(people):
        raise SartorError(f"--person-index must be from 0 to {len(people) - 1} for {photo.name}, not {index}.")
    chest, torso = people[index or 0]
    return view.to_photo(chest), torso / view.scale.mean(), view, reading


def _chests(reading: Reading) -> list[tuple[Array, float]]:
    found, log_size = reading.chests
    rows, columns = np.nonzero((found == maximum_filter(found, 3)) & (found > -0.7))
    people: list[tuple[Array, float]] = []
    for row, column in sorted(zip(rows, columns, strict=True), key=lambda cell: -found[cell]):
        chest, torso = (
            (np.array([column, row]) + 0.5) * CELL,
            float((1 - HIP_RISE) * CELL * np.exp(log_size[row, column])),
        )
        if all(np.linalg.norm((chest - other) * [1, 0.4]) > 0.45 * max(torso, size) for other, size in people):
            people.append((chest, torso))
    return people


def _close_view(points: Array, photo: Photo, torso: float) -> View:
    area = np.prod(View.around(points, photo.pixels.shape).shape)
    return View.around(points, photo.pixels.shape, min(CLOSE_TORSO / torso, np.sqrt(CLOSE_AREA / area)), PATCH)


def _serves_as(view: View, wanted: View) -> bool:
    slack = 0.07 * np.ptp(wanted.corners, axis=0)
    beyond = (view.corners - wanted.corners) * [[-1], [1]]
    return bool(
        (beyond > -slack).all() and (beyond < 3 * slack).all() and 0.85 < (view.scale / wanted.scale).mean() < 1.25
    )


def _check(photo: Photo, reading: Reading, skeleton: Skeleton) -> None:
    if reading.kinds["nobody"] > 0.5 or not in_frame(photo.pixels.shape, skeleton.at(0, 0.25)):
        raise _nobody(photo)
    if skeleton.torso < LEAST_TORSO:
        raise SartorError(f"The person in {photo.name} is too small to dress or measure; use a closer or larger photo.")


def _without_false_hair(picture: Array, chances: Array, skeleton: Skeleton) -> Array:
    """Between long locks the top shows through. Its colours are common on the top, and absent from the head."""
    small = resize(picture, chances.shape)
    down = skeleton.locate(pixel_grid(chances.shape) * np.divide(picture.shape[0], chances.shape[0]))[..., 1]
    hair, cloth = chances[..., REGION["hair"]], chances[..., [REGION["top"], REGION["dress"]]].sum(-1)
    on_head = shrink(hair > 0.7, 2) & (down < -0.2)
    if on_head.sum() < 200:
        return chances
    locks = (hair > 0.05) & (down > -0.2)
    of_hair, of_cloth = colour_shares(small, np.dstack([on_head, cloth > 0.9]), np.argwhere(locks)).T
    moved = hair[locks] * smoothstep(*FALSE_HAIR, of_cloth / (of_hair + 2e-4))
    chances[locks, REGION["hair"]] -= moved
    chances[locks, REGION["top" if chances[..., REGION["top"]].any() else "dress"]] += moved
    return chances


def _settled(chances: Array, skeleton: Skeleton) -> Array:
    """One person only, in either one piece or separates."""
    across, down = np.moveaxis(skeleton.locate(pixel_grid(chances.shape)).astype(np.float32), -1, 0)
    trunk = np.abs(across) < 0.25
    figure = chances[..., 0] < 0.5
    stray = ~grow(connected_to(grow(figure, 0.04 * skeleton.torso), trunk & (down > -0.5)), 1)
    chances[stray] = np.eye(chances.shape[2])[0]

    # A scrap of another region on the torso is part of the top: a trim, a print or a shadow.
    labels = chances.argmax(-1)
    by_top = grow(np.isin(labels, [REGION["top"], REGION["dress"]]), 1.5) & (down > -0.2) & (down < 1.3)
    for name in ("hair", "bottom", "shoes", "other"):
        region = labels == REGION[name]
        scraps = grow(connected_to(region & ~large_pieces(region, SCRAP * skeleton.torso**2), by_top), 1.5)
        chances[scraps, REGION["top"]] += chances[scraps, REGION[name]]
        chances[scraps, REGION[name]] = 0

    top, bottom, dress = (chances[..., REGION[name]] for name in ("top", "bottom", "dress"))
    # No waistband is on the chest: that is a denim shirt, or a bib.
    too_high = smoothstep(*HIGHEST_WAIST, down)
    top += bottom * too_high
    bottom *= 1 - too_high
    chest, skirt = trunk & (np.abs(down - 0.35) < 0.2), trunk & (down > 1) & (down < 1.9)
    above = dress[chest].sum() / ((top + dress)[chest].sum() + 1)
    if dress[skirt].sum() < 0.7 * bottom[skirt].sum() + 0.15 * top[skirt].sum() + 1:
        # Without a dress, what looked like one belongs to the top or the bottom, whichever is likelier there.
        lower = (bottom + 0.05 * np.clip((down - 0.55) / 0.4, 0, 1)) / (top + bottom + 0.05)
        bottom += dress * lower
        top += dress * (1 - lower)
        dress[:] = 0
    elif above > 0.5:
        # With no jacket over it, the whole of the cloth is the dress.
        dress += top
        top[:] = 0
    return chances
