"""A garment's outline and proportions, in its invisible wearer's torso coordinates."""

from collections.abc import Hashable
from functools import cached_property
from typing import Any

import numpy as np
from cachetools import LRUCache
from scipy.ndimage import gaussian_filter1d, median_filter

from sartor.arrays import (
    Array,
    blur,
    convex,
    grow,
    large_pieces,
    pick,
    row_ends,
    shrink,
    unit,
)
from sartor.drape.cutout import SHEET, Cutout, across_of
from sartor.drape.fabric import Fabric, fabric_of
from sartor.drape.panel import Sheet
from sartor.drape.sleeve_outline import SleeveOutline, traced_sleeve
from sartor.drape.tubes import ARMPIT
from sartor.fit import SAME
from sartor.measure.arms import SHOULDER_RADIUS
from sartor.measure.scene import disc
from sartor.perception.garment import Garment
from sartor.skeleton import SIDE_SIGN, SIDES

# The invisible wearer, in torso lengths.
TIP_LEVEL = -0.055
TIPS = 0.745  # across the shoulders
JOINT = np.array([0.335, 0.0])  # the left shoulder's
TIP_TO_JOINT = np.array([-0.025, 0.075])
HIP = 0.19  # from the middle
ARM = 1.11  # a mannequin draws a sleeve out
LEAST_COAT_SLEEVE, SLEEVES_SAY = 0.5, 0.5  # and their share in its scale
FLAT_BODY, FLAT_SLEEVE = 0.88, 0.72  # a tube that lies flat is wider than it is when worn
# Of what a top is wider below this level, the share that a mannequin's hips stretched it by, and the most.
CHEST_LEVEL, BY_HIPS, MOST_BY_HIPS = 0.4, 0.6, 0.07
NECK_LEVEL = -0.15
COLLAR_LEVEL, MOST_LIFT = -0.225, 0.09  # the top of a collar that is worn, and how much lower it may lie in a photo
LOWEST_NECKLINE = 0.2  # straps that would let it hang lower are shortened
OFF_SHOULDER = (-0.025, 0.075)  # a top that starts below the first level is worn from the second
STRAPS_LEVEL, WIDEST_STRAPS = 0.03, 0.11  # where they are measured, and their width together
OVER_FRONT, SIDE_MARGIN = 0.008, 0.09  # the area of a folded sleeve on the front, this far in from its sides
SEEN_WIDTH = 0.12  # the least of a sleeve that faces the camera
PAIRED = 0.75  # of the longer sleeve: one that shows less is tucked under, or out of the picture
WORN_LENGTH = 1.04  # on a real wearer, for each torso length of the invisible one
SLEEVE_RISE = 0.03  # a sleeve that is worn goes round the shoulder, and ends this much higher
# A photo taken at home is slanted, or the garment crumpled, so lengths in it are drawn toward the usual ones.
FLAT_SLEEVES = ((0.0, 0.17, 0.3, 0.53, 0.7, 0.8), (0.0, 0.21, 0.29, 0.43, 0.72, 1.0))  # seen, and the share of the arm
USUAL_HEM, HEM_DOUBT = 0.1, 0.45  # and the share that is made up of what a flat top lacks of it
SAME_SHOULDER = 0.5  # a strap that sits a little further in changes the cover this much
LEAST_AREA = 0.1  # square torso lengths
LEAST_SLEEVE_AREA, LARGEST_HOLE = 0.008, 0.03  # square torso lengths
GUSSET = (0.15, 0.12)  # torso lengths from the middle, and how far a hem dips within them
BRIEFS = 0.12  # torso lengths: the height of a bodysuit's, at the side
UNEVEN = 0.1  # torso lengths: a hem that slants less than this only lay askew
RIDGE_SLACK = 0.045  # torso lengths: cloth that comes this near the top of the shoulder goes over it
REMEMBERED_BLOCKS = 2


def opened_neck(cloth: Array, sheet: Sheet) -> Array:
    """`cloth` without the islands in its neck opening, which are the inside of the back taken for the front."""
    gap = ~cloth & (sheet.y[:, None] < 0.35) & (np.abs(sheet.x) < 0.16)
    gap = shrink(gap | (np.abs(sheet.x) >= 0.16), 0.008 * sheet.density) & gap
    opened = cloth & ~np.logical_or.accumulate(gap[::-1])[::-1]
    return (
        cloth
        if (opened == cloth).all()
        else opened & grow(shrink(opened, 0.003 * sheet.density), 0.003 * sheet.density + 1.5)
    )


def _by_coat_sleeves(garment: Garment, scale: float) -> float:
    """A coat's shoulders are padded, which makes its `scale` too large, but its sleeves end at the wrists."""
    points = garment.wearer
    if garment.kind != "coat" or "left_cuff" not in points:
        return scale
    arm = float(np.mean([np.linalg.norm(points[f"{side}_cuff"] - points[f"{side}_tip"]) for side in SIDES]))
    return scale + SLEEVES_SAY * min(arm / ARM - scale, 0) * (arm > LEAST_COAT_SLEEVE * scale)


class Pattern(Cutout):
    def __init__(self, garment: Garment) -> None:
        left, right = (
            np.array([garment.wearer[f"{side}_{name}"] for name in ("neck", "tip", "armpit", "hip")]) for side in SIDES
        )
        middles, across = (left + right) / 2, across_of(garment.chance("front") > 0.5, unit((left - right)[:3].sum(0)))
        down = np.array([-across[1], across[0]])
        # The head's hips know the garment's cut, and its shoulders are the steadier of the two.
        by_hips, by_shoulders = (
            (middles[3] - middles[1]) @ down / (1 - TIP_LEVEL),
            (left[1] - right[1]) @ across / TIPS,
        )
        scale = max(float(0.35 * by_hips + 0.65 * by_shoulders), 1.0)
        scale = _by_coat_sleeves(garment, scale)
        origin = middles[1] + ((middles[:3] - middles[1]) @ across).mean() * across - TIP_LEVEL * scale * down
        super().__init__(garment, origin, across, scale)
        self.wearer = {name: self._located(point) for name, point in garment.wearer.items()}
        if slack := self._slack_in_straps() or -self._drop_off_shoulders():
            garment = garment.all_outside() if slack < 0 else garment  # it has no neck to look into
            super().__init__(garment, origin + slack * scale * down, across, scale)
            for side in SIDES:
                self.wearer[f"{side}_armpit"][1] = max(self.wearer[f"{side}_armpit"][1] - slack, ARMPIT)
        self.blocks: LRUCache[Hashable, Any] = LRUCache(REMEMBERED_BLOCKS)

    def _slack_in_straps(self) -> float:
        """A camisole is shown with its straps let out."""
        across, down = SHEET.points[None, SHEET.row(STRAPS_LEVEL)], SHEET.points[None, :, SHEET.shape[1] // 2]
        straps = (self.chance_at(across, "front", "left_sleeve", "right_sleeve") > 0.5).sum() / SHEET.density
        depth = SHEET.y[((self.chance_at(down, "front")[0] > 0.5) & (SHEET.y > 0)).argmax()]
        return float(np.clip(depth - LOWEST_NECKLINE, 0, 0.2)) if straps < WIDEST_STRAPS else 0.0

    def _drop_off_shoulders(self) -> float:
        """A top with no slope to its shoulders is worn below them, and lower than the head puts it."""
        if not self.garment.is_pressed:
            return 0.0
        points = SHEET.points[:, np.abs(SHEET.x) < JOINT[0]]
        cloth = self.chance_at(points, "front", "left_sleeve", "right_sleeve") > 0.5
        highest = float(np.quantile(SHEET.y[cloth.argmax(0)], 0.1))
        return max(OFF_SHOULDER[1] - highest, 0) if highest > OFF_SHOULDER[0] else 0.0

    @cached_property
    def fabric(self) -> Fabric:
        return fabric_of(self)

    def _mask(self, *regions: str) -> Array:
        mask = blur(self.chance_at(SHEET.points, *regions), 0.7) > 0.5
        return large_pieces(mask, 0.15 * mask.sum())

    @cached_property
    def front(self) -> Array:
        """With what folded sleeves hide of it."""
        return self._mask("front") | np.any([self._trunk & self._sleeve_masks[side] for side in self.folded], 0)

    @cached_property
    def _sleeve_masks(self) -> dict[str, Array]:
        return {side: self._mask(f"{side}_sleeve") for side in SIDES}

    @cached_property
    def _trunk(self) -> Array:
        """The front's convex hull, below the armpits."""
        return convex(self._mask("front") & (SHEET.y[:, None] > self.armpit_level - 0.1))

    @cached_property
    def folded(self) -> list[str]:
        """The sides whose sleeve is bent at the elbow, and lies across the front."""
        middle = shrink(self._trunk, SIDE_MARGIN * SHEET.density)
        return [
            side for side, mask in self._sleeve_masks.items() if (mask & middle).sum() > OVER_FRONT * SHEET.density**2
        ]

    @cached_property
    def outside(self) -> Array:
        cloth = self._mask("front", "left_sleeve", "right_sleeve")
        return opened_neck(self.without_holes(cloth, SHEET.points, SHEET.density), SHEET)

    def without_holes(self, cloth: Array, points: Array, density: float) -> Array:
        """A patch of the front that was taken for the inside is lace, or a print."""
        return cloth | (~large_pieces(~cloth, LARGEST_HOLE * density**2) & (self.chance_at(points, "background") < 0.5))

    @cached_property
    def top(self) -> Array:
        """The cloth's upper edge at each of SHEET.x."""
        return np.where(self.outside.any(0), SHEET.y[self.outside.argmax(0)], 1.0)

    @cached_property
    def is_bodysuit(self) -> bool:
        """What hangs to a narrow point is a gusset."""
        lowest = SHEET.origin[1] + row_ends(self._mask("front", "inside").T)[1] / SHEET.density
        left, middle, right = np.interp([-GUSSET[0], 0, GUSSET[0]], SHEET.x, lowest)
        return bool(middle - max(left, right) > GUSSET[1])

    @cached_property
    def bottom(self) -> Array:
        """A bodysuit's briefs go inside the trousers, and are left out."""
        edge = SHEET.origin[1] + row_ends(self.front.T)[1] / SHEET.density
        sides = float(np.mean(np.interp([-HIP, HIP], SHEET.x, edge)))
        return np.minimum(edge, max(sides - BRIEFS, 0)) if self.is_bodysuit else edge

    @cached_property
    def armpit_level(self) -> float:
        return float(np.mean([self.wearer[f"{side}_armpit"][1] for side in SIDES]))

    def edge(self, side: str, y: Array) -> Array:
        """The side seam's x, held steady where the hem rounds it off."""
        return np.interp(y, SHEET.y, self._edges[side])

    @property
    def tips(self) -> float:
        return float(self.wearer["left_tip"][0] - self.wearer["right_tip"][0])

    @property
    def widths(self) -> tuple[Array, Array]:
        """Levels, and the garment's width at each when it is worn."""
        widths = self._edges["left"] - self._edges["right"]
        if self.kind.flare:  # the sides of a flat skirt end above the middle of its hem, and go on widening
            corner, run = (
                int(np.flatnonzero(np.abs(widths - widths[-1]) > 0.01).max(initial=0)),
                int(0.25 * SHEET.density),
            )
            slope = max(widths[corner] - widths[max(corner - run, 0)], 0) / run
            widths = widths + slope * np.maximum(np.arange(len(widths)) - corner, 0) * (SHEET.y[corner] > 1)
        elif self.garment.is_pressed:
            widths = widths - np.clip(BY_HIPS * (widths - np.interp(CHEST_LEVEL, SHEET.y, widths)), 0, MOST_BY_HIPS)
        return SHEET.y, widths * (FLAT_BODY if self.garment.lies_flat else 1)

    def sleeve_widths(self, outline: SleeveOutline) -> Array:
        """When it is worn. The bumps in a flat sleeve's outline are only how it fell."""
        if not self.garment.lies_flat:
            return outline.width
        within = (outline.along > 0.1) & (outline.along < max(outline.length, 0.2))
        taper, width = np.polyfit(outline.along[within], outline.width[within], 1)
        even = width + taper * outline.along[within].mean()
        even += np.clip(taper, -0.15, 0) * (outline.along.clip(0, 1.1) - outline.along[within].mean())
        return FLAT_SLEEVE * even

    @cached_property
    def _edges(self) -> dict[str, Array]:
        edges = {}
        for side, ends in zip(SIDES, row_ends(self.front)[::-1], strict=True):
            x = SHEET.origin[0] + ends / SHEET.density
            level = self.hem(side) + 1
            corner = np.interp(0.88 * np.interp(level - 0.2, SHEET.y, x), SHEET.x, self.bottom)
            first, last = SHEET.row(self.armpit_level + 0.02), SHEET.row(np.clip(corner, level - 0.2, level) - 0.03)
            x = x[np.clip(np.arange(len(x)), min(first, last), last)]
            edges[side] = gaussian_filter1d(median_filter(x, 15), 0.025 * SHEET.density)
        return edges

    def hem(self, side: str) -> float:
        return float(np.interp(SIDE_SIGN[side] * HIP, SHEET.x, median_filter(self.bottom, 9))) - 1

    def ridge(self, side: str, shares: Array) -> tuple[Array, Array]:
        """Points on top of the shoulder, from the neck (0) to its tip (1), and whether the cloth reaches each."""
        neck, tip = self.wearer[f"{side}_neck"], self.wearer[f"{side}_tip"]
        points = neck + shares[:, None] * (tip - neck)
        gaps = np.interp(points[:, 0], SHEET.x, self.top) - points[:, 1]
        return points, gaps

    @cached_property
    def collar_tops(self) -> dict[str, Array]:
        """The highest point of a collar on each side of the neck."""
        if self.garment.collar != "collar":
            return {}
        tops = {}
        for side, sign in SIDE_SIGN.items():
            x = sign * np.arange(0.05, 0.17, 1 / SHEET.density)
            top = np.interp(x, SHEET.x, self.top)
            level = np.clip(top.min(), COLLAR_LEVEL - 0.05, COLLAR_LEVEL + MOST_LIFT)
            tops[side] = np.array([x[top < top.min() + 0.012].mean(), level])
        return tops

    @property
    def collar_lift(self) -> float:
        """With no neck in it a collar sinks, and takes the cloth round it along."""
        return float(np.mean([top[1] - COLLAR_LEVEL for top in self.collar_tops.values()] or 0))

    @cached_property
    def neck_depth(self) -> float:
        return float(np.sort(self.top[np.abs(SHEET.x) < 0.06])[-2]) - self.collar_lift

    @cached_property
    def neck_ends(self) -> dict[str, Array]:
        """Where the neckline meets the top of each shoulder, or stops rising."""
        ends = {}
        for side in SIDES:
            x = SIDE_SIGN[side] * np.arange(0.1, 0.38, 1 / SHEET.density)
            neck, tip = self.wearer[f"{side}_neck"], self.wearer[f"{side}_tip"]
            top = np.interp(x, SHEET.x, self.top)
            over = top < np.interp(np.abs(x), np.abs([neck[0], tip[0]]), [neck[1], tip[1]]) + RIDGE_SLACK
            index = over.argmax() if over.any() else len(x) - 1
            ends[side] = np.array([x[index], top[index]])
        return ends

    @cached_property
    def sleeves(self) -> dict[str, SleeveOutline]:
        """Where one is folded or hidden the other serves for both. Of two folded ones, only the upper arms are used."""
        masks = self._sleeve_masks
        if sum(mask.sum() for mask in masks.values()) < 2 * LEAST_SLEEVE_AREA * SHEET.density**2:
            return {}
        traced = {}
        for side, sign in SIDE_SIGN.items():
            joint, armpit = self.wearer[f"{side}_tip"] + TIP_TO_JOINT * [sign, 1], self.wearer[f"{side}_armpit"]
            mask = masks[side]
            if side in self.folded:
                mask = mask & (SHEET.y[:, None] < armpit[1] + 0.1) & (sign * SHEET.x > 0.25)
            if mask.sum() > 50:
                traced[side] = traced_sleeve(mask, self.outside, SHEET, joint, armpit)
        if not traced:
            return {}
        # By area too, as one that hung edge on shows little of its cloth.
        shown = {
            side: min(sleeve.length, masks[side].sum() / SHEET.density**2 / SEEN_WIDTH)
            for side, sleeve in traced.items()
        }
        best = max(shown, key=shown.__getitem__)
        return {side: traced[side if shown.get(side, 0) > PAIRED * shown[best] else best] for side in SIDES}

    @property
    def is_whole(self) -> bool:
        """Whether it has the shoulders, the width and the length of something that can be worn."""
        if self.tips < 0.3 or self.front.sum() < LEAST_AREA * SHEET.density**2:
            return False
        return self.own["hem_left"] > -0.85 and bool(np.interp(0.35, *self.widths) > 0.25)

    def changes(self, fit: dict[str, float]) -> dict[str, float]:
        """What must be set to get `fit`. An edge that is nearly right already keeps its own shape."""
        slack = {name: SAME_SHOULDER if name.startswith("shoulder") else SAME for name in fit}
        return {name: value for name, value in fit.items() if abs(value - self.own[name]) > slack[name]}

    @cached_property
    def own(self) -> dict[str, float]:
        """The fit that the garment has on its invisible wearer."""
        hems = {side: WORN_LENGTH * (1 + self.hem(side) - NECK_LEVEL) + NECK_LEVEL - 1 for side in SIDES}
        if abs(hems["left"] - hems["right"]) < UNEVEN:
            hems = dict.fromkeys(SIDES, (hems["left"] + hems["right"]) / 2)
        seen = float(np.mean([sleeve.length for sleeve in self.sleeves.values()] or 0))
        sleeve = max(seen - SLEEVE_RISE, 0) / ARM
        if self.garment.lies_flat:
            hems = {side: hem + HEM_DOUBT * max(USUAL_HEM - hem, 0) for side, hem in hems.items()}
            # It is a wide top that makes its own sleeves look short, and a dress is cut closer.
            drawn = float(np.interp(seen, *FLAT_SLEEVES))
            sleeve = min(drawn, seen / ARM + SLEEVE_RISE) if self.garment.kind == "dress" else drawn
        values = {
            "neck_depth": WORN_LENGTH * self.neck_depth,
            "neck_width": float(self.neck_ends["left"][0] - self.neck_ends["right"][0]) / (2 * JOINT[0]),
            "sleeve": 1.0 if sleeve > self.kind.to_wrist or len(self.folded) == len(SIDES) else sleeve,
        }
        for side in SIDES:
            points = disc(JOINT * SIDE_SIGN[side], SHOULDER_RADIUS)
            below_ridge = points[points[:, 1] > TIP_LEVEL + 0.01]
            values |= {
                f"hem_{side}": hems[side],
                f"shoulder_{side}": float(pick(self.outside, SHEET.pixels(below_ridge)).mean()),
            }
        return values | self.garment.fit
