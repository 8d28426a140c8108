"""Where each piece has more cloth than it needs. That is what folds. The same inputs give the same folds."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from scipy.ndimage import gaussian_filter, gaussian_filter1d, minimum_filter1d

from sartor.arrays import Array, mix, smoothstep
from sartor.body.posed import Body
from sartor.drape.relaxing import Net, thread_lengths
from sartor.drape.tubes import FREE_GAP, GIRTH_LEVELS, THIGH, Tube

# Shares of a thread's length.
SPARE_GIRTH = (0.004, 0.03)  # of close cloth, and of loose
RIDES_UP = (0.009, -0.012)  # the same, in length
SLEEVE_GIRTH, SLEEVE_LENGTH, LEG_GIRTH, LEG_LENGTH = 0.03, 0.012, 0.03, 0.01
FLUTES, STACKS, BUNCHED, GATHERED = 0.2, 0.05, 0.2, 0.12  # at a full skirt's hem, an ankle, a pushed cuff, a waistband
MOST_SPARE = 0.3
STRAIGHT_CUT = 0.25  # of what the waist lacks of the hips' girth, the cloth has all the same
SQUARE_WEAVE, TWIST, MOST_SKEW = 0.3, 0.025, 0.12  # of the pose's skew is resisted; and two cosines
UNEVEN = 1.0  # the deviation of the log of the spare cloth, from place to place
BENDING, SKIRT_BENDING = 0.005, 0.014
TIES = (0.001, 0.00012)  # of cloth that lies on the body, and of cloth that swings
CUFF = 0.2  # torso lengths from the end of a sleeve's tube, that its hem keeps in shape
SHORT_SLEEVE, SHORT_FLUTES = (0.8, 0.55), 0.012  # the lengths between which it comes to be one, and its spare girth
SAG, SAG_WIDTH = 0.009, 7  # of a hem: its deviation in torso lengths, and its width in knots
SAGS_OVER = (0.45, 1.05)  # levels
MOST_ROWS, TOUCHING_ROWS = 400, 9


@dataclass(frozen=True)
class Spare:
    """Shares of the cloth's girth and length, for each row or each knot."""

    girth: Array
    length: Array
    free: Array
    hangs: Array  # 0 for cloth that lies on the body, to 1 for cloth that swings
    bending: float = BENDING
    sinks: float = 0.5  # the share of the way to the skin that it may

    def times(self, softness: float) -> "Spare":
        """Stiff cloth folds less, and more widely."""
        return replace(
            self, girth=softness * self.girth, length=softness * self.length, bending=self.bending / softness
        )


def seed_of(body: Body, side: str = "") -> int:
    """It stays the same through small changes of pose."""
    return round(100 * float(np.abs(body.turns).sum())) // 40 + len(side)


@lru_cache(64)
def _noise(seed: int, width: int, rows: float, columns: float) -> Array:
    """It varies over `rows` and `columns` of knots. A longer piece has the same as far as they both go."""
    values = np.random.default_rng([seed, round(rows), round(columns)]).standard_normal((MOST_ROWS, width), np.float32)
    values = gaussian_filter(values, (rows, columns), mode="wrap")
    return values / values.std()


def sagging(tube: Tube, seed: int) -> Array:
    """Torso lengths by which each point hangs low. No hem is level all the way round."""
    ring = _noise(seed, tube.places.shape[1] - 1, MOST_ROWS // 4, SAG_WIDTH)[0]
    return SAG * np.outer(smoothstep(*SAGS_OVER, tube.levels), np.append(ring, ring[0]) - ring.mean())


def woven(surface: Array, tube: Tube, spare: Spare, seed: int) -> Net:
    """The net for a `surface` in torso lengths, whose rings do not repeat their first knot."""
    taut = thread_lengths(surface)

    def noise(rows: float, columns: float) -> Array:
        return np.resize(_noise(seed, taut.shape[2], rows, columns), taut.shape[1:])

    across, down = (
        length
        * (1 + np.minimum(np.where(share > 0, share * np.exp(UNEVEN * noise(*cell).clip(max=1.2)), share), MOST_SPARE))
        for length, share, cell in ((taut[0], spare.girth, (25, 6)), (taut[1], spare.length, (10, 9)))
    )
    # The two diagonals follow from the sides and the angle between them.
    skew = (taut[2] ** 2 - taut[3] ** 2) / (4 * taut[0] * taut[1] + 1e-12)
    skew -= np.clip(SQUARE_WEAVE * skew + TWIST * noise(25, 14), -MOST_SKEW, MOST_SKEW)
    square = (taut[2] ** 2 + taut[3] ** 2) / 2 * (across**2 + down**2) / (taut[0] ** 2 + taut[1] ** 2 + 1e-12)
    slack = np.array([across, down, *(np.sqrt(np.abs(square + way * across * down * skew)) for way in (2, -2))])
    free = np.broadcast_to(spare.free, across.shape)
    gaps = np.linalg.norm(tube.points - tube.close, axis=-1)[:, :-1].clip(0, FREE_GAP * (1 + spare.hangs))
    # Evened out, or the one ring where the cloth touches the bust would stand out as a ridge.
    room = 0.002 + spare.sinks * gaussian_filter1d(minimum_filter1d(gaps, TOUCHING_ROWS, 0), TOUCHING_ROWS / 2, 0)
    tie = TIES[0] * (TIES[1] / TIES[0]) ** spare.hangs * np.exp(UNEVEN * noise(30, 9))
    return Net(
        taut + (slack - taut) * free,
        free,
        tie,
        room,
        free * mix(0.002 * noise(2.5, 2.5), 0.01 * noise(40, 2.5), spare.hangs),
        spare.bending,
    )


def _looseness(tube: Tube) -> Array:
    return smoothstep(0, FREE_GAP, np.linalg.norm(tube.points - tube.close, axis=-1).mean(1, keepdims=True))


def _pinch(wanted: Array, surface: Array, most: float) -> Array:
    """The spare length on the inside of a bend, where the `wanted` one does not fit."""
    spare = np.clip(wanted / (thread_lengths(surface)[1] + 1e-9) - 1, -0.015, most)
    return gaussian_filter(spare, (4, 1), mode=("nearest", "wrap"))


def torso_spare(surface: Array, tube: Tube, skirted: bool, waistband: float | None) -> Spare:
    """The weight of a skirt keeps the cloth from riding up."""
    y, loose, lengths = tube.levels[:, None], _looseness(tube), thread_lengths(surface)
    girths = lengths[0].mean(1, keepdims=True)
    straight = STRAIGHT_CUT * np.maximum(np.quantile(girths[(y > 0.25) & (y < 1)], 0.8) / girths - 1, 0)
    girth = (np.interp(loose, [0, 1], SPARE_GIRTH) + straight * (1 - 0.75 * tube.cling)) * smoothstep(0.25, 0.7, y)
    length = np.interp(loose, [0, 1], RIDES_UP) * smoothstep(0.3, 0.7, y) * (1 - 0.7 * skirted)
    length = length + _pinch(lengths[1].mean(1, keepdims=True), surface, 0.02) * (1 - 0.5 * skirted) * smoothstep(
        0.15, 0.5, y
    )
    free = smoothstep(-0.05, 0.3, y)
    if waistband is not None:  # which gathers the cloth, and holds it flat
        girth = girth + GATHERED * smoothstep(waistband - 0.35, waistband, y)
        free = free * smoothstep(waistband + 0.02, waistband - 0.12, y)
    spare = Spare(girth, length, free, (0.3 + 0.5 * loose) * smoothstep(0.3, 1.0, y))
    if not skirted:
        return spare
    below, skirt = smoothstep(0.7, THIGH, y), skirt_spare(tube)
    return replace(
        skirt, girth=np.maximum(girth, skirt.girth), length=mix(length, skirt.length, below), free=spare.free
    )


def skirt_spare(tube: Tube) -> Spare:
    """Below the hips, spare cloth falls in flutes that deepen toward the hem."""
    y, widths = tube.levels[:, None], np.ptp(tube.points[..., 0], axis=1)
    gaps = widths - np.ptp(tube.close[..., 0], axis=1)[tube.levels < 1.1].max()
    full = float(smoothstep(0.0, 0.35, gaps[tube.levels > 1].mean()))
    girth = FLUTES * (0.3 + 0.7 * full) * smoothstep(GIRTH_LEVELS["hip"] - 0.35 * full - 0.1, 1.6, y)
    # Its weight pulls it taut downward.
    free, hangs = smoothstep(y[0] + 0.1, y[0] + 0.35, y), smoothstep(0.6, 1.5, y)
    return Spare(girth, 2 * RIDES_UP[1] * hangs, free, hangs, SKIRT_BENDING)


def leg_spare(surface: Array, tube: Tube, ankle: float) -> Spare:
    y, loose = tube.levels[:, None], _looseness(tube)
    length = LEG_LENGTH * (1 - 0.6 * loose) + STACKS * smoothstep(ankle - 0.45, ankle - 0.1, y)
    length = length + _pinch(thread_lengths(surface)[1].mean(1, keepdims=True), surface, 0.1)
    # The two legs meet at the fly as one surface, so there they lie still.
    off_fly = smoothstep(0.02, 0.15, np.abs(tube.points[:, :-1, 0])) + smoothstep(THIGH - 0.1, THIGH + 0.1, y)
    return Spare(LEG_GIRTH * loose, length, smoothstep(0.8, 1.05, y) * np.minimum(off_fly, 1), 0.6 * loose)


def sleeve_spare(surface: Array, tube: Tube, pushed_to: float | None) -> Spare:
    y, short = tube.levels[:, None], float(smoothstep(*SHORT_SLEEVE, tube.levels[-1]))
    free = smoothstep(0.0, 0.4, y) ** 0.7 * smoothstep(y[-1] - 0.02, y[-1] - CUFF * (1 - 0.7 * short), y)
    length = SLEEVE_LENGTH + _pinch(thread_lengths(tube.points[:, :-1])[1], surface, 0.04)
    length = length * smoothstep(0.25, 0.5, y)
    if pushed_to:
        length = length + BUNCHED * smoothstep(pushed_to - 0.45, pushed_to - 0.15, y)
    loose = _looseness(tube)
    # A short one ends free of the arm, and falls in flutes.
    return Spare(
        (SLEEVE_GIRTH + SHORT_FLUTES * short) * loose,
        length,
        free,
        (0.3 + 0.5 * short) * loose,
        sinks=0.1 + 0.6 * short,
    )
