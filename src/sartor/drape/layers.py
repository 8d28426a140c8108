"""Sort the picture into what is erased, what takes its place, and how much of the new garment shows."""

from dataclasses import dataclass

import cv2
import numpy as np

from sartor.arrays import Array, blur, bridged, connected_to, grow, large_pieces, mix, shrink, smoothstep, spread
from sartor.drape import shadows, underneath
from sartor.drape.changing import Changing
from sartor.drape.fills import Fills
from sartor.drape.foreground import Arms, bare_arms, firm
from sartor.drape.render import TORSO_PIECE, Layout
from sartor.drape.shoulder_line import shoulder_line
from sartor.drape.stage import Stage
from sartor.skeleton import SIDES

# In torso lengths.
SLIVER = 0.009  # half the width of a strip of skin too thin to be meant
PEEPS = 0.02  # the same, of cloth
ARMHOLE_GAP, COLLAR_GAP = 0.025, 0.035
SIDES_FROM, BELOW_ARMHOLE = 0.12, 0.33  # across, and a level
NECK_SIDES, BELOW_COLLAR = 0.24, -0.11  # the same
UNDER_HEM = 0.12  # a leg is kept this far up inside new clothes
SPECK = 0.002  # square
GUSSET, GUSSET_SHADE = 0.006, 0.7  # square torso lengths at the most, and its brightness


@dataclass(frozen=True)
class Layers:
    """At the working size."""

    fill: Array  # replaces the photo by `erased`
    erased: Array
    showing: Array  # how much of the cloth is in view
    on_cloth: Array  # shadows
    by_cloth: Array


def layered(stage: Stage, layout: Layout, cuffs: dict[str, float], hems: dict[str, float]) -> Layers:
    wearer, fills = stage.wearer, stage.fills()
    picture, torso = fills.untinted, wearer.torso
    cloth, arms = blur(layout.covered, 0.6), bare_arms(wearer, layout, cuffs, fills.arms)
    behind_trunk = (
        (layout.piece != TORSO_PIECE)
        & (wearer.trunk.depth < layout.depth - 0.15 * torso)
        & ((wearer.down > 0.3) | (np.abs(wearer.across) < 0.17))
    )
    over = np.maximum(fills.in_front, arms.in_front)
    front = np.maximum(over, blur(behind_trunk | _past_arms(wearer, layout, arms) | _horns(wearer, layout), 0.7))

    is_sleeveless = wearer.change.top and not any(cuffs.values())
    slivers = _slivers(wearer, fills, layout, arms, is_sleeveless)
    gussets, collar = _gussets(wearer, layout, cuffs, arms), _back_of_collar(wearer, layout, slivers)
    unwanted = arms.sleeved | slivers | gussets | collar | _legs_inside(wearer, hems)
    kept = np.maximum(fills.in_front, np.maximum(firm(wearer.person.chance("skin")), fills.stays) * ~unwanted)
    solid, join = shrink(kept > 0.9, 1), fills.join * ~unwanted
    fringe = grow(kept > 0.02, 1) & (cloth > 0) & (front > 0)
    gone = fills.traces | grow(unwanted, 0.6 * underneath.RIM * torso) | fringe
    erased = np.maximum(
        np.maximum(blur(gone, 0.8), arms.shown * (kept < 0.02) * (arms.shown > kept + 1e-3)) * (fills.in_hair | ~solid),
        join,
    )

    past_cloth = grow(slivers, 2) | (_pressed_away(stage, layout) & (arms.shown < 0.1))
    fill = mix(_hidden(wearer, fills, arms, layout, min(hems.values())), fills.background, blur(past_cloth, 0.8))
    fill = mix(fill, GUSSET_SHADE * layout.colour if all(cuffs.values()) else fills.skin, blur(gussets, 0.8))
    fill = mix(fill, GUSSET_SHADE * layout.colour, blur(collar, 0.8))
    # The edges of what is kept lose the tint of what was behind them.
    untinted = mix(
        spread(picture, solid), picture, np.maximum(solid, smoothstep(0, 0.05, wearer.person.chance("hair")))
    )
    kept = kept * (1 - join)
    # Under a half-covered pixel of cloth, only the part that is in front is left to show.
    fill = mix(fill, untinted, kept / np.maximum(1 - cloth * (1 - front), kept + 1e-3))
    erased = np.maximum(erased, fills.on_arms * solid)
    if is_sleeveless:
        painted = (arms.shown > 0.5) | (wearer.trunk.covered & (wearer.paintable > 0.5) & fills.traces)
        bumps, dents = shoulder_line(wearer, painted | (wearer.person.regions["skin"] & ~unwanted), layout.covered)
        fill = mix(mix(mix(picture, fill, np.minimum(4 * erased, 1)), fills.skin, dents), fills.background, bumps)
        erased, front = np.maximum.reduce([erased, bumps, dents]), np.maximum(front, bumps)
    on_cloth = shadows.on_cloth(wearer, stage.light, layout, over)
    return Layers(
        fill,
        erased,
        1 - front,
        on_cloth,
        shadows.by_cloth(wearer, stage.light, layout, cloth * (1 - front), front, arms),
    )


def _past_arms(wearer: Changing, layout: Layout, arms: Arms) -> Array:
    """A thin strip of the side, or a corner of an armhole, that peeps out beyond an arm."""
    shown, by_arms = layout.covered & (arms.in_front < 0.5), grow(arms.in_front > 0.5, 1)
    on_trunk, reach = shown & (layout.piece == TORSO_PIECE), PEEPS * wearer.torso
    strips = on_trunk & ~connected_to(shown, shrink(shown, reach)) & (wearer.down > BELOW_ARMHOLE)
    islands = on_trunk & ~large_pieces(shown, 2 * SPECK * wearer.torso**2)
    return grow(connected_to(strips, by_arms) & ~wearer.trunk.covered, 2) | grow(connected_to(islands, by_arms), reach)


def _horns(wearer: Changing, layout: Layout) -> Array:
    """Where the far end of a neckline, which is seen edge on, would stand off the neck as a hairline."""
    return _by_neck(wearer) & ~grow(shrink(layout.covered, 1.5), 4) & ~grow(wearer.trunk.covered, 1)


def _by_neck(wearer: Changing) -> Array:
    """Where a new top's collar may be."""
    return (np.abs(wearer.across) < NECK_SIDES) & (wearer.down < BELOW_COLLAR) & wearer.change.top


def _pressed_away(stage: Stage, layout: Layout) -> Array:
    """The fitted waist, where a hand holds the cloth inside it."""
    wearer = stage.wearer
    sides = np.zeros(wearer.shape, bool)
    if not stage.form.presses:
        return sides
    for pixel in stage.form.presses:
        sides |= wearer.across * np.sign(wearer.person.skeleton.locate(pixel)[0]) > SIDES_FROM
    cloth = layout.covered & (layout.piece == TORSO_PIECE)
    return (
        sides
        & (cloth & sides).any(1, keepdims=True)
        & (wearer.down > BELOW_ARMHOLE)
        & (wearer.down < wearer.waist)
        & ~shrink(cloth, 2)
    )


def _legs_inside(wearer: Changing, hems: dict[str, float]) -> Array:
    """The real legs and boots, as far down as new clothes cover them."""
    level = min(wearer.person.skeleton.along_leg(side, hems[side] - UNDER_HEM)[1] for side in SIDES)
    above = np.arange(wearer.shape[0])[:, None] < level
    return (wearer.shown_legs | wearer.person.regions["shoes"]) & above & wearer.change.bottom


def _hidden(wearer: Changing, fills: Fills, arms: Arms, layout: Layout, hem: float) -> Array:
    """What was behind the old clothes, from the back to the front."""
    fill = fills.body
    if wearer.change.bottom:
        lined = underneath.seat(wearer) | underneath.chest(wearer)
        fill = mix(fill, GUSSET_SHADE * layout.colour, blur(lined, 0.7))
    else:  # a skirt that was made up is no wider than the top that hangs over it
        beside = (wearer.stand_off > SLIVER) & (wearer.down > wearer.waist - UNDER_HEM) & (wearer.down < 1 + hem)
        fill = mix(fill, fills.background, blur(beside & ~grow(wearer.lower_body, ARMHOLE_GAP * wearer.torso), 1))
    return mix(fill, fills.skin, arms.shown)


def _gussets(wearer: Changing, layout: Layout, cuffs: dict[str, float], arms: Arms) -> Array:
    """The gaps under a raised sleeve, which has too little cloth, or in an armhole, which a real body fills."""
    if not all(cuffs.values()):
        solid = layout.covered | (wearer.trunk.covered & (wearer.paintable > 0.5))
        gaps = bridged(solid, ARMHOLE_GAP * wearer.torso) & ~solid & (np.abs(wearer.down - 0.35) < 0.22)
        return grow(large_pieces(gaps, (SLIVER * wearer.torso) ** 2) & wearer.change.top, 1) & (arms.shown < 0.5)
    gaps = ~layout.covered & ~large_pieces(~layout.covered, GUSSET * wearer.torso**2)
    near_body = grow(wearer.whole.covered, 0.01 * wearer.torso)
    return grow(gaps & near_body & (np.abs(wearer.down - 0.25) < 0.17) & (np.abs(wearer.across) > 0.15), 2)


def _back_of_collar(wearer: Changing, layout: Layout, slivers: Array) -> Array:
    """Only a collar's front is drawn, so the background would show between it and the neck."""
    neck = (wearer.person.mask("skin", "hair") | (wearer.trunk.covered & wearer.old_top)) & ~grow(slivers, 2)
    across = np.ones((1, int(COLLAR_GAP * wearer.torso) | 1), np.uint8)
    cloth = layout.covered & grow(shrink(layout.covered, 1.5), 3)
    spanned, own = (cv2.morphologyEx(each.view(np.uint8), cv2.MORPH_CLOSE, across) > 0 for each in (neck | cloth, neck))
    gaps = spanned & ~own & ~layout.covered & _by_neck(wearer) & grow(cloth, COLLAR_GAP * wearer.torso / 2)
    return grow(gaps, 1.5) & spanned & ~shrink(neck, 1)


def _slivers(wearer: Changing, fills: Fills, layout: Layout, arms: Arms, is_sleeveless: bool) -> Array:
    """Specks of skin outside the cloth's outline, and thin strips outside a shoulder that it is meant to cover."""
    width = SLIVER * wearer.torso
    by_old_top = fills.traces & wearer.change.top
    skin = wearer.person.regions["skin"] | (arms.shown > 0.5) | (grow(wearer.trunk.covered, 2) & by_old_top)
    showing = skin & ~arms.sleeved & ~layout.covered
    outside = ~(wearer.whole.covered | skin | layout.covered | wearer.person.mask("hair", "other"))
    at_outline = grow(layout.covered, 2.5 * width) & grow(outside, 2.5 * width) & (np.abs(wearer.across) > 0.16)
    thin = showing & ~grow(shrink(showing, width), 2.5 * width) & (wearer.down < 0.2) & (not is_sleeveless)
    specks = showing & ~thin & ~large_pieces(showing & ~thin, SPECK * wearer.torso**2)
    specks &= (wearer.down < 0.2) | ((wearer.down < 0.6) & ~grow(arms.shown > 0.5, 2))
    specks &= ~connected_to(specks, grow(wearer.person.regions["hair"], 3))  # the rest of it is under the hair
    return ((thin & at_outline) | connected_to(specks, at_outline)) & (wearer.down > -0.3)
