"""Take a garment off the person in its photo: the drape run backward, which gives a product photo."""

from dataclasses import dataclass, replace
from itertools import product

import numpy as np
from scipy.ndimage import gaussian_filter1d, maximum_filter1d, median_filter

from sartor.arrays import (
    Array,
    as_bytes,
    blur,
    connected_to,
    distance_to,
    extended,
    grow,
    in_frame,
    large_pieces,
    local_mean,
    mix,
    pick,
    remap,
    shrink,
    smoothstep,
    spread,
    strongest,
    tiled,
    unit,
)
from sartor.body.raster import rasterise
from sartor.drape.cloth import facing_faces, grid_normals, on_trunk
from sartor.drape.hanging import hang_sleeve
from sartor.drape.panel import Panel, Sheet
from sartor.drape.pattern import LEAST_AREA, UNEVEN
from sartor.drape.sleeves import cuff_distance
from sartor.drape.stance import Stance
from sartor.drape.tubes import ARMPIT, NECK_BASE, Tube, ridge_level, seam, sleeve_tube, torso_tube
from sartor.drape.wearer import Wearer
from sartor.errors import SartorError
from sartor.images import Photo
from sartor.kinds import KINDS, kinds_named
from sartor.measure import Scene, measure_all
from sartor.perception.garment import BACKDROP, Garment
from sartor.perception.layouts import GARMENT
from sartor.perception.legwear import skirt_end
from sartor.skeleton import SIDE_SIGN, SIDES, other_side

# In torso lengths.
DENSITIES = (250, 900)  # pixels of the product photo
OUTWARD = np.arange(-0.03, 0.3, 0.005)  # where the cloth's edge is sought, from the body's
MOST_LOOSE = {"top": 0.12, "dress": 0.3}
MOST_LOOSE_SLEEVE = 0.06
SHADOW_RIM = 0.03  # round an arm or hair, where the cloth is in their shadow
STRAP, SHOULDER_TOP = 0.02, -0.08  # the width of a thin one, and the level up to which it is sought
STRAP_FEET = np.array([0, 0.02, -0.02, 0.04, 0.06])  # from the cloth's highest point
BARE_SHOULDER = (0.14, 0.04)  # along the arm, as a share of it, and outward
ARMHOLE = (0.34, 0.27)  # the outer end of the deepest one
HELD_UP = 0.03  # cloth that rises above this level must have straps
STRAP_CONTRAST, PLAIN = 0.12, 0.13  # on a scale of 0 to 1
SHADOW = (0.06, 0.4)  # how much darker one is, on the same scale
UNTUCKED = -0.02  # the highest hem of a top that meets its wearer's trousers, and so may go on inside them
SCRAP = 0.004  # square
GATHERS, ARMPIT_SHADOW = 0.08, 0.075  # above a waistband and round an armpit, where worn cloth is bunched
MOTIF = (0.3, 0.25)  # the level and the half width of one on the chest
FACING = -0.25  # the z of a normal: cloth that is turned further away is too foreshortened to use
LEAST_SLEEVE = 0.06  # of the arm
MOSTLY_PLAIN, UNMARKED = 0.78, 0.3  # of the cloth
PRINT_GAP = 0.06  # no part of a print is further than this from its marks
WEAVE = 0.005  # the coarsest detail that made-up cloth gets
SEAM_ALLOWANCE, SEAM_SHADE = 0.035, 0.08  # a seam's distance from the edge, and the share of light that it loses
MOST_TWIST = 0.07  # how far the middle of a neckline may lie from that of the fitted body
MOSTLY_SEEN = 0.82  # of the other sleeve: one that shows less is made as its mirror image


@dataclass(frozen=True)
class _Part:
    """A front or a sleeve, on the product photo's sheet."""

    colour: Array
    cloth: Array
    clean: Array  # where the photo shows it

    def filled(self, sheet: Sheet) -> Array:
        """Its colour, with what was hidden made up. On plain cloth, a copied crease or motif would show."""
        known = self.clean if self.clean.sum() > 0.05 * self.cloth.sum() else self.cloth
        off = self.colour - (np.median(self.colour[known], 0) if known.any() else 0)
        plain = known & (strongest(np.abs(off)) < PLAIN)
        if not _is_plain(plain, known, sheet):
            return Panel.cut(sheet, self.colour, self.cloth, known).colour
        odd = known & ~plain  # a scrap of it at the edge of what shows is an arm, or an arm's shadow
        shadows = known & (strongest(off) < -SHADOW[0]) & (strongest(-off) < SHADOW[1])
        shadows = grow(shrink(shadows, 0.006 * sheet.density), 0.006 * sheet.density + 2)
        scraps = connected_to(shadows | (odd & ~large_pieces(odd, SCRAP * sheet.density**2)), grow(~known, 2))
        known = known & ~grow(scraps, 0.02 * sheet.density)
        plain = plain & known if (plain & known).any() else plain
        smooth = spread(local_mean(self.colour, plain, 0.03 * sheet.density), plain)
        made_up = smooth + _weave(self.colour, plain, sheet) - smooth * SEAM_SHADE * _stitching(self.cloth, sheet)
        return mix(made_up, self.colour, smoothstep(0.5, 1, blur(known, 0.006 * sheet.density)))

    def mirrored(self) -> "_Part":
        return _Part(self.colour[:, ::-1], self.cloth[:, ::-1], self.clean[:, ::-1])


def _is_plain(plain: Array, known: Array, sheet: Sheet) -> bool:
    """But for a motif on the chest. A sparse print leaves most of the cloth plain too, but is never far away."""
    far_from_marks = known & ~grow(shrink(known, 0.02 * sheet.density) & ~plain, PRINT_GAP * sheet.density)
    off_chest = np.hypot(sheet.x, (sheet.y[:, None] - MOTIF[0]) / 1.5) > MOTIF[1]
    return any(
        (plain & part).sum() > MOSTLY_PLAIN * (known & part).sum()
        and (far_from_marks & part).sum() > UNMARKED * (known & part).sum()
        for part in (known, off_chest)
    )


def _weave(colour: Array, plain: Array, sheet: Sheet) -> Array:
    """The fine detail of the largest square of plain cloth, laid over the whole sheet."""
    depth = distance_to(~np.pad(plain, 1))[1:-1, 1:-1]
    (row, column), half = np.unravel_index(depth.argmax(), depth.shape), int(0.7 * depth.max())
    square = colour[row - half : row + half + 1, column - half : column + half + 1]
    return tiled(square - blur(square, WEAVE * sheet.density), sheet.shape)


def _stitching(cloth: Array, sheet: Sheet) -> Array:
    """A line inside the upper and the lower edge."""
    step = round(SEAM_ALLOWANCE * sheet.density)
    inner = blur(np.roll(cloth, step, 0) & np.roll(cloth, -step, 0), 0.002 * sheet.density)
    return (4 * inner * (1 - inner) * shrink(cloth, step / 2))[..., None]


def worn_garment(photo: Photo, wearer: Wearer, named: str | None) -> Garment:
    """The top or dress that `wearer` has on in `photo`, unless the category or kind that is `named` is a bottom."""
    kinds, regions = kinds_named(named), wearer.person.regions
    bottom = named is not None and KINDS[kinds[0]].is_bottom
    if (wearer.lower if bottom else wearer.upper).sum() < LEAST_AREA * wearer.torso**2:
        raise SartorError(f"Could not make out a {'bottom' if bottom else 'top'} on the person in {photo.name}.")
    if bottom:
        cloth, kind = _without_tights(wearer)
        return _cut_out(photo.pixels, wearer, cloth, kind if len(kinds) > 1 else kinds[0])
    chest = (np.abs(wearer.across) < 0.2) & (wearer.down < 0.5)
    dress = named is None and regions["dress"][chest].sum() > regions["top"][chest].sum()
    return _Unposing(photo.pixels, wearer, "dress" if dress else kinds[0]).garment()


def _without_tights(wearer: Wearer) -> tuple[Array, str]:
    """The bottom and its kind."""
    if (end := skirt_end(wearer.lower, wearer.person.skeleton)) is None:
        return wearer.lower, wearer.kind_below
    return wearer.lower & (np.arange(wearer.shape[0])[:, None] < end), "skirt"


def _cut_out(photo: Array, wearer: Wearer, cloth: Array, kind: str) -> Garment:
    """Trousers or a skirt are worn much as they would lie, so they are only cut out."""
    chances = np.zeros((*wearer.shape, len(GARMENT.regions)), np.float32)
    chances[..., GARMENT.regions.index("front")] = blur(cloth, 0.7)
    chances[..., 0] = 1 - chances.sum(-1)
    fit = {f"hem_{side}": float(np.quantile(wearer.down[cloth], 0.99)) - 1 for side in SIDES}
    return Garment(kind, False, photo[wearer.person.view.box], chances, {}, 1.0, fit)


def _straps(colour: Array, cloth: Array, sheet: Sheet) -> Array:
    """Thin straps pass for skin. Each is the line from the cloth to the shoulder that most differs from its sides."""
    reach = round(STRAP * sheet.density)
    line = np.minimum(*(strongest(np.abs(colour - np.roll(colour, way * reach, 1))) for way in (1, -1)))
    line = maximum_filter1d(line, reach, axis=1)
    tops = np.where(cloth.any(0) & (sheet.x > 0.1), sheet.y[cloth.argmax(0)], 1.0)
    foot, level = float(sheet.x[tops < tops.min() + 0.005].mean()), float(tops.min())

    def contrast(ends: tuple[float, float]) -> float:
        path = np.linspace((ends[0], level - 0.02), (ends[1], SHOULDER_TOP), 24)
        return max(np.quantile(pick(line, sheet.pixels(path * [sign, 1])), 0.35) for sign in (1, -1))

    head = foot
    if level >= HELD_UP:
        foot, head = max(product(foot + STRAP_FEET, np.arange(0.12, 0.3, 0.01)), key=contrast)
    x = np.interp(sheet.y, [SHOULDER_TOP, max(level, 0)], [head, foot])[:, None]
    strap = (np.abs(np.abs(sheet.x) - x) < STRAP / 2) & (sheet.y[:, None] < level + 0.02)
    return strap & bool(level < HELD_UP or contrast((foot, head)) > STRAP_CONTRAST)


class _Unposing:
    def __init__(self, photo: Array, wearer: Wearer, kind: str) -> None:
        self.photo, self.wearer, self.body, self.kind = photo, wearer, wearer.body, kind
        person = wearer.person
        self.cloth = person.mask("top", "dress")
        if kind != "dress" and person.regions["top"].any():  # any dress under it is worn as a skirt
            self.cloth = self.cloth & ~(person.regions["dress"] & (wearer.down > 0.45))
        regions = person.regions | {"top": self.cloth, "dress": np.zeros_like(self.cloth)}
        regions["bottom"] = person.mask("bottom", "dress") & ~self.cloth
        measured = measure_all(Scene(regions, person.skeleton))
        self.fit = {name: each.value for name, each in measured.items() if each.value is not None}
        lowest = np.quantile(wearer.down[self.cloth & (np.abs(wearer.across) < 0.3)], 0.999)
        self.bottom = float(np.clip(lowest * wearer.torso / self.body.scale + 0.1, 1.15, 2.6))
        density = round(float(np.clip(self.body.scale / person.view.scale.mean(), *DENSITIES)))
        self.sheet = Sheet((-1.1, -0.45), density, (int((self.bottom + 0.5) * density), round(2.2 * density) + 1))
        self.sleeve = self.fit.get("sleeve", self._covered_share_of_arms())
        if self.sleeve < 2 * BARE_SHOULDER[0] and self._shows_shoulder():  # a frill hangs over the arm's line
            self.sleeve = 0.0
        self.arms = {side: self._arm(side) for side in SIDES}

        self.hem, self.tucked_away = self._hem()

    def _hem(self) -> tuple[float | None, float]:
        """The garment's own, and how much of its length is taken to be inside the trousers."""
        if not (hems := [value for name, value in self.fit.items() if name.startswith("hem")]):
            return None, 0.0
        person, hem = self.wearer.person, float(np.mean(hems)) if np.ptp(hems) < UNEVEN else max(hems)
        below = person.skeleton.at(0, 1 + hem + np.linspace(-0.08, 0.12, 20))
        if hem > UNTUCKED or pick(person.regions["skin"] & ~self._hiders(*SIDES), below).mean() > 0.1:
            return hem, 0.0
        return UNTUCKED, UNTUCKED - hem

    def _shows_shoulder(self) -> bool:
        person, (along, out) = self.wearer.person, BARE_SHOULDER
        arms = {side: person.skeleton.along_arm(side, np.linspace(0.02, along, 8)) for side in SIDES}
        outside = (arm + SIDE_SIGN[side] * out * person.skeleton.axes[0] for side, arm in arms.items())
        return any(pick(person.regions["skin"], points).mean() > 0.6 for points in outside)

    def _covered_share_of_arms(self) -> float:
        arms = np.concatenate([self.wearer.person.skeleton.along_arm(side, np.linspace(0, 1, 40)) for side in SIDES])
        cloth, skin = pick(self.cloth, arms).sum(), pick(self.wearer.person.regions["skin"], arms).sum()
        return float(cloth / max(cloth + skin, 1))

    def _arm(self, side: str) -> Array:
        """What the arm and its sleeve hide of the front."""
        limb, wearer = self.wearer.limbs[side], self.wearer
        before = limb.fitted & (limb.depth < wearer.trunk.depth) & (limb.along > 0.22)
        sleeve = before & (limb.along < cuff_distance(self.body, wearer.person.skeleton, side, self.sleeve))
        return (limb.skin & (limb.along > 0.22)) | grow(sleeve, 0.02 * wearer.torso)

    def garment(self) -> Garment:
        sleeved = self.sleeve > LEAST_SLEEVE
        tube, _ = torso_tube(self.body, self.bottom, 0.75, (np.zeros(1), np.full(1, 0.1)), True)
        front, half_width = self._front(tube)
        parts = {"front": front}
        if sleeved:
            sleeves = {side: self._sleeve(side) for side in SIDES}
            for side, part in sleeves.items():
                other = sleeves[other_side(side)]
                parts[f"{side}_sleeve"] = (
                    part if part.clean.sum() >= MOSTLY_SEEN * other.clean.sum() else other.mirrored()
                )

        picture = np.full((*self.sheet.shape, 3), BACKDROP / 255, np.float32)
        regions = np.zeros(self.sheet.shape, int)
        for name, part in reversed(parts.items()):
            filled = part.filled(self.sheet)
            picture = np.where((part.cloth | (grow(part.cloth, 3) & (regions == 0)))[..., None], filled, picture)
            regions[part.cloth] = GARMENT.regions.index(name)
        chances = np.dstack([blur(regions == index, 0.8) for index in range(len(GARMENT.regions))])

        neck, tip = float(tube.edge(NECK_BASE)) + 0.02, seam(self.body) + 0.005
        left = {name: (x, float(ridge_level(tube, np.array(x)))) for name, x in (("neck", neck), ("tip", tip))}
        left |= {"armpit": (half_width, ARMPIT + 0.03), "hip": (0.19, left["tip"][1] + 1.0)}
        points = {
            f"{side}_{name}": self.sheet.pixels(np.array([sign * x, y]))
            for name, (x, y) in left.items()
            for side, sign in SIDE_SIGN.items()
        }
        fit = {"sleeve": self.sleeve * sleeved} | {f"hem_{side}": self.hem for side in SIDES if self.hem is not None}
        return Garment(self.kind, False, as_bytes(picture), chances, points, 1.0, fit)

    def _loosened(self, tube: Tube, posed: Array, cloth: Array, most: float) -> tuple[Array, Array]:
        """The resting and the posed tube, widened to the `cloth` on whichever side shows its edge."""
        middles = posed[:, :-1].mean(1, keepdims=True)
        down = unit(gaussian_filter1d(np.gradient(middles[:, 0, :2], axis=0), 4, axis=0))
        across = np.column_stack([down[:, 1], -down[:, 0]])
        half = np.abs(((posed - middles)[..., :2] * across[:, None]).sum(-1)).max(1)
        gaps = []
        for sign in (1, -1):
            probes = middles[..., :2] + sign * (half[:, None] + self.body.scale * OUTWARD)[..., None] * across[:, None]
            end = np.logical_and.accumulate(pick(cloth, probes), 1).sum(1).clip(0, len(OUTWARD) - 1)
            beyond = probes[np.arange(len(end)), np.minimum(end + 2, len(OUTWARD) - 1)]
            gaps.append(
                np.where((end > 0) & pick(self.wearer.person.regions["background"], beyond), OUTWARD[end], np.nan)
            )
        gap, rows = np.fmin(*gaps), np.arange(len(half))
        seen = ~np.isnan(gap) & (tube.levels > 0.2)
        gap = np.interp(rows, rows[seen], gap[seen]) if seen.sum() > 3 else np.zeros(len(rows))
        gap = gaussian_filter1d(median_filter(np.clip(gap, 0, most), 9), 4) * smoothstep(0.0, 0.35, tube.levels)
        ratio = (1 + gap * self.body.scale / half)[:, None, None]
        resting = tube.points[:, :-1].mean(1, keepdims=True)
        return resting + ratio * (tube.points - resting), middles + ratio * (posed - middles)

    def _sources(self, resting: Array, posed: Array, tube: Tube) -> tuple[Array, Array, Array, Array]:
        """For each pixel of the sheet: whether the tube is there, its pixel in the view, its facing and its level."""
        vertices = np.dstack([self.sheet.pixels(resting[..., :2]), resting[..., 2] * self.sheet.density])
        faces = facing_faces(vertices)
        raster = rasterise(vertices.reshape(-1, 3), faces, self.sheet.shape)
        values = np.dstack([posed[..., :2], grid_normals(posed)[..., 2], tube.places[..., 1]]).reshape(-1, 4)
        maps = extended(raster.spread(values), raster.covered)
        return raster.covered, maps[..., :2], maps[..., 2], maps[..., 3]

    def _part(self, source: Array, cloth: Array, shown: Array) -> _Part:
        view = self.wearer.person.view
        clean = cloth & (remap(blur(shrink(shown, SHADOW_RIM / 4 * self.wearer.torso), 0.7), source) > 0.5)
        armpit = self.body.arm("left").shoulder[:2] + np.array([-0.04, ARMPIT])
        in_shadow = np.hypot(np.abs(self.sheet.x) - armpit[0], self.sheet.y[:, None] - armpit[1]) < ARMPIT_SHADOW
        clean &= ~(in_shadow & (self.sleeve > LEAST_SLEEVE))
        colour = remap(self.photo, view.to_photo(source)).astype(np.float32) / 255
        return _Part(colour, cloth, clean & in_frame(self.wearer.shape, source))

    def _hiders(self, *sides: str) -> Array:
        hair = self.wearer.person.mask("hair", "other")
        return grow(np.any([hair, *(self.arms[side] for side in sides)], 0), SHADOW_RIM * self.wearer.torso)

    def _front(self, tube: Tube) -> tuple[_Part, float]:
        """And half of its width under the arms."""
        regions, y, hidden = self.wearer.person.regions, self.sheet.y[:, None], self._hiders(*SIDES)
        most = MOST_LOOSE["dress" if self.kind == "dress" else "top"]
        resting, posed = self._loosened(tube, on_trunk(self.body, tube), self.cloth & ~hidden, most)
        on_tube, source, facing, _ = self._sources(resting, posed, tube)
        source = self._centred(source, hidden)

        def there(mask: Array) -> Array:
            return remap(blur(mask, 1.0), source) > 0.5

        # What cannot be seen is taken to be like the other side or, failing that, like what is nearest.
        cloth = there(self.cloth) & in_frame(self.wearer.shape, source)
        known = on_tube & ~there(hidden) & (facing < 0) & (~there(regions["background"]) | (y < NECK_BASE))
        known &= cloth | (y < 0.3) | (y > 0.5)  # the chest has no holes
        cloth = extended(np.where(known, cloth, cloth[:, ::-1]).astype(np.float32), known | known[:, ::-1]) > 0.5
        cloth = self._tidied(cloth & on_tube, known) & on_tube
        if not (cloth & (y < ridge_level(tube, self.sheet.x) + 0.01) & (np.abs(self.sheet.x) > 0.1)).any():
            cloth |= _straps(self._part(source, cloth, cloth).colour, cloth, self.sheet) & on_tube
        part = self._part(source, cloth, self.cloth & ~hidden)
        if self.tucked_away and cloth.any():
            end = float(y[cloth.any(1)].max())
            longer = cloth | (on_tube & (y > end - GATHERS) & (y < end + self.tucked_away))
            part = _Part(part.colour, longer, part.clean & (y < end - min(GATHERS, self.tucked_away)))
        half_width = float(np.interp(ARMPIT + 0.03, tube.levels, resting[..., 0].max(1)))
        return replace(part, clean=part.clean & (facing < FACING)), half_width

    def _centred(self, source: Array, hidden: Array) -> Array:
        """The body's turn is only roughly known. The front is slid round it until the neckline is in the middle."""
        sheet, regions = self.sheet, self.wearer.person.regions
        yoke = source[sheet.row(NECK_BASE + 0.05) : sheet.row(ARMPIT) : 2]
        cloth, skin = (pick(mask & ~hidden, yoke) for mask in (self.cloth, regions["skin"]))
        middle, half, most = int(sheet.pixels(np.zeros(2))[0]), int(0.2 * sheet.density), MOST_TWIST * sheet.density

        def mismatch(shift: int) -> float:
            span = np.s_[:, middle + shift - half : middle + shift + half + 1]
            return float((cloth[span] & skin[span][:, ::-1]).mean() + 0.015 * abs(shift) / most)

        points = sheet.points.copy()
        shift = min(range(-int(most), int(most), 2), key=mismatch) / sheet.density
        points[..., 0] += shift * smoothstep(0.42, 0.12, np.abs(sheet.x)) * smoothstep(0.9, 0.3, sheet.y)[:, None]
        return remap(source, sheet.pixels(points))

    def _tidied(self, cloth: Array, known: Array) -> Array:
        """One piece, between an upper edge that is alike on both sides and a level hem."""
        sheet, y = self.sheet, self.sheet.y[:, None]
        votes = np.where(cloth, 1, -1) * (y < 0.45) * (y > NECK_BASE - 0.1) - 0.01
        top = sheet.y[votes[::-1].cumsum(0)[::-1].argmax(0)].clip(NECK_BASE - 0.1, 0.45)
        seen = (known & (np.abs(y - top) < 0.04)).mean(0) ** 2 + 1e-6
        top = (top * seen + (top * seen)[::-1]) / (seen + seen[::-1])
        # From the middle the edge only rises, as far as a strap or the neck, and then only falls.
        half = top[len(top) // 2 :]
        peak = int(half[: int(0.32 * sheet.density)].argmin())
        half = np.concatenate([np.minimum.accumulate(half[:peak]), np.maximum.accumulate(half[peak:])])
        x = sheet.x[len(top) // 2 :]
        outward = ((x - x[peak] - STRAP) / max(ARMHOLE[0] - x[peak], 0.05)).clip(0, 1)
        armhole = half[peak] + (ARMHOLE[1] - half[peak]) * np.sqrt(outward)
        half = np.where(x > x[peak], np.minimum(half, armhole), half)
        top = np.interp(np.abs(sheet.x), x, half)
        top = gaussian_filter1d(median_filter(top, int(0.02 * sheet.density)), 0.008 * sheet.density)
        # The hem lay as it was tucked or pulled, so it is cut above that.
        ends = sheet.y[(np.where(cloth, 1, -1) * (y > 0.3)).cumsum(0).argmax(0)][np.abs(sheet.x) < 0.24]
        return (y > top) & (y < max(np.quantile(ends, 0.3) - SHADOW_RIM, 0.45))

    def _sleeve(self, side: str) -> _Part:
        wearer, hidden = self.wearer, self._hiders(other_side(side))
        length = cuff_distance(self.body, wearer.person.skeleton, side, self.sleeve)
        tube = sleeve_tube(self.body, side, length, None, 0.1)
        most = MOST_LOOSE_SLEEVE * (not wearer.arms_are_folded)  # or the other sleeve would count as this one
        resting, posed = self._loosened(tube, hang_sleeve(self.body, side, tube).surface, self.cloth, most)
        on_tube, source, facing, along = self._sources(resting, posed, tube)
        limb = wearer.limbs[side]
        behind = wearer.trunk.covered & (wearer.trunk.depth < limb.depth) & (limb.along > 0.2)
        if wearer.stances[side] in (Stance.FAR, Stance.FAR_ACROSS):  # the front stands out before it
            behind = grow(wearer.trunk.covered, MOST_LOOSE_SLEEVE * wearer.torso) & (limb.along > 0.1)
        bare = (remap(blur(wearer.person.regions["skin"] & ~hidden, 2.0), source) > 0.5) & (
            along < min(0.2, length - 0.1)
        )
        cloth = on_tube & (along < length) & ~large_pieces(bare, 0.008 * self.sheet.density**2)
        part = self._part(source, cloth, self.cloth & ~hidden & ~behind)
        return replace(part, clean=part.clean & (facing < FACING))
