"""The pipeline: perceive, fit a body, drape, and measure the result."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from cachetools import LRUCache
from PIL import Image

from sartor.drape.engine import drape
from sartor.drape.layers import Stage
from sartor.drape.pattern import Pattern
from sartor.drape.wearer import Wearer
from sartor.errors import SartorError
from sartor.fit import CONTROLS, Fit
from sartor.images import Photo, Source, read_photo
from sartor.perception.garment import see_garment
from sartor.perception.network import Network, best_device
from sartor.perception.person import Person, see_person
from sartor.results import Result, Seen, report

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
        photo, product = read_photo(person, "person"), read_photo(garment, "garment")
        seen = self._person(photo, person_index)
        pattern = self._remembered("pattern", product.fingerprint, lambda: Pattern(see_garment(self._network, product)))
        category = category or pattern.garment.category
        if category == "bottom":
            raise SartorError(
                f"{product.name} looks like trousers or a skirt, not a top; if it is one, pass --category top."
            )
        stage = self._remembered("stage", (photo.fingerprint, person_index), lambda: Stage(Wearer(seen)))

        asked, own = (fit or Fit()).asked(), {name: round(float(value), 3) for name, value in pattern.own.items()}
        # A garment that would leave the chest bare is lengthened or lined.
        decent = {name: CONTROLS["hem"].held(own[name]) for name in ("hem_left", "hem_right")}
        decent["neck_depth"] = min(own["neck_depth"], CONTROLS["neck_depth"].most)
        settings = {name: value for name, value in decent.items() if value != own[name]} | asked
        pixels, mask = drape(photo.pixels, stage, pattern, settings)

        achieved: dict[str, float | None] = {}
        with suppress(SartorError):  # if the result cannot be read, its fit is unknown
            achieved = self._measure(Photo("the result", pixels), person_index, "result").values
        names = [
            getattr(source, "filename", "") if isinstance(source, Image.Image) else source
            for source in (person, garment)
        ]
        inputs = tuple(Path(name).absolute() for name in names if name)
        return Result(
            Image.fromarray(pixels), Image.fromarray(mask), category, report(asked, own, settings, achieved), inputs
        )

    def measure(self, photo: Source, *, person_index: int | None = None) -> Seen:
        """The fit of what the person in `photo` wears."""
        return self._measure(read_photo(photo, "person"), person_index)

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
