"""What `Tailor.try_on` is asked for: one garment, or an outfit."""

from dataclasses import dataclass
from typing import Any

from sartor.errors import SartorError
from sartor.fit import Fit
from sartor.images import Source
from sartor.sizes import Size

MOST_GARMENTS = 4


@dataclass(frozen=True)
class Item:
    garment: Source
    fit: Fit
    category: str | None
    size: Size | None


def items_of(garment: Any, fit: Any, category: Any, size: Any) -> list[Item]:
    """Each argument is one value, or a list with one for each garment."""
    garments = _listed(garment)
    if not 1 <= len(garments) <= MOST_GARMENTS:
        raise SartorError(f"An outfit has from 1 to {MOST_GARMENTS} garments, not {len(garments)}.")
    columns = []
    for name, given, kind in (("fit", fit, Fit), ("category", category, str), ("size", size, Size)):
        columns.append([None] * len(garments) if given is None else _listed(given))
        if len(columns[-1]) != len(garments):
            raise SartorError(f"{name} must be a list of {len(garments)}: one for each garment, or None in its place.")
        for value in columns[-1]:
            check_type(name, value, kind)
    return [Item(source, fit or Fit(), *rest) for source, fit, *rest in zip(garments, *columns, strict=True)]


def check_type(name: str, value: object, kind: type) -> None:
    if not (value is None or isinstance(value, kind)):
        raise SartorError(f"{name} must be a {kind.__name__}, not a {type(value).__name__}.")


def _listed(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [value]
