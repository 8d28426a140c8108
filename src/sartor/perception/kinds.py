"""Which kind of garment a photo shows. The head gives its category, and a linear layer the kind within that."""

from functools import cache
from importlib.resources import files

from safetensors.numpy import load

from sartor.arrays import Array
from sartor.kinds import CATEGORIES, KINDS, kinds_named
from sartor.perception.network import Reading


@cache
def _layer() -> dict[str, Array]:
    return load((files("sartor") / "assets/kinds.safetensors").read_bytes())


def kind_of(reading: Reading, named: str | None = None) -> str:
    """The likeliest of the kinds that the category or kind `named` allows."""
    scores = dict(zip(KINDS, reading.summary @ _layer()["weights"] + _layer()["bias"], strict=True))
    categories = reading.kinds | {"top": reading.kinds["top"] + reading.kinds["flat top"]}
    return max(kinds_named(named or max(CATEGORIES, key=categories.__getitem__)), key=scores.__getitem__)
