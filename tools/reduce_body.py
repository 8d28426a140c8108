"""Reduce the `anny` body to Sartor's bones and adult shapes: `python -m tools.reduce_body OUT.safetensors`."""

import sys
from functools import cache
from itertools import pairwise, product

import anny
import numpy as np
import torch
from safetensors.numpy import save_file
from scipy.spatial.transform import Rotation

from sartor.arrays import Array, unit
from sartor.body.model import BONES, MARK_WEIGHTS, MARKS, PARENTS
from sartor.body.skinning import bone_motions, skin
from sartor.skeleton import SIDE_SIGN, SIDES

SAMPLES = 250
SHAPES = 14
ADULT_AGES = (0.775, 0.82)  # on anny's scale: 22 to 56 years
UNIT = 1.1  # of the height from the shoulder joints to the hip joints
ARM_SPREAD = np.radians(30)  # from the vertical, at rest
LOCAL_CHANGES = (
    "measure-bust",
    "measure-waist",
    "measure-hips",
    "measure-neck",
    "measure-shoulder",
    "stomach-pregnant",
)
JOINTS = {
    "pelvis": "spine05", "waist": "spine03", "chest": "spine01", "neck": "neck01", "head": "head",
    "collar": "clavicle", "shoulder": "upperarm01", "elbow": "lowerarm01", "wrist": "wrist", "hand": "finger3-1",
    "hip": "upperleg01", "knee": "lowerleg01", "ankle": "foot",
}  # fmt: skip
# The bones that take over the skin of each of anny's, by the start of its name.
HEIRS = {
    "root": "pelvis", "pelvis": "pelvis", "spine05": "pelvis", "spine04": "pelvis waist", "spine03": "waist",
    "spine02": "waist chest", "spine01": "chest", "neck03": "neck head", "neck": "neck", "head": "head", "eye": "head",
    "clavicle": "collar", "shoulder": "collar collar shoulder", "upperarm": "shoulder", "lowerarm": "elbow",
    "wrist": "wrist", "finger": "wrist", "metacarpal": "wrist", "upperleg": "hip", "lowerleg": "knee", "foot": "knee",
    "toe": "knee",
}  # fmt: skip


@cache
def bone_weights(model: anny.Anny) -> Array:
    indices, weights = model.vertex_bone_indices.numpy(), model.vertex_bone_weights.numpy()
    return (np.eye(len(model.bone_labels))[indices] * weights[..., None]).sum(1)


def merged_weights(model: anny.Anny) -> Array:
    heirs = np.zeros((len(model.bone_labels), len(BONES)))
    for row, label in enumerate(model.bone_labels):
        names = next(names for start, names in HEIRS.items() if label.startswith(start)).split()
        for name in names:
            bone = name if name in BONES else f"{'left' if label.endswith('.L') else 'right'}_{name}"
            heirs[row, BONES.index(bone)] += 1 / len(names)
    return bone_weights(model) @ heirs


def random_adult(model: anny.Anny, rng: np.random.Generator) -> Array:
    """Its vertices, then its marks, in Sartor's axes."""
    phenotype = {
        "gender": rng.beta(0.4, 0.3), "age": rng.uniform(*ADULT_AGES), "muscle": rng.uniform(0.25, 0.75),
        "weight": rng.uniform(0.15, 1.0), "height": rng.uniform(0.4, 0.65), "proportions": rng.uniform(0.2, 0.7),
        "cupsize": rng.uniform(0.3, 0.75), "firmness": 0.8,
    }  # fmt: skip
    changes = {label: rng.normal(0, 0.3) for label in model.local_change_labels if label.startswith(LOCAL_CHANGES)}
    with torch.no_grad():
        output = model(phenotype_kwargs=phenotype, local_changes_kwargs=changes)
    coco = anny.KeypointsRegressor.coco(model)
    face = dict(zip(coco.labels, coco({"vertices": output["rest_vertices"]})[0], strict=True))

    def mark(name: str) -> torch.Tensor:
        side, _, part = name.rpartition("_")
        if part not in JOINTS:
            return face[name]
        return output["rest_bone_heads"][
            0, model.bone_labels.index(JOINTS[part] + (f".{side[0].upper()}" if side else ""))
        ]

    vertices = with_closed_fingers(model, output["rest_vertices"].numpy(), output["rest_bone_heads"].numpy())
    return np.concatenate([vertices, [mark(name).numpy() for name in MARKS]])[:, [0, 2, 1]] * [1, -1, 1]


def with_closed_fingers(model: anny.Anny, vertices: Array, joints: Array) -> Array:
    def direction(finger: int, side: str) -> Array:
        first, last = (joints[0, model.bone_labels.index(f"finger{finger}-{part}.{side}")] for part in (1, 3))
        return unit(last - first)

    turns = np.zeros_like(joints)
    for side, finger in product("LR", range(1, 6)):
        turn = Rotation.align_vectors(direction(3, side), direction(finger, side))[0].as_rotvec()
        turns[0, model.bone_labels.index(f"finger{finger}-1.{side}")] = (0.5 if finger == 1 else 0.85) * turn
    return skin(vertices, bone_weights(model), bone_motions(joints, np.array(model.bone_parents), turns))[0]


def at_rest(points: Array, weights: Array) -> Array:
    """With straight arms a little off the sides and the legs under the hips, in the body model's units."""
    marks = dict(zip(MARKS, points[-len(MARKS) :], strict=True))
    turns = np.zeros((len(BONES), 3))
    for side in SIDES:
        arm = np.array([SIDE_SIGN[side] * np.sin(ARM_SPREAD), np.cos(ARM_SPREAD), 0])
        for chain, direction in (
            (("shoulder", "elbow", "wrist", "hand"), arm),
            (("hip", "knee", "ankle"), [0, 1, 0.03]),
        ):
            so_far = Rotation.identity()
            for bone, end in pairwise(chain):
                now = unit(marks[f"{side}_{end}"] - marks[f"{side}_{bone}"])
                turn = Rotation.align_vectors(so_far.inv().apply(direction), now)[0]
                turns[BONES.index(f"{side}_{bone}")], so_far = turn.as_rotvec(), so_far * turn
    motions = bone_motions(points[None, -len(MARKS) :][:, : len(BONES)], PARENTS, turns[None])
    posed = skin(points[None], np.concatenate([weights, MARK_WEIGHTS]), motions)[0]
    shoulders, hips = ((marks[f"left_{joint}"] + marks[f"right_{joint}"]) / 2 for joint in ("shoulder", "hip"))
    return (posed - shoulders) / (UNIT * (hips - shoulders)[1])


def limb_shapes(points: Array, weights: Array) -> list[Array]:
    """Longer and thicker arms, a thicker neck and a wider, deeper trunk, each by one likely step."""
    weights, marks = np.concatenate([weights, MARK_WEIGHTS]), dict(zip(MARKS, points[-len(MARKS) :], strict=True))

    def share(*bones: str) -> Array:
        return weights[:, [BONES.index(bone) for bone in bones]].sum(1, keepdims=True)

    arms = np.zeros((4, *points.shape))
    for side in SIDES:
        shoulder, elbow, wrist = (f"{side}_{joint}" for joint in ("shoulder", "elbow", "wrist"))
        axis = unit(marks[wrist] - marks[shoulder])
        along = ((points - marks[shoulder]) @ axis)[:, None]
        outward = points - marks[shoulder] - along * axis
        upper, reach = (np.linalg.norm(marks[joint] - marks[shoulder]) for joint in (elbow, wrist))
        arms[0] += 0.06 * share(shoulder, elbow, wrist) * np.clip(along, 0, upper) * axis
        arms[1] += 0.06 * share(shoulder, elbow, wrist) * np.clip(along - upper, 0, reach - upper) * axis
        arms[2] += 0.1 * share(shoulder) * outward
        arms[3] += 0.1 * share(elbow, wrist) * outward
    neck = 0.08 * share("neck") * (points - marks["neck"]) * [1, 0, 1]
    trunk = share("pelvis", "waist", "chest", "left_hip", "right_hip", "left_knee", "right_knee")
    girth = 0.07 * trunk * np.clip(points[:, 1:2] / 0.4, 0, 1) * (points - marks["waist"]) * [1, 0, 1]
    head = 0.05 * share("head") * (points - marks["head"])
    return [*arms, neck, girth, head]


def main(target: str) -> None:
    model, rng = anny.Anny(local_changes="default", phenotypes="all", skinning_method="lbs"), np.random.default_rng(0)
    weights = merged_weights(model)
    bodies = np.array([at_rest(random_adult(model, rng), weights) for _ in range(SAMPLES)])
    mean = bodies.mean(0)
    spread = (bodies - mean).reshape(SAMPLES, -1)
    mixes = np.linalg.eigh(spread @ spread.T)[1][:, : -SHAPES - 1 : -1]
    shapes = np.array([*(mixes.T @ spread / np.sqrt(SAMPLES)).reshape(SHAPES, -1, 3), *limb_shapes(mean, weights)])
    count = len(weights)
    arrays = {
        "vertices": mean[:count].astype(np.float32),
        "vertex_shapes": shapes[:, :count].astype(np.float16),
        "marks": mean[count:].astype(np.float32),
        "mark_shapes": shapes[:, count:].astype(np.float16),
        "weights": weights.astype(np.float16),
        "faces": model.faces.numpy().astype(np.uint16),
    }
    save_file({name: np.ascontiguousarray(array) for name, array in arrays.items()}, target)


if __name__ == "__main__":
    main(sys.argv[1])
