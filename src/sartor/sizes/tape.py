"""A tape measure on the fitted body: from a size in centimetres to the fit that it has on this person."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sartor.arrays import Array, in_frame
from sartor.body.model import body_model
from sartor.body.posed import Body
from sartor.drape.rings import sections
from sartor.drape.tubes import GIRTH_LEVELS, seam
from sartor.errors import SartorError
from sartor.sizes.report import Landing, SizeReport, Span
from sartor.sizes.size import Build, Size
from sartor.skeleton import SIDES, Skeleton

# Shares of a person's height.
OVER_CHEST = 0.02  # of a garment's length goes forward over the chest, not down
ROUND_SHOULDER = 0.035  # of a sleeve lies between its seam and the level of the joint
# Torso lengths below the hip joint.
WAIST, CROTCH = -0.3, 0.25
ANKLE_RISE = 0.05  # by which the head sees an ankle above the body's own, on rendered figures
# How far a figure may be off. Lengths are shares of themselves, for a photo with the feet in it and without.
LENGTH_DOUBT, CROPPED_DOUBT, LEAST_DOUBT = 0.035, 0.07, 2.0
TAPE_DOUBT, GIRTH_DOUBT = 1.5, 0.1  # in cm for a girth that was given, and as a share for one that was not
ONLY_ON_TOPS, ONLY_ON_BOTTOMS = ("chest", "shoulder", "sleeve"), ("inseam",)


@dataclass(frozen=True)
class Sized:
    lengths: dict[str, float]  # as a `Fit` states them, not held to its ranges
    eases: dict[str, float]  # the garment's girth over the body's, minus 1
    report: SizeReport


class Tape:
    def __init__(self, body: Body, skeleton: Skeleton, shape: tuple[int, ...], build: Build) -> None:
        """`shape` is that of the picture."""
        self.body, self.skeleton, self.build = body, skeleton, build.cm
        self.sees_feet = all(in_frame(shape, self.skeleton[f"{side}_ankle"]) for side in SIDES)

    @cached_property
    def pixels_per_cm(self) -> float:
        """From eyes to ankles if they show, which no misplaced hip can spoil, or else by the fitted body's height."""
        scale = self.body.scale
        if self.sees_feet:
            resting = Skeleton({name: mark[:2] for name, mark in self.body.rest_marks.items()})
            scale = _eyes_to_ankles(self.skeleton) / (_eyes_to_ankles(resting) - ANKLE_RISE)
        return scale * float(np.ptp(self.body.rest[:, 1])) / self.build["height"]

    @property
    def cm_per_torso(self) -> float:
        return self.skeleton.torso / self.pixels_per_cm

    def girth(self, name: str) -> float:
        if name in self.build:
            return self.build[name]
        model = body_model()
        edges = model.edges[(model.either_arm < 0.4)[model.edges].all(1)]
        reaches = sections(self.body.rest, edges, np.array([[0, GIRTH_LEVELS[name], 0]]), np.eye(3)[:1], (-1, 1))
        return 2 * np.pi * float(reaches.mean()) * self.body.scale / self.pixels_per_cm  # Cauchy's formula

    def sized(self, size: Size, rise: float | None) -> Sized:
        """`rise` is where a bottom's waistband sits, and None for what hangs from the shoulders."""
        chart = size.cm
        if odd := [name for name in (ONLY_ON_BOTTOMS if rise is None else ONLY_ON_TOPS) if name in chart]:
            worn = "hangs from the shoulders" if rise is None else "is a bottom"
            raise SartorError(f"Size {size.name} has a figure for {odd[0]}, but the garment {worn}; use its own chart.")
        lengths, hem, cuff = {}, None, None
        if "length" in chart or "inseam" in chart:
            level, run = self._hem(chart, rise)
            lengths = {f"hem_{side}": level for side in SIDES}
            hem = self._landing(level * self.cm_per_torso, self._landmarks(), run)
        if "sleeve" in chart:
            lengths["sleeve"], cuff = self._cuff(chart)
        girths = {name: self.girth(name) for name in GIRTH_LEVELS if name in chart}
        ease = {
            name: Span.around(chart[name] - girth, TAPE_DOUBT if name in self.build else GIRTH_DOUBT * girth)
            for name, girth in girths.items()
        }
        estimated = tuple(name for name in girths if name not in self.build)
        return Sized(
            lengths,
            {name: chart[name] / girth - 1 for name, girth in girths.items()},
            SizeReport(size.name, hem, cuff, ease, estimated, has_waistband=rise is not None),
        )

    def _level(self, point: Array) -> float:
        return float(self.skeleton.locate(point[:2])[1]) - 1

    def _hem(self, chart: dict[str, float], rise: float | None) -> tuple[float, float]:
        """Its level below the hip, and the centimetres of cloth that lead to it."""
        if rise is None:
            start, run = self._level(self.body.marks["neck"]), chart["length"] - OVER_CHEST * self.build["height"]
        else:
            start, run = (CROTCH, chart["inseam"]) if "inseam" in chart else (-rise, chart["length"])
        return start + run / self.cm_per_torso, run

    def _landmarks(self) -> dict[str, float]:
        """In centimetres below the hip joint."""
        legs = {
            joint: self._level(self.skeleton.between(joint))
            if self.sees_feet
            else float((self.body.rest_marks[f"left_{joint}"] - self.body.rest_marks["left_hip"])[1])
            * (self.body.scale / self.skeleton.torso)
            for joint in ("knee", "ankle")
        }
        return {name: level * self.cm_per_torso for name, level in ({"waist": WAIST, "hip": 0.0} | legs).items()}

    def _cuff(self, chart: dict[str, float]) -> tuple[float, Landing]:
        """A seam that is wider than the shoulders drops down the arm, and takes the sleeve with it."""
        arm, cm = self.body.arm("left"), self.body.scale / self.pixels_per_cm
        dropped = max(chart.get("shoulder", 0) / 2 - (seam(self.body) + 0.03) * cm, 0)
        reach = chart["sleeve"] + dropped - ROUND_SHOULDER * self.build["height"]
        landmarks = {"shoulder": 0.0, "elbow": arm.elbow * cm, "wrist": arm.wrist * cm}
        share = float(np.interp(reach, list(landmarks.values()), [0, 0.5, 1]))
        return share, self._landing(reach, landmarks, reach)

    def _landing(self, place: float, landmarks: dict[str, float], run: float) -> Landing:
        nearest = min(landmarks, key=lambda name: abs(place - landmarks[name]))
        doubt = max(run * (LENGTH_DOUBT if self.sees_feet else CROPPED_DOUBT), LEAST_DOUBT)
        return Landing(nearest, Span.around(place - landmarks[nearest], doubt))


def _eyes_to_ankles(skeleton: Skeleton) -> float:
    """Along the straighter leg."""
    trunk = np.linalg.norm(skeleton.between("hip") - skeleton.between("eye"))
    return float(trunk + max(np.linalg.norm(skeleton[f"{side}_ankle"] - skeleton[f"{side}_hip"]) for side in SIDES))
