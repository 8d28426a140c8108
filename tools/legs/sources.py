"""The street photos that show bare legs, each with the clues that Sartor would have of them."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image

from sartor.arrays import Array, extended, grow, lightness, pick, shrink
from sartor.drape.changing import Change, Changing
from sartor.drape.leg_net import TORSO, Clue, Look
from sartor.drape.leg_skin import leg_clues
from sartor.drape.toning import FLOOR
from sartor.drape.wearer import Wearer
from sartor.errors import tolerated
from sartor.images import read_photo
from sartor.perception.network import Network
from sartor.perception.person import CLOTHES
from sartor.perception.seeing import see_person
from sartor.skeleton import SIDES
from sartor.view import View
from tools.heads.example import read_picture
from tools.heads.street import StreetPhoto, training_photos

SKIN_LABEL = 41
LEAST_LEGS, NEAR_FITTED = 0.12, 0.06  # square torso lengths, and torso lengths
SHARP_TORSO = 170  # pixels
ODD_HUE, ODD_SHADE = 0.33, 0.6  # log ratios to the face: tights, most likely
# How much more often a photo is drawn than its area says.
SHARP_SAY = 2.5
DARK_SKIN = ((0.3, 0.5), (3, 1))  # by its lightness, as dark skin is rare in these photos
HARD_SUN = ((0.3, 0.5), (1, 0.1))  # by its contrast, as those shadows are cast by what the network cannot see


@dataclass(frozen=True)
class Source:
    layers: Array  # the clues, the skin, the skin with a rim, and its shading
    look: Look
    weight: float


def sources(street: Path) -> Iterator[Source]:
    network = Network("cpu")
    for photo in filter(_may_be_bare, training_photos(street)):
        with tolerated():
            wearer = Changing(Wearer(see_person(network, read_photo(photo.path, "person"))), Change())
            if source := _source(wearer, photo):
                yield source


def _may_be_bare(photo: StreetPhoto) -> bool:
    """A quick look, which spares fitting a body to most people in trousers."""
    skeleton, logs = photo.skeleton, np.log(read_picture(photo.path) + FLOOR)
    face = np.median(pick(logs, np.linspace(skeleton["left_mouth"], skeleton["nose"], 6)), 0)
    shins = np.array([np.linspace(skeleton[f"{side}_knee"], skeleton[f"{side}_ankle"], 9)[:5] for side in SIDES])
    ratios = np.median(pick(logs, shins), 1) - face
    return bool(((np.ptp(ratios, axis=1) < ODD_HUE) & (np.abs(ratios.mean(1)) < ODD_SHADE)).any())


def _source(wearer: Changing, photo: StreetPhoto) -> Source | None:
    person, torso, logs = wearer.person, wearer.torso, np.log(wearer.person.picture + FLOOR)
    skin, face = wearer.legs & grow(wearer.trunk.covered, NEAR_FITTED * torso), person.regions["skin"] & wearer.face
    if photo.labelled:  # the labels know sheer tights from skin
        labels = np.asarray(Image.open(photo.path.with_suffix(".png")))
        skin &= person.view.of((labels == SKIN_LABEL).astype(np.float32)) > 0.5
    skin = shrink(skin, 1) & (np.arange(len(skin))[:, None] < person.skeleton.between("ankle")[1])
    if skin.sum() < LEAST_LEGS * torso**2 or not face.any():
        return None
    tone = np.median(logs[skin], 0)
    if np.ptp(tone - np.median(logs[face], 0)) > ODD_HUE:
        return None
    clues, shading = leg_clues(wearer, person.mask(*CLOTHES, "other", "shoes")), extended(logs - tone, skin)
    brightness, across = lightness(shading[skin]), clues[skin, Clue.NORMAL_X]
    slope = float(np.cov(across, brightness)[0, 1] / (across.var() + 0.02))
    look = Look(slope, float(brightness.std()), float(lightness(np.exp(tone) - FLOOR)), float(torso > SHARP_TORSO))
    weight = skin.sum() / torso**2 * SHARP_SAY**look.sharp
    weight *= np.interp(look.lightness, *DARK_SKIN) * np.interp(look.contrast, *HARD_SUN)
    layers = np.dstack([clues, skin, grow(skin, 3), shading]).astype(np.float32)
    return Source(View.of_mask(skin, torso / 2, TORSO / torso).of(layers).astype(np.float16), look, float(weight))
