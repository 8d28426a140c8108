"""The fit that a user asks for, and that Sartor measures."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, fields

from sartor.errors import SartorError

Value = float | str | None

SLEEVE_CLASSES = {"none": 0.0, "shoulder": 0.1, "upper-arm": 0.25, "elbow": 0.5, "forearm": 0.75, "wrist": 1.0}
HEM_NAMES = {"crop": -0.42, "waist": -0.25, "hip": 0.0, "thigh": 0.5, "knee": 1.0, "midi": 1.4, "ankle": 1.85}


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


# The least hem and the greatest neck depth keep the chest covered.
CONTROLS = {
    "hem": Control("torso lengths below the hip joint", -0.5, 2.0, HEM_NAMES),
    "neck_depth": Control("torso lengths below the point between the shoulders", -0.3, 0.25),
    "neck_width": Control("shoulder widths", 0.25, 1.0),
    "shoulder": Control("share of the shoulder covered", 0.0, 1.0),
    "sleeve": Control("0 is the shoulder, 0.5 the elbow, 1 the wrist", 0.0, 1.0, SLEEVE_CLASSES),
}
MEASUREMENTS = ("hem_left", "hem_right", "neck_depth", "neck_width", "shoulder_left", "shoulder_right", "sleeve")


def control_of(name: str) -> Control:
    return CONTROLS[name.removesuffix("_left").removesuffix("_right")]


@dataclass(frozen=True, kw_only=True)
class Fit:
    """Where a garment's edges go. An unset field keeps the garment's own proportions.

    Names such as "hip" become numbers. Left is the wearer's, and a field for one side wins over the one for both.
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

    def __post_init__(self) -> None:
        for name in (each.name for each in fields(self)):
            if (value := getattr(self, name)) is not None:
                object.__setattr__(self, name, _number(name, value))

    @classmethod
    def nearest(cls, measured: Mapping[str, float | None]) -> "Fit":
        """The allowed fit that is closest to these measurements."""
        return cls(**{name: control_of(name).held(value) for name, value in measured.items() if value is not None})

    def asked(self) -> dict[str, float]:
        """The measurements that are set, side by side."""
        values = {}
        for name in MEASUREMENTS:
            both = name.removesuffix("_left").removesuffix("_right")
            values[name] = getattr(self, both) if getattr(self, name) is None else getattr(self, name)
        return {name: value for name, value in values.items() if value is not None}


def _number(name: str, value: float | str) -> float:
    control = control_of(name)
    text = str(value).strip().lower().replace("_", "-").replace(" ", "-").replace("\N{MINUS SIGN}", "-")
    try:
        number = control.names[text] if text in control.names else float(text)
    except ValueError:
        number = math.nan
    if not control.least <= number <= control.most:
        raise SartorError(f"{name} must be {control.choices}, not {value!r}.")
    return number
