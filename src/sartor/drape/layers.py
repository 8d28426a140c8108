"""Sort the picture into what is erased, what takes its place, and how much of the new garment shows."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from cachetools import LRUCache

from sartor.arrays import Array, blur, bridged, grow, large_pieces, mix, shrink, smoothstep, spread, strongest
from sartor.drape import shadows, underneath
from sartor.drape.changing import Change, Changing
from sartor.drape.completing import completed
from sartor.drape.foreground import Arms, always_in_front, bare_arms, firm, staying
from sartor.drape.form import Form
from sartor.drape.joins import arm_join, bounce, neck_join, toned_to_arms
from sartor.drape.leg_join import leg_join
from sartor.drape.light import estimate_light
from sartor.drape.neck import neck_of
from sartor.drape.pockets import pocket_mouths
from sartor.drape.render import TORSO_PIECE, Layout
from sartor.drape.skin import painted_skin
from sartor.drape.wearer import Wearer
from sartor.skeleton import SIDES

REMEMBERED = 3  # as many as there are categories
# In torso lengths.
SLIVER = 0.009  # half the width of a strip of skin too thin to be meant
ARMHOLE_GAP = 0.025
UNDER_HEM = 0.12  # a leg is kept this far up inside new clothes
TINT_REACH, TINTED = 0.06, 0.06  # how far old clothes colour the hair, and the least change, summed over the channels
GUSSET, GUSSET_SHADE = 0.006, 0.7  # square torso lengths at the most, and its brightness

T = TypeVar("T")


@dataclass(frozen=True)
class Layers:
    """At the working size."""

    fill: Array  # replaces the photo by `erased`
    erased: Array
    showing: Array  # how much of the cloth is in view
    on_cloth: Array  # shadows
    by_cloth: Array


class Stage:
    """All that can be known before the garment is: the light, the fills, and what is always in front."""

    def __init__(self, wearer: Changing) -> None:
        self.wearer, self.light = wearer, estimate_light(wearer)
        self.form = Form(wearer.body, wearer.person.skeleton, wearer.lower_body, pocket_mouths(wearer))
        self._is_ready = False

    def prepare(self, beside: Callable[[], T]) -> T:
        """Make the fills once, on two threads, while `beside` runs on this one. `layers` needs them."""
        if self._is_ready:
            return beside()
        with ThreadPoolExecutor(2) as pool:
            trousers, joins = pool.submit(self._fill_behind), pool.submit(self._paint_skin)
            made = beside()
        below, join = trousers.result(), joins.result()
        body = underneath.bare_body(self.wearer, self.light, self._background, self._skin, below)
        self._body = mix(mix(body, self._background, blur(self._neck.beside, 1)), self._skin, self._neck.outline)
        self._join, self._is_ready = join * (1 - self._always), True
        return made

    def _fill_behind(self) -> tuple[Array, Array] | None:
        wearer, traces = self.wearer, underneath.traces(self.wearer)
        self._background, self._stays = underneath.background(wearer, traces), staying(wearer)
        self._always, self._hair = always_in_front(wearer), wearer.person.chance("hair")
        tint = np.abs(wearer.person.picture - wearer.untinted) @ np.ones(3, np.float32)
        self._tinted = (
            ((tint > TINTED) | (self._hair < 0.97)) & (self._hair > 0.02) & grow(wearer.old, TINT_REACH * wearer.torso)
        )
        self._tinted &= ~grow(wearer.face & wearer.person.regions["skin"], 2)
        on_arms = bounce(wearer)
        self._untinted, self._bounced = wearer.untinted - on_arms, smoothstep(0.005, 0.03, strongest(np.abs(on_arms)))
        self._traces = traces | self._tinted | (wearer.hidden_legs > 0.05)
        return None if wearer.change.bottom else completed(wearer, self.light)

    def _paint_skin(self) -> Array:
        self._arms = {side: arm_join(self.wearer, side) for side in SIDES}
        self._neck = neck_of(self.wearer)
        outlines = {side: join.outline for side, join in self._arms.items()}
        skin = painted_skin(self.wearer, self.light, outlines, self._neck.outline)
        self._skin, on_legs = leg_join(self.wearer, toned_to_arms(self.wearer, skin, self._arms))
        by_neck = blur(self._neck.beside & grow(self.wearer.person.regions["skin"], 2), 1)
        joins = [neck_join(self.wearer, self._skin), by_neck, on_legs, *(join.over for join in self._arms.values())]
        return np.maximum.reduce(joins)

    def layers(self, layout: Layout, cuffs: dict[str, float], hems: dict[str, float]) -> Layers:
        wearer, picture, torso = self.wearer, self._untinted, self.wearer.torso
        cloth, arms = blur(layout.covered, 0.6), bare_arms(wearer, layout, cuffs, self._arms)
        behind_trunk = (
            (layout.piece != TORSO_PIECE)
            & (wearer.trunk.depth < layout.depth - 0.15 * torso)
            & ((wearer.down > 0.3) | (np.abs(wearer.across) < 0.17))
        )
        over = np.maximum(self._always, arms.in_front)
        front = np.maximum(over, blur(behind_trunk, 0.7))

        slivers = self._slivers(layout, arms)
        gussets = self._gussets(layout, cuffs, arms)
        unwanted = arms.sleeved | slivers | gussets | self._legs_inside(hems)
        kept = np.maximum(self._always, np.maximum(firm(wearer.person.chance("skin")), self._stays) * ~unwanted)
        solid, join = shrink(kept > 0.9, 1), self._join * ~unwanted
        fringe = grow(kept > 0.02, 1) & (cloth > 0) & (front > 0)
        gone = self._traces | grow(unwanted, 0.6 * underneath.RIM * torso) | fringe
        erased = np.maximum(
            np.maximum(blur(gone, 0.8), arms.shown * (kept < 0.02) * (arms.shown > kept + 1e-3))
            * (self._tinted | ~solid),
            join,
        )

        fill = mix(self._hidden(arms, layout), self._background, blur(grow(slivers, 2), 0.8))
        fill = mix(fill, GUSSET_SHADE * layout.colour, blur(gussets, 0.8))
        # The edges of what is kept lose the tint of what was behind them.
        untinted = mix(spread(picture, solid), picture, np.maximum(solid, smoothstep(0, 0.05, self._hair)))
        kept = kept * (1 - join)
        # Under a half-covered pixel of cloth, only the part that is in front is left to show.
        fill = mix(fill, untinted, kept / np.maximum(1 - cloth * (1 - front), kept + 1e-3))
        erased = np.maximum(erased, self._bounced * solid)
        on_cloth = shadows.on_cloth(wearer, self.light, layout, over)
        return Layers(
            fill, erased, 1 - front, on_cloth, shadows.by_cloth(wearer, self.light, cloth * (1 - front), front)
        )

    def _legs_inside(self, hems: dict[str, float]) -> Array:
        """The real legs and boots, as far down as new clothes cover them."""
        wearer = self.wearer
        level = min(wearer.person.skeleton.along_leg(side, hems[side] - UNDER_HEM)[1] for side in SIDES)
        above = np.arange(wearer.shape[0])[:, None] < level
        return (wearer.shown_legs | wearer.person.regions["shoes"]) & above & wearer.change.bottom

    def _hidden(self, arms: Arms, layout: Layout) -> Array:
        """What was behind the old clothes, from the back to the front."""
        fill = self._body
        if self.wearer.change.bottom:
            lined = underneath.seat(self.wearer) | underneath.chest(self.wearer)
            fill = mix(fill, GUSSET_SHADE * layout.colour, blur(lined, 0.7))
        return mix(fill, self._skin, arms.shown)

    def _gussets(self, layout: Layout, cuffs: dict[str, float], arms: Arms) -> Array:
        """The gaps under a raised sleeve or inside an armhole, where a real garment's back would show."""
        wearer = self.wearer
        if not all(cuffs.values()):
            solid = layout.covered | (wearer.trunk.covered & (wearer.paintable > 0.5))
            gaps = bridged(solid, ARMHOLE_GAP * wearer.torso) & ~solid & (np.abs(wearer.down - 0.35) < 0.22)
            return grow(gaps & wearer.change.top, 1) & (arms.shown < 0.5)
        gaps = ~layout.covered & ~large_pieces(~layout.covered, GUSSET * wearer.torso**2)
        near_body = grow(wearer.whole.covered, 0.01 * wearer.torso)
        return grow(gaps & near_body & (np.abs(wearer.down - 0.25) < 0.17) & (np.abs(wearer.across) > 0.15), 2)

    def _slivers(self, layout: Layout, arms: Arms) -> Array:
        """Thin strips of skin outside a shoulder that the cloth is meant to cover."""
        wearer, width = self.wearer, SLIVER * self.wearer.torso
        by_old_top = self._traces & wearer.change.top
        skin = wearer.person.regions["skin"] | (arms.shown > 0.5) | (grow(wearer.trunk.covered, 2) & by_old_top)
        showing = skin & ~arms.sleeved & ~layout.covered
        thin = showing & ~grow(shrink(showing, width), 2.5 * width)
        outside = ~(wearer.whole.covered | skin | layout.covered | wearer.person.mask("hair", "other"))
        shoulders = (wearer.down > -0.3) & (wearer.down < 0.2) & (np.abs(wearer.across) > 0.16)
        return thin & shoulders & grow(layout.covered, 2.5 * width) & grow(outside, 2.5 * width)


class Stages:
    """A wearer, and the stages of their last few changes of clothes."""

    def __init__(self, wearer: Wearer) -> None:
        self.wearer = wearer
        self._stages: LRUCache[Change, Stage] = LRUCache(REMEMBERED)

    def making(self, change: Change) -> Stage:
        if change not in self._stages:
            self._stages[change] = Stage(Changing(self.wearer, change))
        return self._stages[change]
