"""The surface of a skirt, and of a trouser leg, round the resting body."""

import numpy as np
from scipy.ndimage import gaussian_filter1d

from sartor.arrays import Array, mix, smoothstep
from sartor.body.model import body_model
from sartor.body.posed import Body
from sartor.drape.form import Styling
from sartor.drape.rings import DIRECTIONS, half_width, rings, sections, unrolled
from sartor.drape.tubes import (
    ARC_SHARE,
    GIRTH_LEVELS,
    ROW,
    THICKNESS,
    TORSO_COLUMNS,
    Tube,
    graded,
    hollow,
    hung_from,
    stand_off,
)
from sartor.skeleton import SIDE_SIGN

# All in torso lengths.
SKIRT_HALF_WIDTH, LEG_HALF_WIDTH = 0.4, 0.18  # of their panels, whatever the garment's own width
PAST_FLY = 0.05  # each leg's tube runs on past the middle, so that the two meet as one surface
CROTCH = (1.1, 1.2)  # the levels between which the seat parts into legs
ABOVE_ANKLE = 0.12  # a trouser leg keeps the girth that it has here, and does not follow the foot
NARROWEST_LEG = 0.072  # its radius
LEG_SLOPES = (0.12, 0.03)  # how fast a close leg draws in, and a loose one
MOST_LEG_STAND_OFF = 0.13

LEG_COLUMNS = 64
WORN_SKIRT, LEG_FULLNESS = 0.76, 0.3  # a skirt's worn width, and a leg's radius, for each unit of flat width


def _sections(body: Body, y: Array, limits: tuple[Array | float, Array | float], one_leg: bool = False) -> Array:
    model = body_model()
    levels = np.minimum(y, body.rest_marks["left_ankle"][1] - ABOVE_ANKLE)
    part = (model.either_arm < 0.1) & (body.rest[:, 1] > y[0] - 0.1)
    if one_leg:
        part &= (body.rest[:, 0] > 0) | (body.rest[:, 1] < CROTCH[0])
    edges = model.edges[part[model.edges].all(1)]
    reaches = sections(body.rest, edges, np.outer(levels, [0, 1, 0]), np.tile([1.0, 0, 0], (len(y), 1)), limits)
    return gaussian_filter1d(reaches, 1.5, axis=0, mode="nearest") + THICKNESS


def _in_space(ring: Array, y: Array) -> Array:
    return np.stack([ring[..., 0], np.broadcast_to(y[:, None], ring.shape[:2]), ring[..., 1]], -1)


def _levels(top: float, bottom: float) -> Array:
    return np.arange(top - 0.1, bottom + 0.15, ROW)


def skirt_tube(
    body: Body, top: float, bottom: float, widths: tuple[Array, Array], flare: float, styling: Styling
) -> Tube:
    """`widths` gives the cloth's flat width at levels down the body."""
    y = _levels(top, bottom)
    close = _sections(body, y, (-1, 1))
    hips = float(np.interp(GIRTH_LEVELS["hip"], y, half_width(close)))
    own = np.interp(y, *widths) / 2
    # It was bought to fit: at least to go round the hips.
    own *= max(WORN_SKIRT, hips / float(np.interp(GIRTH_LEVELS["hip"], y, own)))
    eases = styling.eases if styling.ease is None else {"hip": styling.ease}
    hung = hung_from(close, y, graded(y, own, half_width(close), eases), (top + 0.03, top + 0.3), flare)
    ring = rings(hung, TORSO_COLUMNS)
    flat = unrolled(ring, ARC_SHARE)
    places = np.stack([2 * SKIRT_HALF_WIDTH * flat / np.ptp(flat, axis=1)[:, None], _in_space(ring, y)[..., 1]], -1)
    return Tube(_in_space(ring, y), _in_space(rings(close, TORSO_COLUMNS), y), places)


def leg_tube(body: Body, side: str, top: float, bottom: float, widths: tuple[Array, Array], styling: Styling) -> Tube:
    """Half of the seat, and one leg. Its panel runs from the fly or the inseam to the outer seam."""
    y = _levels(top, bottom)
    leg = smoothstep(*CROTCH, y)
    # The body is symmetric at rest, so both tubes are made as the left one.
    close = _sections(body, y, (np.where(y < CROTCH[0], -PAST_FLY, 0.0), 1), one_leg=True)
    close = mix(gaussian_filter1d(close, 2.5, axis=0, mode="nearest"), close, smoothstep(CROTCH[0], top, y))
    radius = close.mean(1)
    own = np.maximum(LEG_FULLNESS * np.interp(y, *widths), NARROWEST_LEG)
    if (ease := styling.eases.get("hip", styling.ease)) is not None:
        thigh = float(np.interp(CROTCH[1] + 0.1, y, radius))
        own = np.maximum(
            (1 + ease) * mix(radius, 0.75 * thigh + 0.25 * radius, smoothstep(0, 0.5, ease)), NARROWEST_LEG
        )

    loose = float(smoothstep(0.0, 0.05, np.mean((own - radius)[y > CROTCH[1]])))
    hung = close.copy()
    for row in np.flatnonzero(y > CROTCH[1] + 0.05):
        slope = np.interp(loose, [0, 1], LEG_SLOPES) + 0.12 * (hung[row - 1].mean() > own[row])
        hung[row] = np.maximum(hung[row], hung[row - 1] - ROW * slope)
    spare = stand_off((own - hung.mean(1)) / 0.75, MOST_LEG_STAND_OFF) * smoothstep(
        CROTCH[0] - 0.1, CROTCH[1] + 0.25, y
    )
    hung += spare[:, None] * (1 + 0.25 * DIRECTIONS[:, 0])  # the other leg pushes it outward
    hung += (leg * smoothstep(CROTCH[1], CROTCH[1] + 0.2, y))[:, None] * (
        gaussian_filter1d(hung, 0.09 / ROW, axis=0, mode="nearest") + 0.002 - hung
    )

    # The inseam runs straight from the crotch, or wide legs would close below a keyhole.
    inseam = (y > CROTCH[0] - 0.03) & (y < CROTCH[1] + 0.45)
    for index in np.flatnonzero(DIRECTIONS[:, 0] < 0):
        hung[inseam, index] += (0.4 + 0.6 * loose) * DIRECTIONS[index, 0] ** 2 * hollow(hung[inseam, index])

    ring = rings(hung, LEG_COLUMNS)
    front = np.s_[LEG_COLUMNS // 4 : 3 * LEG_COLUMNS // 4 + 1]
    # The seat is seen as its photo shows it, with the fly in the middle of the body.
    flat = mix(ring[..., 0], unrolled(ring, ARC_SHARE) + ring[:, LEG_COLUMNS // 2, None, 0], leg)
    inner, outer = leg * flat[:, front].min(1), flat.max(1)
    across = LEG_HALF_WIDTH * (2 * (flat - inner[:, None]) / (outer - inner)[:, None] - 1)
    tube = Tube(
        _in_space(ring, y), _in_space(rings(close, LEG_COLUMNS), y), np.stack([across, _in_space(ring, y)[..., 1]], -1)
    )
    return tube if SIDE_SIGN[side] > 0 else mirrored(tube)


def mirrored(tube: Tube) -> Tube:
    """The other leg's."""
    return Tube(tube.points[:, ::-1] * [-1, 1, 1], tube.close[:, ::-1] * [-1, 1, 1], tube.places[:, ::-1])
