"""Mend the regions of the legs, which matter once trousers or a skirt come off."""

from dataclasses import replace

import numpy as np
from scipy.ndimage import uniform_filter1d

from sartor.arrays import (
    Array,
    blur,
    connected_to,
    grow,
    in_frame,
    large_pieces,
    lightness,
    local_mean,
    mix,
    pick,
    pixel_grid,
    shrink,
    smoothstep,
)
from sartor.kinds import SEAT
from sartor.perception.edges import colour_shares
from sartor.perception.person import CLOTHES, REGION, Person
from sartor.perception.settling import near_joints
from sartor.skeleton import SIDES, Skeleton, both_sides, other_side

FALSE_TOP = 6  # how many times commoner a colour is below the hips than on the chest
# In torso lengths.
SAMPLE = 0.15  # square: enough cloth to know its colours
KNEES = 1.75  # below the shoulders: no boot is higher
RIP = 0.03  # square: skin that is smaller, and away from the feet and hands, shows through a tear or lace
NEAR_HAND = 0.25
ANKLE_WIDTHS, ANKLE_REACH = (0.07, 0.3), 0.22  # of what shows there, and how far that may be from the joint
ONE_FOOT = 0.14  # across, between two ankles that are read on it
SOLE = 0.17  # below the ankle
WIDE_HEM, LEAST_SHOE = 0.62, 0.003  # across both ankles, and square
BOTH_SHOES, TOE = 0.27, 0.08  # across them at the least, and how far to the side of its ankle a toe may show
STEP = 0.06  # above and below a hem
WIDEST_TIGHTS, WIDEST_ANKLES = 0.52, 0.33  # both legs together: below the knees, and just above the ankles
WIDE_AT_KNEES = 0.66  # across both: wider cloth does not show where they are
BARE_KNEES = 0.05  # square

SUDDEN = 1.6  # the ratio of a skirt's width to that of the legs below it, at the least
DARKEST_TROUSERS = 0.24  # lightness, on a scale of 0 to 1: what is paler is not taken for tights
SMOOTH_TIGHTS = 2.5  # the most that they crease
HIDDEN_KNEE_SAY = 0.3  # of the bend that the head sees in a leg under a coat, a dress or wide cloth


def with_legwear_settled(person: Person) -> Person:
    skeleton, chances = person.skeleton, person.chances.copy()
    if not person.shows_knees:
        return person
    grid = pixel_grid(chances.shape)
    down, shoes, skin = skeleton.locate(grid)[..., 1], person.regions["shoes"], person.regions["skin"]

    def move(where: Array, names: tuple[str, ...], heir: str) -> None:
        for name in names:
            chances[where, REGION[heir]] += chances[where, REGION[name]]
            chances[where, REGION[name]] = 0

    # A patch of "top" that has the colours of the skirt, and not of the chest, is the skirt's.
    top, below = person.regions["top"], person.mask("bottom", "dress") & (down > 1)
    if below.sum() > SAMPLE * skeleton.torso**2 and (doubted := top & (down > 0.7)).any():
        guides = np.dstack([top & (down < 0.7), below])
        of_top, of_skirt = colour_shares(person.picture, guides, np.argwhere(doubted)).T
        doubted[doubted] = of_skirt > FALSE_TOP * (of_top + 2e-4)
        doubted = connected_to(top & (local_mean(doubted, top, 0.03 * skeleton.torso) > 0.6), grow(below, 3))
        move(grow(doubted, 2), ("top",), "dress" if person.regions["dress"].any() else "bottom")

    # A boot is one piece up to its top, though black leather and black tights look alike.
    shins = {side: shin_x(person, side) for side in SIDES}
    for side in SIDES:
        own = np.abs(grid[..., 0] - shins[side]) <= np.abs(grid[..., 0] - shins[other_side(side)])
        leg = own & (down > KNEES) & person.mask("shoes", "bottom")
        votes = (leg & shoes).sum(1) / np.maximum(leg.sum(1), 1) - 0.4 * leg.any(1)
        votes[~leg.any(1) & (down.mean(1) > KNEES)] = -0.05
        rim = int(uniform_filter1d(votes, 3)[::-1].cumsum()[::-1].argmax())
        if (leg & shoes)[rim:].any():
            move(grow(leg, 2) & own & (grid[..., 1] >= rim + 0.05 * skeleton.torso), ("bottom",), "shoes")
            above = grow(leg, 2) & own & (grid[..., 1] < rim - 0.02 * skeleton.torso)
            move(above & connected_to(grow(leg, 2), person.regions["bottom"]) & ~grow(skin, 4), ("shoes",), "bottom")

    hands = near_joints(skeleton, both_sides("hand"), NEAR_HAND, chances.shape)
    scraps = skin & ~large_pieces(skin, RIP * skeleton.torso**2) & (down > 1.2)
    scraps &= ~connected_to(scraps, grow(shoes, 0.05 * skeleton.torso) | hands | (down > KNEES + 0.7))
    move(grow(connected_to(scraps, grow(person.mask("bottom", "dress"), 2)), 2), ("skin",), "bottom")
    # A speck of "background" amid the legwear is mostly cloth of the ground's colour.
    specks = person.regions["background"] & ~large_pieces(person.regions["background"], RIP * skeleton.torso**2 / 2)
    specks &= (down > 1.2) & ~connected_to(specks, grow(skin | shoes | person.regions["other"], 2))
    move(grow(connected_to(specks, grow(person.regions["bottom"], 2)), 1), ("background",), "bottom")
    person = replace(person, chances=chances)
    on_feet = _with_ankles_apart(_with_feet_in_shoes(_with_feet_on_the_floor(person)))
    return _with_knees_in_line(_with_both_legs(on_feet))


def skirt_end(cloth: Array, skeleton: Skeleton) -> int | None:
    """Tights count as a bottom too, so a skirt ends at the row where `cloth` suddenly narrows, if there is one."""
    widths, reach = cloth.sum(1), max(int(STEP * skeleton.torso), 1)
    above, below = (np.roll(widths, shift) for shift in (reach, -reach))
    goes_on = (np.roll(widths, -6 * reach) > 0) & (np.arange(len(widths)) > skeleton.at(0, 1 + SEAT)[1])
    steps = np.flatnonzero((above > SUDDEN * below) & goes_on)
    return int(steps[0]) + reach if len(steps) else None


def tights(person: Person) -> Array:
    """Dark, smooth and close legwear under a skirt, a dress or a long top. It stays on, as shoes do."""
    skeleton, rows = person.skeleton, np.arange(len(person.picture))[:, None]
    end = skirt_end(person.regions["bottom"], skeleton)
    seat = skeleton.at(*np.meshgrid(np.linspace(-0.15, 0.15, 7), np.linspace(1.05, 1.3, 7)))
    knees, ankles = skeleton.between("knee")[1], skeleton.between("ankle")[1]
    under_clothes = end < (knees + ankles) / 2 if end else pick(person.mask("top", "dress"), seat).mean() > 0.6
    legs = person.regions["bottom"] & (
        rows > (skeleton.at(0, 1 + SEAT)[1] if end is None else end + STEP * skeleton.torso)
    )
    widths = (legs & (rows > knees - STEP * skeleton.torso)).sum(1) / skeleton.torso
    bare = person.regions["skin"] & (rows > skeleton.at(0, 1.5)[1]) & (rows < (knees + ankles) / 2)
    worn = (
        under_clothes
        and np.count_nonzero(widths) > 0.25 * (ankles - knees) > 0
        and np.quantile(widths[widths > 0], 0.7) < WIDEST_TIGHTS
        and widths[np.clip(int(ankles - 3 * STEP * skeleton.torso), 0, len(widths) - 1)] < WIDEST_ANKLES
        and np.median(lightness(person.picture[legs])) < DARKEST_TROUSERS
        and _creasing(person, legs & (rows > knees - 0.1 * skeleton.torso)) < SMOOTH_TIGHTS
        and bare.sum() < BARE_KNEES * skeleton.torso**2
    )
    if not worn:
        return np.zeros_like(legs)
    # A paler piece among them is the end of a skirt.
    return legs & ~grow(
        large_pieces(legs & (lightness(person.picture) > 1.6 * DARKEST_TROUSERS), RIP * skeleton.torso**2), 3
    )


def _creasing(person: Person, cloth: Array) -> float:
    """The mean change in log lightness for each torso length down. Trousers crease across a leg, and tights do not."""
    torso = person.skeleton.torso
    slopes = np.gradient(blur(np.log(lightness(person.picture) + 0.06), 0.008 * torso), axis=0)
    inner = shrink(cloth, 0.02 * torso)
    return float(np.abs(slopes[inner]).sum() / max(inner.sum(), 1) * torso)


def _with_knees_in_line(person: Person) -> Person:
    skeleton, joints = person.skeleton, {}
    for side in SIDES:
        hip, knee, ankle = (skeleton[f"{side}_{joint}"] for joint in ("hip", "knee", "ankle"))
        row = person.regions["bottom"][int(np.clip(knee[1], 0, len(person.picture) - 1))]
        hidden = pick(person.mask("top", "dress"), knee) or row.sum() > WIDE_AT_KNEES * skeleton.torso
        if hidden and in_frame(person.picture.shape, ankle):
            joints[f"{side}_knee"] = mix((hip + ankle) / 2, knee, np.array([HIDDEN_KNEE_SAY, 1]))
    return replace(person, skeleton=replace(skeleton, joints=skeleton.joints | joints))


def shin_x(person: Person, side: str) -> Array:
    """(rows, 1): the leg's x at each row of the picture."""
    leg = person.skeleton.along_leg(side, np.linspace(0, 2.5, 26))
    return np.interp(np.arange(len(person.picture)), np.maximum.accumulate(leg[:, 1]), leg[:, 0])[:, None]


def _with_both_legs(person: Person) -> Person:
    """The head puts a foot that a bag or a wide hem hides on the other one. Such a leg stands under its hip."""
    skeleton = person.skeleton
    middle = skeleton.between("ankle")
    side = max(SIDES, key=lambda side: abs(skeleton[f"{side}_hip"][0] - middle[0]))
    hip, ankle = skeleton[f"{side}_hip"], np.array([skeleton[f"{side}_hip"][0], middle[1]])
    together = abs(skeleton["left_ankle"][0] - skeleton["right_ankle"][0]) < ONE_FOOT * skeleton.torso
    shin = np.linspace(mix(hip, ankle, np.array(0.7)), ankle, 8)
    is_hidden = pick(person.mask(*CLOTHES, "other"), shin).all() and in_frame(person.picture.shape, ankle)
    if not (together and is_hidden and abs(ankle[0] - middle[0]) > 2 * ONE_FOOT * skeleton.torso):
        return person
    joints = {f"{side}_ankle": ankle, f"{side}_knee": (hip + ankle) / 2}
    return replace(person, skeleton=replace(skeleton, joints=skeleton.joints | joints))


def _with_feet_on_the_floor(person: Person) -> Person:
    """An ankle under a floor-length hem is guessed too high."""
    skeleton = person.skeleton
    joints: dict[str, Array] = {}
    for side in SIDES:
        (x, y), reach = skeleton[f"{side}_ankle"], SOLE * skeleton.torso
        below = np.s_[max(int(y), 0) :, max(int(x - reach / 2), 0) : max(int(x + reach / 2), 0)]
        cloth = person.mask("bottom", "dress")[below].any(1)
        if cloth.any() and (floor := y + np.flatnonzero(cloth)[-1]) - y > reach:
            drop = np.array([0, floor - 0.6 * reach - y])
            joints |= {
                f"{side}_ankle": skeleton[f"{side}_ankle"] + drop,
                f"{side}_knee": skeleton[f"{side}_knee"] + drop / 2,
            }
    return replace(person, skeleton=replace(skeleton, joints=skeleton.joints | joints))


def _with_feet_in_shoes(person: Person) -> Person:
    """Under a wide hem, only the shoes say where the ankles are."""
    skeleton, torso = person.skeleton, person.skeleton.torso
    names = sorted((f"{side}_ankle" for side in SIDES), key=lambda name: skeleton[name][0])
    level = skeleton.between("ankle")[1]
    hem = person.mask(*CLOTHES)[int(np.clip(level - STEP * torso, 0, len(person.picture) - 1))]
    shoes = np.argwhere(large_pieces(person.mask("shoes", "skin"), LEAST_SHOE * torso**2))[:, ::-1]
    shoes = shoes[shoes[:, 1] > level - SOLE * torso]
    if hem.sum() < WIDE_HEM * torso or not len(shoes) or np.ptp(shoes[:, 0]) < BOTH_SHOES * torso:
        return person
    on_left = shoes[:, 0] < (shoes[:, 0].min() + shoes[:, 0].max()) / 2
    joints: dict[str, Array] = {}
    for name, shoe in zip(names, (shoes[on_left], shoes[~on_left]), strict=True):
        opening = shoe[shoe[:, 1] <= np.quantile(shoe[:, 1], 0.3)]
        ankle = np.array([opening[:, 0].mean(), min(opening[:, 1].min(), shoe[:, 1].max() - SOLE * torso)])
        ankle[0] = np.clip(ankle[0], *np.flatnonzero(hem)[[0, -1]] + 2 * TOE * torso * np.array([1, -1]))
        miss, knee = ankle - skeleton[name], name.replace("ankle", "knee")
        miss *= smoothstep(TOE, 1.5 * TOE, float(np.linalg.norm(miss * [1, 0.5])) / torso)
        joints |= {name: skeleton[name] + miss, knee: skeleton[knee] + miss / 2}
    return replace(person, skeleton=replace(skeleton, joints=skeleton.joints | joints))


def _with_ankles_apart(person: Person) -> Person:
    """The head puts the ankles of crossed legs between the two. Each is moved to the middle of a leg that shows."""
    skeleton, legs = person.skeleton, person.mask("skin", "bottom", "shoes")
    names = sorted((f"{side}_ankle" for side in SIDES), key=lambda name: skeleton[name][0])
    x, y = skeleton.between("ankle")
    if not in_frame(legs.shape, np.array([x, y])):
        return person
    runs = np.flatnonzero(np.diff(np.pad(legs[round(y)], 1))).reshape(-1, 2)
    widths = np.ptp(runs, axis=1) / skeleton.torso
    middles = runs.mean(1)[(widths > ANKLE_WIDTHS[0]) & (widths < ANKLE_WIDTHS[1])] - 0.5
    if len(middles) != 2:
        return person
    ankles = {name: np.array([middle, skeleton[name][1]]) for name, middle in zip(names, middles, strict=True)}
    if max(abs(ankles[name][0] - skeleton[name][0]) for name in names) > ANKLE_REACH * skeleton.torso:
        return person
    return replace(person, skeleton=replace(skeleton, joints=skeleton.joints | ankles))
