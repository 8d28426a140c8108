"""From what the user asked of one garment to what is sewn, for this wearer."""

from dataclasses import dataclass, replace

from sartor.drape.form import Styling
from sartor.drape.pattern import Pattern
from sartor.errors import SartorError
from sartor.fit import CONTROLS, Fit

HEMS = ("hem_left", "hem_right")
PUSHED_TO = 0.62  # of the arm
PUSHABLE = 0.7  # of the arm: a shorter sleeve has nothing to push up
INTO_BAND = 0.025  # torso lengths by which tucked cloth hangs over the top of the waistband


@dataclass(frozen=True)
class Plan:
    pattern: Pattern
    own: dict[str, float]  # the garment's own fit, in its size if it has one
    settings: dict[str, float]  # where edges go that the product photo has elsewhere; not held to the allowed ranges
    styling: Styling


def planned(
    pattern: Pattern,
    fit: Fit,
    asked: dict[str, float],
    waist: float,
    lengths: dict[str, float],
    eases: dict[str, float],
) -> Plan:
    """`waist` is the level of the waistband below the hip. `lengths` and `eases` are those of a size."""
    own = {name: round(float(value), 3) for name, value in (pattern.own | lengths).items()}
    settings = lengths | _to_cover_the_chest(own) | asked
    styling = replace(_styling(fit), eases=eases)
    if styling.tucked:
        settings = settings | dict.fromkeys(HEMS, waist + INTO_BAND) | asked
    if styling.pushed_up:
        if own["sleeve"] < PUSHABLE:
            raise SartorError("pushed_up needs a garment with long sleeves; leave it out.")
        settings["sleeve"] = asked.get("sleeve", PUSHED_TO)
    return Plan(pattern, own, settings, replace(styling, front_tuck=waist + INTO_BAND if fit.tuck == "front" else None))


def _styling(fit: Fit) -> Styling:
    ease, sleeve_ease = (None if value is None else float(value) for value in (fit.ease, fit.sleeve_ease))
    return Styling(ease, fit.tuck == "in", sleeve_ease=sleeve_ease, pushed_up=fit.pushed_up)


def _to_cover_the_chest(own: dict[str, float]) -> dict[str, float]:
    """What must change in a garment that is too short or too low."""
    allowed = {name: max(own[name], CONTROLS["hem"].least) for name in HEMS}
    allowed["neck_depth"] = min(own["neck_depth"], CONTROLS["neck_depth"].most)
    return {name: value for name, value in allowed.items() if value != own[name]}
