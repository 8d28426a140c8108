"""The pipeline: perceive, fit a body, drape, and measure the result."""

from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cached_property
from typing import Any, TypeVar

from cachetools import LRUCache
from PIL import Image

from sartor.drape.engine import drape
from sartor.drape.layers import Stage
from sartor.drape.pattern import Pattern
from sartor.drape.wearer import Wearer
from sartor.errors import SartorError
from sartor.fit import CONTROLS, Fit, check_plain
from sartor.images import Photo, Source, read_photo
from sartor.perception.garment import see_garment
from sartor.perception.heads import see_person
from sartor.perception.network import Network, best_device
from sartor.perception.person import Person
from sartor.results import Result, Seen, report
from sartor.suitability import check_garment, check_person

ENGINES = ("drape",)
CATEGORIES = ("top", "bottom", "dress")
REMEMBERED = 4  # photos, for each kind of work done on them

T = TypeVar("T")


class Tailor:
    """Loads its models once, on first use, and remembers recent photos by their content. Use one for each thread."""

    def __init__(self, engine: str = "drape", device: str | None = None) -> None:
        if engine not in ENGINES:
            raise SartorError(f"engine must be {' or '.join(ENGINES)}, not {engine!r}.")
        self._device = device or best_device()
        self._memory: dict[str, LRUCache[Hashable, Any]] = {}

    def try_on(
        self,
        person: Source,
        garment: Source,
        fit: Fit | None = None,
        *,
        category: str | None = None,
        person_index: int | None = None,
    ) -> Result:
        """Dress `person` in `garment`. Both are paths or PIL images. `person_index` counts from 0 at the left."""
        if category not in (None, *CATEGORIES):
            raise SartorError(f"category must be one of {', '.join(CATEGORIES)}, not {category!r}.")
        check_plain(fit or Fit())
        photo, product = read_photo(person, "person"), read_photo(garment, "garment")
        stage, pattern = self._prepared(photo, product, person_index)
        check_garment(product.name, pattern, category or pattern.garment.category, named_by_user=category is not None)

        asked, own = (fit or Fit()).asked(), {name: round(float(value), 3) for name, value in pattern.own.items()}
        settings = _to_cover_the_chest(own) | asked
        pixels, mask, _ = drape(photo.pixels, stage, pattern, settings)
        achieved: dict[str, float | None] = {}
        with suppress(SartorError):  # if the result cannot be read, its fit is unknown
            achieved = self._measure(Photo("the result", pixels), person_index, "result").values
        return Result(
            Image.fromarray(pixels),
            Image.fromarray(mask),
            category or pattern.garment.category,
            report(asked, own, settings, achieved),
            tuple(each.path for each in (photo, product) if each.path),
        )

    def measure(self, photo: Source, *, person_index: int | None = None) -> Seen:
        """The fit of what the person in `photo` wears."""
        return self._measure(read_photo(photo, "person"), person_index)

    def _prepared(self, photo: Photo, product: Photo, index: int | None) -> tuple[Stage, Pattern]:
        """Much of the work on each photo uses one core, so the two are done side by side."""
        network = self._network
        with ThreadPoolExecutor(1) as pool:
            pattern = pool.submit(
                self._remembered, "pattern", product.fingerprint, lambda: Pattern(see_garment(network, product))
            )
            person = self._person(photo, index)
            check_person(photo.name, person)
            stage = self._remembered("stage", (photo.fingerprint, index), lambda: Stage(Wearer(person)))
            return stage, pattern.result()

    def _measure(self, photo: Photo, index: int | None, kind: str = "person") -> Seen:
        return Seen(photo.pixels, self._person(photo, index, kind))

    def _person(self, photo: Photo, index: int | None, kind: str = "person") -> Person:
        return self._remembered(kind, (photo.fingerprint, index), lambda: see_person(self._network, photo, index))

    @cached_property
    def _network(self) -> Network:
        return Network(self._device)

    def _remembered(self, kind: str, key: Hashable, make: Callable[[], T]) -> T:
        memory = self._memory.setdefault(kind, LRUCache(REMEMBERED))
        if key not in memory:
            memory[key] = make()
        return memory[key]


def _to_cover_the_chest(own: dict[str, float]) -> dict[str, float]:
    """What must change in a garment that is too short or too low."""
    allowed = {name: max(own[name], CONTROLS["hem"].least) for name in ("hem_left", "hem_right")}
    allowed["neck_depth"] = min(own["neck_depth"], CONTROLS["neck_depth"].most)
    return {name: value for name, value in allowed.items() if value != own[name]}
