"""Standing poses, by the directions of the arms."""

import numpy as np
from scipy.spatial.transform import Rotation

from sartor.arrays import Array, unit
from sartor.body.model import BONES, body_model
from sartor.body.posed import Body
from sartor.skeleton import SIDE_SIGN, SIDES

Direction = tuple[float, float, float]

# The left upper arm's direction and the forearm's, in the chest's axes, and how often each pose is drawn.
ARMS: dict[str, tuple[Direction, Direction, float]] = {
    "hanging": ((0.2, 1, 0.03), (0.12, 1, -0.2), 0.24),
    "away": ((0.55, 1, 0), (0.5, 1, -0.3), 0.05),
    "on the hip": ((0.8, 1, 0.3), (-0.65, 1, -0.6), 0.12),
    "in a pocket": ((0.35, 1, 0.2), (-0.3, 1, -0.65), 0.08),
    "clasped": ((0.15, 1, -0.2), (-0.75, 0.7, -0.6), 0.07),
    "crossed": ((0.08, 1, -0.45), (-1, -0.15, -0.3), 0.1),
    "to the chest": ((0.15, 1, -0.3), (-0.5, -0.9, -0.45), 0.1),
    "raised": ((0.3, 1, -0.3), (0.1, -1, -0.6), 0.04),
    "to the head": ((1, -0.45, -0.35), (-0.6, -0.9, 0.1), 0.08),
    "behind": ((0.22, 1, 0.4), (-0.6, 0.9, 0.45), 0.07),
    "behind the waist": ((0.45, 1, 0.55), (-1, 0.3, 0.3), 0.05),
}
# Poses that take both arms: one's two directions, then the other's.
PAIRS: dict[str, tuple[tuple[Direction, Direction], tuple[Direction, Direction]]] = {
    "folded": (((0.03, 1, -0.5), (-1, -0.3, -0.2)), ((0.08, 1, -0.35), (-1, 0.05, -0.25))),
    "folded, one hand tucked": (((0.0, 1, -0.5), (-1, -0.1, -0.3)), ((0.05, 1, -0.45), (-1, -0.3, 0.05))),
    "holding an elbow": (((0.05, 1, -0.3), (-1, 0.0, -0.3)), ((0.05, 1, -0.05), (-0.05, 1, -0.2))),
    "behind the back": (((0.5, 1, 0.5), (-1, 0.35, 0.3)), ((0.5, 1, 0.5), (-1, 0.35, 0.3))),
}


def posed(shape: Array, turns: dict[str, Direction], arms: dict[str, Array], scale: float, shift: Array) -> Body:
    """`turns` are rotation vectors by bone, and `arms` two directions for each side, given as for the left."""
    model = body_model()
    vectors = np.array([turns.get(bone, (0, 0, 0)) for bone in BONES], float)
    body = Body(shape, vectors, scale, shift, np.zeros((len(model.vertices), 2)))
    for side in SIDES:
        so_far = Rotation.identity()
        for bone, direction in zip(("shoulder", "elbow"), arms[side], strict=True):
            wanted = so_far.inv().apply(unit(direction * [SIDE_SIGN[side], 1, 1]))
            turn = Rotation.align_vectors(wanted, body.arm(side).along)[0]
            vectors[BONES.index(f"{side}_{bone}")], so_far = turn.as_rotvec(), so_far * turn
    return body


def random_body(rng: np.random.Generator, scale: float, shift: Array, from_behind: bool, paired: float = 0.2) -> Body:
    """`paired` is the chance of a pose from PAIRS."""
    names = rng.choice(list(ARMS), 2, p=[pose[2] for pose in ARMS.values()])
    if rng.random() < 0.35:
        names[1] = names[0]
    directions = np.array([ARMS[name][:2] for name in names])
    if rng.random() < paired:
        directions = rng.permutation(np.array(PAIRS[rng.choice(list(PAIRS), p=[0.35, 0.3, 0.15, 0.2])]))
    arms = dict(zip(SIDES, directions + rng.normal(0, [[0.07], [0.11]], (2, 2, 3)), strict=True))
    spreads = {
        "pelvis": (0.03, 0.4, 0.07),
        "waist": (0.03, 0.1, 0.08),
        "chest": (0.03, 0.1, 0.06),
        "neck": (0.05, 0.1, 0.06),
        "head": (0.1, 0.3, 0.1),
    }
    turns = {bone: tuple(rng.normal(0, spread)) for bone, spread in spreads.items()}
    if from_behind:
        turns["pelvis"] = (0, np.pi + turns["pelvis"][1], turns["pelvis"][2])
    for side in SIDES:
        lift = 0.25 * max(-arms[side][0, 1] + 0.6, 0)
        turns[f"{side}_collar"] = (0, rng.normal(0, 0.06), SIDE_SIGN[side] * (rng.normal(0.03, 0.05) - lift))
        turns[f"{side}_hip"] = (rng.normal(0, 0.1), 0, SIDE_SIGN[side] * rng.normal(0.03, 0.06) - turns["pelvis"][2])
        turns[f"{side}_wrist"] = tuple(rng.normal(0, 0.2, 3))
    return posed(rng.normal(0, 1, len(body_model().vertex_shapes)), turns, arms, scale, shift)
