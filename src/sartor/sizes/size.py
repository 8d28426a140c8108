"""A person's build and one size of a garment, in centimetres."""

import re
from dataclasses import dataclass

from sartor.errors import SartorError
from sartor.fit import Fit

Length = float | str | None

CM_PER_UNIT = {"cm": 1.0, "in": 2.54}
UNIT_WORDS = {"cm": "cm", "in": "in", "inch": "in", "inches": "in", '"': "in", "''": "in"}
GIRTHS = ("chest", "waist", "hip")
# What an adult and an adult's clothes can measure.
BUILD_RANGES = {"height": (120, 230), "chest": (60, 200), "waist": (48, 200), "hip": (65, 200)}
SIZE_RANGES = {
    "length": (24, 175), "chest": (64, 200), "waist": (52, 200), "hip": (68, 200),
    "shoulder": (28, 75), "sleeve": (4, 75), "inseam": (4, 100),
}  # fmt: skip
# The fields of a `Fit` that each figure of a size decides.
SET_BY = (
    dict.fromkeys(("length", "inseam"), ("hem", "hem_left", "hem_right"))
    | dict.fromkeys(GIRTHS, ("ease",))
    | {"sleeve": ("sleeve",)}
)
MOST_NAME = 40  # characters

_NUMBER = r"\d{1,4}(?:[.,]\d+)?"
_FEET = re.compile(rf"(\d)\s*(?:'|ft)\s*({_NUMBER})?\s*(?:\"|''|in)?")
_LENGTH = re.compile(rf"({_NUMBER})(?:\s+(\d\d?)/([1-9]\d?))?\s*({'|'.join(UNIT_WORDS)})?")
_TYPESET = str.maketrans({"\u2019": "'", "\u2032": "'", "\u201d": '"', "\u2033": '"'}) | {
    ord(sign): f" {fraction}" for sign, fraction in (("¼", "1/4"), ("½", "1/2"), ("¾", "3/4"))
}


def parsed_length(name: str, value: float | str) -> tuple[float, str | None]:
    """The number in 70, "70,5 cm", "27 1/2in" or "5'8", and its unit if it has one."""
    text = str(value).translate(_TYPESET).strip().lower()
    if feet := _FEET.fullmatch(text):
        return 12 * int(feet[1]) + float((feet[2] or "0").replace(",", ".")), "in"
    if not (found := _LENGTH.fullmatch(text)):
        raise SartorError(f"{name} must be one length, as in 70, 70cm or 27.5in, not {value!r}.")
    return float(found[1].replace(",", ".")) + int(found[2] or 0) / int(found[3] or 1), UNIT_WORDS.get(found[4])


def _set_centimetres(record: object, ranges: dict[str, tuple[int, int]], whose: str) -> None:
    for name, (least, most) in ranges.items():
        if (value := getattr(record, name)) is not None:
            number, unit = parsed_length(f"{whose} {name}", value)
            if not least <= (number := number * CM_PER_UNIT[unit or "cm"]) <= most:
                raise SartorError(
                    f"{whose} {name} must be from {least} to {most} cm, not {value!r}; end it with 'in' for inches."
                )
            object.__setattr__(record, name, round(number, 2))


@dataclass(frozen=True)
class Build:
    """A person's height and girths. Numbers are centimetres; text may be "36in" or "5'8"."""

    height: Length
    chest: Length = None
    waist: Length = None
    hip: Length = None

    def __post_init__(self) -> None:
        if self.height is None:
            raise SartorError("A size needs the person's height; pass --height.")
        _set_centimetres(self, BUILD_RANGES, "The person's")

    @property
    def cm(self) -> dict[str, float]:
        return {name: value for name in BUILD_RANGES if (value := getattr(self, name)) is not None}


@dataclass(frozen=True)
class Size:
    """The garment's own measurements, in the units of `Build`. Chest, waist and hip go all the way round."""

    name: str
    length: Length = None  # from the top of the shoulder, or of the waistband, to the hem
    chest: Length = None
    waist: Length = None
    hip: Length = None
    shoulder: Length = None  # from seam to seam
    sleeve: Length = None  # from the shoulder seam
    inseam: Length = None

    def __post_init__(self) -> None:
        if not (isinstance(self.name, str) and 0 < len(self.name) <= MOST_NAME and self.name.isprintable()):
            raise SartorError(f"A size needs a name of 1 to {MOST_NAME} characters on one line.")
        _set_centimetres(self, SIZE_RANGES, f"Size {self.name}'s")
        if not self.cm:
            raise SartorError(f"Size {self.name} needs at least one of {', '.join(SIZE_RANGES)}.")

    @property
    def cm(self) -> dict[str, float]:
        return {name: value for name in SIZE_RANGES if (value := getattr(self, name)) is not None}


def check_size(size: Size | None, build: Build | None, fit: Fit) -> None:
    """A picture that is said to show a size must show that size."""
    if size is None:
        if build is not None:
            raise SartorError(
                "The person's height and girths are for a size; pass --chart or --size, or leave them out."
            )
        return
    if build is None:
        raise SartorError(f"Size {size.name} needs the person's height; pass --height.")
    for figure in size.cm:
        if twice := [name for name in SET_BY.get(figure, ()) if getattr(fit, name) is not None]:
            raise SartorError(f"{twice[0]} is set by the {figure} of size {size.name}; leave one out.")
