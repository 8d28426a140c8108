"""The work on one picture. It touches no disk, so it runs on any machine."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from PIL import Image, ImageOps

import sartor
from sartor.errors import MachineError, SartorError
from sartor.fit import Fit
from sartor.images import Photo, PhotoFile, read_photo
from sartor.kinds import NAMED_KINDS
from sartor.pages import THUMBNAIL
from sartor.saving import encoded
from sartor.size_notes import size_notes
from sartor.sizes import Build, Size
from sartor.strip import with_inset


@dataclass(frozen=True)
class Settings:
    """What all the pictures of a run share."""

    suffix: str = ".jpg"
    person_index: int | None = None
    engine: str = "drape"
    adapters: Path | None = None


@dataclass(frozen=True)
class Order:
    person: PhotoFile
    garment: PhotoFile
    fit: Fit
    category: str | None
    size: Size | None
    build: Build | None

    def stamp(self, settings: Settings) -> str:
        """Changes when the picture would. What is unset is left out, so that a release with more fields keeps it."""
        unset = vars(Fit()) | vars(Settings())
        chosen = {name: value for name, value in (vars(self.fit) | vars(settings)).items() if value != unset[name]}
        trained = settings.adapters and max(
            (each.stat().st_mtime_ns for each in [*settings.adapters.glob("*"), settings.adapters] if each.is_file()),
            default=0,
        )
        inputs = [self.person.digest, self.garment.digest, self.category, chosen, trained]
        inputs += [self.size.name, self.size.cm, self.build.cm] if self.size and self.build else []
        return hashlib.sha256(json.dumps(inputs, sort_keys=True, default=str).encode()).hexdigest()[:24]


@dataclass(frozen=True)
class Dressed:
    picture: bytes
    thumbnail: bytes
    result: dict[str, Any]  # as `sartor try --json` prints it, and a size's notes


class Dresser:
    def __init__(self, settings: Settings, device: str | None, people: int) -> None:
        self._settings = settings
        # Each garment goes on every person in turn, so a shorter memory would perceive them all anew each time.
        self._tailor = sartor.Tailor(engine=settings.engine, device=device, adapters=settings.adapters, people=people)

    def __call__(self, order: Order) -> Dressed:
        person, garment = self._person(order.person), read_photo(order.garment, "garment")
        category = (order.category or "").lower()  # shops use a column of this name for their own departments too
        result = self._tailor.try_on(
            person,
            garment,
            order.fit,
            category=category if category in NAMED_KINDS else None,
            person_index=self._settings.person_index,
            size=order.size,
            build=order.build,
        )
        facts, generated = result.as_dict(), result.generated
        thumbnail = with_inset(ImageOps.contain(result.image, THUMBNAIL), Image.fromarray(garment.pixels))
        return Dressed(
            encoded(result.image, self._settings.suffix, facts, generated),
            encoded(thumbnail, ".jpg", facts, generated),
            facts | ({"notes": size_notes(result.size)} if result.size else {}),
        )

    def _person(self, file: PhotoFile) -> Photo:
        photo = read_photo(file, "person")
        try:
            self._tailor.check(photo, person_index=self._settings.person_index)
        except SartorError as error:  # every row would fail on it, so the run ends
            raise MachineError(str(error)) from error
        return photo
