"""What a wearer looks like without the old clothes, whatever the new ones are."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np

from sartor.arrays import Array, blur, grow, mix, smoothstep, strongest
from sartor.drape import underneath
from sartor.drape.changing import Changing
from sartor.drape.completing import completed
from sartor.drape.foreground import always_in_front, staying
from sartor.drape.joins import ArmJoin, arm_join
from sartor.drape.leg_join import leg_join
from sartor.drape.light import Light
from sartor.drape.neck import Neck, neck_of
from sartor.drape.skin import painted_skin
from sartor.drape.tone_joins import bounce, neck_join, toned_to_arms, toned_to_neck
from sartor.skeleton import SIDES

TINT_REACH = 0.06  # torso lengths: how far old clothes colour the hair
TINTED = 0.06  # the least change of its colour that counts, summed over the channels


@dataclass(frozen=True)
class Fills:
    """Pictures and mattes, at the working size."""

    background: Array
    skin: Array
    body: Array  # the skin and the trousers that stay on, before the background
    untinted: Array  # the photo, without the colour that old clothes lent to hair and arms
    traces: Array  # of the old clothes
    in_hair: Array  # where those show through hair, or tint it
    on_arms: Array  # where they tint the arms
    join: Array  # how much painted skin is laid over the real
    arms: dict[str, ArmJoin]
    in_front: Array  # of any garment
    stays: Array


def fills_for(wearer: Changing, light: Light) -> Fills:
    with ThreadPoolExecutor(1) as pool:
        painting = pool.submit(_painted, wearer, light)
        traces, in_front, in_hair, tint = (
            underneath.traces(wearer),
            always_in_front(wearer),
            _in_hair(wearer),
            bounce(wearer),
        )
        background = underneath.background(wearer, traces)
        below = None if wearer.change.bottom else completed(wearer, light)
    skin, join, arms, neck = painting.result()
    body = mix(underneath.bare_body(wearer, light, background, skin, below), background, blur(neck.beside, 1))
    return Fills(
        background=background,
        skin=skin,
        body=mix(body, skin, neck.outline),
        untinted=wearer.untinted - tint,
        traces=traces | in_hair | (wearer.hidden_legs > 0.05),
        in_hair=in_hair,
        on_arms=smoothstep(0.005, 0.03, strongest(np.abs(tint))),
        join=join * (1 - in_front),
        arms=arms,
        in_front=in_front,
        stays=staying(wearer),
    )


def _in_hair(wearer: Changing) -> Array:
    hair, tint = wearer.person.chance("hair"), np.abs(wearer.person.picture - wearer.untinted) @ np.ones(3, np.float32)
    near = grow(wearer.old, TINT_REACH * wearer.torso) & ~grow(wearer.face & wearer.person.regions["skin"], 2)
    return ((tint > TINTED) | (hair < 0.97)) & (hair > 0.02) & near


def _painted(wearer: Changing, light: Light) -> tuple[Array, Array, dict[str, ArmJoin], Neck]:
    """The skin, how much of it is laid over the real, and the outlines that it was painted to."""
    arms, neck = {side: arm_join(wearer, side) for side in SIDES}, neck_of(wearer)
    skin = painted_skin(wearer, light, {side: join.outline for side, join in arms.items()}, neck.outline)
    skin, on_legs = leg_join(wearer, toned_to_arms(wearer, toned_to_neck(wearer, skin), arms))
    for hand in (join.hand for join in arms.values() if join.hand):
        skin = hand.on(skin)
    by_neck = blur(neck.beside & grow(wearer.person.regions["skin"], 2), 1)
    joins = [neck_join(wearer, skin), by_neck, on_legs, *(join.over for join in arms.values())]
    return skin, np.maximum.reduce(joins), arms, neck
