import pytest
from hypothesis import given
from hypothesis import strategies as st
from shapes import cover, figure

from sartor.measure import Scene, measure_all, sleeve_class
from sartor.skeleton import Skeleton


def values(scene):
    return {name: each.value for name, each in measure_all(scene).items()}


@given(
    hem=st.tuples(st.floats(-0.5, 0.7), st.floats(-0.5, 0.7)),
    sleeve=st.floats(0.15, 0.97),
    depth=st.floats(0, 0.3),
    width=st.floats(0.3, 0.6),
    torso=st.integers(150, 300),
    degrees=st.floats(-15, 15),
)
def test_a_drawn_figure_measures_as_drawn_at_any_size_and_tilt(hem, sleeve, depth, width, torso, degrees):
    seen = values(figure(hem, sleeve, depth, width, torso=torso, degrees=degrees))
    wanted = {"hem_left": hem[0], "hem_right": hem[1], "sleeve": sleeve, "neck_depth": depth, "neck_width": width}
    assert {name: seen[name] for name in wanted} == pytest.approx(wanted, abs=0.02)


@pytest.mark.parametrize(("bare", "left", "right"), [((), 1, 1), (("left",), 0, 1), (("left", "right"), 0, 0)])
def test_shoulders_are_the_wearers_left_and_right(bare, left, right):
    seen = values(figure(bare=bare))
    assert (seen["shoulder_left"], seen["shoulder_right"]) == pytest.approx((left, right), abs=0.02)


def test_background_does_not_count_against_a_shoulder():
    scene = cover(figure(), "skin", (0.33, 0.6), (-0.2, 0.12))
    assert values(scene)["shoulder_left"] == pytest.approx(0.5, abs=0.06)
    assert values(cover(figure(), "background", (0.33, 0.6), (-0.2, 0.12)))["shoulder_left"] == 1


def test_a_sleeve_dropped_off_the_shoulder_keeps_its_length():
    assert values(figure(sleeve=0.8, bare=("left", "right")))["sleeve"] == pytest.approx(0.8, abs=0.02)


def test_a_bare_arm_has_no_sleeve():
    assert values(figure(sleeve=-0.2))["sleeve"] == pytest.approx(0, abs=0.01)


@pytest.mark.parametrize(
    ("length", "name"),
    [
        (0, "none"),
        (0.1, "shoulder"),
        (0.3, "upper-arm"),
        (0.49, "elbow"),
        (0.7, "elbow"),
        (0.8, "forearm"),
        (0.98, "wrist"),
    ],
)
def test_sleeve_classes(length, name):
    assert sleeve_class(length) == name


def test_a_hem_outside_the_picture_is_unknown():
    seen = values(figure(hem=(0.5, -0.2), height=2.0))
    assert seen["hem_left"] is None
    assert seen["hem_right"] == pytest.approx(-0.2, abs=0.02)


def test_a_cuff_outside_the_picture_is_unknown():
    assert values(figure(sleeve=0.9, height=1.3))["sleeve"] is None


def test_what_a_bag_or_hair_hides_is_unknown():
    scene = cover(cover(figure(), "other", (0, 0.4), (0.9, 1.3)), "hair", (-0.5, 0.25), (-0.3, 0.3))
    seen = values(scene)
    assert [seen[name] for name in ("hem_left", "shoulder_right", "neck_depth", "neck_width")] == [None] * 4
    assert seen["hem_right"] == pytest.approx(0.1, abs=0.02)


def test_a_thin_belt_is_not_the_hem():
    assert values(cover(figure(hem=(0.4, 0.4)), "bottom", (-0.4, 0.4), (0.99, 1.02)))["hem_left"] == pytest.approx(
        0.4, abs=0.02
    )


def test_a_bare_midriff_is_not_a_neckline():
    assert values(figure(hem=(-0.5, -0.5), depth=0.05))["neck_depth"] == pytest.approx(0.05, abs=0.02)


def with_joints(scene, **places):
    joints = {name: scene.skeleton.at(*place) for name, place in places.items()}
    return Scene(scene.regions, Skeleton(scene.skeleton.joints | joints))


def test_a_hand_on_the_other_sleeve_is_not_its_cuff():
    scene = cover(figure(sleeve=1.0), "skin", (-0.75, -0.5), (0.62, 0.78))
    scene = with_joints(scene, left_wrist=(-0.5, 0.7), left_hand=(-0.65, 0.7))
    assert values(scene)["sleeve"] > 0.95


def test_fingers_on_the_hem_are_not_the_hem():
    scene = cover(figure(hem=(0.1, 0.1)), "skin", (0.15, 0.4), (0.95, 1.12))
    scene = with_joints(scene, left_wrist=(0.4, 0.9), left_hand=(0.36, 0.98))
    assert values(scene)["hem_left"] == pytest.approx(0.1, abs=0.02)


def test_a_hand_on_a_bare_waist_does_not_hide_the_hem():
    scene = with_joints(figure(hem=(-0.4, -0.4)), left_wrist=(0.4, 0.6), left_hand=(0.36, 0.68))
    assert values(scene)["hem_left"] == pytest.approx(-0.4, abs=0.02)


@pytest.mark.parametrize(("left", "right", "width"), [(-0.05, -0.05, 0.61), (-0.05, None, 0.61), (None, None, None)])
def test_a_strap_is_followed_from_its_root_and_without_one_the_width_is_unknown(left, right, width):
    scene = cover(figure(sleeve=-0.2), "skin", (-0.34, 0.34), (-0.12, 0.2))
    for across, tip in ((0.2, left), (-0.2, right)):
        if tip is not None:
            scene = cover(scene, "top", (across - 0.015, across + 0.015), (tip, 0.21))
    assert values(scene)["neck_width"] == pytest.approx(width, abs=0.04)


def test_a_knee_guessed_at_the_edge_of_the_frame_does_not_turn_the_hems_walk():
    assert values(with_joints(figure(hem=(0.3, 0.3)), left_knee=(0.6, 1.1)))["hem_left"] == pytest.approx(0.3, abs=0.02)


def test_seen_edge_on_a_neckline_has_no_width():
    assert values(with_joints(figure(), left_shoulder=(0.02, 0), right_shoulder=(-0.02, 0)))["neck_width"] is None
