"""Which kind of garment a photo shows, and its collar: a linear layer for each, on its features and proportions."""

from functools import cache

import numpy as np

from sartor.arrays import Array, row_ends
from sartor.kinds import KINDS, kinds_named
from sartor.perception.backbone import CHANNELS, LAYERS
from sartor.perception.layouts import GARMENT
from sartor.perception.network import Reading
from sartor.skeleton import both_sides
from sartor.weights import shipped_arrays

COLLARS = ("none", "collar", "hood")
LAST_LAYER = CHANNELS // len(LAYERS)  # channels. The earlier layers know more of the cloth than of the cut
HEAD_SAY = 0.5  # of the log of its chance for a category
SURELY_NO_COAT = 1.5  # log odds. A long coat looks like a dress, and only a dress takes the trousers off
SURELY_NO_TOP = 2.5  # the same. A dress is plain to see in a studio's photo, so one in doubt is a long top
DEEP_NOTCH = 0.1  # of a garment's width: it parts two legs


@cache
def _layers() -> dict[str, Array]:
    return shipped_arrays("kinds")


def kind_of(reading: Reading, named: str | None = None, in_studio: bool = False) -> str:
    """The likeliest of the kinds that the category or kind `named` allows."""
    scores = dict(zip(KINDS, _scores(reading, "kind"), strict=True))
    categories = reading.kinds | {"top": reading.kinds["top"] + reading.kinds["flat top"]}
    likely = {kind: scores[kind] + HEAD_SAY * np.log(categories[KINDS[kind].category] + 1e-3) for kind in KINDS}
    likely["dress"] -= SURELY_NO_TOP * in_studio
    kind = max(kinds_named(named), key=likely.__getitem__)
    return "coat" if kind == "dress" and not named and scores["dress"] - scores["coat"] < SURELY_NO_COAT else kind


def collar_of(reading: Reading) -> str:
    """One of COLLARS. Only one that is turned down counts as a collar."""
    return COLLARS[int(_scores(reading, "collar").argmax())]


def _scores(reading: Reading, layer: str) -> Array:
    return np.concatenate(description(reading)) @ _layers()[f"{layer}.weights"] + _layers()[f"{layer}.bias"]


def description(reading: Reading) -> tuple[Array, Array, Array]:
    """The features of the whole garment, those of the inside of its neck, and its proportions."""
    areas, features = reading.regions.sum((0, 1))[1:] + 1e-6, reading.summaries[:, -LAST_LAYER:]
    return areas @ features[1:] / areas.sum(), features[GARMENT.regions.index("inside")], _proportions(reading)


def _proportions(reading: Reading) -> Array:
    cloth, sleeves = reading.regions[..., 0] < 0.5, reading.regions[..., 2:4].sum(-1)
    widths = (cloth * (1 - sleeves)).sum(1)[cloth.any(1)] + 1
    shoulders = np.linalg.norm(np.subtract(*(reading.points[name][:2] for name in both_sides("tip")))) / 2
    quarters = np.interp([0.1, 0.35, 0.65, 0.9], np.linspace(0, 1, len(widths)), widths)
    lengths = np.array([len(widths), *quarters, max(shoulders, 5)])
    sure = np.mean([reading.points[name][3] for name in both_sides("neck", "tip", "armpit", "hip")])
    # How far it reaches above its wearer's neck and below their hips, in torso lengths.
    neck, hips = (np.mean([reading.points[name][1] for name in both_sides(part)]) / 2 for part in ("neck", "hip"))
    rows = np.flatnonzero(cloth.any(1))
    beyond = (np.array([neck - rows[0], rows[-1] - hips]) / max(hips - neck, 5)).clip(-0.3, 0.6)
    shares = min(_notch(cloth), DEEP_NOTCH), np.sqrt(sleeves[cloth].mean()), sure
    return np.array([*np.log(lengths / np.median(widths)), *beyond, *shares])


def _notch(cloth: Array) -> float:
    """How far the middle of the hem is drawn up, for each unit of the garment's width."""
    hem = row_ends(cloth.T)[1][cloth.any(0)]
    dips = np.minimum(np.maximum.accumulate(hem), np.maximum.accumulate(hem[::-1])[::-1]) - hem
    return float(np.array_split(dips, 3)[1].max(initial=0)) / len(hem)
