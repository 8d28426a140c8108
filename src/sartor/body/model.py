"""An adult body that can be shaped and posed: `anny`, reduced by tools/reduce_body.py.

Its unit is roughly a torso length (1.1 of one). At rest the origin is between the shoulder joints: x runs to the
wearer's left, y down, and z away from a camera in front.
"""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from sartor.arrays import Array
from sartor.skeleton import SIDES, both_sides
from sartor.weights import shipped_arrays

# Each bone is named after the joint that it turns about, and listed after its parent.
PARENT = {"pelvis": None, "waist": "pelvis", "chest": "waist", "neck": "chest", "head": "neck"} | {
    f"{side}_{bone}": parent if parent in ("chest", "pelvis") else f"{side}_{parent}"
    for side in SIDES
    for bone, parent in (
        ("collar", "chest"), ("shoulder", "collar"), ("elbow", "shoulder"), ("wrist", "elbow"),
        ("hip", "pelvis"), ("knee", "hip"),
    )
}  # fmt: skip
BONES = tuple(PARENT)
PARENTS = np.array([BONES.index(parent) if parent else -1 for parent in PARENT.values()])
# Landmarks that are no bone's joint, and the bone that carries each.
CARRIER = dict.fromkeys(("nose", *both_sides("eye", "ear")), "head") | {
    f"{side}_{mark}": f"{side}_{bone}" for side in SIDES for mark, bone in (("hand", "wrist"), ("ankle", "knee"))
}
MARKS = (*BONES, *CARRIER)
MARK_WEIGHTS = np.eye(len(BONES))[[BONES.index(CARRIER.get(mark, mark)) for mark in MARKS]]
# From a mark on the left to where the person head sees that joint: medians over street photos.
_SEEN = {"shoulder": (-0.02, -0.035, 0), "hip": (-0.03, -0.04, 0), "ear": (-0.017, -0.01, 0)}
SEEN_OFFSETS = np.array(
    [np.multiply(_SEEN.get(mark.split("_")[-1], 0), (-1 if "right" in mark else 1, 1, 0)) for mark in MARKS]
)


@dataclass(frozen=True)
class BodyModel:
    vertices: Array
    vertex_shapes: Array  # (shapes, vertices, 3): the change for one standard deviation
    marks: Array
    mark_shapes: Array
    weights: Array  # (vertices, bones)
    faces: Array

    def share(self, *bones: str) -> Array:
        """How much each vertex follows these bones."""
        return self.weights[:, [BONES.index(bone) for bone in bones]].sum(1)

    @cached_property
    def arm_share(self) -> dict[str, Array]:
        return {side: self.share(f"{side}_shoulder", f"{side}_elbow", f"{side}_wrist") for side in SIDES}

    @cached_property
    def either_arm(self) -> Array:
        return self.arm_share["left"] + self.arm_share["right"]

    @cached_property
    def edges(self) -> Array:
        pairs = np.concatenate([self.faces[:, :2], self.faces[:, 1:], self.faces[:, [2, 0]]])
        return pairs[pairs[:, 0] < pairs[:, 1]]


@cache
def body_model() -> BodyModel:
    arrays = shipped_arrays("body")
    return BodyModel(**{name: array.astype(int if name == "faces" else float) for name, array in arrays.items()})
