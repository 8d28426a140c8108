"""Draw a feed's pictures, but for those that an earlier run drew from the same inputs."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from itertools import zip_longest
from pathlib import Path

from sartor.catalogue.columns import fit_of
from sartor.catalogue.dresser import Dresser, Order, Settings
from sartor.catalogue.feed import read_feed
from sartor.catalogue.fetching import fetch
from sartor.catalogue.plan import ERROR, OK, Picture, planned
from sartor.catalogue.sizing import Sizing
from sartor.catalogue.store import Store
from sartor.catalogue.summary import write_summary
from sartor.crew import Crew, hired
from sartor.errors import MachineError, SartorError, lack_of_room
from sartor.fit import Fit
from sartor.images import PhotoFile, read_photo
from sartor.sizes import Build
from sartor.work import in_steps

MOST_PEOPLE = 100  # each is held in memory for the whole run


@dataclass(frozen=True)
class Outcome:
    pictures: int
    new: int
    doubtful: int
    failed: int
    errors: dict[str, int]  # how many pictures each cost


def batch(
    feed: Path,
    people: Sequence[Path],
    folder: Path,
    fit: Fit | None = None,
    settings: Settings | None = None,
    sizing: Sizing | None = None,
    *,
    device: str | None = None,
    ray: str | None = None,
    workers: int | None = None,
) -> Outcome:
    """`fit` is for the cells that a row leaves empty. `ray` is a cluster's address, and `workers` a limit there."""
    settings, sizing = settings or Settings(), sizing or Sizing()
    wearers, title = _people(people, sizing.builds), feed.resolve().name
    pictures = list(planned(read_feed(feed, people), wearers))
    by_image: dict[str, list[Picture]] = {}
    for picture in pictures:
        by_image.setdefault(picture.product.image, []).append(picture)
    with (
        hired(partial(Dresser, settings, device, len(wearers)), 1, ray, workers, device) as crew,
        Store.written(folder) as store,
    ):
        run = _Run(feed if feed.is_dir() else feed.parent, fit or Fit(), settings, sizing, crew, store)
        try:
            in_steps(map(run.garment, by_image.values()), len(pictures), "Dressing", crew.size)
        except BaseException:
            if any(picture.new for picture in pictures):  # otherwise an earlier run's summary is still true
                with suppress(MachineError):  # the first fault is the one to tell
                    write_summary(store, title, pictures)
            raise
        doubtful = write_summary(store, title, pictures)
    errors = Counter(picture.error for picture in pictures if picture.error)
    new = sum(picture.new for picture in pictures)
    return Outcome(len(pictures) - errors.total(), new, doubtful, errors.total(), dict(errors))


def _people(paths: Sequence[Path], builds: Sequence[Build]) -> list[tuple[PhotoFile, Build | None]]:
    if not 1 <= len(paths) <= MOST_PEOPLE:
        raise SartorError(f"A batch takes 1 to {MOST_PEOPLE} people, not {len(paths)}.")
    if len(builds) not in (0, len(paths)):
        raise SartorError(f"Give --height once for each --person, in their order: {len(paths)} times.")
    people = [(PhotoFile.read(path), build) for path, build in dict.fromkeys(zip_longest(paths, builds))]
    for person, _ in people:
        read_photo(person, "person")
    return people


@dataclass(frozen=True)
class _Run:
    photos: Path  # the folder that the feed's paths start from
    fit: Fit
    settings: Settings
    sizing: Sizing
    crew: Crew[Dresser]
    store: Store

    def garment(self, pictures: list[Picture]) -> Iterator[None]:
        """All the pictures of one product photo go to one worker, which perceives it once."""
        garment, drawn = None, dict[str, str]()
        with _noting_errors(pictures):
            garment = fetch(pictures[0].product.image, self.photos)
        with self.crew.worker() as dress:
            for picture in pictures:
                if picture.product.fault:
                    picture.status, picture.error = ERROR, picture.product.fault
                elif garment:
                    with _noting_errors([picture]):
                        self._draw(picture, garment, dress, drawn)
                yield

    def _draw(self, picture: Picture, garment: PhotoFile, dress: Dresser, drawn: dict[str, str]) -> None:
        """`drawn` has a picture's id for each stamp: variants that differ only in their SKU are copies."""
        product = picture.product
        fit, size = fit_of(product.cells, self.fit), self.sizing.size(product.size, product.figures)
        build = picture.build if size else None
        order = Order(picture.person, garment, fit, product.cells.get("category"), size, build)
        stamp = order.stamp(self.settings)
        if not self.store.has(picture.id, stamp):
            dressed = self.store.dressed(drawn[stamp]) if stamp in drawn else dress(order)
            self.store.add(picture.id, stamp, self.settings.suffix, dressed)
            picture.new = True
        picture.status, drawn[stamp] = OK, picture.id


@contextmanager
def _noting_errors(pictures: list[Picture]) -> Iterator[None]:
    """Even a fault of Sartor's own on one odd photo must not cost a night's run."""
    try:
        yield
    except MachineError:
        raise
    except Exception as error:
        if full := lack_of_room(error):
            raise full from error
        message = str(error) if isinstance(error, SartorError) else f"Sartor failed on this picture ({error!r})."
        for picture in pictures:
            picture.status, picture.error = ERROR, message
