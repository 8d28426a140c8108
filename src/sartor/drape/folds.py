"""Folds, drawn one by one where cloth is pulled or gathered, as heights over a panel in torso lengths.

They are seeded, so the same inputs give the same picture.
"""

from dataclasses import dataclass, field

import numpy as np

from sartor.arrays import Array, blur, remap, smoothstep, unit
from sartor.body.posed import Body
from sartor.drape.panel import Sheet
from sartor.drape.tubes import ARMPIT, SLEEVE_HALF_WIDTH, Tube

DENSITY = 320  # pixels to a torso length
FINEST_IN_MESH = 0.012  # torso lengths; what is finer only shades the cloth


@dataclass
class Folds:
    sheet: Sheet
    rng: np.random.Generator
    height: Array = field(init=False)

    def __post_init__(self) -> None:
        self.height = np.zeros(self.sheet.shape, np.float32)

    def add(
        self,
        start: tuple[float, float],
        degrees: float,
        length: float,
        width: float,
        steepness: float,
        bow: float = 0.0,
    ) -> None:
        """A ridge with a crease along one side. It runs from `start`, at `degrees` from straight down toward +x."""
        length, width, steepness = np.array([length, width, steepness]) * np.exp(self.rng.normal(0, 0.22, 3))
        angle, bow = np.radians(degrees + self.rng.normal(0, 4)), bow + self.rng.normal(0, 0.1)
        along = np.array([np.sin(angle), np.cos(angle)], np.float32)
        ends = self.sheet.pixels(np.array([start, start + length * along]))
        margin = (3.5 * width + abs(bow) * length / 4) * DENSITY
        low, high = (np.maximum(corner, 0).astype(int) for corner in (ends.min(0) - margin, ends.max(0) + margin))
        box = np.s_[low[1] : high[1], low[0] : high[0]]
        offsets = self.sheet.points[box] - np.array(start, np.float32)
        share = np.clip(offsets @ along / length, 0, 1)
        swell = np.sin(np.pi * share**0.8) ** 2
        across = (offsets @ (along[::-1] * [1, -1]) - bow * length * share * (1 - share)) / (
            width * (0.45 + 0.8 * share)
        )
        crease = np.exp(-np.square((across - self.rng.choice([-1, 1])) / 0.5))
        self.height[box] += (
            steepness
            * width
            * swell
            * (np.exp(-np.square(across)) - 0.45 * crease - 0.35 * np.exp(-np.square(across / 2)))
        )

    def in_mesh(self, places: Array) -> Array:
        return remap(blur(self.height, FINEST_IN_MESH * DENSITY), self.sheet.pixels(places))


def _seeded(body: Body, side: str = "") -> np.random.Generator:
    return np.random.default_rng(round(100 * float(np.abs(body.turns).sum())) // 40 + len(side))


def torso_folds(body: Body, tube: Tube, skirted: bool) -> Folds:
    """The weight of a skirt keeps the cloth from riding up."""
    rng = _seeded(body)
    bottom, slack = float(tube.levels[-1]), tube.slack
    folds = Folds(Sheet.covering((-0.8, -0.4), (0.8, bottom), DENSITY), rng)
    shoulders, hips = (
        unit(body.marks[f"left_{joint}"] - body.marks[f"right_{joint}"]) for joint in ("shoulder", "hip")
    )
    # Where hips and shoulders tilt against each other, one side is pinched and folds run aslant toward it.
    pinch = float(np.clip(5 * (shoulders[1] - hips[1]), -1, 1))
    for sign in (1, -1):
        side, waist = sign * float(tube.edge(0.3)), sign * float(tube.edge(0.7))
        for degrees in (118, 150):
            folds.add(
                (side - sign * 0.01, ARMPIT + rng.normal(0.02, 0.02)), -sign * degrees, 0.16, 0.02, 0.24, sign * 0.2
            )
        # Folds do not cross: loose cloth falls from the bust, and close cloth rides up at the waist.
        for x in (0.3, 0.62, 0.92):
            start = (side * (x + rng.normal(0, 0.06)), 0.62 - 0.3 * x + rng.normal(0, 0.04))
            folds.add(start, 9 * sign * x + 12 * pinch, 1.05, 0.04, (0.1 + 0.55 * slack) * (0.5 + 0.6 * x))
        for level in (0.56, 0.68, 0.78, 0.9):
            gathered = (0.24 + 0.2 * sign * pinch) * (1 - slack) * (1 - 0.6 * skirted)
            folds.add(
                (1.05 * waist, level + rng.normal(0, 0.025)),
                -sign * (135 - 70 * level),
                0.32,
                0.026,
                gathered,
                sign * 0.3,
            )
    return folds


def skirt_folds(body: Body, tube: Tube) -> Folds:
    folds = Folds(Sheet.covering((-0.5, float(tube.levels[0])), (0.5, float(tube.levels[-1])), DENSITY), _seeded(body))
    flute(folds, tube)
    return folds


def flute(folds: Folds, tube: Tube) -> None:
    """Below the hips, spare cloth falls in flutes that deepen toward the hem. Cloth with none is pulled aslant."""
    end, rng = float(tube.levels[-1]), folds.rng
    gaps = np.ptp(tube.points[..., 0], axis=1) - np.ptp(tube.close[..., 0], axis=1)[tube.levels < 1.1].max()
    full = float(smoothstep(0.0, 0.35, gaps[tube.levels > 1].mean()))
    for share in np.linspace(-0.88, 0.88, 5 + round(3 * full)) + rng.normal(0, 0.04):
        level = 1.0 - 0.3 * full + rng.normal(0, 0.08)
        start, run = share * float(tube.edge(level)), share * float(tube.edge(end) - tube.edge(level))
        degrees = np.degrees(np.arctan2(run, end - level))
        folds.add((start, level), degrees, 2.0 * (end - level), 0.06 - 0.01 * full, 0.42 + 0.43 * full)
    for sign, level in ((1, 0.9), (-1, 1.0)):
        folds.add((sign * float(tube.edge(level)), level), -sign * 40, 0.8, 0.05, 0.25 * (1 - full), 0.15 * sign)


def leg_folds(body: Body, side: str, tube: Tube) -> Folds:
    """+x is the outer seam."""
    rng, edge = _seeded(body, side), 1.15 * float(tube.edge(tube.levels[-1]))
    folds = Folds(Sheet.covering((-edge, float(tube.levels[0])), (edge, float(tube.levels[-1])), DENSITY), rng)
    knee, ankle = (float(body.rest_marks[f"{side}_{joint}"][1]) for joint in ("knee", "ankle"))
    slack = float(smoothstep(0.01, 0.07, np.linalg.norm(tube.points - tube.close, axis=-1)[tube.levels > 1.3].mean()))
    for level, degrees in ((1.1, 122), (1.15, 100), (1.2, 62)):
        folds.add((-edge, level), degrees, 0.34, 0.022, 0.4, 0.15)
    for offset in (-1, 0, 1):
        way = rng.choice([-1, 1])
        start = (way * edge, knee + 0.1 * offset + rng.normal(0, 0.02))
        folds.add(start, -way * (85 - 25 * offset), 0.3, 0.026, 0.42 - 0.2 * slack, 0.2 * offset)
    for across, level in ((0.06, 1.15), (-0.06, 1.4), (0.04, knee)):
        folds.add((across, level), rng.normal(0, 4), 1.0, 0.04, 0.12 + 0.45 * slack)
    for way, above in zip((1, -1, 1), (0.33, 0.22, 0.13), strict=True):
        folds.add((1.2 * edge * way, ankle - above), -way * rng.uniform(58, 78), 0.42, 0.028, 0.5, rng.normal(0, 0.25))
    return folds


def bunch(folds: Folds, cuff: float) -> None:
    """The rolls of a sleeve that is pushed up to `cuff`."""
    for number, above in enumerate(np.linspace(0.06, 0.36, 8)):
        way = (-1) ** number
        start = (1.7 * SLEEVE_HALF_WIDTH * way, cuff - above - 0.03)
        folds.add(start, -way * 78, 0.42, 0.022, 1.05 - 1.3 * above, folds.rng.normal(0, 0.2))


def sleeve_folds(body: Body, side: str, tube: Tube) -> Folds:
    """+x is the outer edge."""
    rng = _seeded(body, side)
    arm, slack, edge = body.arm(side), tube.slack, 1.15 * SLEEVE_HALF_WIDTH
    folds = Folds(Sheet.covering((-edge, -0.15), (edge, 1.3), DENSITY), rng)
    shoulder, elbow, wrist = (body.marks[f"{side}_{joint}"] for joint in ("shoulder", "elbow", "wrist"))
    bend = float(np.arccos(np.clip(unit(elbow - shoulder) @ unit(wrist - elbow), -1, 1)))
    for degrees in (115, 150):
        folds.add((-edge, 0.22 + rng.normal(0, 0.015)), degrees, 0.2, 0.018, 0.35, 0.2)
    folds.add((0.06, 0.0), -14, 0.5, 0.032, 0.12 + 0.35 * slack)
    folds.add((rng.normal(0, 0.03), arm.elbow + 0.1), 12, 0.45, 0.03, 0.4 * slack)
    for offset in np.linspace(-1, 1, 4):
        start = (-1.2 * edge, arm.elbow + 0.08 * offset + rng.normal(0, 0.015))
        folds.add(start, 90 - 38 * offset + rng.normal(0, 8), 0.29, 0.023, 0.36 + 0.2 * bend, 0.25 * offset)
    for way, above in zip((1, -1, 1), (0.3, 0.19, 0.13), strict=True):
        folds.add(
            (1.3 * edge * way, arm.wrist - above), -way * rng.uniform(60, 80), 0.3, 0.021, 0.32, rng.normal(0, 0.25)
        )
    return folds
