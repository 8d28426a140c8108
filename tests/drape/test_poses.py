"""Poses that the sample figure lacks, on real photos."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageFilter

from sartor import Fit, SartorError
from sartor.arrays import pick, shrink
from sartor.perception.settling import near_joints
from sartor.sample import FOLDER
from sartor.skeleton import SIDES, Skeleton

PEOPLE = Path(__file__).parents[3] / "shared/data/studio/test/image"
STREET = PEOPLE.parents[2] / "street"
pytestmark = pytest.mark.skipif(not PEOPLE.is_dir(), reason="needs VITON-HD's photos")


def dressed(tailor, name, fit=None):
    photo = PEOPLE / f"{name}_00.jpg"
    image = tailor.try_on(photo, FOLDER / "tee.jpg", fit).image
    joints = Skeleton({name: np.array(point) for name, point in tailor.measure(photo).keypoints.items()})
    return np.asarray(image).astype(int), tailor.measure(image), joints


def test_arms_behind_the_back_stay_behind(tailor):
    _, seen, joints = dressed(tailor, "02171")
    assert pick(
        seen.regions["top"], joints.at(*np.meshgrid(np.linspace(-0.22, 0.22, 20), np.linspace(0.2, 0.9, 30)))
    ).all()


def test_a_pocket_catches_the_hem_unless_the_hem_was_asked(tailor):
    free, asked = (dressed(tailor, "01006", fit)[1].values for fit in (None, Fit(hem=0)))
    assert free["hem_left"] < free["hem_right"] - 0.08
    assert asked["hem_left"] == pytest.approx(asked["hem_right"], abs=0.05)


def test_a_camisoles_neckline_ends_at_its_straps(tailor):
    assert tailor.measure(PEOPLE / "09933_00.jpg").values["neck_width"] == pytest.approx(0.8, abs=0.08)


def test_taking_the_old_tops_tint_from_the_hair_leaves_the_neck_its_colour(tailor):
    pixels, _, joints = dressed(tailor, "00126")
    red, green, _ = pick(pixels, joints.at(*np.meshgrid(np.linspace(-0.16, 0.16, 60), np.linspace(-0.3, -0.1, 40)))).T
    assert (green - red).max() < 15


@pytest.mark.parametrize("first", range(0, 40, 10))
def test_two_large_people_side_by_side_are_never_picked_from(tailor, first):
    photos = [np.asarray(Image.open(path)) for path in sorted(PEOPLE.iterdir())[first : first + 2]]
    with pytest.raises(SartorError, match="2 people"):
        tailor.measure(Image.fromarray(np.hstack(photos)))


@pytest.mark.parametrize(
    ("name", "elbow"), [("01149", "left_elbow"), ("00611", "right_elbow"), ("01503", "right_elbow")]
)
def test_a_hand_that_lies_on_the_other_arm_stays_whole(tailor, name, elbow):
    before = tailor.measure(PEOPLE / f"{name}_00.jpg").regions["skin"]
    _, seen, joints = dressed(tailor, name, Fit(sleeve=1))
    hand = before & near_joints(joints, (elbow,), 0.2, before.shape)
    assert hand.sum() > 1000 and seen.regions["skin"][hand].mean() > 0.8


def test_one_hand_at_the_chin_does_not_take_both_arms(tailor):
    _, seen, joints = dressed(tailor, "00145")
    down_the_middle = pick(seen.regions["skin"], joints.at(-0.15, np.linspace(0.45, 0.85, 40)))
    assert 0.2 < down_the_middle.mean() < 0.7  # the right forearm, across the waist


@pytest.mark.parametrize("name", ["09163", "11028", "00740"])
def test_a_neck_that_a_collar_hid_has_no_step_in_its_sides(tailor, name):
    pixels, _, joints = dressed(tailor, name, Fit(neck_width=0.8))
    across, down = np.meshgrid(np.linspace(-0.25, 0.25, 250), np.linspace(-0.285, -0.22, 14))
    red, _, blue = np.moveaxis(pick(pixels, joints.at(across, down)), -1, 0)
    assert np.abs(np.diff((red > blue + 12).sum(1), 2)).max() <= 6


def test_an_arm_loses_the_colour_that_a_yellow_top_threw_on_it(tailor):
    photo = np.asarray(Image.open(PEOPLE / "01070_00.jpg")).astype(int)
    pixels, seen, _ = dressed(tailor, "01070")
    yellow = seen.regions["skin"] & (photo[..., 1] - photo[..., 2] > 85) & (photo[..., 0] - photo[..., 1] > 30)
    assert yellow.sum() > 100 and np.median((pixels[..., 1] - pixels[..., 2])[yellow]) < 65


def test_a_halter_top_leaves_the_trousers_on(tailor):
    halter = PEOPLE.with_name("cloth") / "04825_00.jpg"
    assert tailor.try_on(PEOPLE / "01216_00.jpg", halter, measured=False).category == "top"


def test_a_bare_arm_behind_the_back_does_not_take_the_other_for_its_hand(tailor):
    _, seen, joints = dressed(tailor, "01169")
    assert pick(seen.regions["top"], joints.at(*np.meshgrid(np.linspace(-0.2, 0.2, 20), [0.5, 0.6, 0.7]))).all()


def test_a_raised_forearm_reaches_its_hand(tailor):
    _, seen, joints = dressed(tailor, "01812")
    elbow = joints.at(0.47, 0.12)
    assert pick(seen.regions["skin"], np.linspace(elbow, joints["left_wrist"], 30)).all()


def test_a_hand_on_a_folded_arm_does_not_pinch_it(tailor):
    _, seen, joints = dressed(tailor, "00611")
    assert pick(seen.regions["skin"], joints["left_elbow"] + [25, -10])


def test_hands_on_the_hips_hold_a_boxy_top_in(tailor):
    _, seen, joints = dressed(tailor, "00713", Fit(ease="oversized"))
    rows = [round(joints.at(0, level)[1]) for level in (0.35, 0.72)]
    chest, waist = (seen.regions["top"][row].sum() for row in rows)
    assert waist < 0.8 * chest


def test_hands_before_the_belly_do_not_pull_the_side_in(tailor):
    _, seen, joints = dressed(tailor, "00069")
    assert pick(seen.regions["top"], joints.at(np.linspace(-0.2, 0.2, 20), 0.5)).all()


def worn(tailor, person, top):
    return tailor.try_on(PEOPLE / f"{person}_00.jpg", PEOPLE.parent / f"cloth/{top}_00.jpg")


def test_a_bodysuit_meets_the_waistband_and_is_not_marked_as_altered(tailor):
    result = worn(tailor, "04564", "09266")
    seen = tailor.measure(result.image)
    joints = Skeleton({name: np.array(point) for name, point in seen.keypoints.items()})
    assert not pick(seen.regions["skin"], joints.at(0, np.linspace(0.5, 1, 30))).any()
    assert not result.report["hem_left"].altered


def test_a_slogan_does_not_come_round_again_on_the_back(tailor):
    pixels = np.asarray(worn(tailor, "01801", "06808").image).astype(int)
    assert pixels[620:740, 430:475, 1].max() < 120


def test_the_edge_of_a_dark_neck_is_not_taken_for_loose_threads(tailor):
    changed = np.asarray(worn(tailor, "11791", "11791").mask) > 0
    joints = Skeleton(
        {name: np.array(point) for name, point in tailor.measure(PEOPLE / "11791_00.jpg").keypoints.items()}
    )
    assert not pick(changed, joints.at(*np.meshgrid(np.linspace(-0.2, 0.2, 150), np.linspace(-0.33, -0.25, 30)))).any()


def test_the_hem_does_not_hang_like_a_bib_between_two_pockets(tailor):
    _, seen, joints = dressed(tailor, "01260")
    down = np.linspace(0.5, 1.4, 90)
    middle, aside = (down[pick(seen.regions["top"], joints.at(x, down))].max() for x in (0, -0.15))
    assert middle - aside < 0.08 and middle < 1


def test_a_soft_photo_gets_softer_cloth(tailor):
    photo = Image.open(PEOPLE / "00509_00.jpg")
    crisp, soft = (
        np.asarray(tailor.try_on(each, FOLDER / "breton.jpg").image.convert("L"), float)[400:600, 330:430]
        for each in (photo, photo.filter(ImageFilter.GaussianBlur(1.5)))
    )
    assert np.abs(np.diff(crisp, 2, 0)).mean() > 1.15 * np.abs(np.diff(soft, 2, 0)).mean()


def test_a_long_sleeve_runs_out_of_the_picture_with_its_arm(tailor):
    seen = tailor.measure(worn(tailor, "01474", "00306").image)
    assert seen.regions["skin"][-60:].mean() < 0.005


@pytest.mark.parametrize(("name", "side"), [("00151", "left"), ("04564", "right")])
def test_a_hand_on_the_hip_keeps_its_pixels_under_a_long_top(tailor, name, side):
    before = tailor.measure(PEOPLE / f"{name}_00.jpg")
    joints = Skeleton({name: np.array(point) for name, point in before.keypoints.items()})
    wrist = near_joints(joints, (f"{side}_wrist",), 0.2, before.regions["skin"].shape)
    hand = shrink(before.regions["skin"], 4) & wrist & (np.indices(wrist.shape)[0] > joints[f"{side}_wrist"][1])
    photo, result = Image.open(PEOPLE / f"{name}_00.jpg"), worn(tailor, name, "00396").image
    assert (np.abs(np.asarray(result).astype(int) - photo).max(-1)[hand] < 12).mean() > 0.85


def test_a_hand_behind_the_hip_lifts_no_hem(tailor):
    report = worn(tailor, "02311", "00449").report
    assert report["hem_right"].achieved == pytest.approx(report["hem_left"].achieved, abs=0.1)


def test_a_pocket_lifts_no_hem_off_the_waistband(tailor):
    seen = tailor.measure(worn(tailor, "09266", "01943").image)
    joints = Skeleton({name: np.array(point) for name, point in seen.keypoints.items()})
    assert not pick(seen.regions["skin"], joints.at(0.12, np.linspace(0.6, 0.85, 30))).any()


def test_both_pockets_lift_the_hem_when_one_is_at_the_side(tailor):
    _, seen, joints = dressed(tailor, "03032")
    assert not pick(seen.regions["top"], joints.at(np.linspace(-0.3, 0.3, 60), 1.0)).any()


def test_a_far_arm_leaves_no_gap_where_it_passes_behind_the_bust(tailor):
    pixels = np.asarray(worn(tailor, "00013", "03498").image).astype(int)
    outline = (pixels[365:520].min(-1) < 190).argmax(1)
    assert np.abs(outline[10:] - outline[:-10]).max() < 9


def test_long_sleeves_leave_bare_shoulders_whole(tailor):
    before, after = tailor.measure(PEOPLE / "01293_00.jpg"), tailor.measure(worn(tailor, "01293", "02744").image)
    tops = np.array([before.keypoints[f"{side}_shoulder"] for side in SIDES]) - [0, 12]
    assert pick(after.regions["skin"] | after.regions["hair"], tops).all()


def test_a_lace_yoke_is_no_deep_neckline(tailor):
    assert worn(tailor, "11028", "00064").report["neck_depth"].own < 0


@pytest.mark.parametrize(
    ("photo", "cause"), [("val/0309", "follow an arm"), ("val/0517", "follow an arm"), ("train/0783", "edge on")]
)
def test_a_body_that_cannot_be_fitted_is_refused(tailor, photo, cause):
    with pytest.raises(SartorError, match=f"{photo}.jpg") as refusal:
        tailor.try_on(STREET / f"{photo}.jpg", FOLDER / "tee.jpg")
    assert cause in str(refusal.value)


def test_an_arm_with_its_hand_behind_the_head_stays_raised(tailor):
    photo = STREET / "train/0949.jpg"
    elbow = np.array(tailor.measure(photo).keypoints["left_elbow"])
    after = tailor.measure(tailor.try_on(photo, FOLDER / "tee.jpg").image)
    assert pick(after.regions["skin"] | after.regions["top"], elbow)
