"""A person as any way of reading photos gives them, and the rule for choosing among several."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sartor.arrays import Array, in_frame
from sartor.errors import SartorError
from sartor.images import Photo
from sartor.perception.layouts import PERSON
from sartor.skeleton import Pose, Skeleton
from sartor.view import View

WORKING_TORSO = 380  # pixels, at the most
LEAST_TORSO = 40  # pixels
SIMILAR_SIZE = 0.6  # of the largest person's torso
AROUND_CHEST = np.array([(-1.15, -1.3), (1.15, 3.3)])  # torso lengths
BELOW_KNEE = 0.2  # torso lengths
EDGE_REACH = 0.018  # torso lengths
REGION = {name: index for index, name in enumerate(PERSON.regions)}
CLOTHES = ("top", "dress", "bottom")


class SeveralPeopleError(SartorError):
    """None of them was chosen."""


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

    @property
    def shows_knees(self) -> bool:
        """With room below them: knees that are out of the picture are guessed to be at its edge."""
        knees = np.array([self.skeleton["left_knee"], self.skeleton["right_knee"]])
        return bool(in_frame(self.picture.shape, knees + BELOW_KNEE * self.skeleton.spine).all())

    def chance(self, *regions: str) -> Array:
        return self.chances @ np.isin(PERSON.regions, regions).astype(np.float32)

    def mask(self, *regions: str) -> Array:
        return np.any([self.regions[region] for region in regions], 0)


def nobody(photo: Photo) -> SartorError:
    return SartorError(
        f"Found no person in {photo.name}; use a photo that shows someone from the shoulders to the hips."
    )


def chosen(people: list[tuple[float, float]], photo: Photo, index: int | None) -> int:
    """Which of `people`, each an x and a size, is meant. `index` counts the larger ones from 0 at the left."""
    largest = max(size for _, size in people)
    near = sorted((x, number) for number, (x, size) in enumerate(people) if size > SIMILAR_SIZE * largest)
    if index is None and len(near) > 1:
        raise SeveralPeopleError(
            f"{photo.name} shows {len(near)} people; choose one with --person-index "
            f"(0 is the leftmost, {len(near) - 1} the rightmost), or crop the photo."
        )
    if not 0 <= (index or 0) < len(near):
        raise SartorError(f"--person-index must be from 0 to {len(near) - 1} for {photo.name}, not {index}.")
    return near[index or 0][1]


def check_large_enough(photo: Photo, skeleton: Skeleton) -> None:
    if skeleton.torso < LEAST_TORSO:
        raise SartorError(f"The person in {photo.name} is too small to dress or measure; use a closer or larger photo.")
