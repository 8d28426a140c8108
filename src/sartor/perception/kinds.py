"""Which kind of garment a photo shows. The head gives its category, and a linear layer the kind within that."""

from functools import cache
from importlib.resources import files

import numpy as np
from safetensors.numpy import load

from sartor.arrays import Array, row_ends
from sartor.kinds import CATEGORIES, KINDS, kinds_named
from sartor.perception.layouts import GARMENT
from sartor.perception.network import Reading

NOTCH = 0.035  # of a garment's width: a deeper one in its hem parts two legs
NOTCH_SAYS = (1.3, -2.5)  # the log odds of a skirt against shorts among the training photos, without one and with
SLEEVES = [GARMENT.regions.index(name) for name in ("left_sleeve", "right_sleeve")]
LONG_SLEEVES = 0.08  # of a dress's area, at the least
SURELY_NO_COAT = 2.0  # log odds. A long coat looks like a dress, and only a dress takes the trousers off
SURELY_BOTTOM = 0.9  # a chance. Below it, sleeves decide; above it, they are the flare of a skirt


@cache
def _layer() -> dict[str, Array]:
    return load((files("sartor") / "assets/kinds.safetensors").read_bytes())


def kind_of(reading: Reading, named: str | None = None) -> str:
    """The likeliest of the kinds that the category or kind `named` allows."""
    scores = dict(zip(KINDS, reading.summary @ _layer()["weights"] + _layer()["bias"], strict=True))
    scores["skirt"] += NOTCH_SAYS[_notch(reading.regions[..., 0] < 0.5) > NOTCH]
    categories = reading.kinds | {"top": reading.kinds["top"] + reading.kinds["flat top"]}
    sleeved = reading.regions[..., SLEEVES].sum() > LONG_SLEEVES * (1 - reading.regions[..., 0]).sum()
    if sleeved and categories["bottom"] < SURELY_BOTTOM:
        categories["bottom"] = 0
    kind = max(kinds_named(named or max(CATEGORIES, key=categories.__getitem__)), key=scores.__getitem__)
    doubtful = kind == "dress" and not named and scores["dress"] - scores["coat"] < SURELY_NO_COAT
    return "coat" if doubtful and sleeved else kind


def _notch(cloth: Array) -> float:
    """How far the middle of the hem is drawn up, for each unit of the garment's width."""
    hem = row_ends(cloth.T)[1][cloth.any(0)]
    dips = np.minimum(np.maximum.accumulate(hem), np.maximum.accumulate(hem[::-1])[::-1]) - hem
    return float(np.array_split(dips, 3)[1].max(initial=0)) / len(hem)
