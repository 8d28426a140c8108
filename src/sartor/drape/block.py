"""A garment on one body before any edge is cut. It is slow to make, and serves many fits."""

import math
from weakref import proxy

import numpy as np
from cachetools import LRUCache

from sartor.arrays import Array
from sartor.drape import yoke
from sartor.drape.cloth import Cloth
from sartor.drape.cutting import front_panel
from sartor.drape.form import Form, Styling
from sartor.drape.hanging import hang_sleeve, hang_torso
from sartor.drape.hemming import hem_levels
from sartor.drape.lace import has_lace, over_skin, with_keyholes
from sartor.drape.length import swatch
from sartor.drape.panel import Panel
from sartor.drape.pattern import NECK_LEVEL, WORN_LENGTH, Pattern
from sartor.drape.recut import Trimmings, binding
from sartor.drape.sleeves import made_sleeve, resting_points
from sartor.drape.tubes import (
    bunched,
    collared,
    gripping,
    ridge_level,
    seam,
    sleeve_tube,
    squared_off,
    torso_tube,
    tucked,
)
from sartor.fit import SAME
from sartor.kinds import SEAT
from sartor.measure.arms import SHOULDER_RADIUS
from sartor.skeleton import SIDES

MOST_STRETCH, MOST_SLANT = 1.06, 1.15
CAP_SLEEVE = 0.2  # torso lengths
PAST_HEM = 0.06  # torso lengths. Trousers that are wide further down do not hold a top out
USUAL_EASE = 0.12
LENGTH_STEP = 0.25  # torso lengths by which a block grows for a longer hem
LARGE_DENSITY = 900  # pixels to a torso length. Such a block takes about 50 MB


def block_for(
    pattern: Pattern, form: Form, styling: Styling, density: float, hems: list[float], sleeved: bool
) -> "Block":
    own = pattern.own["hem_left"]
    longest = own + LENGTH_STEP * math.ceil(max(max(hems) - own - SAME, 0) / LENGTH_STEP)
    waist, skirted = max(hems) if styling.tucked else None, min(hems) > SEAT
    cut = density, longest, waist, sleeved, skirted
    if (key := (form, repr(styling), cut)) not in pattern.blocks:
        forget_large_blocks(pattern)
        pattern.blocks[key] = Block(pattern, form, styling, *cut)
    return pattern.blocks[key]


def forget_large_blocks(pattern: Pattern) -> None:
    """Only the last one is kept, for its next fit."""
    for key in [key for key, block in pattern.blocks.items() if block.front.sheet.density > LARGE_DENSITY]:
        del pattern.blocks[key]


class Block:
    def __init__(
        self,
        pattern: Pattern,
        form: Form,
        styling: Styling,
        density: float,
        longest: float,
        waist: float | None,
        sleeved: bool,
        skirted: bool,
    ) -> None:
        """It reaches past the hem `longest`, and is drawn in at a `waist`."""
        # Weakly, as the pattern holds its blocks: their pictures are freed with it, and wait for no collector.
        self.pattern, self.body, self.skeleton, self.styling = proxy(pattern), form.body, form.skeleton, styling
        bottom = 1.25 * (1.2 + longest)  # with cloth to spare
        self.tube, self.size = torso_tube(
            self.body, bottom, pattern.tips, pattern.widths, sleeved, styling, pattern.kind
        )
        self.tube = collared(self.tube, pattern.garment.collar)
        self._neck = self.size * float(np.mean([abs(end[0]) for end in pattern.neck_ends.values()]))
        if sleeved:
            self.tube = squared_off(self.tube, self.body, self._neck)
        if waist is not None:
            waist = (1 + waist) * self.skeleton.torso / self.body.scale
            self.tube = tucked(self.tube, waist)
        over = form.lower_body & (self.skeleton.grid(form.lower_body.shape)[1] < 1 + longest + PAST_HEM)
        self.cloth = hang_torso(self.body, self.tube, over, skirted, pattern.kind.softness, waist, form.presses)
        self.chest = [float(self.cloth.place_at(self.skeleton.at(0, level))[1]) for level in yoke.CHEST_LEVELS]
        front = front_panel(pattern, self.tube, self.size, self._tallness(), seam(self.body), density)
        self._skin = form.skin if form.skin is not None and has_lace(pattern) else None
        if self._skin is not None:
            front = over_skin(front, pattern.fabric.colour, self._skin, self.chest[0])
        elif form.skin is not None:
            front = with_keyholes(front, pattern, form.skin)
        self.front = yoke.taken_up(front, yoke.own_neckline(front, self.tube)[0].depth, self.chest[0] - 0.012)
        self.neckline, self.has_shoulders = yoke.own_neckline(self.front, self.tube)
        self.trimmings = Trimmings(
            swatch(self.front, (0.3, hem_levels(self.front)[0] - 0.08)),
            binding(self.front, self.neckline.half_width),
        )
        self._sleeves: LRUCache[object, tuple[Cloth, Panel, Array]] = LRUCache(len(SIDES))

    def _tallness(self) -> float:
        """The scale down the garment that best brings it to its own length, without a visible stretch."""
        hem = float(np.mean([self.pattern.own[f"hem_{side}"] for side in SIDES]))
        ridge = float(ridge_level(self.tube, np.array(0.2)))
        needed = (self.cloth.place_at(self.skeleton.at(0, 1 + hem))[1] - ridge) * WORN_LENGTH / (1 + hem - NECK_LEVEL)
        # Cloth that is too short for its kind, or for the hem that it had on a wearer, was seen at a slant.
        shown = WORN_LENGTH * (1 + np.mean([self.pattern.hem(side) for side in SIDES]) - NECK_LEVEL)
        slant = np.clip((1 + max(hem, self.pattern.kind.shortest) - NECK_LEVEL) / shown, 1, MOST_SLANT)
        return float(slant * np.clip(needed, self.size / MOST_STRETCH, self.size * MOST_STRETCH))

    def sleeve(self, side: str, cuff: float, off_shoulder: bool) -> tuple[Cloth, Panel, Array]:
        """With the place of each of the panel's pixels on the resting body. With no `cuff`, it is a plain cap."""
        if (key := (side, cuff, off_shoulder)) not in self._sleeves:
            self._sleeves[key] = self._made_sleeve(*key)
        return self._sleeves[key]

    def _made_sleeve(self, side: str, cuff: float, off_shoulder: bool) -> tuple[Cloth, Panel, Array]:
        length, density, styling = cuff or CAP_SLEEVE, self.front.sheet.density, self.styling
        outline = self.pattern.sleeves.get(side) if cuff else None
        fullness = (1 + styling.eases.get("chest", USUAL_EASE)) / (1 + USUAL_EASE)
        tube, panel = made_sleeve(
            self.pattern, self.body, side, outline, length, self.size, self.trimmings.cloth, density, fullness
        )
        if self._skin is not None:
            panel = over_skin(panel, self.pattern.fabric.colour, self._skin)
        if (ease := styling.ease if styling.sleeve_ease is None else styling.sleeve_ease) is not None:
            tube = sleeve_tube(self.body, side, length, None, ease)
        if styling.pushed_up:
            tube = bunched(tube, length)
        pushed_to = length if styling.pushed_up else None
        worn = gripping(tube, 1.5 * SHOULDER_RADIUS) if off_shoulder else squared_off(tube, self.body, self._neck)
        cloth = hang_sleeve(self.body, side, worn, pushed_to, self.pattern.kind.softness)
        return cloth, panel, resting_points(tube, panel)
