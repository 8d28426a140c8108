"""The knees and shins that the body's mesh is too smooth to have, as `tools/leg_shading.py` averaged them."""

from functools import cache
from importlib.resources import files

import numpy as np
from safetensors.numpy import load
from scipy.ndimage import gaussian_filter1d, maximum_filter1d, minimum_filter1d

from sartor.arrays import Array, extended, remap, smoothstep
from sartor.body.model import body_model
from sartor.body.posed import Body
from sartor.drape.wearer import Wearer

ALONG = np.linspace(0.3, 0.95, 131)  # the map's rows: 0 is the hip, 0.5 the knee and 1 the ankle
COLUMNS = 32  # from the inside of a leg to its outside
NEIGHBOURS = 60  # vertices, in order of height, that span one ring of a leg


@cache
def _shading() -> Array:
    return load((files("sartor") / "assets/legs.safetensors").read_bytes())["shading"]


def leg_shading(wearer: Wearer) -> Array:
    """What the colour of painted skin is multiplied by: 1 off the legs."""
    trunk = wearer.trunk
    across, along = np.moveaxis(extended(trunk.spread(_places(wearer.body)), trunk.covered), -1, 0)
    pixels = np.dstack([across * (COLUMNS - 1), (along - ALONG[0]) / (ALONG[1] - ALONG[0])])
    share = smoothstep(0.15, ALONG[0], along) * smoothstep(1.05, ALONG[-1], along)
    return np.exp(share[..., None] * remap(_shading(), pixels)).astype(np.float32)


def _places(body: Body) -> Array:
    """For each vertex, the shares of the way across its leg and along it."""
    out, y = np.abs(body.rest[:, 0]), body.rest[:, 1]
    hip, knee, ankle = (body.rest_marks[f"left_{joint}"][1] for joint in ("hip", "knee", "ankle"))
    leg = np.flatnonzero((y > hip) & (body_model().either_arm < 0.1))
    leg = leg[np.argsort(y[leg])]
    inner, outer = (
        np.interp(y, y[leg], gaussian_filter1d(edge(out[leg], NEIGHBOURS), NEIGHBOURS / 2))
        for edge in (minimum_filter1d, maximum_filter1d)
    )
    along = np.interp(y, [hip, knee, ankle, 2 * ankle - knee], [0, 0.5, 1, 1.5])
    return np.column_stack([(out - inner) / (outer - inner), along])
