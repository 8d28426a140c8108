"""Bring the fitted legs onto the photo's. The fit itself trusts knees and ankles too little to dress them."""

from dataclasses import replace

import numpy as np

from sartor.arrays import in_frame, smoothstep
from sartor.body.fitting import snapped
from sartor.body.landing import THIGH, with_legs_landed
from sartor.body.model import body_model
from sartor.body.outline import match_legs
from sartor.body.posed import Body
from sartor.perception.person import Person
from sartor.skeleton import SIDE_SIGN, SIDES

SNAP_REACH, RING = 0.11, 0.04  # torso lengths
SNAP_STEPS = 3


def with_legs_placed(body: Body, person: Person) -> Body:
    skeleton, (x, y) = person.skeleton, body.rest[:, :2].T
    if not person.shows_knees:
        return body
    snap = body.snap.copy()
    for side in SIDES:
        joints = [f"{side}_{joint}" for joint in ("knee", "ankle")]
        leg = (SIDE_SIGN[side] * x > 0) & (y > THIGH) & (body_model().either_arm < 0.1)
        levels = [THIGH, *(body.rest_marks[joint][1] for joint in joints)]
        misses = np.array([skeleton[joint] - body.marks[joint][:2] for joint in joints])
        # A leg that is fitted twisted lies beside its own joints, so its middle is read off the mesh.
        for miss, joint, level in zip(misses, joints, levels[1:], strict=True):
            ring = leg & (np.abs(y - level + RING) < RING)
            across = body.vertices[ring, 0] - snap[ring, 0]
            miss[0] = skeleton[joint][0] - (across.min() + across.max()) / 2
        if not in_frame(person.picture.shape, skeleton[joints[1]]):
            misses[1] = misses[0]
        moves = np.column_stack([np.interp(y[leg], levels, [0, *axis]) for axis in misses.T])
        snap[leg] = moves + snap[leg] * smoothstep(levels[1], THIGH, y[leg])[:, None]
    body = replace(body, snap=snap)
    for _ in range(SNAP_STEPS):
        body = snapped(body, match_legs(body, person), SNAP_REACH)
    return with_legs_landed(body, person)
