"""From what the user asked of each garment to what is sewn, and what comes off, for this wearer."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from sartor.arrays import in_frame
from sartor.drape.bottom_pattern import BottomPattern
from sartor.drape.changing import HIDES_WAISTBAND, Change
from sartor.drape.form import Styling
from sartor.drape.pattern import Pattern
from sartor.drape.pockets import pocket_mouths
from sartor.drape.wearer import Wearer
from sartor.errors import SartorError
from sartor.fit import CONTROLS, MEASUREMENTS, Fit, held
from sartor.kinds import SEAT

HEMS = ("hem_left", "hem_right")
SHOULDERS = ("shoulder_left", "shoulder_right")
ONLY_ON_TOPS = (*MEASUREMENTS[2:], "sleeve_ease", "pushed_up")
PUSHED_TO = 0.62  # of the arm
PUSHABLE = 0.7  # of the arm: a shorter sleeve has nothing to push up
# In torso lengths.
INTO_BAND = 0.025  # by which tucked cloth hangs over the top of the waistband
RIDES_UP = 0.3  # the longest hem that a hand in a pocket lifts
PAST_ANKLE = 0.07  # of a full-length hem
USUAL_ANKLE = 1.85  # below the hip, where it is out of the picture
LEAST_JUDGED = 0.6  # of the legs, so that a jacket is not shortened for the shortest shorts
MOSTLY_HIDDEN = 0.62  # of a new bottom: an old top that covers more is worn as a dress, and is shortened like one


@dataclass(frozen=True)
class Wish:
    """One garment, and what is asked of it."""

    name: str  # of its photo
    pattern: Pattern | BottomPattern
    fit: Fit
    asked: dict[str, float]
    copied: dict[str, float]  # from another photo
    lengths: dict[str, float] = field(default_factory=dict)  # those of its size
    eases: dict[str, float] = field(default_factory=dict)

    @property
    def wanted(self) -> dict[str, float]:
        """A size, a tuck and pushed-up sleeves all win over what is copied."""
        decided = [*self.lengths, *HEMS * (self.fit.tuck == "in" and "rise" not in self.pattern.own)]
        decided += ["sleeve"] * self.fit.pushed_up
        return {name: value for name, value in self.copied.items() if name not in decided} | self.asked

    @property
    def tucks_itself(self) -> bool:
        """A bodysuit ends in the waistband, unless it is asked to end elsewhere."""
        is_bodysuit = (
            isinstance(self.pattern, Pattern) and self.pattern.kind.category == "top" and self.pattern.is_bodysuit
        )
        return is_bodysuit and not self.wanted.keys() & HEMS and self.fit.tuck is None

    @property
    def rise(self) -> float | None:
        """None unless it is a bottom."""
        return self.wanted.get("rise", self.pattern.own.get("rise"))


@dataclass(frozen=True)
class Plan:
    pattern: Pattern | BottomPattern
    own: dict[str, float]  # the garment's own fit on this wearer, in its size if it has one
    settings: dict[str, float]  # where edges go that the product photo has elsewhere; not held to the allowed ranges
    styling: Styling

    @property
    def drawn(self) -> dict[str, float]:
        return self.own | held(self.settings)

    @property
    def covers_the_seat(self) -> bool:
        """A dress that is cut shorter, or tucked in, is worn as a top."""
        long = min(self.drawn[name] for name in HEMS) >= SEAT and self.styling.front_tuck is None
        return long and self.pattern.kind.category != "top"


def check_wish(wish: Wish) -> None:
    """Refuse what this kind of garment cannot do."""
    bottom, named = wish.pattern.kind.is_bottom, [*wish.asked, *wish.fit.styles]
    if odd := [name for name in named if name in (ONLY_ON_TOPS if bottom else ("rise",))]:
        meant, shown = ("tops and dresses", "a bottom") if bottom else ("trousers and skirts", "no bottom")
        raise SartorError(f"{odd[0]} is for {meant}, and {wish.name} shows {shown}; leave it out, or pass --category.")
    if bottom and (short := [name for name in HEMS if wish.asked.get(name, SEAT) < SEAT]):
        raise SartorError(f"{short[0]} must be from {SEAT} to {CONTROLS['hem'].most:g} for trousers or a skirt.")
    if bottom and wish.fit.tuck == "front":
        raise SartorError("tuck must be in or out for trousers or a skirt; a front tuck needs the top's own photo.")
    if wish.fit.pushed_up and (wish.pattern.own | wish.lengths)["sleeve"] < PUSHABLE:
        raise SartorError(f"pushed_up needs long sleeves, which {wish.name} does not show; leave it out.")


def planned(wishes: Sequence[Wish], wearer: Wearer) -> tuple[list[Plan], Change]:
    """Each garment goes over those before it, so a top that comes before a bottom is tucked into it."""
    rises = [(place, rise) for place, wish in enumerate(wishes) if (rise := wish.rise) is not None]
    last, waist = (rises[-1][0], -rises[-1][1]) if rises else (-1, wearer.waist - 1)
    if meets_real_band := last < 0 and wishes[-1].tucks_itself and wearer.bottom_shows_from < HIDES_WAISTBAND:
        waist = wearer.bottom_shows_from - 1
    tucks_in = last >= 0 and wishes[last].fit.tuck == "in"
    inside = [wish for wish in wishes[: max(last, 0)] if wish.rise is None]
    if inside and {wish.fit.tuck for wish in (*inside, wishes[last])} - {None, "in"}:
        raise SartorError(f"tuck must be in while {inside[0].name} comes before {wishes[last].name}; swap the two.")
    plans = [
        _plan(wish, wearer, waist, wish.fit.tuck or ("in" if place < last or tucks_in or wish.tucks_itself else "out"))
        for place, wish in enumerate(wishes)
    ]
    top = any(not plan.pattern.kind.is_bottom for plan in plans)
    if top or last < 0:
        tucked = any(plan.styling.tucked or plan.styling.front_tuck is not None for plan in plans)
        is_guessed = wearer.waist < wearer.bottom_shows_from and not meets_real_band
        is_long = any(plan.drawn["hem_left"] > RIDES_UP for plan in plans if not plan.pattern.kind.is_bottom)
        bottom, hides_pockets = any(plan.covers_the_seat for plan in plans), is_long and bool(pocket_mouths(wearer))
        return plans, Change(top, bottom, tucks_in=tucked and is_guessed, hides_pockets=hides_pockets)
    hem = max(plans[last].drawn["hem_left"], LEAST_JUDGED)
    hidden = wishes[last].fit.tuck is None and wearer.hidden_share(hem) > MOSTLY_HIDDEN
    return plans, Change(False, True, 1 + waist, tucks_in, hidden)


def _plan(wish: Wish, wearer: Wearer, waist: float, tuck: str) -> Plan:
    pattern, fit, asked = wish.pattern, wish.fit, wish.wanted
    own = {
        name: round(float(value), 3) for name, value in (pattern.own | _own_hems(wish, wearer) | wish.lengths).items()
    }
    ease, sleeve_ease = (None if value is None else float(value) for value in (fit.ease, fit.sleeve_ease))
    styling = Styling(ease, sleeve_ease=sleeve_ease, pushed_up=fit.pushed_up, eases=wish.eases)
    # The shoulders of a coat are whole, though a hood may hide them in its photo.
    whole = {name: pattern.kind.shoulders for name in SHOULDERS if own.get(name, 1) < pattern.kind.shoulders / 2}
    own |= whole
    settings = whole | _to_stay_covered(own, pattern.kind.category) | ({"sleeve": PUSHED_TO} if fit.pushed_up else {})
    if not pattern.kind.is_bottom:
        styling = replace(styling, tucked=tuck == "in", front_tuck=waist + INTO_BAND if tuck == "front" else None)
        settings |= dict.fromkeys(HEMS, waist + INTO_BAND) if styling.tucked else {}
    own |= {name: round(settings[name], 3) for name in HEMS if wish.tucks_itself}
    return Plan(pattern, own, wish.lengths | settings | asked, styling)


def _own_hems(wish: Wish, wearer: Wearer) -> dict[str, float]:
    """A full-length garment ends at this wearer's ankles, and a shorter one as far down their legs as it was cut to."""
    skeleton, kind, hems = wearer.person.skeleton, wish.pattern.kind, {}
    for name, side in zip(HEMS, ("left", "right"), strict=True):
        seen = in_frame(wearer.shape, skeleton[f"{side}_ankle"])
        ankle = (skeleton.leg_length(side) if seen else USUAL_ANKLE) + PAST_ANKLE
        hem = max(wish.pattern.own[name], kind.shortest)
        on_leg = np.interp(hem, [-1, SEAT, USUAL_ANKLE + PAST_ANKLE], [-1, SEAT, max(ankle, SEAT)])
        hems[name] = ankle if hem > kind.to_ankle else min(hem, float(on_leg))
    return hems if kind.has_legs else {name: min(hem, max(hems.values())) for name, hem in hems.items()}


def _to_stay_covered(own: dict[str, float], category: str) -> dict[str, float]:
    """What must change in a garment that is too short or too low."""
    allowed = {name: max(own[name], SEAT if category == "bottom" else CONTROLS["hem"].least) for name in HEMS}
    if "neck_depth" in own:
        allowed["neck_depth"] = min(own["neck_depth"], CONTROLS["neck_depth"].most)
    return {name: value for name, value in allowed.items() if value != own[name]}
