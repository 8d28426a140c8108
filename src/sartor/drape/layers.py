"""Sort the picture into what is erased, what takes its place, and how much of the new garment shows."""

from dataclasses import dataclass

import numpy as np

from sartor.arrays import Array, blur, connected_to, distance_to, grow, matte, mix, shrink, smoothstep, spread
from sartor.drape import shadows, underneath
from sartor.drape.foreground import ARM_ROOT, Arms, always_in_front, bare_arms, firm
from sartor.drape.light import estimate_light
from sartor.drape.render import TORSO_PIECE, Layout
from sartor.drape.wearer import Wearer

# In torso lengths.
RIM = 0.014  # erased round the old top, so that no trace of it stays
SKIN_BLEND = 0.035  # painted skin eases into the real over this, which also lifts the old top's shadow from it
ODD_HUE = 0.4  # between the log ratios of two colour channels
SLIVER = 0.009  # half the width of a strip of skin too thin to be meant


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

    def __init__(self, wearer: Wearer) -> None:
        self.wearer, self.light = wearer, estimate_light(wearer)
        self._background = underneath.background(wearer)
        self._trousers = underneath.trousers(wearer, self.light)
        self._skin = underneath.skin(wearer, self.light)
        self._always = always_in_front(wearer)
        self._join = self._skin_join() * (1 - self._always)

    def layers(self, layout: Layout, cuffs: dict[str, float]) -> Layers:
        wearer, picture, torso = self.wearer, self.wearer.person.picture, self.wearer.torso
        cloth, arms = blur(layout.covered, 0.6), bare_arms(wearer, layout, cuffs)
        behind_trunk = (
            (layout.piece != TORSO_PIECE) & (wearer.trunk.depth < layout.depth - 0.15 * torso) & (wearer.down > 0.3)
        )
        over = np.maximum(self._always, arms.in_front)
        front = np.maximum(over, blur(behind_trunk, 0.7))

        slivers = self._slivers(layout, arms)
        unwanted = arms.sleeved | slivers
        kept = np.maximum(self._always, firm(wearer.person.chance("skin")) * ~unwanted)
        solid, join = shrink(kept > 0.9, 1), self._join * ~unwanted
        fringe = grow(kept > 0.02, 1) & (cloth > 0) & (front > 0)
        gone = grow(wearer.old_top, RIM * torso + 1) | grow(unwanted, 0.6 * RIM * torso) | fringe
        erased = np.maximum(blur(gone, 0.8) * ~solid, join)

        fill = mix(self._hidden(arms), self._background, blur(grow(slivers, 2), 0.8))
        # The edges of what is kept lose the tint of what was behind them.
        untinted = mix(spread(picture, solid), picture, solid.astype(np.float32))
        kept = kept * (1 - join)
        # Under a half-covered pixel of cloth, only the part that is in front is left to show.
        fill = mix(fill, untinted, kept / np.maximum(1 - cloth * (1 - front), kept + 1e-3))
        on_cloth = shadows.on_cloth(wearer, self.light, layout, over)
        return Layers(
            fill, erased, 1 - front, on_cloth, shadows.by_cloth(wearer, self.light, cloth * (1 - front), front)
        )

    def _hidden(self, arms: Arms) -> Array:
        """What was behind the old top, from the back to the front."""
        wearer, (trousers, below_waist) = self.wearer, self._trousers
        trunk = matte(wearer.trunk.covered, 2.0) * wearer.paintable
        clothed = [
            below_waist * wearer.paintable,
            blur(underneath.never_bare(wearer), 0.7),
            blur(wearer.lower_body, 0.7),
        ]
        fill = mix(mix(self._background, self._skin, trunk), trousers, np.maximum.reduce(clothed))
        fill = mix(fill, wearer.person.picture, blur(shrink(wearer.lower_body, 0.008 * wearer.torso), 1))
        return mix(fill, self._skin, arms.shown)

    def _skin_join(self) -> Array:
        """How much painted skin is laid over the real, beside where the old top's edge crossed it."""
        wearer, reach = self.wearer, SKIN_BLEND * self.wearer.torso
        join = smoothstep(reach, 0, distance_to(wearer.old_top & wearer.whole.covered)) * shrink(
            wearer.whole.covered, 2
        )
        for side, limb in wearer.limbs.items():
            # An arm joins only its own old sleeve, not the torso that it lies beside. A hand is never painted over.
            own = smoothstep(reach, 0, distance_to(wearer.old_top & shrink(limb.fitted, 0.025 * wearer.torso)))
            own = own * smoothstep(0.05, 0.02, limb.along - wearer.body.arm(side).wrist)
            join = np.where(limb.skin & (limb.along > 2.5 * ARM_ROOT), np.minimum(join, own), join)
        # A collar or a cuff that was taken for skin gives itself away by its hue.
        ratio = np.log((wearer.person.picture + 0.05) / (self._skin + 0.05))
        odd = (np.ptp(blur(ratio, 1.0), axis=-1) > ODD_HUE) & (blur(join, reach / 2) > 0.02) & wearer.whole.covered
        trim = connected_to(odd & wearer.person.regions["skin"], grow(wearer.old_top, 3))
        return blur(np.maximum(join, grow(trim, 2)), 1.0) * grow(wearer.person.regions["skin"], 1)

    def _slivers(self, layout: Layout, arms: Arms) -> Array:
        """Thin strips of skin outside a shoulder that the cloth is meant to cover."""
        wearer, width = self.wearer, SLIVER * self.wearer.torso
        skin = wearer.person.regions["skin"] | (arms.shown > 0.5) | (wearer.trunk.covered & wearer.old_top)
        showing = skin & ~arms.sleeved & ~layout.covered
        thin = showing & ~grow(shrink(showing, width), 2.5 * width)
        outside = ~(wearer.whole.covered | skin | layout.covered | wearer.person.mask("hair", "other"))
        shoulders = (np.abs(wearer.down) < 0.2) & (np.abs(wearer.across) > 0.16)
        return thin & shoulders & grow(layout.covered, 2.5 * width) & grow(outside, 2.5 * width)
