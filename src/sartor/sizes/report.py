"""How one size fits one person. Every figure is a range in whole centimetres, as a photo gives no more."""

from dataclasses import asdict, dataclass
from typing import Any

SLIPS_DOWN = 10  # cm of ease at a waistband


@dataclass(frozen=True)
class Span:
    least: int
    most: int

    @classmethod
    def around(cls, value: float, doubt: float) -> "Span":
        return cls(round(value - doubt), round(value + doubt))

    def __str__(self) -> str:
        return f"{self.least} to {self.most} cm"


@dataclass(frozen=True)
class Landing:
    """Where an edge ends."""

    landmark: str  # the nearest, such as "knee"
    below: Span  # negative is above

    def __str__(self) -> str:
        least, most = self.below.least, self.below.most
        if least < 0 < most:
            return f"{-least} cm above to {most} cm below the {self.landmark}"
        return (
            f"{self.below} below the {self.landmark}"
            if least >= 0
            else f"{Span(-most, -least)} above the {self.landmark}"
        )


@dataclass(frozen=True)
class SizeReport:
    name: str
    hem: Landing | None  # None where the chart does not say
    cuff: Landing | None
    ease: dict[str, Span]  # the garment's girth minus the body's, at those of chest, waist and hip that the chart has
    estimated: tuple[str, ...]  # the body's girths that were read from the photo
    has_waistband: bool = False

    @property
    def _judged(self) -> tuple[bool | None, str]:
        if small := [name for name, ease in self.ease.items() if ease.most < 0]:
            return False, f"too small at the {' and '.join(small)}"
        if self.has_waistband and "waist" in self.ease and self.ease["waist"].least > SLIPS_DOWN:
            return False, "too large at the waist"
        if close := [name for name, ease in self.ease.items() if ease.least < 0]:
            return None, f"may be tight at the {' and '.join(close)}"
        return (True, "fits") if self.ease else (None, "no girths in the chart")

    @property
    def fits(self) -> bool | None:
        """Without any stretch in the cloth. None if it cannot be told."""
        return self._judged[0]

    @property
    def verdict(self) -> str:
        return self._judged[1]

    def as_dict(self) -> dict[str, Any]:
        figures = {name: value for name, value in asdict(self).items() if name != "has_waistband"}
        return figures | {"fits": self.fits, "verdict": self.verdict}
