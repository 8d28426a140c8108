"""The fit that a user asks for, and that Sartor measures."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from sartor.errors import SartorError
from sartor.statistics import Statistics, street_statistics
from sartor.vocabulary import VOCABULARY

Value = float | str | None

SLEEVE_CLASSES = {"none": 0.0, "shoulder": 0.1, "upper-arm": 0.25, "elbow": 0.5, "forearm": 0.75, "wrist": 1.0}
HEM_NAMES = {"crop": -0.42, "waist": -0.25, "hip": 0.0, "thigh": 0.5, "knee": 1.0, "midi": 1.4, "ankle": 1.85}
RISE_NAMES = {"low": 0.12, "mid": 0.22, "high": 0.36}
EASE_NAMES = {"tight": 0.0, "regular": 0.11, "relaxed": 0.26, "oversized": 0.48}
TUCKS = ("out", "in", "front")


@dataclass(frozen=True)
class Control:
    unit: str
    least: float
    most: float
    names: Mapping[str, float] = field(default_factory=dict)

    @property
    def choices(self) -> str:
        return f"from {self.least:g} to {self.most:g}" + (f", or one of {', '.join(self.names)}" if self.names else "")

    def held(self, value: float) -> float:
        return min(max(value, self.least), self.most)


# The least hem and the greatest neck depth keep the chest covered, and the least rise the pelvis.
CONTROLS = {
    "hem": Control("torso lengths below the hip joint", -0.5, 2.0, HEM_NAMES),
    "neck_depth": Control("torso lengths below the point between the shoulders", -0.3, 0.25),
    "neck_width": Control("shoulder widths", 0.25, 1.0),
    "shoulder": Control("share of the shoulder covered", 0.0, 1.0),
    "sleeve": Control("0 is the shoulder, 0.5 the elbow, 1 the wrist", 0.0, 1.0, SLEEVE_CLASSES),
    "rise": Control("torso lengths of a waistband above the hip joint", 0.1, 0.45, RISE_NAMES),
    "ease": Control("the garment's girth over the body's, minus 1", 0.0, 0.6, EASE_NAMES),
    "sleeve_ease": Control("the sleeve's girth over the arm's, minus 1", 0.0, 0.6, EASE_NAMES),
}
MEASUREMENTS = ("hem_left", "hem_right", "neck_depth", "neck_width", "shoulder_left", "shoulder_right", "sleeve")
LENGTHS = ("hem", *MEASUREMENTS[:4], "shoulder", *MEASUREMENTS[4:])
NUMBERS = (*LENGTHS, "rise", "ease", "sleeve_ease")
STYLES = ("ease", "sleeve_ease", "tuck", "pushed_up")  # set on the cloth, and not measured on the picture
# The labels that the drape honours, and the field that each answer sets.
LABELLED: dict[str, tuple[str, Mapping[str, Any]]] = {
    "tuck": ("tuck", {name: name for name in TUCKS}),
    "chest_fit": ("ease", {name: EASE_NAMES[name] for name in ("tight", "regular", "relaxed")}),
    "oversized": ("ease", {"yes": EASE_NAMES["oversized"]}),
    "arm_fit": ("sleeve_ease", {name: EASE_NAMES[name] for name in ("tight", "regular", "relaxed")}),
    "scrunched": ("pushed_up", {"yes": True, "no": False}),
    "sleeve_end": ("sleeve", SLEEVE_CLASSES),
    "length": ("hem", {name: HEM_NAMES[name] for name in ("crop", "waist", "hip", "thigh")}),
}
MASK_FLAGS = ("waist_mask", "neck_mask", "sleeve_mask")
SAME = 0.03  # a request this near the garment's own value does not alter it
MOST_DEVIATIONS = 50


def both_of(name: str) -> str:
    return name.removesuffix("_left").removesuffix("_right")


def control_of(name: str) -> Control:
    return CONTROLS[both_of(name)]


@dataclass(frozen=True, kw_only=True)
class Fit:
    """Where a garment's edges go. An unset field keeps the garment's own proportions.

    Names such as "hip" become numbers, and "-2sd" counts in a data set's standard deviations. Left is the wearer's,
    and a field for one side wins over the one for both. The three masks are the diffusion engine's.
    """

    hem: Value = None
    hem_left: Value = None
    hem_right: Value = None
    neck_depth: Value = None
    neck_width: Value = None
    shoulder: Value = None
    shoulder_left: Value = None
    shoulder_right: Value = None
    sleeve: Value = None
    rise: Value = None
    ease: Value = None
    sleeve_ease: Value = None  # wins over `ease` on the sleeves
    tuck: str | None = None
    pushed_up: bool = False  # long sleeves, to below the elbow or to `sleeve`
    waist_mask: bool = True  # the mask runs past the hem, which is then free of the mask's edge
    neck_mask: bool = True
    sleeve_mask: bool = True
    labels: Mapping[str, str] = field(default_factory=dict, hash=False)

    def __post_init__(self) -> None:
        for name in NUMBERS:
            if (value := getattr(self, name)) is not None:
                object.__setattr__(self, name, _value(name, value))
        if self.tuck is not None:
            if (tuck := str(self.tuck).strip().lower()) not in TUCKS:
                raise SartorError(f"tuck must be one of {', '.join(TUCKS)}, not {self.tuck!r}.")
            object.__setattr__(self, "tuck", tuck)
        for name in ("pushed_up", *MASK_FLAGS):
            if getattr(self, name) not in (True, False):
                raise SartorError(f"{name} must be True or False, not {getattr(self, name)!r}.")
        object.__setattr__(self, "labels", VOCABULARY.checked(self.labels or {}))

    @classmethod
    def nearest(cls, measured: Mapping[str, float | None]) -> "Fit":
        """The allowed fit that is closest to these measurements."""
        values: dict[str, Any] = held({name: value for name, value in measured.items() if value is not None})
        return cls(**values)

    def but(self, name: str, value: Any) -> "Fit":
        """A copy with one field changed."""
        return replace(self, **{name: value})

    @property
    def styles(self) -> dict[str, str]:
        """Those of STYLES that are set, as text."""
        values = {name: value for name in STYLES if (value := getattr(self, name)) is not None and value is not False}
        return {name: "yes" if value is True else str(value) for name, value in values.items()}

    def with_labels_as_fields(self) -> "Fit":
        """For the drape: each label that it can honour becomes a field, and the rest stay."""
        fit = self
        for label, answer in self.labels.items():
            name, values = LABELLED.get(label, ("", {}))
            if answer in values:
                if getattr(fit, name) not in (getattr(Fit, name), values[answer]):
                    raise SartorError(f"The label {label} sets {name}, which is already set; leave one out.")
                rest = {other: each for other, each in fit.labels.items() if other != label}
                fit = fit.but(name, values[answer]).but("labels", rest)
        return fit

    def asked(self, statistics: Statistics | None = None) -> dict[str, float]:
        """The measurements that are set, side by side. Those in deviations may lie outside the allowed range."""
        asked = {}
        for name in (*MEASUREMENTS, "rise"):
            value = getattr(self, both_of(name)) if getattr(self, name) is None else getattr(self, name)
            if isinstance(value, str):
                value = (statistics or street_statistics()).value(name, float(value.removesuffix("sd")))
            if value is not None:
                asked[name] = value
        return asked


def check_plain(fit: Fit) -> None:
    """Refuse what only trained adapters can honour."""
    if names := [
        *(name for name in MASK_FLAGS if not getattr(fit, name)),
        *(f"The answer {answer} to the label {name}" for name, answer in fit.labels.items()),
    ]:
        raise SartorError(
            f"{names[0]} needs the diffusion engine with trained adapters; leave it out, or pass --adapters."
        )
    for name, value in fit.asked().items():
        if control_of(name).held(value) != value:
            raise SartorError(
                f"{name} must be {control_of(name).choices}, and that many deviations come to {value:.2f}."
            )


def held(values: Mapping[str, float]) -> dict[str, float]:
    return {name: control_of(name).held(value) for name, value in values.items()}


def _value(name: str, value: float | str) -> float | str:
    control = control_of(name)
    text = str(value).strip().lower().replace("\N{MINUS SIGN}", "-")
    word, deviations = text.replace("_", "-").replace(" ", "-"), text.endswith("sd") and name in LENGTHS
    digits = text.removesuffix("sd") if deviations else text
    try:
        number = control.names[word] if word in control.names else float(digits.replace("_", "-"))
    except ValueError:
        number = math.nan
    if deviations:
        if not abs(number) <= MOST_DEVIATIONS:
            raise SartorError(f"{name} must be from -{MOST_DEVIATIONS}sd to {MOST_DEVIATIONS}sd, not {value!r}.")
        return f"{number + 0.0:g}sd"
    if not control.least <= number <= control.most:
        raise SartorError(f"{name} must be {control.choices}, not {value!r}.")
    return number
