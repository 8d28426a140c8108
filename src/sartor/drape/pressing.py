"""A hand on the hip, or close behind it, holds loose cloth to the body."""

import numpy as np
from scipy.ndimage import gaussian_filter1d, minimum_filter1d

from sartor.arrays import Array, bump, pick, smoothstep
from sartor.drape.changing import Changing
from sartor.drape.pockets import hidden_hands, pocket_mouths
from sartor.drape.stance import Stance
from sartor.drape.tubes import THICKNESS, Tube
from sartor.skeleton import SIDE_SIGN

# In torso lengths.
HIPS, AT_HIP = (0.5, 1.45), 0.26  # how far down a hand that presses is, and how far across at the least
TOUCHES, AKIMBO = 0.16, 0.14  # how far off the body, and how far inside its elbow
MOST_PRESSED, PRESSED = 0.15, 0.3  # and how far above and below
UNDER_BUST = (0.25, 0.5)  # levels
FINGERTIPS = 0.95  # a quantile of its rows
OF_HAND = 0.4  # the share of one in front that the cloth's edge passes behind


def presses(wearer: Changing) -> tuple[Array, ...]:
    """The pixels that the cloth's edge is held to."""
    skeleton, pixels, hidden, pockets = wearer.person.skeleton, [], hidden_hands(wearer), pocket_mouths(wearer)
    for side, sign in SIDE_SIGN.items():
        stance, hand = wearer.stances[side], wearer.real_hands[side]
        if not len(hand) or (side in pockets and wearer.change.hides_pockets):
            continue
        (out, _), (across, down) = skeleton.locate(skeleton.along_arm(side, np.array([0.5, 1])))
        touches = pick(wearer.stand_off, skeleton[f"{side}_hand"]) < TOUCHES and HIPS[0] < down < HIPS[1]
        leans = sign * (out - across) > AKIMBO or stance is not Stance.NEAR
        is_behind = side in hidden and side not in pockets
        if is_behind or (touches and leans and sign * skeleton.locate(hand.mean(0))[0] > AT_HIP):
            share = OF_HAND * (stance not in (Stance.FAR, Stance.BEHIND) and not is_behind)
            pixels.append(np.array([sign * np.quantile(sign * hand[:, 0], share), hand[:, 1].mean()]))
            if side not in pockets:
                pixels.append(hand[hand[:, 1] >= np.quantile(hand[:, 1], FINGERTIPS)].mean(0))
    return tuple(pixels)


def pressed(points: Array, tube: Tube, pixel: Array, obstacle: Array, scale: float) -> Array:
    """Narrow the rings on the side of the `pixel`, though never into the `obstacle`."""
    across, middles = points[..., 0], (points[..., 0].min(1) + points[..., 0].max(1)) / 2
    sign = np.sign(pixel[0] - np.interp(pixel[1], points[..., 1].mean(1), middles))
    edge = points[np.arange(len(points)), (sign * across).argmax(1), :2]
    below = (edge[:, 1] - pixel[1]) / scale
    depth = np.clip(sign * (edge[np.abs(below).argmin(), 0] - pixel[0]) / scale, 0, MOST_PRESSED)
    steps = np.arange(0, MOST_PRESSED, 0.004)
    blocked = pick(obstacle, edge[:, None] - scale * np.outer(steps + THICKNESS, [sign, 0]))
    room = minimum_filter1d(np.where(blocked, steps, MOST_PRESSED).min(1), 5)
    wanted = depth * bump(below, PRESSED) * smoothstep(*UNDER_BUST, tube.levels)
    moves = gaussian_filter1d(np.minimum(wanted, room), 2)
    shares = np.clip((across - middles[:, None]) / (edge[:, :1] - middles[:, None]), 0, 1) ** 2
    return points - np.multiply.outer(scale * moves[:, None] * shares, [sign, 0, 0])
