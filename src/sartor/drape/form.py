"""All that sewing needs to know of a wearer."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from sartor.arrays import Array
from sartor.body.posed import Body
from sartor.skeleton import Skeleton


@dataclass(frozen=True, eq=False)
class Form:
    body: Body
    skeleton: Skeleton  # as it is seen in the picture
    lower_body: Array = field(default_factory=lambda: np.zeros((1, 1), bool))  # the cloth hangs outside of it
    pockets: tuple[Array, ...] = ()  # where hands go into the trousers, in pixels
    skin: Array | None = None  # its colour, which shows through lace
    presses: tuple[Array, ...] = ()  # where a hand holds the cloth in, in pixels


@dataclass(frozen=True)
class Styling:
    ease: float | None = None  # the garment's girth over the body's, minus 1; None keeps its own
    tucked: bool = False  # in at the hem that is asked for
    front_tuck: float | None = None  # the level below the hip of a waistband that holds only the front
    sleeve_ease: float | None = None  # None follows `ease`
    pushed_up: bool = False
    eases: Mapping[str, float] = field(default_factory=dict)  # of a true size, at the chest, waist or hip


AS_CUT = Styling()
