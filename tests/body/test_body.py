import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from sartor.body.fitting import DEPTH_SCALE, fit_body
from sartor.body.model import BONES, MARK_WEIGHTS, MARKS, SEEN_OFFSETS, body_model
from sartor.body.posed import Body
from sartor.body.raster import rasterise
from sartor.body.skinning import bone_motions, skin
from sartor.perception.layouts import PERSON
from sartor.perception.person import REGION, Person
from sartor.skeleton import Skeleton

SQUARE = np.array([[0, 1, 2], [0, 2, 3]])


@given(st.integers(0, 1000))
def test_a_child_bone_moves_rigidly_after_its_parent(seed):
    joints, turns, points = np.random.default_rng(seed).normal(size=(3, 2, 3))
    parent, child = Rotation.from_rotvec(turns)
    wanted = parent.apply(child.apply(points - joints[1]) + joints[1] - joints[0]) + joints[0]
    motions = bone_motions(joints[None], np.array([-1, 0]), turns[None])
    assert skin(points[None], np.array([[0, 1.0]] * 2), motions)[0] == pytest.approx(wanted, abs=1e-9)


def square(low, high, depth):
    return np.array([(low, low, depth), (high, low, depth), (high, high, depth), (low, high, depth)], float)


def test_the_nearer_surface_wins_and_values_interpolate():
    vertices = np.concatenate([square(-5.5, 9.5, 2), square(4.5, 30, 1)])
    raster = rasterise(vertices, np.concatenate([SQUARE, SQUARE + 4]), (20, 20))
    assert raster.covered.sum() == 100 + 225 - 25
    assert raster.spread(vertices)[[2, 7], [3, 8]] == pytest.approx(np.array([[3, 2, 2], [8, 7, 1]]), abs=1e-4)


def test_a_stencil_cuts_holes():
    vertices, stencil = square(-0.5, 9.5, 0), np.zeros((10, 10), np.uint8)
    stencil[:, 4:] = 255
    assert (rasterise(vertices, SQUARE, (10, 10), (stencil, vertices[:, :2])).covered == (stencil > 0)).all()


@pytest.mark.parametrize("seed", range(3))
def test_fitting_recovers_a_drawn_body(seed):
    rng, model = np.random.default_rng(seed), body_model()
    turns = rng.normal(0, 0.04, (len(BONES), 3))
    turns[0, 1], turns[BONES.index("left_elbow")] = rng.normal(0, 0.3), (-0.5, 0.3, 0.6)
    shape = rng.normal(0, 0.8, len(model.vertex_shapes))
    true = Body(shape, turns, 250, np.array([320, 200]), np.zeros((len(model.vertices), 2)))
    outline = rasterise(true.vertices, model.faces, (640, 640)).covered
    seen = dict(
        zip(MARKS, true.place(np.array(list(true.rest_marks.values())) + SEEN_OFFSETS, MARK_WEIGHTS), strict=True)
    )
    joints = {name: seen[name] for name in PERSON.points if name in seen}
    person = Person(
        None,
        np.zeros((640, 640, 3)),
        np.eye(len(REGION))[outline * REGION["skin"]],
        Skeleton({name: point[:2] for name, point in joints.items()}),
        {name: point[2] / 250 / DEPTH_SCALE for name, point in joints.items()},
        dict.fromkeys(joints, 1.0),
    )
    fitted = rasterise(fit_body(person).vertices, model.faces, (640, 640)).covered
    assert (fitted & outline).sum() / (fitted | outline).sum() > 0.92
