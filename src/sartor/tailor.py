"""The pipeline: perceive, fit a body, drape, diffuse if asked, and measure the result."""

import heapq
import os
from collections.abc import Callable, Hashable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from cachetools import LRUCache
from PIL import Image
from threadpoolctl import ThreadpoolController

from sartor.arrays import Array
from sartor.drape.block import forget_large_blocks
from sartor.drape.bottom_pattern import BottomPattern
from sartor.drape.engine import Draped, drape, shows_edge
from sartor.drape.pattern import Pattern
from sartor.drape.plan import Plan, Wish, check_wish, planned
from sartor.drape.stage import Stages
from sartor.drape.wearer import Wearer
from sartor.drape.worn import worn_garment
from sartor.errors import SartorError, tolerated
from sartor.fit import Fit, check_plain
from sartor.images import Photo, Source, read_photo
from sartor.kinds import kinds_named
from sartor.order import Item, check_type, items_of
from sartor.perception.garment import Garment, WornGarmentError, see_garment
from sartor.perception.network import Network
from sartor.perception.person import Person, SeveralPeopleError
from sartor.perception.seeing import see_person
from sartor.results import Layer, Result, Seen, report
from sartor.sampling import MOST_SAMPLES, Sampling
from sartor.sizes import Build, Size, SizeReport
from sartor.sizes.size import check_size
from sartor.sizes.tape import Tape
from sartor.suitability import check_arms, check_garment, check_legs, check_person

ENGINES = ("drape", "diffusion")
REMEMBERED = 4  # photos, for each kind of work done on them

T = TypeVar("T")

# NumPy's products here are small. Its idle threads would spin, and take a core from ours.
_on_one_blas_thread = ThreadpoolController().select(internal_api="openblas").wrap(limits=1)


class Tailor:
    """Loads its models once, on first use, and remembers recent photos by their content. Use one for each thread."""

    def __init__(
        self,
        engine: str = "drape",
        device: str | None = None,
        *,
        adapters: str | os.PathLike[str] | None = None,
        people: int = REMEMBERED,
    ) -> None:
        """`adapters` is a run of `sartor train`. Without one, the diffusion engine refines the drape.

        It remembers the last `people` whom it dressed or measured.
        """
        if people < 1:
            raise SartorError(f"people must be at least 1, not {people}.")
        if engine not in ENGINES:
            raise SartorError(f"engine must be {' or '.join(ENGINES)}, not {engine!r}.")
        if adapters is not None and engine != "diffusion":
            raise SartorError("Adapters are for the diffusion engine; pass --engine diffusion.")
        self.engine, self._device = engine, device
        sizes = {"person": people, "stage": people, "pattern": REMEMBERED, "result": REMEMBERED}
        self._memory = {kind: LRUCache[Hashable, Any](size) for kind, size in sizes.items()}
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
        garment: Source | Sequence[Source],
        fit: Fit | Sequence[Fit | None] | None = None,
        *,
        category: str | Sequence[str | None] | None = None,
        person_index: int | None = None,
        sampling: Sampling | None = None,
        size: Size | Sequence[Size | None] | None = None,
        build: Build | None = None,
        fit_like: Source | None = None,
        measured: bool = True,
    ) -> Result:
        """Dress `person` in `garment`. Each is a path, bytes or a PIL image. `person_index` is 0 at the left.

        A list of garments is an outfit, from the inside out, and takes lists of fits, categories and sizes.
        With a `size` and the person's `build`, a garment is drawn at its real scale.
        What neither a fit nor a size sets is copied from the clothes in the photo `fit_like`.
        Unless it is `measured`, the report has no achieved values, and a new fit takes about half the time.
        """
        options: dict[str, Any] = {"size": size, "build": build, "fit_like": fit_like, "sampling": sampling}
        return self.samples(
            person, garment, fit, category=category, person_index=person_index, measured=measured, **options
        )[0]

    @_on_one_blas_thread
    def samples(
        self,
        person: Source,
        garment: Source | Sequence[Source],
        fit: Fit | Sequence[Fit | None] | None = None,
        *,
        count: int = 1,
        category: str | Sequence[str | None] | None = None,
        person_index: int | None = None,
        sampling: Sampling | None = None,
        size: Size | Sequence[Size | None] | None = None,
        build: Build | None = None,
        fit_like: Source | None = None,
        measured: bool = True,
    ) -> list[Result]:
        """As `try_on`, for `count` pictures of the diffusion engine. Of a larger `best_of`, the closest come first."""
        check_type("sampling", sampling, Sampling)
        check_type("build", build, Build)
        sampling = sampling or Sampling()
        items = self._checked(items_of(garment, fit, category, size), sampling, count, build)
        photo, products = read_photo(person, "person"), [read_photo(item.garment, "garment") for item in items]
        model = None if fit_like is None else read_photo(fit_like, "--fit-like")
        stages, patterns = self._prepared(photo, person_index, products, items)
        wearer = stages.wearer
        for idle in self._memory["pattern"].values():
            if isinstance(idle, Pattern) and idle not in patterns:
                forget_large_blocks(idle)
        like = Seen(model.pixels, _only_person(self._network, model)) if model else None
        wishes, sizes = zip(
            *(self._wish(*each, wearer, build, like) for each in zip(items, products, patterns, strict=True)),
            strict=True,
        )
        plans, change = planned(wishes, wearer)
        stage = stages.making(change)
        if change.top:
            check_arms(photo.name, stage.wearer)
        else:
            check_legs(photo.name, wearer.person)
        if self._diffusion and change.bottom:
            raise SartorError(
                f"The diffusion engine fits tops, and {products[0].name} shows a {patterns[0].kind.category}; "
                "pass --engine drape."
            )
        draped = drape(photo.pixels, stage, plans)

        pictures: Iterable[tuple[Array, Array]] = [(draped.pixels, draped.mask)]
        if self._diffusion:
            from sartor.diffusion.engine import Job

            [pattern] = patterns
            assert isinstance(pattern, Pattern)
            job = Job(photo, wearer.person, products[0], pattern, wishes[0].fit, plans[0].settings, draped)
            pictures = self._diffusion.paint(job, sampling, max(count, sampling.best_of))
        prompt = {"prompt": sampling.prompt} if sampling.prompt.strip() else {}
        inputs = tuple(each.path for each in (photo, *products, model) if each and each.path)

        def result(seed: int, pixels: Array, mask: Array) -> Result:
            needed = measured or sampling.best_of > count
            achieved = self._achieved(pixels, person_index, draped, wearer, plans) if needed else {}
            *under, outer = (
                _layer(*each, achieved.get(place, {}))
                for place, each in enumerate(zip(wishes, plans, sizes, strict=True))
            )
            return Result(
                Image.fromarray(pixels),
                Image.fromarray(mask),
                outer.category,
                outer.report,
                engine=self.engine,
                styling=outer.styling | prompt,
                seed=seed if self._diffusion else None,
                size=outer.size,
                _inputs=inputs,
                _under=tuple(under),
            )

        results = (result(seed, *picture) for seed, picture in enumerate(pictures, sampling.seed))
        return (
            heapq.nsmallest(count, results, lambda result: result.miss) if sampling.best_of > count else list(results)
        )

    def measure(self, photo: Source, *, person_index: int | None = None) -> Seen:
        """The fit of what the person in `photo` wears."""
        return self._measure(read_photo(photo, "person"), person_index)

    def check(self, person: Source, *, person_index: int | None = None) -> None:
        """Raise the error that `try_on` would for this person, whatever the garment."""
        photo = read_photo(person, "person")
        check_person(photo.name, self._person(photo, person_index))

    def _checked(self, items: list[Item], sampling: Sampling, count: int, build: Build | None) -> list[Item]:
        """`items` as this engine takes them, once it is known that it can honour all that is asked."""
        if not 1 <= count <= MOST_SAMPLES:
            raise SartorError(f"The number of samples must be from 1 to {MOST_SAMPLES}, not {count}.")
        changed = [name for name, value in vars(sampling).items() if value != getattr(Sampling, name)]
        if self._diffusion:
            fit, size = items[0].fit, items[0].size
            given = {
                "An outfit": len(items) > 1,
                **dict.fromkeys(fit.styles, True),
                "rise": fit.rise is not None,
                "A size": size is not None,
            }
            if names := [name for name, is_given in given.items() if is_given]:
                raise SartorError(f"{names[0]} is for the drape engine; leave it out, or pass --engine drape.")
            self._diffusion.asked(fit, changed)
        elif unusable := changed + ["samples"] * (count > 1):
            raise SartorError(f"{unusable[0]} is for the diffusion engine; leave it out, or pass --engine diffusion.")
        else:
            items = [replace(item, fit=item.fit.with_labels_as_fields()) for item in items]
        for item in [item for item in items if item.size] or items:
            check_size(item.size, build, item.fit)
        for item in items:
            kinds_named(item.category)
            if not self._diffusion:
                check_plain(item.fit)
        return items

    def _wish(
        self,
        item: Item,
        product: Photo,
        pattern: Pattern | BottomPattern,
        wearer: Wearer,
        build: Build | None,
        like: Seen | None,
    ) -> tuple[Wish, SizeReport | None]:
        check_garment(product.name, pattern, named_by_user=item.category is not None)
        asked = self._diffusion.asked(item.fit, []) if self._diffusion else item.fit.asked()
        copied = like.fit_of(pattern.kind.category).asked() if like else {}
        if like and not copied:
            raise SartorError(f"Could not measure a {pattern.kind.category} in the --fit-like photo; use another.")
        wish, fits = Wish(product.name, pattern, item.fit, asked, copied), None
        if item.size and build:
            sized = Tape(wearer.body, wearer.person.skeleton, wearer.shape, build).sized(item.size, wish.rise)
            wish, fits = replace(wish, lengths=sized.lengths, eases=sized.eases), sized.report
        check_wish(wish)
        return wish, fits

    def _achieved(
        self, pixels: Array, index: int | None, draped: Draped, wearer: Wearer, plans: list[Plan]
    ) -> dict[int, dict[str, float | None]]:
        """By each garment's place in the outfit. An edge that other clothes hide is unknown."""
        with tolerated():  # if the result cannot be read, its fit is unknown
            seen = self._measure(Photo("the result", pixels), index, "result")
            return {
                place: {
                    name: value
                    for name, value in seen.values_of(plan.pattern.kind.category).items()
                    if shows_edge(draped, wearer, plans, place, name)
                }
                for place, plan in enumerate(plans)
            }
        return {}

    def _prepared(
        self, photo: Photo, index: int | None, products: list[Photo], items: list[Item]
    ) -> tuple[Stages, list[Pattern | BottomPattern]]:
        """Much of the work on each photo uses one core, so the person and the garments are done side by side."""
        network = self._network
        with ThreadPoolExecutor(1) as pool:
            patterns = pool.map(
                lambda product, item: self._remembered(
                    "pattern", (product.fingerprint, item.category), lambda: _pattern(network, product, item.category)
                ),
                products,
                items,
            )
            person = self._person(photo, index)
            check_person(photo.name, person)
            return self._remembered("stage", (photo.fingerprint, index), lambda: Stages(Wearer(person))), list(patterns)

    def _measure(self, photo: Photo, index: int | None, kind: str = "person") -> Seen:
        return Seen(photo.pixels, self._person(photo, index, kind))

    def _person(self, photo: Photo, index: int | None, kind: str = "person") -> Person:
        return self._remembered(kind, (photo.fingerprint, index), lambda: see_person(self._network, photo, index))

    @cached_property
    def _network(self) -> Network:
        return Network(self._device)

    def _remembered(self, kind: str, key: Hashable, make: Callable[[], T]) -> T:
        memory = self._memory[kind]
        if key not in memory:
            memory[key] = make()
        return memory[key]


def _pattern(network: Network, product: Photo, category: str | None) -> Pattern | BottomPattern:
    garment: Garment
    try:
        garment = see_garment(network, product, category)
    except WornGarmentError:
        model = _only_person(network, product)
        check_person(product.name, model)
        garment = worn_garment(product, Wearer(model), category)
    return BottomPattern(garment) if garment.category == "bottom" else Pattern(garment)


def _only_person(network: Network, photo: Photo) -> Person:
    try:
        return see_person(network, photo)
    except SeveralPeopleError as error:  # the index is for the person who is dressed
        raise SartorError(f"{photo.name} shows several people; crop it to one.") from error


def _layer(wish: Wish, plan: Plan, size: SizeReport | None, achieved: dict[str, float | None]) -> Layer:
    rows = report(wish.wanted, plan.own, plan.settings, achieved)
    return Layer(plan.pattern.kind.category, rows, wish.fit.styles | dict(wish.fit.labels), size)
