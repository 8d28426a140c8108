"""The kinds of garment, and all that sets one apart from another. Lengths are torso lengths below the hip joint."""

from dataclasses import dataclass

from sartor.errors import SartorError

SEAT = 0.38  # a hem this low covers the pelvis


@dataclass(frozen=True)
class Kind:
    category: str
    has_legs: bool = False  # a tube for each leg, where the others go round both
    shortest: float = -1.0  # of its own hem, whatever its photo suggests
    to_ankle: float = 1.75  # an own hem below this is meant to end at the ankle
    to_wrist: float = 0.9  # a sleeve that covers this share of the arm is meant to end at the wrist
    shoulders: float = 0.0  # the share of each that it is sure to cover
    has_pockets: bool = False  # so a hand that was in a trouser pocket does not lift its hem
    flare: float = 0.0  # how far its cloth can stand off the legs, for each unit below the waist
    softness: float = 1.0  # the depth of its folds
    bulk: float = 0.0  # the room that it leaves for padding and for other clothes

    @property
    def is_bottom(self) -> bool:
        return self.category == "bottom"


KINDS = {
    "top": Kind("top"),
    "coat": Kind(
        "top", shortest=0.08, to_wrist=0.6, shoulders=0.58, has_pockets=True, flare=0.05, softness=0.7, bulk=0.028
    ),
    "dress": Kind("dress", shortest=0.65, has_pockets=True, flare=0.24),
    "skirt": Kind("bottom", shortest=0.55, flare=0.24),
    "trousers": Kind("bottom", has_legs=True, shortest=1.2, to_ankle=1.4),
    "shorts": Kind("bottom", has_legs=True, shortest=0.4),
}
CATEGORIES = ("top", "bottom", "dress")
NAMED_KINDS = list(dict.fromkeys((*CATEGORIES, *KINDS)))  # what a user may call a garment


def kinds_named(name: str | None) -> list[str]:
    """The kinds that a user may mean by a category or a kind."""
    named = [each for each, kind in KINDS.items() if name in (None, each, kind.category)]
    if not named:
        raise SartorError(f"category must be one of {', '.join(NAMED_KINDS)}, not {name!r}.")
    return named
