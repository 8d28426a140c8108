"""Plain tops for the sample and for the person head's figures. Whatever is drawn, the chest is covered."""

from dataclasses import dataclass, replace

import numpy as np

from sartor.arrays import Array, distance_to, mix, pick, smoothstep
from sartor.body.posed import Body
from sartor.drape.cloth import Cloth
from sartor.drape.hanging import hang_sleeve, hang_torso
from sartor.drape.panel import Sheet
from sartor.drape.tubes import ridge_level, seam_lead, sleeve_tube, torso_tube
from sartor.drape.yoke import Neckline
from sartor.figures.scene import CLOTH_GLOSS, Paint, Part
from sartor.figures.trousers import cloth_at, stitch
from sartor.perception.person import REGION
from sartor.skeleton import SIDES

BAND = 0.035  # torso lengths
NOTHING_IN_THE_WAY = np.zeros((2, 2), bool)


@dataclass(frozen=True)
class Top:
    """Lengths are the resting body's."""

    fabric: Array
    hem: float
    neckline: Neckline
    sleeve: float = 0.0
    strap: float = 1.0  # how far out the shoulder is covered, without sleeves
    dropped: tuple[float, float] = (-1.0, -1.0)  # the level above which each shoulder is bare
    ease: float = 0.0
    flare: float = 0.0
    shaping: float = 0.05  # how much narrower it is at the waist
    region: str = "top"
    trim: Array | None = None  # the colour of the neckband and cuffs, if they are another cloth


def _part(cloth: Cloth, rest: Array, paint: Paint) -> Part:
    places = np.dstack([cloth.places, rest[..., :2]]).reshape(-1, 4)
    return Part(cloth.points.reshape(-1, 3), cloth.normals.reshape(-1, 3), cloth.faces, places, paint, CLOTH_GLOSS)


def _trimmed(top: Top, colour: Array, inward: Array, along: Array) -> Array:
    """With a ribbed band where the cloth is less than BAND `inward` from its edge."""
    if top.trim is not None:
        colour = mix(colour, top.trim * (1 + 0.04 * np.sin(along * 600))[:, None], (inward < BAND).astype(float))
    return colour * stitch(inward - BAND)


def top_parts(body: Body, top: Top, inside: bool = False) -> list[Part]:
    """`inside` adds the back, as it shows through the neck when nobody wears the top."""
    widths = 0.55 + top.ease + np.array([0, -top.shaping, 0.1 + top.flare])
    tube, _ = torso_tube(body, top.hem + 0.05, 0.75, (np.array([0.3, 0.7, 2.3]), widths), top.sleeve > 0)

    def dropped(rest: Array) -> Array:
        levels = np.interp(rest[:, 0], [-0.3, 0, 0.3], [top.dropped[1], min(top.neckline.depth, 0.1), top.dropped[0]])
        return (rest[:, 1] < levels) & (max(top.dropped) > 0)

    def torso(neckline: Neckline) -> Paint:
        opening, sheet = neckline.opening(tube), Sheet.covering((-0.45, -0.45), (0.45, 0.45), 1000)
        from_neck = distance_to(opening(sheet.points) & (np.abs(sheet.x) < neckline.half_width)) / sheet.density

        def paint(places: Array) -> tuple[Array, Array, Array]:
            rest = places[:, 2:]
            x, y = rest.T
            armhole = (
                (np.abs(x) > top.strap + (0.36 - top.strap) * smoothstep(0, 0.3, y) ** 2)
                & (y < 0.27)
                & (top.sleeve == 0)
            )
            colour = cloth_at(top.fabric, places[:, :2]) * stitch(y - top.hem + BAND)
            solid = ~(opening(rest) | armhole | dropped(rest)) & (y < top.hem)
            return _trimmed(top, colour, pick(from_neck, sheet.pixels(rest)), x), np.array(REGION[top.region]), solid

        return paint

    def sleeve(places: Array) -> tuple[Array, Array, Array]:
        across, along = places[:, 0], places[:, 1]
        colour = _trimmed(top, cloth_at(top.fabric, np.column_stack([across + 0.8, along])), top.sleeve - along, across)
        return colour, np.array(REGION[top.region]), (along < top.sleeve) & ~dropped(places[:, 2:])

    cloth = hang_torso(body, tube, NOTHING_IN_THE_WAY)
    parts = [_part(cloth, tube.points, torso(top.neckline))]
    if inside:
        back = replace(cloth, surface=cloth.surface[:, ::-1], places=cloth.places[:, ::-1])
        part = _part(
            back,
            tube.points[:, ::-1],
            torso(replace(top.neckline, depth=float(ridge_level(tube, np.array(top.neckline.half_width))) + 0.02)),
        )
        parts.append(replace(part, faces=part.faces[(part.places[part.faces, 3] < 0.4).all(1)]))
    for side in SIDES if top.sleeve else ():
        girths = np.array([0.17 + 0.5 * top.ease, 0.1 + 0.3 * top.ease + 0.2 * top.flare])
        arm = sleeve_tube(body, side, top.sleeve, (np.array([0.2, 1.0]), girths))
        hung = hang_sleeve(body, side, arm)
        hung.points[..., 2] -= 0.5 * body.scale * seam_lead(arm.places)
        parts.append(_part(hung, arm.points, sleeve))
    return parts
