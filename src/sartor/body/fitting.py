"""Fit the body to a person: joints first, then the outline, then a small 2D snap."""

from dataclasses import replace

import numpy as np
from scipy.spatial.distance import cdist

from sartor.arrays import Array, in_frame
from sartor.body.model import BONES, MARK_WEIGHTS, MARKS, PARENTS, SEEN_OFFSETS, body_model
from sartor.body.outline import Matches, bulk_of, guiding_labels, match_outline
from sartor.body.posed import Body
from sartor.body.skinning import bone_motions, skin
from sartor.perception.person import Person
from sartor.skeleton import SIDE_SIGN, SIDES, Pose

JOINT_STEPS, OUTLINE_STEPS = 12, 6
# How far a seen joint is likely to be from the body's, in torso lengths.
JOINT_ERROR = {
    "nose": 0.015, "eye": 0.015, "ear": 0.025, "shoulder": 0.025, "elbow": 0.022, "wrist": 0.018, "hand": 0.03,
    "hip": 0.045, "knee": 0.08, "ankle": 0.12,
}  # fmt: skip
SURE_JOINT = 0.75  # the confidence below which a joint counts for less
DEPTH_SCALE = 0.45  # the head's depths, learned from MediaPipe, are exaggerated
TURN_SAY = 0.55  # and those of the shoulders and hips more so, going by where prints lie on real wearers
DEPTH_ERROR = 0.09  # torso lengths
DEPTH_PAIRS = [(f"left_{joint}", f"right_{joint}") for joint in ("shoulder", "hip")] + [
    (f"{side}_{far}", f"{side}_{near}") for side in SIDES for far, near in (("elbow", "shoulder"), ("wrist", "elbow"))
]
USUAL_SCALE = 1.1  # torso lengths to a unit of the body
OUTLINE_ERROR = 0.022  # torso lengths
SNAP_REACH = 0.055  # torso lengths over the body
SNAPS_ALONG_ARMS = (4.0, 3.0, 1.8)  # times that, in each snap: else an arm kinks where it leaves its sleeve
APART = 0.06  # torso lengths
# The likely turn of each bone about x, y and z, in radians. An arm's x is across it, and it does not twist.
LIKELY_TURN = {
    "pelvis": (0.06, 0.7, 0.4), "waist": (0.06, 0.12, 0.12), "chest": (0.05, 0.12, 0.1), "neck": (0.15, 0.2, 0.12),
    "head": (0.25, 0.6, 0.25), "collar": (0, 0.08, 0.1), "shoulder": (0.45, 0, 1.0), "elbow": (1.0, 0, 1.0),
    "wrist": (0.3, 0, 0.5), "hip": (0.3, 0, 0.3), "knee": (0.3, 0, 0.15),
}  # fmt: skip


def _turn_basis() -> Array:
    """(parameters, bones, 3): one likely turn for each pose parameter."""
    rows = []
    for index, bone in enumerate(BONES):
        side, _, name = bone.rpartition("_")
        axes = np.eye(3)
        if name in ("shoulder", "elbow", "wrist"):
            axes[0] = np.cos(np.pi / 6), -SIDE_SIGN[side] * np.sin(np.pi / 6), 0
        rows += [
            np.outer(np.eye(len(BONES))[index], size * axis)
            for axis, size in zip(axes, LIKELY_TURN[name], strict=True)
            if size
        ]
    return np.array(rows)


TURN_BASIS = _turn_basis()


class _Problem:
    """Parameters are log scale, shift, pose and shape, the last two in standard deviations."""

    def __init__(self, pose: Pose, shape: tuple[int, ...]) -> None:
        self.model, skeleton = body_model(), pose.skeleton
        self.torso, self.origin = skeleton.torso, skeleton.between("shoulder")
        names = [name for name in skeleton.joints if name in MARKS]
        self.seen = [MARKS.index(name) for name in names]
        self.joints = np.array([skeleton[name] for name in names])
        errors = np.array([JOINT_ERROR[name.split("_")[-1]] for name in names])
        errors /= np.clip([pose.confidence[name] / SURE_JOINT for name in names], 0.2, 1) ** 1.5
        self.errors = self.torso * errors * np.where(in_frame(shape, self.joints), 1, 2.5)
        self.pairs = np.array([[MARKS.index(name) for name in pair] for pair in DEPTH_PAIRS]).T
        self.depths = DEPTH_SCALE * np.array([pose.depths[far] - pose.depths[near] for far, near in DEPTH_PAIRS])
        self.depths[:2] *= TURN_SAY
        self.start = np.zeros(3 + len(TURN_BASIS) + len(self.model.vertex_shapes))

    def unpack(self, parameters: Array) -> tuple[Array, Array, Array, Array]:
        scale, shift, pose, shape = np.split(parameters, [1, 3, 3 + len(TURN_BASIS)], -1)
        return (
            shape,
            np.tensordot(pose, TURN_BASIS, 1),
            USUAL_SCALE * self.torso * np.exp(scale),
            self.origin + self.torso * shift,
        )

    def body(self, parameters: Array) -> Body:
        shape, turns, scale, shift = self.unpack(parameters)
        return Body(shape, turns, float(scale[0]), shift, np.zeros((len(self.model.vertices), 2)))

    def residuals(self, parameters: Array, matches: Matches | None) -> Array:
        """(trials, residuals) for (trials, parameters)."""
        model = self.model
        shape, turns, scale, shift = self.unpack(parameters)
        marks = model.marks + np.tensordot(shape, model.mark_shapes, 1)
        motions = bone_motions(marks[:, : len(BONES)], PARENTS, turns)

        def seen(posed: Array) -> Array:
            return posed[..., :2] * scale[:, None] + shift[:, None]

        marks = skin(marks + SEEN_OFFSETS, MARK_WEIGHTS, motions)
        joints = (seen(marks[:, self.seen]) - self.joints) / self.errors[:, None]
        depths = (marks[:, self.pairs[0], 2] - marks[:, self.pairs[1], 2] - self.depths) / DEPTH_ERROR
        parts = [parameters[:, 3:], _softened(joints.reshape(len(parameters), -1), 3.0), depths]
        if matches is not None:
            rest = model.vertices[matches.vertices] + np.tensordot(shape, model.vertex_shapes[:, matches.vertices], 1)
            misses = (
                (seen(skin(rest, model.weights[matches.vertices], motions)) - matches.targets) * matches.normals
            ).sum(-1)
            parts.append(matches.weights * _softened(misses / (OUTLINE_ERROR * self.torso), 1.5))
        return np.concatenate(parts, 1)

    def on_joints(self) -> Array:
        parameters = self.start
        for _ in range(JOINT_STEPS):
            parameters = self.improved(parameters)
        return parameters

    def improved(self, parameters: Array, matches: Matches | None = None) -> Array:
        """One Levenberg-Marquardt step, with the best of several dampings."""
        nudge = 1e-4
        trials = self.residuals(parameters + nudge * np.eye(len(parameters) + 1, len(parameters), -1), matches)
        slopes = (trials[1:] - trials[0]) / nudge
        curvature, gradient = slopes @ slopes.T, slopes @ trials[0]
        steps = [
            np.linalg.solve(curvature + damping * np.eye(len(parameters)), gradient)
            for damping in (0.1, 3, 30, 300, 1e4)
        ]
        candidates = parameters - np.array(steps)
        return candidates[np.square(self.residuals(candidates, matches)).sum(1).argmin()]


def _softened(residuals: Array, limit: float) -> Array:
    """Residuals past `limit` count for less, so that one bad joint or edge cannot drag the body."""
    return residuals / (1 + np.square(residuals / limit)) ** 0.25


def fit_to_joints(pose: Pose, shape: tuple[int, ...]) -> Body:
    """With no look at the picture, which has this `shape`."""
    problem = _Problem(pose, shape)
    return problem.body(problem.on_joints())


def fit_body(person: Person) -> Body:
    problem = _Problem(person.pose, person.picture.shape)
    parameters = problem.on_joints()
    labels = guiding_labels(person)
    bulk = bulk_of(problem.body(parameters), person, labels)
    for _ in range(OUTLINE_STEPS):
        parameters = problem.improved(parameters, match_outline(problem.body(parameters), person, labels, bulk))
    body = problem.body(parameters)
    for along_arms in SNAPS_ALONG_ARMS:
        body = snapped(body, match_outline(body, person, labels, bulk), SNAP_REACH, along_arms)
    return body


def snapped(body: Body, matches: Matches, reach: float, along_arms: float = 1.0) -> Body:
    moves = matches.targets - body.vertices[matches.vertices, :2]
    trust = matches.weights**3 / (1 + (np.linalg.norm(moves, axis=1) / (0.05 * body.scale)) ** 4)
    # Depth counts for little, so that the front and the back of a limb move together.
    places = body.rest.copy()
    for side, share in body_model().arm_share.items():
        arm = body.arm(side)
        places -= np.outer((1 - 1 / along_arms) * share * arm.distance(body.rest).clip(0), arm.along)
    # That draws an arm toward the trunk, from which a fourth axis keeps it.
    places = np.column_stack([places * [1, 1, 0.4], (along_arms > 1) * APART * body_model().either_arm]) / reach
    near = np.exp(-0.5 * cdist(places, places[matches.vertices], "sqeuclidean").astype(np.float32)) * trust.astype(
        np.float32
    )
    return replace(body, snap=body.snap + near @ moves / (near.sum(1, keepdims=True) + 0.15))
