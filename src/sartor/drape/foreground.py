"""What stays in front of the new garment: hair, face, bags, and bare arms."""

from dataclasses import dataclass

import numpy as np

from sartor.arrays import Array, blur, distance_to, grow, large_pieces, local_mean, matte, mix, smoothstep, unit
from sartor.drape.changing import Changing
from sartor.drape.joins import ArmJoin
from sartor.drape.render import TORSO_PIECE, Layout
from sartor.drape.stance import Stance
from sartor.drape.tubes import CUFF_BOW
from sartor.skeleton import SIDES

# In torso lengths.
HAIR_REACH = 0.03  # how far strands stray from the hair that the head found
TINT_REACH = 4  # times HAIR_REACH
OTHER_HUE = (0.07, 0.13)  # between the shares of red, green and blue in the top, and in the hair or in grey
DARK = 0.08  # added to each channel, as a dark pixel has no sure hue
STRANGE_HUE = (0.24, 0.16)  # from surely not hair to possibly, on a scale of 0 to 1
UNDER_CUFF = 0.07  # the arm is kept this far up inside the sleeve
PAST_CUFF = 0.12  # only this far below its cuff can an arm pass before its own sleeve
SHOULDER = 0.28  # along the arm: what a dropped neckline may bare
SPECK = 0.005  # square torso lengths
GIVES_WAY = ((0.25, 0.65, 0.8), (0, 0.08, 1))  # along the arm, and how far into the cloth the arm shows there
ARM_ROOT = 0.06  # along the arm: above this, cloth lies over it


def firm(chance: Array) -> Array:
    """A matte that leans inward, because the outermost pixels are tinted by what was behind."""
    return smoothstep(0.4, 0.9, chance).astype(np.float32)


def always_in_front(wearer: Changing) -> tuple[Array, Array]:
    """A matte of hair, face and bags, and the colour that the old top lent to the hair."""
    hair = _hair(wearer)
    tint = _old_tint(wearer, hair)
    front = [hair, firm(wearer.person.chance("other")), blur(wearer.face, 1) * ~wearer.old_top]
    if not wearer.change.top:
        arms = grow(wearer.limbs["left"].skin | wearer.limbs["right"].skin, 2)
        over = firm(
            wearer.person.chance("top", "dress", "other") * grow(wearer.over_bottom, 2)
            + wearer.person.chance("skin") * arms
        )
        front.append(over * matte(~wearer.old_bottom | ~wearer.person.mask("top", "dress")))
    return np.maximum.reduce(front), tint


def staying(wearer: Changing) -> Array:
    """A matte of the shoes, the tights and the top that are not to be erased with an old bottom beside them."""
    shoes = firm(wearer.person.chance("shoes", "skin")) * grow(wearer.person.regions["shoes"], 2)
    return np.maximum(shoes * wearer.change.bottom, matte(wearer.kept_top | wearer.kept_tights))


def _hair(wearer: Changing) -> Array:
    """Near the body, each pixel is read as a blend of the hair and of the cloth or skin around it."""
    person, reach = wearer.person, HAIR_REACH * wearer.torso
    picture, hair, chance = person.picture, person.regions["hair"], firm(person.chance("hair"))
    inside, outside = distance_to(~hair), distance_to(hair)
    under = (wearer.old_top | (person.regions["skin"] & (wearer.down > -0.15))) & (outside > reach / 3)
    zone = (outside < reach) & (inside < 2 * reach) & grow(under, 3 * reach) & (person.chance("background") < 0.6)
    if not zone.any():
        return chance
    strands = local_mean(picture, np.minimum(inside / reach, 2) ** 2, 1.5 * reach)[zone]
    behind = local_mean(picture, under, reach)
    busy = local_mean(np.square(picture - behind) @ np.ones(3, np.float32), under, reach)[zone]
    toward = strands - behind[zone]
    apart = np.square(toward).sum(-1)
    blend = ((picture - behind)[zone] * toward).sum(-1) / (apart + 1e-4)
    # Colour can tell them apart only where they differ by more than the cloth varies. Deep in the hair, only hue can.
    hue = toward - toward.mean(-1, keepdims=True)
    depth = reach * (1 + smoothstep(0.1, 0.25, np.linalg.norm(hue, axis=-1)))
    trust = smoothstep(3, 10, apart / (busy + 0.002)) * smoothstep(depth, depth / 2, inside[zone])
    trust *= smoothstep(3 * reach, 2 * reach, distance_to(under)[zone])
    by_colour = smoothstep(0.15, 0.8, blend) * smoothstep(reach, reach / 3, outside[zone])
    chance[zone] = mix(chance[zone], by_colour, trust)
    # A colour that is no blend of the two is the top's print.
    rest = (picture - behind)[zone] - np.clip(blend, 0, 1)[:, None] * toward
    chance[zone] *= smoothstep(*STRANGE_HUE, np.linalg.norm(rest - rest.mean(-1, keepdims=True), axis=-1))
    return chance


def _old_tint(wearer: Changing, matte: Array) -> Array:
    """The old top shows between strands and lights them: that is how far their hue has moved toward its own."""
    picture, reach = wearer.person.picture, HAIR_REACH * wearer.torso
    tint, away = np.zeros_like(picture), distance_to(wearer.old_top)
    clean, zone = (matte > 0.9) & (away > TINT_REACH * reach), (matte > 0) & (away < TINT_REACH * reach)
    if clean.sum() < 100 or not zone.any():
        return tint
    own, top = local_mean(picture, clean, 8 * reach)[zone], local_mean(picture, wearer.old_top, 2 * reach)[zone]
    own, top, seen = ((each + DARK) / (each + DARK).sum(-1, keepdims=True) for each in (own, top, picture[zone]))
    toward, apart = unit(top - own), np.linalg.norm(top - own, axis=-1)
    moved = np.clip(((seen - own) * toward).sum(-1), 0, apart) * smoothstep(*OTHER_HUE, apart)
    moved *= smoothstep(*OTHER_HUE, np.linalg.norm(top - 1 / 3, axis=-1)) * np.minimum(3 * matte[zone], 1)
    moved *= smoothstep(TINT_REACH * reach, 0.7 * TINT_REACH * reach, away[zone])
    tint[zone] = toward * (moved * (picture[zone] + DARK).sum(-1))[:, None]
    return tint


@dataclass(frozen=True)
class Arms:
    shown: Array  # 0 to 1: real and painted skin that no sleeve covers
    in_front: Array  # the part of that which hides cloth
    sleeved: Array  # real skin that a sleeve now covers, and scraps of the old one


def bare_arms(wearer: Changing, layout: Layout, cuffs: dict[str, float], joins: dict[str, ArmJoin]) -> Arms:
    skin, torso = wearer.person.regions["skin"], wearer.torso
    shown, in_front = np.zeros((2, *wearer.shape), np.float32)
    sleeved = np.zeros(wearer.shape, bool)
    into_cloth = distance_to(~(layout.covered & (layout.piece == TORSO_PIECE)))
    for number, side in enumerate(SIDES):
        limb, cuff = wearer.limbs[side], cuffs[side] or -1.0
        bare, real = limb.along > cuff - UNDER_CUFF, grow(limb.skin & ~joins[side].scraps, 2) & ~(skin & ~limb.skin)
        painted = joins[side].painted
        arm = np.maximum(firm(wearer.person.chance("skin")) * real * (1 - joins[side].over), painted)
        nearer = limb.depth < layout.depth
        if wearer.stances[side] is not Stance.BEHIND:
            # Cloth gives way to an arm that hangs beside it, little by little from the shoulder down.
            gives_way = np.interp(limb.along, *GIVES_WAY) * torso > into_cloth
            nearer |= gives_way & (layout.piece == TORSO_PIECE)
        nearer &= limb.along > np.where(layout.piece == number, cuff + PAST_CUFF, max(ARM_ROOT, cuff - CUFF_BOW))
        shown = np.maximum(shown, arm * (bare | (limb.along < SHOULDER)))
        in_front = np.maximum(in_front, arm * bare * matte(nearer, 2.0) * joins[side].smooth)
        sleeved |= joins[side].scraps | (limb.skin & ~bare & (limb.along > SHOULDER))
    # A fingertip that peeped past the old top would be a speck on the new one.
    return Arms(shown, in_front * grow(large_pieces(in_front > 0.5, SPECK * torso**2), 3), sleeved)
