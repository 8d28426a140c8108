"""An open coat and the dress under it are often read as one garment, whose skirt would then stay on."""

from dataclasses import replace

import numpy as np

from sartor.arrays import connected_to, grow, local_mean, pick
from sartor.measure.scene import disc
from sartor.perception.edges import coloured_like
from sartor.perception.person import REGION, Person
from sartor.skeleton import SIDES

# In torso lengths.
SLEEVE, OPENING, GRAIN = 0.06, 0.1, 0.02  # half widths, and what is smoothed away
CHEST, HIPS = (0.3, 0.7), (1.05, 1.4)  # levels
KNEES, LEAST_BOTTOM = 1.9, 0.1  # a level, and the area of trousers or a skirt above it
MOSTLY, SLEEVED = 0.8, 0.6  # shares: of the hips' middle, and of the upper arms
DRESS_COLOUR = 3  # how many times commoner a colour is in the opening than on the sleeves
FILLS_OPENING, ON_BOTH_SIDES = 0.7, 0.12  # shares: of the opening, and of the hips


def with_coat_parted(person: Person) -> Person:
    """The dress shows from the chest to the thighs, and has other colours than the sleeves."""
    skeleton, torso, cloth = person.skeleton, person.skeleton.torso, person.mask("top", "dress")
    across, down = skeleton.grid(cloth.shape)
    chest, hips = ((down > top) & (down < bottom) for top, bottom in (CHEST, HIPS))
    middle = np.abs(across) < OPENING
    arms = disc(np.concatenate([skeleton.along_arm(side, np.linspace(0.1, 0.4, 12)) for side in SIDES]), SLEEVE * torso)
    is_long = (cloth & hips & middle).sum() > MOSTLY * (hips & middle).sum()
    is_alone = (person.regions["bottom"] & (down < KNEES)).sum() < LEAST_BOTTOM * torso**2
    if not (person.shows_knees and is_long and is_alone and pick(cloth, arms).mean() > SLEEVED):
        return person
    sleeves = np.zeros_like(cloth)
    sleeves[tuple(np.clip(arms.reshape(-1, 2)[:, ::-1].astype(int), 0, np.array(cloth.shape) - 1).T)] = True
    sleeves = grow(sleeves, SLEEVE * torso / 3) & cloth & (np.abs(across) > skeleton.shoulder_width / torso / 2)
    opening = cloth & middle & (down > CHEST[0]) & (down < HIPS[1])
    dress = coloured_like(person.picture, cloth, opening, sleeves, DRESS_COLOUR)
    dress = connected_to(cloth & (local_mean(dress, cloth, GRAIN * torso) > 0.5), middle & hips)
    # A hem of a third colour is the dress's too.
    coat = local_mean(coloured_like(person.picture, cloth, sleeves, dress, DRESS_COLOUR), cloth, GRAIN * torso)
    dress = connected_to(dress | (cloth & (dress.cumsum(0) > 0) & (coat < 0.5) & (down > HIPS[0])), dress)
    dress = cloth & (dress.cumsum(1) > 0) & (dress[:, ::-1].cumsum(1)[:, ::-1] > 0)  # with its darker stripes
    filled = min((dress & part).sum() / (part & middle).sum() for part in (chest, hips))
    flanked = min((cloth & ~dress & hips & (sign * across > 0)).sum() for sign in (-1, 1)) / (cloth & hips).sum()
    if filled < FILLS_OPENING or flanked < ON_BOTH_SIDES:
        return person
    chances, both = person.chances.copy(), person.chance("top", "dress")
    chances[..., REGION["top"]], chances[..., REGION["dress"]] = both * ~dress, both * dress
    return replace(person, chances=chances)
