"""A hand in a trouser pocket catches the hem, which rides up over the wrist."""

from dataclasses import replace

import numpy as np
from scipy.ndimage import map_coordinates

from sartor.arrays import Array, grow, pick, pixel_grid, smoothstep, unit
from sartor.body.lost_joints import GUESSED, is_covered
from sartor.drape.cloth import Cloth
from sartor.drape.form import Form
from sartor.drape.relaxing import thread_lengths
from sartor.drape.stance import Stance
from sartor.drape.tubes import ROW
from sartor.drape.wearer import Wearer
from sartor.measure.scene import disc
from sartor.skeleton import SIDES, other_side

# In torso lengths.
WHOLE_HAND = 0.21  # from the wrist: a hand that shows less than this, and ends at the trousers, is in a pocket
CLEARANCE = 0.07  # between the raised hem and the pocket's mouth
OVER_WAISTBAND = 0.04
MOST_LIFT, MOST_SLANT = 0.6, 0.28  # more than the second lifts the far side too
GATHERED = 0.42  # of cloth above the wrist takes up the lift
PAST_MIDDLE = 0.75  # how far over the lift reaches, for each unit of it
AT_THE_SIDE = -0.01  # from the cloth's outline: a hand there passes behind it
MOST_SAG = 0.07  # between two hands. More looks like a bib
CLASPED = 0.3  # between two hands
HIGHEST_POCKET, POINTS_DOWN = 0.77, 0.15  # a level, and the least drop of a forearm
BELOW_HAND, OVER_TROUSERS = 0.06, 0.75  # and the share of the cloth there that is theirs
LOWEST_WAIST = 0.83  # a level: a hand that ends higher lies on the waist
FOLDED = 0.13  # the share of the lift that shows as folds


def pocket_mouths(wearer: Wearer) -> dict[str, Array]:
    """Where hands go into the front of the trousers, in pixels. A top can hang down before those at their outline."""
    mouths = hidden_hands(wearer)
    return mouths if any(_is_over_trousers(wearer, side) for side in mouths) else {}


def hidden_hands(wearer: Wearer) -> dict[str, Array]:
    """Where hands go out of sight at the trousers, in pixels: into a pocket, or behind the hip."""
    mouths = {side: _mouth(wearer, side, wearer.lower, WHOLE_HAND) for side in SIDES}
    return {side: mouth for side, mouth in mouths.items() if mouth is not None}


def _is_over_trousers(wearer: Wearer, side: str) -> bool:
    hand = wearer.real_hands[side]
    lowest = hand[hand[:, 1] >= np.quantile(hand[:, 1], 0.9)]
    below = pick(wearer.lower, lowest + np.array([0, BELOW_HAND * wearer.torso]))
    return bool(below.mean() > OVER_TROUSERS and wearer.person.skeleton.locate(lowest.mean(0))[1] > LOWEST_WAIST)


def is_in_jacket(wearer: Wearer, side: str) -> bool:
    """Whether this bare wrist goes into a pocket of the top."""
    return _mouth(wearer, side, wearer.upper, WHOLE_HAND / 2) is not None


def _mouth(wearer: Wearer, side: str, cloth: Array, most_shown: float) -> Array | None:
    person, skeleton, hand = wearer.person, wearer.person.skeleton, wearer.real_hands[side]
    wrist, forearm = skeleton[f"{side}_wrist"], skeleton[f"{side}_wrist"] - skeleton[f"{side}_elbow"]
    if wearer.stances[side] is Stance.BEHIND or not len(hand) or forearm[1] < POINTS_DOWN * wearer.torso:
        return None
    # A guessed wrist is as likely behind the back, and a covered one gets a whole hand.
    if person.confidence[f"{side}_wrist"] <= GUESSED or is_covered(person, side):
        return None
    reach = (hand - wrist) @ unit(forearm) / wearer.torso
    end = hand[reach >= np.quantile(reach, 0.9)].mean(0)
    past = disc(end + 0.05 * wearer.torso * unit(forearm), 0.04 * wearer.torso)
    short = np.quantile(reach, 0.9) < most_shown and skeleton.locate(end)[1] > HIGHEST_POCKET
    alone = np.linalg.norm(end - skeleton[f"{other_side(side)}_hand"]) > CLASPED * wearer.torso
    return end if short and alone and pick(grow(cloth, 2), past).mean() > 0.35 else None


def caught(cloth: Cloth, hem: float, form: Form) -> Cloth:
    """`cloth` with its lower edge, at the level `hem` of its panel, lifted clear of each pocket."""
    skeleton, source, (x, y) = form.skeleton, pixel_grid(cloth.places.shape), np.moveaxis(cloth.places, -1, 0)
    for mouth in form.pockets:
        across, level = cloth.place_at(mouth)
        # It stays over the waistband, or it would bare a strip of the belly.
        column = int(np.clip((mouth[0] + skeleton.between("hip")[0]) / 2, 0, form.lower_body.shape[1] - 1))
        waistband = np.array([column, form.lower_body[:, column].argmax()])
        level = max(level, cloth.place_at(waistband)[1] + CLEARANCE + OVER_WAISTBAND)
        lift, sign = hem - level + CLEARANCE, np.sign(across)
        beside = cloth.points[np.abs(cloth.points[..., 1] - mouth[1]) < 0.03 * skeleton.torso, 0]
        on_front = beside.size and (sign * (beside - mouth[0])).max() > AT_THE_SIDE * skeleton.torso
        if not (on_front and CLEARANCE / 2 < lift < MOST_LIFT and abs(across) > 0.1):
            continue
        # Between two hands the hem sags in one curve.
        middle = max(1 - MOST_SAG / lift, 0) / 2
        sags = middle + (1 - 2 * middle) * np.clip(sign * x / abs(across), 0, 1) ** 2
        slant = min(MOST_SLANT / lift, 1)
        slopes = 1 - slant + slant * smoothstep(-PAST_MIDDLE * lift, abs(across), sign * x)
        share = sags if len(form.pockets) > 1 else slopes
        share *= np.clip((y - level + GATHERED) / (hem - level + GATHERED), 0, 1) ** 1.3
        source[..., 1] -= lift * share / ROW  # it slides up over the hips
    if (source == pixel_grid(source.shape)).all():
        return cloth
    points = np.dstack(
        [
            map_coordinates(axis, source[..., ::-1].transpose(2, 0, 1), order=1, mode="nearest")
            for axis in np.moveaxis(cloth.surface, -1, 0)
        ]
    )
    # Most of the cloth that is lifted lies in one roll, out of sight.
    before, after = (thread_lengths(each[:, :-1] / cloth.scale) for each in (cloth.surface, points))
    threads = cloth.net.threads * (after / (before + 1e-9)) ** (1 - FOLDED)
    return replace(cloth, surface=points, net=replace(cloth.net, threads=threads))
