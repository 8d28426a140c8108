"""The pictures that a run is to hold, and how each has fared."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from sartor.catalogue.feed import Product
from sartor.catalogue.store import picture_id
from sartor.images import PhotoFile
from sartor.sizes import Build

OK, ERROR, PENDING = "ok", "error", "pending"


@dataclass(slots=True)
class Picture:
    id: str
    product: Product
    person: PhotoFile
    build: Build | None
    status: str = PENDING
    error: str | None = None
    new: bool = False  # made in this run


def planned(products: Iterable[Product], people: Sequence[tuple[PhotoFile, Build | None]]) -> Iterator[Picture]:
    """An id does not depend on the row's number, so a feed may be sorted or added to between runs."""
    seen: Counter[tuple[str, ...]] = Counter()
    for product in products:
        for person, build in people:
            names = product.sku, product.size, Path(person.name).stem
            yield Picture(picture_id(*names, repeat=seen[names]), product, person, build)
            seen[names] += 1
