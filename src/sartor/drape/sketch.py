"""The garment alone, draped on a body that is known only by its joints: the hint that the diffusion adapters see.

It reads no pixel of the person, so in training it cannot show the target.
"""

import numpy as np

from sartor.arrays import Array, as_bytes, mix
from sartor.body.fitting import fit_to_joints
from sartor.drape.form import Form
from sartor.drape.light import USUAL_SLOPE, Light, shaded
from sartor.drape.pattern import Pattern
from sartor.drape.render import GarmentMesh
from sartor.drape.sewing import sew
from sartor.drape.stance import stance_by_depth
from sartor.skeleton import SIDES, Pose

BACKDROP = 0.5
SHARPNESS = 1.35  # a panel's pixels for each of the picture's
LEAST_DENSITY = 170  # a panel's pixels to a torso length


def sketch(pattern: Pattern, pose: Pose, asked: dict[str, float], shape: tuple[int, int]) -> Array:
    """uint8 RGB."""
    form, light = Form(fit_to_joints(pose, shape), pose.skeleton), Light(USUAL_SLOPE, 1.0, 0.0)
    sewn = sew(pattern, form, asked, max(SHARPNESS * pose.skeleton.torso, LEAST_DENSITY))
    mesh = GarmentMesh([sewn], {side: stance_by_depth(form.body, side) for side in SIDES}, form, light)
    colour, brightness, cover = mesh.paint(shape, np.ones(2), np.zeros(2), 2)
    picture = mix(np.full(3, BACKDROP, np.float32), shaded(colour, brightness), cover)
    return as_bytes(picture)
