"""The pipeline: perceive, fit a body, drape, diffuse if asked, and measure the result."""

import heapq
import os
from collections.abc import Callable, Hashable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from cachetools import LRUCache
from PIL import Image

from sartor.arrays import Array
from sartor.drape.engine import drape
from sartor.drape.layers import Stage
from sartor.drape.pattern import Pattern
from sartor.drape.plan import planned
from sartor.drape.wearer import Wearer
from sartor.errors import MachineError, SartorError
from sartor.fit import Fit, check_plain
from sartor.images import Photo, Source, read_photo
from sartor.perception.garment import see_garment
from sartor.perception.heads import see_person
from sartor.perception.network import Network, best_device
from sartor.perception.person import Person
from sartor.results import Result, Seen, report
from sartor.sampling import MOST_SAMPLES, Sampling
from sartor.sizes import Build, Size
from sartor.sizes.size import check_size
from sartor.sizes.tape import Tape
from sartor.suitability import check_garment, check_person

ENGINES = ("drape", "diffusion")
CATEGORIES = ("top", "bottom", "dress")
REMEMBERED = 4  # photos, for each kind of work done on them

T = TypeVar("T")


class Tailor:
    """Loads its models once, on first use, and remembers recent photos by their content. Use one for each thread."""

    def __init__(
        self, engine: str = "drape", device: str | None = None, *, adapters: str | os.PathLike[str] | None = None
    ) -> None:
        """`adapters` is a run of `sartor train`. Without one, the diffusion engine refines the drape."""
        if engine not in ENGINES:
            raise SartorError(f"engine must be {' or '.join(ENGINES)}, not {engine!r}.")
        if adapters is not None and engine != "diffusion":
            raise SartorError("Adapters are for the diffusion engine; pass --engine diffusion.")
        self.engine, self._device = engine, device or best_device()
        self._memory: dict[str, LRUCache[Hashable, Any]] = {}
        self._diffusion = None
        if engine == "diffusion":
            from sartor.diffusion.engine import Engine

            run = None if adapters is None else Path(adapters)
            self._diffusion = Engine(run, device, lambda photo: see_person(self._network, photo))

    @property
    def adapters(self) -> tuple[str, ...]:
        """The trained parts that it has, of "label", "down" and "up"."""
        if not (self._diffusion and self._diffusion.run):
            return ()
        return ("label", *(name for name in ("down", "up") if getattr(self._diffusion.frozen.config, name)))

    def try_on(
        self,
        person: Source,
        garment: Source,
        fit: Fit | None = None,
        *,
        category: str | None = None,
        person_index: int | None = None,
        sampling: Sampling | None = None,
        size: Size | None = None,
        build: Build | None = None,
    ) -> Result:
        """Dress `person` in `garment`. Both are paths or PIL images. `person_index` counts from 0 at the left.

        With a `size` and the person's `build`, the garment is drawn at its real scale.
        """
        return self.samples(
            person,
            garment,
            fit,
            category=category,
            person_index=person_index,
            sampling=sampling,
            size=size,
            build=build,
        )[0]

    def samples(
        self,
        person: Source,
        garment: Source,
        fit: Fit | None = None,
        *,
        count: int = 1,
        category: str | None = None,
        person_index: int | None = None,
        sampling: Sampling | None = None,
        size: Size | None = None,
        build: Build | None = None,
    ) -> list[Result]:
        """As `try_on`, for `count` pictures of the diffusion engine. Of a larger `best_of`, the closest come first."""
        fit, sampling = fit or Fit(), sampling or Sampling()
        fit = fit if self._diffusion else fit.with_labels_as_fields()
        asked = self._checked(fit, sampling, count, category, size)
        check_size(size, build, fit)
        photo, product = read_photo(person, "person"), read_photo(garment, "garment")
        stage, pattern = self._prepared(photo, product, person_index)
        check_garment(product.name, pattern, category or pattern.garment.category, named_by_user=category is not None)
        if "rise" in asked:
            raise SartorError(f"rise is for trousers and skirts, which {product.name} does not show; leave it out.")
        sized = Tape(stage.form, stage.wearer.shape, build).sized(size, None) if size and build else None
        lengths, eases = (sized.lengths, sized.eases) if sized else ({}, {})
        plan = planned(pattern, fit, asked, stage.wearer.waist - 1, lengths, eases)
        own, settings, draped = plan.own, plan.settings, drape(photo.pixels, stage, plan)

        pictures: Iterable[tuple[Array, Array]] = [(draped.pixels, draped.mask)]
        if self._diffusion:
            from sartor.diffusion.engine import Job

            job = Job(photo, stage.wearer.person, product, pattern, fit, settings, draped)
            pictures = self._diffusion.paint(job, sampling, max(count, sampling.best_of))
        results = (
            Result(
                Image.fromarray(pixels),
                Image.fromarray(mask),
                category or pattern.garment.category,
                report(asked, own, settings, self._achieved(pixels, person_index)),
                self.engine,
                fit.styles | dict(fit.labels) | ({"prompt": sampling.prompt} if sampling.prompt.strip() else {}),
                seed if self._diffusion else None,
                tuple(each.path for each in (photo, product) if each.path),
                sized.report if sized else None,
            )
            for seed, (pixels, mask) in enumerate(pictures, sampling.seed)
        )
        return (
            heapq.nsmallest(count, results, lambda result: result.miss) if sampling.best_of > count else list(results)
        )

    def _checked(
        self, fit: Fit, sampling: Sampling, count: int, category: str | None, size: Size | None
    ) -> dict[str, float]:
        """What is asked, once it is known that this engine can honour all of it."""
        if category not in (None, *CATEGORIES):
            raise SartorError(f"category must be one of {', '.join(CATEGORIES)}, not {category!r}.")
        if not 1 <= count <= MOST_SAMPLES:
            raise SartorError(f"The number of samples must be from 1 to {MOST_SAMPLES}, not {count}.")
        changed = [name for name, value in vars(sampling).items() if value != getattr(Sampling, name)]
        if self._diffusion:
            if names := [*fit.styles, *["rise"] * (fit.rise is not None), *["A size"] * (size is not None)]:
                raise SartorError(f"{names[0]} is for the drape engine; leave it out, or pass --engine drape.")
            return self._diffusion.asked(fit, changed)
        if unusable := changed + ["samples"] * (count > 1):
            raise SartorError(f"{unusable[0]} is for the diffusion engine; leave it out, or pass --engine diffusion.")
        check_plain(fit)
        return fit.asked()

    def _achieved(self, pixels: Array, index: int | None) -> dict[str, float | None]:
        try:
            return self._measure(Photo("the result", pixels), index, "result").values
        except MachineError:
            raise
        except SartorError:  # if the result cannot be read, its fit is unknown
            return {}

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
