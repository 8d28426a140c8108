"""Random tops as flat outlines, in torso lengths from between the wearer's shoulders: x to their left, y down."""

from dataclasses import dataclass

import numpy as np

from sartor.arrays import Array, unit

ARM = 1.05  # torso lengths from the shoulder's tip to the wrist
STYLES = {"sleeved": 0.645, "sleeveless": 0.13, "straps": 0.12, "halter": 0.025, "bardot": 0.08}  # how often
COLLARS = {  # how often on a mannequin, and among the clothes that people photograph at home
    "crew": (0.27, 0.23), "scoop": (0.16, 0.07), "vee": (0.22, 0.09), "boat": (0.05, 0.02),
    "square": (0.03, 0.01), "high": (0.11, 0.08), "shirt": (0.12, 0.33), "hood": (0.04, 0.17),
}  # fmt: skip
FOLDED = 0.4  # how often a long sleeve that lies flat is bent at the elbow, over the front
ON_HANGER = 0.25  # how often a flat top's sleeves hang straight down
MIRROR = np.array([-1, 1])


def curve(*points: Array | tuple[float, float]) -> Array:
    """A Bezier curve through the first and last of `points`."""
    rows = np.array(points, float)[:, None].repeat(16, 1)
    share = np.linspace(0, 1, 16)[:, None]
    while len(rows) > 1:
        rows = rows[:-1] * (1 - share) + rows[1:] * share
    return rows[0]


def whole(half: Array) -> Array:
    """A line that starts on the middle, joined to its mirror image."""
    return np.concatenate([(half * MIRROR)[::-1], half])


@dataclass(frozen=True)
class Sleeve:
    outline: Array
    cuff: Array  # its two corners
    forearm: Array | None = None  # its outline, if it is folded over the front


@dataclass(frozen=True)
class Cut:
    collar: str  # one of COLLARS
    front: Array
    back: Array
    neckline: Array
    back_neckline: Array
    hemline: Array
    sleeves: tuple[Sleeve, ...]  # left, then right
    wearer: dict[str, Array]  # the left side's neck, tip, armpit and hip


def random_cut(rng: np.random.Generator, flat: bool, dress: bool, styles: dict[str, float] = STYLES) -> Cut:
    """`flat` garments lie on a table, and so are wider than those on an invisible mannequin."""
    style = str(rng.choice(list(styles), p=list(styles.values())))
    collar = str(rng.choice(list(COLLARS), p=[often[flat] for often in COLLARS.values()]))
    if flat and collar in ("shirt", "hood") and rng.random() < 0.8:
        style = "sleeved"
    loose = rng.beta(1.3, 2.5)
    neck = np.array([rng.uniform(0.135, 0.16), rng.uniform(-0.17, -0.14)])
    tip = np.array([rng.uniform(0.36, 0.385) + 0.03 * loose + 0.02 * flat, rng.uniform(-0.075, -0.035)])
    neck[1] -= flat * rng.uniform(0, 0.04)  # with no neck in it, a top is drawn up there
    armpit = np.array([0.295 + 0.1 * loose + 0.09 * flat, 0.26 + 0.14 * loose + 0.04 * flat + rng.normal(0, 0.015)])
    if style != "sleeved":
        armpit = np.array([rng.uniform(0.3, 0.34) + 0.06 * flat, rng.uniform(0.24, 0.33)])
    length = rng.uniform(1.55, 2.3) if dress else float(np.clip(rng.normal(1.05, 0.19), 0.5, 1.5))
    waist = armpit[0] - rng.uniform(0, 0.13) * (1 - loose) + rng.normal(0, 0.015)
    hem = np.array([armpit[0] + rng.uniform(-0.03, 0.06) + max(length - 0.8, 0) * rng.exponential(0.1), length])
    round_hem = rng.uniform(0.05, 0.16) if rng.random() < 0.2 else rng.uniform(-0.01, 0.035)
    side = curve(
        armpit, (armpit[0], 0.4), (waist, min(0.62, 0.8 * length)), (hem[0] - 0.02, 0.85 * length), hem - [0, round_hem]
    )
    hemline = curve(side[-1], (0.7 * hem[0], length), (0, length))

    if style in ("straps", "bardot", "halter"):
        collar = str(rng.choice(["scoop", "vee", "square"])) if style != "halter" else str(rng.choice(["crew", "high"]))
    neckline, back_neckline, shoulder, armhole = _yoke(rng, style, collar, neck, tip, armpit)
    edge = np.concatenate([shoulder, armhole, side])
    back_hem = curve(side[-1], (0.8 * hem[0], length + 0.08), (0, length + 0.08)) if rng.random() < 0.08 else hemline
    front = whole(np.concatenate([neckline, edge, hemline]))
    back = whole(np.concatenate([back_neckline, edge, back_hem]))
    sleeves: tuple[Sleeve, ...] = ()
    if style == "sleeved" or (style == "bardot" and rng.random() < 0.75):
        sleeves = _sleeves(rng, armhole, flat, loose)
    wearer = {"neck": neck, "tip": tip, "armpit": armpit, "hip": np.array([0.19, 1.0])}
    return Cut(collar, front, back, whole(neckline), whole(back_neckline), whole(hemline[::-1]), sleeves, wearer)


def _neckline(rng: np.random.Generator, collar: str, end: Array) -> Array:
    """From the middle of the front up to `end`."""
    lowest = {
        "crew": (-0.07, 0.03), "scoop": (0.02, 0.2), "vee": (0.04, 0.3), "boat": (-0.08, 0.0),
        "square": (0.08, 0.2), "shirt": (-0.1, 0.17), "hood": (-0.07, 0.03),
    }  # fmt: skip
    depth = max(rng.uniform(*lowest[collar]), end[1] + 0.02)
    if collar in ("vee", "shirt"):
        return curve((0, depth), (rng.uniform(0.45, 0.85) * end[0], (depth + end[1]) / 2 + 0.02), end)
    if collar == "square":
        return curve((0, depth), *[(end[0] * 1.02, depth)] * 4, end)
    return curve((0, depth), (rng.uniform(0.45, 0.7) * end[0], depth), (0.95 * end[0], (depth + end[1]) / 2), end)


def _yoke(
    rng: np.random.Generator, style: str, collar: str, neck: Array, tip: Array, armpit: Array
) -> tuple[Array, Array, Array, Array]:
    """Half the front's neckline and the back's, the shoulder seam, and the armhole."""

    def on_shoulder(share: float) -> Array:
        return neck + share * (tip - neck)

    if style == "bardot":
        end = np.array([tip[0] + 0.01, rng.uniform(0.03, 0.14)])
        dip = rng.uniform(-0.03, 0.06)
        line = curve((0, end[1] + dip), (0.2, end[1] + dip), end)
        return line, curve((0, end[1] + min(dip, 0) - rng.uniform(0, 0.02)), end), end[None], curve(end, armpit)
    if style == "straps":
        top, width = on_shoulder(rng.uniform(0.25, 0.65)), rng.uniform(0.007, 0.026) if rng.random() < 0.7 else 0.06
        peak = np.array([top[0] - rng.uniform(0, 0.04), rng.uniform(0.04, 0.17)])
        middle = peak[1] + {"square": 0.005, "scoop": 0.09, "vee": 0.15}[collar] * rng.uniform(0.5, 1.2)
        bend = (peak[0] / 2, (middle + peak[1]) / 2 + 0.01) if collar == "vee" else (0.7 * peak[0], middle)
        line = np.concatenate([curve((0, middle), bend, peak), [top]])
        rise = middle - rng.uniform(-0.05, 0.14)
        back = np.concatenate([curve((0, max(rise, peak[1])), peak + np.array([0, 0.01])), [top]])
        outer = peak + np.array([width, 0])
        armhole = np.concatenate(
            [[top + np.array([width, 0.004])], curve(outer, (outer[0] + 0.02, armpit[1] - 0.05), armpit)]
        )
        return line, back, top[None], armhole

    if collar == "high":
        rim = np.array([neck[0] - rng.uniform(0.0, 0.03), neck[1] - rng.uniform(0.04, 0.14)])
        dip = rng.uniform(0.005, 0.05)
        line, back = (curve((0, rim[1] + drop), (0.7 * rim[0], rim[1] + drop), rim) for drop in (dip, -0.012))
        start = neck
    else:
        wide = {"crew": (-0.02, 0.2), "scoop": (0.1, 0.45), "vee": (0, 0.4), "boat": (0.4, 0.7), "square": (0.2, 0.5)}
        start = on_shoulder(rng.uniform(*wide.get(collar, (-0.1, 0.0))))
        stand = {"shirt": (rng.uniform(0.01, 0.06), rng.uniform(0.03, 0.13)), "hood": (0.01, 0.04)}
        rim = start - stand.get(collar, (0, 0))
        line = _neckline(rng, collar, rim)
        dip = (
            -0.015
            if collar == "shirt"
            else rng.uniform(-0.008, 0.035)
            if rng.random() < 0.85
            else rng.uniform(0.03, 0.15)
        )
        dip = min(dip, line[0, 1] - rim[1] - 0.02)
        back = curve((0, rim[1] + dip), (0.7 * rim[0], rim[1] + dip), rim)
    end = tip
    if style != "sleeved":
        end = start + (0.05 if style == "halter" else rng.uniform(0.35, 1.05)) * (tip - start)
    hollow = (end + armpit) / 2 if style == "halter" else (min(end[0], armpit[0]) - rng.uniform(0.01, 0.08), 0.17)
    return (
        line,
        back,
        curve(start, (start + end) / 2 - [0, rng.uniform(-0.008, 0.012)], end),
        curve(end, hollow, armpit),
    )


def _sleeves(rng: np.random.Generator, armhole: Array, flat: bool, loose: float) -> tuple[Sleeve, ...]:
    often = [0.08, 0.3, 0.07, 0.55] if flat else [0.12, 0.38, 0.13, 0.37]
    low, high = [(0.1, 0.22), (0.22, 0.45), (0.45, 0.8), (0.95, 1.15)][rng.choice(4, p=often)]
    length = ARM * rng.uniform(low, high)
    spread = rng.uniform(14, 36) if length < 0.5 else rng.uniform(6, 20) + 4 * loose
    folds = flat and length > 0.9 and rng.random() < FOLDED
    spread += rng.exponential(14) * flat * (not folds)
    if flat and not folds and rng.random() < ON_HANGER:
        spread = rng.uniform(3, 12)
    girth = 0.165 + 0.07 * loose + rng.exponential(0.015) + 0.07 * flat
    taper, puff = rng.uniform(0.5, 0.75) if rng.random() < 0.85 else rng.uniform(0.8, 1.4), rng.random() < 0.12
    bend = rng.uniform(0.6, 1.25) * spread * (0.4 if flat else 1)
    top, armpit = armhole[0], armhole[-1]
    sleeves = []
    for mirror in (np.ones(2), MIRROR):
        share = np.linspace(0, 1, 14)
        angles = np.radians(min(spread, 75) + rng.normal(0, 5 if flat else 1) - bend * share * length / ARM)
        along = np.column_stack([np.sin(angles), np.cos(angles)])
        outer = top + [0.025, 0.015] + np.cumsum(along, 0) * length / len(share)
        widths = girth * (1 + (taper - 1) * share * length / ARM) * (1 + puff * 0.3 * np.sin(np.pi * share**1.5))
        across = along[:, ::-1] * [1, -1]
        outer += across * np.maximum(widths - girth, 0)[:, None] * 0.7
        inner = outer - across * widths[:, None]
        below = inner[((inner - armpit) * along).sum(1) > 0.02]
        end = below[-1] if len(below) else armhole[np.argmin(np.linalg.norm(armhole - inner[-1] - [0, 0.04], axis=1))]
        under = np.concatenate([below[::-1], armhole[::-1] if len(below) else armhole[armhole[:, 1] <= end[1]][::-1]])
        cap = curve(top, top + 0.04 * unit(np.array([1, 0.4])), outer[3])
        if folds and rng.random() < 0.75:
            sleeves.append(_folded(rng, np.concatenate([cap, outer[4:7]]), armhole, widths[-1], length / 2, mirror))
        else:
            outline = np.concatenate([cap, outer[4:], under])
            sleeves.append(Sleeve(outline * mirror, np.array([outer[-1], end]) * mirror))
    return tuple(sleeves)


def _folded(rng: np.random.Generator, outer: Array, armhole: Array, cuff: float, reach: float, mirror: Array) -> Sleeve:
    """A sleeve whose `outer` edge ends at the elbow, from where the forearm lies across the front."""
    angle = np.radians(rng.uniform(-15, 60))
    along, across = np.array([-np.cos(angle), np.sin(angle)]), np.array([np.sin(angle), np.cos(angle)])
    elbow = outer[-1] + [-0.03, 0.1]
    crook = elbow - 0.2 * unit(across + np.array([1, 0]))
    corners = elbow + reach * along - np.outer([0, cuff], across)
    bent = np.concatenate([curve(outer[-1], elbow + 0.04, elbow + 0.1 * along), corners, [crook]])
    outline = np.concatenate([outer, bent, armhole[::-1]])
    return Sleeve(outline * mirror, corners * mirror, bent * mirror)
