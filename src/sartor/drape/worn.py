"""Take a garment off the person in its photo: the drape run backward, which gives a product photo."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.ndimage import gaussian_filter1d, median_filter

from sartor.arrays import (
    Array,
    blur,
    extended,
    grow,
    in_frame,
    large_pieces,
    mix,
    pick,
    remap,
    row_ends,
    shrink,
    smoothstep,
    unit,
)
from sartor.body.raster import rasterise
from sartor.drape.hanging import facing_faces, grid_normals, hang_sleeve, on_trunk
from sartor.drape.panel import Panel, Sheet
from sartor.drape.pattern import LEAST_AREA
from sartor.drape.sleeves import cuff_distance
from sartor.drape.tubes import ARMPIT, NECK_BASE, Tube, ridge_level, seam, sleeve_tube, torso_tube
from sartor.drape.wearer import Wearer
from sartor.errors import SartorError
from sartor.images import Photo
from sartor.kinds import KINDS, kinds_named
from sartor.measure import Scene, measure_all
from sartor.perception.garment import BACKDROP, Garment
from sartor.perception.layouts import GARMENT
from sartor.skeleton import SIDE_SIGN, SIDES, other_side

# In torso lengths.
DENSITIES = (250, 900)  # pixels of the product photo
OUTWARD = np.arange(-0.03, 0.3, 0.005)  # where the cloth's edge is sought, from the body's
MOST_LOOSE = {"top": 0.12, "dress": 0.3}
MOST_LOOSE_SLEEVE = 0.06
SHADOW_RIM = 0.03  # round an arm or hair, where the cloth is in their shadow
UNTUCKED = -0.1  # the highest hem of a top that meets its wearer's trousers, and so may go on inside them
FACING = -0.25  # the z of a normal: cloth that is turned further away is too foreshortened to use
LEAST_SLEEVE = 0.06  # of the arm
MOSTLY_SEEN = 0.7  # of the other sleeve: one that shows less is made as its mirror image


@dataclass(frozen=True)
class _Part:
    """A front or a sleeve, on the product photo's sheet."""

    colour: Array
    cloth: Array
    clean: Array  # where the photo shows it

    def mirrored(self) -> "_Part":
        return _Part(self.colour[:, ::-1], self.cloth[:, ::-1], self.clean[:, ::-1])


def worn_garment(photo: Photo, wearer: Wearer, named: str | None) -> Garment:
    """The top or dress that `wearer` has on in `photo`, unless the category or kind that is `named` is a bottom."""
    kinds, regions = kinds_named(named), wearer.person.regions
    bottom = named is not None and KINDS[kinds[0]].is_bottom
    if (wearer.lower if bottom else wearer.upper).sum() < LEAST_AREA * wearer.torso**2:
        raise SartorError(f"Could not make out a {'bottom' if bottom else 'top'} on the person in {photo.name}.")
    if bottom:
        return _cut_out(photo.pixels, wearer, wearer.kind_below if len(kinds) > 1 else kinds[0])
    dress = named is None and regions["dress"].sum() > regions["top"].sum()
    return _Unposing(photo.pixels, wearer, "dress" if dress else kinds[0]).garment()


def _cut_out(photo: Array, wearer: Wearer, kind: str) -> Garment:
    """Trousers or a skirt are worn much as they would lie, so they are only cut out."""
    chances = np.zeros((*wearer.shape, len(GARMENT.regions)), np.float32)
    chances[..., GARMENT.regions.index("front")] = blur(wearer.lower, 0.7)
    chances[..., 0] = 1 - chances.sum(-1)
    return Garment(kind, False, photo[wearer.person.view.box], chances, {}, 1.0)


class _Unposing:
    def __init__(self, photo: Array, wearer: Wearer, kind: str) -> None:
        self.photo, self.wearer, self.body, self.kind = photo, wearer, wearer.body, kind
        person = wearer.person
        self.cloth = person.mask("top", "dress")
        measured = measure_all(Scene(person.regions, person.skeleton))
        self.fit = {name: each.value for name, each in measured.items() if each.value is not None}
        lowest = np.quantile(wearer.down[self.cloth & (np.abs(wearer.across) < 0.3)], 0.999)
        self.bottom = float(np.clip(lowest * wearer.torso / self.body.scale + 0.1, 0.7, 2.6))
        density = round(float(np.clip(self.body.scale / person.view.scale.mean(), *DENSITIES)))
        self.sheet = Sheet(
            (-1.1, -0.45), density, (int((max(self.bottom, 1.1) + 0.5) * density), round(2.2 * density) + 1)
        )
        self.sleeve = self.fit.get("sleeve", self._covered_share_of_arms())
        self.arms = {side: self._arm(side) for side in SIDES}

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
            known = part.clean if part.clean.sum() > 0.05 * part.cloth.sum() else part.cloth
            filled = Panel.cut(self.sheet, part.colour, part.cloth, known).colour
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
        fit = {"sleeve": self.sleeve * sleeved}
        if hems := [value for name, value in self.fit.items() if name.startswith("hem")]:
            midriff = pick(self.wearer.person.regions["skin"], self.wearer.person.skeleton.at(0, 1.04 + max(hems)))
            fit |= {f"hem_{side}": max(hems) if midriff else max(*hems, UNTUCKED) for side in SIDES}
        return Garment(
            self.kind, False, np.clip(255 * picture + 0.5, 0, 255).astype(np.uint8), chances, points, 1.0, fit
        )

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

        def there(mask: Array) -> Array:
            return remap(blur(mask, 1.0), source) > 0.5

        # What cannot be seen is taken to be like the other side or, failing that, like what is nearest.
        cloth = there(self.cloth) & in_frame(self.wearer.shape, source)
        known = on_tube & ~there(hidden) & (facing < 0) & (~there(regions["background"]) | (y < NECK_BASE))
        known &= cloth | (y < 0.3) | (y > 0.5)  # the chest has no holes
        cloth, known = np.where(known, cloth, cloth[:, ::-1]), known | known[:, ::-1]
        if known.any():
            cloth = extended(cloth.astype(np.float32), known) > 0.5
        # A neckline is alike on both sides, and hair or a turned body spoils one of them.
        even = blur(cloth.astype(np.float32) + cloth[:, ::-1], 0.012 * self.sheet.density) / 2
        cloth = (mix(blur(cloth, 2), even, np.full(cloth.shape, 0.6)) > 0.5) & on_tube & (y > NECK_BASE - 0.1)
        cloth = large_pieces(cloth, 0.3 * cloth.sum())
        if cloth.any():  # the hem lay as it was tucked or pulled, so it is cut level above that
            ends = self.sheet.origin[1] + row_ends(cloth.T)[1][np.abs(self.sheet.x) < 0.24] / self.sheet.density
            hem = max(np.quantile(ends, 0.3) - SHADOW_RIM, 0.4)
            cloth = (cloth | (on_tube & (y > 0.3))) & (y < hem)
        part = self._part(source, cloth, self.cloth & ~hidden)
        half_width = float(np.interp(ARMPIT + 0.03, tube.levels, resting[..., 0].max(1)))
        return replace(part, clean=part.clean & (facing < FACING)), half_width

    def _sleeve(self, side: str) -> _Part:
        wearer, hidden = self.wearer, self._hiders(other_side(side))
        length = cuff_distance(self.body, wearer.person.skeleton, side, self.sleeve)
        tube = sleeve_tube(self.body, side, length, None, 0.1)
        resting, posed = self._loosened(tube, hang_sleeve(self.body, side, tube).points, self.cloth, MOST_LOOSE_SLEEVE)
        on_tube, source, facing, along = self._sources(resting, posed, tube)
        limb = wearer.limbs[side]
        behind = wearer.trunk.covered & (wearer.trunk.depth < limb.depth) & (limb.along > 0.2)
        bare = (remap(blur(wearer.person.regions["skin"] & ~hidden, 2.0), source) > 0.5) & (
            along < min(0.2, length - 0.1)
        )
        cloth = on_tube & (along < length) & ~large_pieces(bare, 0.008 * self.sheet.density**2)
        part = self._part(source, cloth, self.cloth & ~hidden & ~behind)
        return replace(part, clean=part.clean & (facing < FACING))
