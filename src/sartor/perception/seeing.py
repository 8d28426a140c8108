"""The default way to read a person: find them with the person head, then look closer."""

import numpy as np
from scipy.ndimage import maximum_filter

from sartor.arrays import Array, in_frame
from sartor.images import Photo
from sartor.perception.backbone import PATCH
from sartor.perception.edges import sharpened
from sartor.perception.head import CELL
from sartor.perception.layouts import HIP_RISE, PERSON
from sartor.perception.network import Network, Reading
from sartor.perception.person import AROUND_CHEST, EDGE_REACH, WORKING_TORSO, Person, check_large_enough, chosen, nobody
from sartor.perception.settling import settled, with_midriff_whole, without_false_hair
from sartor.skeleton import SIDE_SIGN, Skeleton, both_sides
from sartor.view import View

SEARCH_AREAS = (448 * 336, 784 * 588)  # pixels; the larger is for when the smaller finds nobody
CLOSE_TORSO = 172  # pixels: the size at which the head reads a person
CLOSE_AREA = 630 * 378  # pixels, at the most
SOMEBODY, SOMEBODY_ELSE = -0.7, -2.5  # logits. With two large people in view, the head is less sure of each
APART, APART_IF_DOUBTFUL = 0.45, 0.9  # torso lengths between two chests
HIP_TILT = 0.5  # of the tilt that the head sees in the hips, the rest of which is noise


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

    chances = settled(reading.regions, skeleton.moved(lambda point: view.from_photo(point) / 2))
    view = View.around(view.corners, photo.pixels.shape, min(WORKING_TORSO / torso, 1))
    picture = view.of(photo.pixels).astype(np.float32) / 255
    skeleton = skeleton.moved(view.from_photo)
    chances = with_midriff_whole(picture, without_false_hair(picture, chances, skeleton), skeleton)
    chances = sharpened(picture, chances, EDGE_REACH * skeleton.torso)
    depths, confidence = ({name: float(point[part]) for name, point in reading.points.items()} for part in (2, 3))
    return Person(view, picture, chances, skeleton, depths, confidence)


def _skeleton(reading: Reading) -> Skeleton:
    return with_hips_lifted(Skeleton({name: point[:2] for name, point in reading.points.items()}))


def with_hips_lifted(seen: Skeleton) -> Skeleton:
    """From MediaPipe's hips to COCO's."""
    across, down = seen.locate(seen["left_hip"])
    hips = {
        f"{side}_hip": seen.at(sign * across, 1 - HIP_RISE + sign * HIP_TILT * (down - 1))
        for side, sign in SIDE_SIGN.items()
    }
    return Skeleton(seen.joints | hips)


def _find(network: Network, photo: Photo, index: int | None) -> tuple[Array, float, View, Reading]:
    shape = photo.pixels.shape
    for area in SEARCH_AREAS:
        view = View.whole(shape, np.sqrt(area / (shape[0] * shape[1])), PATCH)
        reading = network.read(PERSON, view.of(photo.pixels))
        if people := _chests(reading):
            break
    else:
        raise nobody(photo)
    chest, torso = people[chosen([(chest[0], torso) for chest, torso in people], photo, index)]
    return view.to_photo(chest), torso / view.scale.mean(), view, reading


def _chests(reading: Reading) -> list[tuple[Array, float]]:
    found, log_size = reading.chests
    if found.max() < SOMEBODY:
        return []
    rows, columns = np.nonzero((found == maximum_filter(found, 3)) & (found > SOMEBODY_ELSE))
    people: list[tuple[Array, float]] = []
    for row, column in sorted(zip(rows, columns, strict=True), key=lambda cell: -found[cell]):
        chest, torso = (
            (np.array([column, row]) + 0.5) * CELL,
            float((1 - HIP_RISE) * CELL * np.exp(log_size[row, column])),
        )
        apart = APART if found[row, column] > SOMEBODY else APART_IF_DOUBTFUL
        if all(np.linalg.norm((chest - other) * [1, 0.4]) > apart * max(torso, size) for other, size in people):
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
        raise nobody(photo)
    check_large_enough(photo, skeleton)
