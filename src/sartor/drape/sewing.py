"""Make the garment for one body and one fit: each edge is put where the picture's own joints say it belongs."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from sartor.arrays import Array, blur, pick
from sartor.body.model import MARKS, SEEN_OFFSETS
from sartor.drape import yoke
from sartor.drape.block import block_for
from sartor.drape.cloth import Cloth
from sartor.drape.form import AS_CUT, Form, Styling
from sartor.drape.hemming import hem_levels, hemmed, levelled
from sartor.drape.panel import Panel
from sartor.drape.pattern import Pattern
from sartor.drape.pockets import caught
from sartor.drape.recut import Recut, recut_panel
from sartor.drape.sleeves import cuff_distance
from sartor.drape.tubes import NECK_BASE, seam
from sartor.drape.tucking import gathered_in_front, tucked_in
from sartor.kinds import SEAT
from sartor.skeleton import SIDE_SIGN, SIDES

LEAST_SLEEVE = 0.03  # of the arm; anything shorter is no sleeve
NEEDS_CAP = 0.6  # to cover more of a shoulder than this, a sleeveless top gets a cap
BARE, OFF_SHOULDER = 0.25, 0.1  # the cover of a shoulder, and the least depth of a neckline between two such
PAST_NECKLINE = 0.01  # torso lengths of skin that show past its ends, on the slope of the shoulders
ARM_SLOPE, UNDER_ARM = 0.35, 1.2  # down for each unit across: of a sleeve's top, and of the chest's lining
TUCKED_AWAY = 0.12  # torso lengths of cloth, at the least, below a waistband


@dataclass(frozen=True)
class Piece:
    cloth: Cloth
    panel: Panel


@dataclass(frozen=True)
class Sewn:
    trunk: tuple[Piece, ...]  # one piece, or a trouser leg for each side
    sleeves: dict[str, Piece]
    cuffs: dict[str, float]  # how far along each resting arm the sleeve reaches; 0 with none
    has_plain_back: bool = False

    @property
    def torso(self) -> Piece:
        return self.trunk[0]


def sew(
    pattern: Pattern,
    form: Form,
    asked: dict[str, float],
    density: float,
    styling: Styling = AS_CUT,
    own: dict[str, float] | None = None,
) -> Sewn:
    """`density` is the panels' pixels to a torso length. `own` is the garment's fit, if not that of its pattern."""
    return _Sewing(pattern, form, asked, density, styling, own or pattern.own).finished()


class _Sewing:
    def __init__(
        self,
        pattern: Pattern,
        form: Form,
        asked: dict[str, float],
        density: float,
        styling: Styling,
        own: dict[str, float],
    ) -> None:
        self.pattern, self.body, self.skeleton, self.asked = pattern, form.body, form.skeleton, asked
        self.form, self.styling, fit = form, styling, own | asked
        self.hems = {side: fit[f"hem_{side}"] for side in SIDES}
        sleeved = fit["sleeve"] > LEAST_SLEEVE
        self.cuffs = {side: sleeved * cuff_distance(self.body, self.skeleton, side, fit["sleeve"]) for side in SIDES}
        self.with_sleeve = [side for side in SIDES if sleeved or asked.get(f"shoulder_{side}", 0) > NEEDS_CAP]

        self.block = block = block_for(
            pattern, form, styling, density, list(self.hems.values()), bool(self.with_sleeve)
        )
        self.tube, self.front, self.trimmings = block.tube, block.front, block.trimmings
        self.cloth = block.cloth
        self.own_neckline, self.has_shoulders = block.neckline, block.has_shoulders

    def finished(self) -> Sewn:
        recut, neckline, front = Recut(), self._neckline(), self.front
        if neckline != self.own_neckline:
            yoke.recut_neckline(recut, self.tube, self.own_neckline, neckline, self.has_shoulders)
        for side in SIDES:
            armhole = yoke.armhole(self.tube, SIDE_SIGN[side])
            if self.cuffs[side] and side not in self.pattern.sleeves:
                recut.added.append(
                    yoke.closed_armhole(
                        SIDE_SIGN[side], max(neckline.half_width, self.own_neckline.half_width), self._sleeve_top
                    )
                )
            elif side not in self.with_sleeve and self.pattern.sleeves:
                recut.removed.append(armhole)
            elif side not in self.with_sleeve:  # the garment's own armhole keeps its binding
                front = replace(
                    front, cover=front.cover * blur(~armhole(front.sheet.points), 0.004 * front.sheet.density)
                )
            if (share := self.asked.get(f"shoulder_{side}")) is not None:
                joint = self.body.arm(side).shoulder + SEEN_OFFSETS[MARKS.index(f"{side}_shoulder")]
                yoke.recut_shoulder(recut, self.tube, joint[:2], neckline, self._worn, share)
        exact = any(name.startswith("hem") for name in self.asked)
        with ThreadPoolExecutor(1) as pool:
            sewn = pool.map(lambda side: self._sleeve(side, recut), self.with_sleeve)
            front = self._hemmed(front, exact)
            front = recut_panel(front, front.sheet.points, replace(recut, lined=self._chest()), self.trimmings)
            sleeves = dict(zip(self.with_sleeve, sewn, strict=True))
        # A hem that was asked for stays where it was asked.
        free = (
            not (exact or self.pattern.kind.has_pockets or min(self.hems.values()) > SEAT)
            and self.styling.front_tuck is None
        )
        cloth = caught(self.cloth, hem_levels(front)[1], self.form) if free else self.cloth
        if self.styling.front_tuck is not None:
            cloth = gathered_in_front(cloth, self.skeleton, self.styling.front_tuck)
        return Sewn((Piece(cloth, front),), sleeves, self.cuffs, self.pattern.fabric.has_placed_print)

    def _hemmed(self, front: Panel, exact: bool) -> Panel:
        if self.styling.tucked:  # its own band goes out of sight
            inside = {side: max(hem + TUCKED_AWAY, self.pattern.own[f"hem_{side}"]) for side, hem in self.hems.items()}
            front = hemmed(front, self.cloth, self.skeleton, inside, exact)
            return tucked_in(front, self.cloth, self.skeleton, list(self.hems.values()), None)
        if self.pattern.kind.flare:
            front = levelled(front, float(self.tube.edge(hem_levels(front)[1])))
        front = hemmed(front, self.cloth, self.skeleton, self.hems, exact)
        if (waist := self.styling.front_tuck) is None:
            return front
        return tucked_in(front, self.cloth, self.skeleton, [waist, waist], hem_levels(front)[1])

    @cached_property
    def _sleeve_top(self) -> float:
        """An off-the-shoulder top's sleeves start at its neckline."""
        by_seam = np.abs(np.abs(self.front.sheet.x) - seam(self.body) + 0.03) < 0.03
        return -1.0 if self.has_shoulders else float(np.median(self.front.top_edge[by_seam]))

    def _worn(self, points: Array) -> Array:
        on_sleeve = any(self.cuffs.values()) & (points[..., 1] > self._sleeve_top)
        on_front = pick(self.front.cover, self.front.sheet.pixels(points)) > 0.5
        return np.where(np.abs(points[..., 0]) > seam(self.body), on_sleeve, on_front)

    def _chest(self) -> yoke.Zone:
        top, bottom = self.block.chest

        def zone(points: Array) -> Array:
            # It runs on round the sides, where a corner would show in a deep armhole.
            past = np.maximum(np.abs(points[..., 0]) - yoke.CHEST_HALF_WIDTH, 0)
            return (points[..., 1] > top + UNDER_ARM * past) & (points[..., 1] < bottom)

        return zone

    def _neckline(self) -> yoke.Neckline:
        neckline, skeleton = self.own_neckline, self.skeleton
        neckline = replace(neckline, depth=min(neckline.depth, self.block.chest[0] - 0.005))
        if all(self.asked.get(f"shoulder_{side}", 1) < BARE for side in SIDES):  # nothing holds a high neck up
            neckline = replace(neckline, depth=max(neckline.depth, OFF_SHOULDER))
        if "neck_depth" in self.asked:
            middle, depth = self.cloth.place_at(skeleton.at(0, self.asked["neck_depth"]))
            # A V is deepest at its point, which on a turned body is off the line between the joints.
            neckline = replace(neckline, depth=float(depth), middle=float(np.clip(middle, -0.02, 0.02)))
        if "neck_width" in self.asked:
            # The neckline ends on the ring of the tube that is as wide in the picture as was asked.
            rings = (self.tube.levels > NECK_BASE - 0.05) & (self.tube.levels < 0.05)
            seen = np.maximum.accumulate(np.ptp(skeleton.locate(self.cloth.points[rings, :, :2])[..., 0], axis=1))
            wanted = self.asked["neck_width"] * skeleton.shoulder_width / skeleton.torso - PAST_NECKLINE
            half = float(np.interp(wanted, seen, self.tube.edge(self.tube.levels[rings])))
            # A wide neckline cannot be higher at the front than where it crosses the shoulders.
            depth = neckline.depth if "neck_depth" in self.asked else max(neckline.depth, 0.5 * half - 0.17)
            neckline = replace(neckline, half_width=half, depth=depth)
        return neckline

    def _sleeve(self, side: str, recut: Recut) -> Piece:
        """Without a cuff, the sleeve is only what `recut` adds over the shoulder."""
        off_shoulder = not self.has_shoulders if (share := self.asked.get(f"shoulder_{side}")) is None else share < BARE
        cloth, panel, points = self.block.sleeve(side, self.cuffs[side], off_shoulder)
        on_arm = panel.cover
        # The resting arm is raised, so an edge that is level when it hangs slopes up along it.
        top = self._sleeve_top - ARM_SLOPE * np.maximum(np.abs(points[..., 0]) - seam(self.body), 0)
        panel = replace(panel, cover=on_arm * bool(self.cuffs[side]) * blur(points[..., 1] > top, 1))
        panel = recut_panel(panel, points, recut, self.trimmings)
        return Piece(cloth, replace(panel, cover=np.minimum(panel.cover, on_arm)))
