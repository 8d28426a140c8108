"""The whole pipeline on the sample, with real weights. Edges are read from the cloth's colour, not from the report."""

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from PIL import Image, ImageDraw, ImageOps
from scipy.ndimage import grey_closing

from sartor import Fit, SartorError
from sartor.arrays import grow, pick
from sartor.drape.armpits import unshadowed
from sartor.drape.block import Block
from sartor.drape.cutout import SHEET
from sartor.drape.pattern import Pattern
from sartor.fit import NUMBERS, TUCKS, control_of
from sartor.images import read_photo
from sartor.perception.garment import see_garment
from sartor.sample import FOLDER, PERSON
from sartor.skeleton import SIDE_SIGN, SIDES, Skeleton

BAREST = Fit(hem=-0.5, neck_depth=0.25, neck_width=1, shoulder=0, sleeve=0)


def dyed(name):
    """A sample top in plain green."""
    pixels = np.asarray(Image.open(FOLDER / name)).astype(float)
    cloth = np.clip((np.abs(pixels - pixels[0, 0]).max(-1, keepdims=True) - 5) / 10, 0, 1)
    cloth = grey_closing(cloth, (9, 9, 1))  # a pale rib has the backdrop's colour
    return Image.fromarray(
        (pixels + cloth * (np.array([20, 150, 60]) * (0.75 + pixels[..., 1:2] / 400) - pixels)).astype(np.uint8)
    )


LONG, SHORT = dyed("knit.jpg"), dyed("tee.jpg")


def green(image):
    red, green, blue = np.moveaxis(np.asarray(image).astype(int), -1, 0)
    return green > 1.4 * np.maximum(red, blue)


@pytest.fixture(scope="module")
def joints(tailor):
    return Skeleton({name: np.array(point) for name, point in tailor.measure(PERSON).keypoints.items()})


def hem(cloth, joints, side):
    down = np.linspace(0.4, 1.5, 400)
    return down[pick(cloth, joints.at(joints.locate(joints[f"{side}_hip"])[0], down))].max() - 1


def sleeve(cloth, joints, side):
    along = np.linspace(0, 1, 200)
    return along[pick(cloth, joints.along_arm(side, along))].max()


def neck_depth(cloth, joints):
    down = np.linspace(-0.2, 0.5, 300)
    return down[pick(cloth, joints.at(0, down))].min()


@pytest.mark.parametrize("garment", [LONG, SHORT], ids=["long", "short"])
@pytest.mark.parametrize(("left", "right", "arm", "depth"), [(-0.3, -0.3, 0.25, 0.2), (0.2, -0.1, 0.8, -0.02)])
def test_edges_land_where_they_were_asked(tailor, joints, garment, left, right, arm, depth):
    fit = Fit(hem_left=left, hem_right=right, sleeve=arm, neck_depth=depth)
    result = tailor.try_on(PERSON, garment, fit)
    cloth = green(result.image)
    assert [hem(cloth, joints, side) for side in SIDES] == pytest.approx([left, right], abs=0.03)
    assert [sleeve(cloth, joints, side) for side in SIDES] == pytest.approx([arm, arm], abs=0.03)
    assert neck_depth(cloth, joints) == pytest.approx(depth, abs=0.02)
    assert {name: result.report[name].achieved for name in fit.asked()} == pytest.approx(fit.asked(), abs=0.07)


@pytest.mark.parametrize(("bare", "covered"), [SIDES, SIDES[::-1]])
def test_one_shoulder_is_bared_and_shows_skin(tailor, joints, bare, covered):
    result = tailor.try_on(PERSON, LONG, Fit(**{f"shoulder_{bare}": 0}))
    red, _, blue = pick(np.asarray(result.image), joints[f"{bare}_shoulder"]).astype(int)
    assert red > blue + 30
    assert pick(green(result.image), joints[f"{covered}_shoulder"])
    assert result.report[f"shoulder_{bare}"].achieved < 0.15 < 0.9 < result.report[f"shoulder_{covered}"].achieved


@pytest.mark.parametrize("width", [0.5, 0.8])
def test_the_neckline_is_as_wide_as_asked(tailor, width):
    result = tailor.try_on(PERSON, LONG, Fit(neck_width=width, neck_depth=0.12))
    assert result.report["neck_width"].achieved == pytest.approx(width, abs=0.08)


def test_left_alone_a_garment_keeps_its_own_fit(tailor):
    result = tailor.try_on(PERSON, LONG)
    assert not result.altered
    assert result.category == "top"
    assert result.report["sleeve"].own == 1
    for name in ("hem_left", "hem_right", "neck_depth", "sleeve"):
        assert result.report[name].asked is None
        assert result.report[name].achieved == pytest.approx(result.report[name].own, abs=0.07)


def test_only_what_differs_from_the_garment_is_marked_altered(tailor):
    report = tailor.try_on(PERSON, LONG, Fit(hem_left="crop", sleeve="wrist")).report
    assert [name for name, row in report.items() if row.altered] == ["hem_left"]


def test_the_report_is_measured_on_the_picture(tailor):
    result = tailor.try_on(PERSON, SHORT, Fit(hem=-0.2))
    assert {name: row.achieved for name, row in result.report.items()} == tailor.measure(result.image).values


def test_the_face_hands_and_background_keep_their_pixels(tailor, joints):
    result = tailor.try_on(PERSON, LONG)
    changed = (np.asarray(result.image) != np.asarray(Image.open(PERSON))).any(-1)
    assert not changed[np.asarray(result.mask) == 0].any()
    assert not changed[: int(joints["nose"][1] + 0.1 * joints.torso)].any()
    assert not changed[int(joints.at(0, 1.25)[1]) :].any()
    assert not changed[:, :100].any()


def test_the_old_top_is_gone(tailor):
    old = tailor.measure(PERSON).regions["top"]
    after = np.asarray(tailor.try_on(PERSON, LONG, BAREST).image).astype(int)[old]
    usual = np.median(np.asarray(Image.open(PERSON))[old], 0)
    assert (np.abs(after - usual).max(-1) < 10).mean() < 0.002


ALLOWED = {name: st.floats(control_of(name).least, control_of(name).most) for name in NUMBERS if name != "rise"}


@settings(max_examples=5, phases=["explicit", "generate"])
@example({"hem": 0.0, "tuck": "in"})
@given(st.fixed_dictionaries({}, optional=ALLOWED | {"tuck": st.sampled_from(TUCKS)}))
def test_any_fit_keeps_the_safe_defaults_and_gives_the_same_picture_again(tailor, joints, fields):
    try:
        result = tailor.try_on(PERSON, LONG, Fit(**fields))
    except SartorError as error:
        assert "tuck" in str(error)  # which rules out some hems
        return
    before, after = np.asarray(Image.open(PERSON)), np.asarray(result.image)
    changed, across = (after != before).any(-1), np.array([-0.2, -0.07, 0.07, 0.2])[:, None]
    assert not changed[np.asarray(result.mask) == 0].any()
    assert not changed[: int(joints["nose"][1] + 0.1 * joints.torso)].any()
    assert pick(green(result.image), joints.at(across, np.linspace(0.28, 0.45, 8))).all()
    red, _, blue = pick(after, joints.at(across / 2, np.linspace(1.0, 1.15, 4))).astype(int).T
    assert (red < blue + 20).all()  # jeans or the green cloth, and never skin
    assert (np.asarray(tailor.try_on(PERSON, LONG, Fit(**fields)).image) == after).all()


def test_a_picture_does_not_depend_on_the_fits_before_it(tailor):
    for fit in (Fit(hem=0.3, neck_depth=0.2), Fit(hem=-0.3, shoulder_left=0), Fit(sleeve=0.3)):
        tailor.try_on(PERSON, SHORT, fit)
    remembered, anew = (tailor.try_on(PERSON, SHORT, Fit(hem=-0.2), category=named) for named in (None, "top"))
    assert remembered.image == anew.image


def test_a_person_is_checked_without_a_garment(tailor):
    tailor.check(PERSON)
    with pytest.raises(SartorError, match="above the waist"):
        tailor.check(Image.open(PERSON).crop((0, 0, 768, 480)))


def with_a_hole():
    cut_out = np.dstack([np.asarray(LONG), 255 * green(LONG).astype(np.uint8)])
    cut_out[400:540, 290:480, 3] = 0
    return Image.fromarray(cut_out)


@pytest.mark.parametrize(("garment", "fit"), [(LONG, BAREST), (with_a_hole(), Fit())], ids=["barest", "open"])
def test_the_chest_stays_covered(tailor, joints, garment, fit):
    cloth = green(tailor.try_on(PERSON, garment, fit).image)
    for side in SIDES:
        across, down = np.meshgrid(SIDE_SIGN[side] * np.linspace(0.07, 0.2, 8), np.linspace(0.28, 0.45, 8))
        assert pick(cloth, joints.at(across, down)).all()


def test_the_pelvis_stays_covered_where_a_long_top_came_off(tailor, joints):
    in_a_tunic = tailor.try_on(PERSON, LONG, Fit(hem=0.6)).image
    after = np.asarray(tailor.try_on(in_a_tunic, SHORT, BAREST).image).astype(int)
    red, _, blue = pick(after, joints.at(*np.meshgrid(np.linspace(-0.2, 0.2, 9), np.linspace(0.85, 1.15, 9)))).T
    assert not (red > blue + 20).any()


def overlap(first, second):
    return (green(first) & green(second)).sum() / (green(first) | green(second)).sum()


def test_the_person_may_be_anywhere_at_any_size(tailor):
    photo, usual = Image.open(PERSON), tailor.try_on(PERSON, LONG).image
    wide = ImageOps.expand(photo, (1500, 300, 200, 0), photo.getpixel((3, 3)))
    assert overlap(tailor.try_on(wide, LONG).image.crop((1500, 300, 2268, 1324)), usual) > 0.9
    for size in ((300, 400), (2400, 3200)):
        result = tailor.try_on(photo.resize(size), LONG)
        assert result.image.size == result.mask.size == size
        assert overlap(result.image.resize(photo.size), usual) > 0.9


def test_one_of_several_people_must_be_chosen(tailor):
    pair = Image.fromarray(np.hstack([np.asarray(Image.open(PERSON))] * 2))
    with pytest.raises(SartorError, match=r"2 people.*--person-index"):
        tailor.try_on(pair, LONG)
    with pytest.raises(SartorError, match="from 0 to 1"):
        tailor.try_on(pair, LONG, person_index=2)
    result = tailor.try_on(pair, LONG, person_index=1)
    assert not np.asarray(result.mask)[:, :768].any()
    assert green(result.image)[:, 768:].mean() > 0.1


def test_a_photo_without_its_subject_is_refused(tailor):
    blank = Image.new("RGB", (600, 800), "white")
    for nobody in (blank, FOLDER / "tee.jpg"):
        with pytest.raises(SartorError, match="no person"):
            tailor.try_on(nobody, LONG)
    with pytest.raises(SartorError, match="no garment in the garment photo"):
        tailor.try_on(PERSON, blank)


def test_a_result_does_not_save_over_its_input(tailor, tmp_path):
    (photo := tmp_path / "me.jpg").write_bytes(PERSON.read_bytes())
    with pytest.raises(SartorError, match="input"):
        tailor.try_on(photo, LONG).save(photo)


@pytest.mark.parametrize(
    ("person", "garment", "told"),
    [
        (Image.open(PERSON).crop((0, 0, 768, 540)), LONG, "above the waist"),
        (Image.open(PERSON).resize((66, 88)), LONG, "too small"),
    ],
)
def test_a_photo_that_would_give_a_bad_picture_is_refused(tailor, person, garment, told):
    with pytest.raises(SartorError, match=told):
        tailor.try_on(person, garment)


@pytest.mark.parametrize("degrees", [90, 180])
def test_a_garment_photo_on_its_side_is_turned_upright(tailor, degrees):
    turned = tailor.try_on(PERSON, SHORT.rotate(degrees, expand=True))
    assert overlap(turned.image, tailor.try_on(PERSON, SHORT).image) > 0.97


def test_stripes_run_on_under_the_arms(tailor):
    pattern = Pattern(see_garment(tailor._network, read_photo(FOLDER / "breton.jpg", "garment")))
    colour = pattern.colour_at(SHEET.points, SHEET.density)
    lifted = unshadowed(pattern, SHEET.points, colour, SHEET.density)
    assert np.abs(lifted - colour)[pattern.front & (colour.max(-1) < 0.3)].max() < 0.15


def test_a_thumbnail_is_dressed(tailor):
    assert green(tailor.try_on(Image.open(PERSON).resize((120, 160)), LONG).image).mean() > 0.1


def test_an_arm_without_a_hand_in_view_is_not_drawn_across_the_new_top(tailor, joints):
    """With the hand cut from the photo, the head can only guess where the forearm goes."""
    photo = np.array(Image.open(PERSON))
    seen = tailor.measure(PERSON).regions
    arm = grow(seen["skin"], 3)
    arm[: int(joints["left_elbow"][1])] = arm[:, : int(joints["left_hip"][0])] = False
    photo[arm] = photo[600, 20]
    cloth = green(tailor.try_on(Image.fromarray(photo), SHORT, Fit(hem=0)).image)
    assert pick(cloth, joints.at(*np.meshgrid(np.linspace(-0.2, 0.2, 20), np.linspace(0.2, 0.9, 30)))).all()


def test_painted_arms_have_no_dark_band_where_the_old_cuff_was(tailor, joints):
    in_long_sleeves = tailor.try_on(PERSON, LONG).image
    bared = np.asarray(tailor.try_on(in_long_sleeves, SHORT).image)
    for side in SIDES:
        points = joints.along_arm(side, np.linspace(0.55, 1.0, 30))
        forearm, real = (pick(photo, points).mean(-1) for photo in (bared, np.asarray(Image.open(PERSON))))
        assert (forearm > 0.8 * np.minimum(np.median(forearm), real)).all()  # the sample's own wrist is in shade


def test_straps_that_the_cut_out_broke_still_reach_the_shoulders(tailor, joints):
    camisole = Image.new("RGB", (600, 800), (246, 246, 246))
    pen = ImageDraw.Draw(camisole)
    pen.polygon([(130, 300), (190, 220), (300, 300), (410, 220), (470, 300), (490, 740), (110, 740)], (20, 150, 60))
    for x in (186, 406):
        for top in (70, 125, 180):
            pen.rectangle((x, top, x + 8, top + 48), (20, 150, 60))
    cloth = green(tailor.try_on(PERSON, camisole).image)
    for sign in (1, -1):
        assert (
            pick(cloth, joints.at(*np.meshgrid(sign * np.linspace(0.1, 0.33, 200), np.linspace(-0.06, 0.1, 30))))
            .any(1)
            .all()
        )


@pytest.mark.parametrize("given", [{"fit": {"hem": 0}}, {"size": "M"}, {"build": 172}, {"sampling": {"seed": 1}}])
def test_a_value_of_the_wrong_type_is_refused_by_name(tailor, given):
    with pytest.raises(SartorError, match=f"{next(iter(given))} must be a"):
        tailor.try_on(PERSON, LONG, **given)


def test_a_shorter_hem_is_cut_from_the_block_that_the_own_fit_made(tailor, monkeypatch):
    garments = [LONG.rotate(degrees, fillcolor=LONG.getpixel((0, 0))) for degrees in (0.3, 0.6, 0.9)]
    made, make = [], Block.__init__
    monkeypatch.setattr(Block, "__init__", lambda *arguments: made.append(make(*arguments)))
    for garment in garments:
        for fit in (None, Fit(hem=-0.2)):
            tailor.try_on(PERSON, garment, fit)
    assert len(made) == len(garments)


def test_a_picture_that_is_not_measured_is_the_same_and_claims_nothing(tailor):
    whole, quick = (tailor.try_on(PERSON, SHORT, Fit(hem=-0.2), measured=each) for each in (True, False))
    assert quick.image == whole.image
    assert whole.report["hem_left"].achieved is not None
    assert all(row.achieved is None for row in quick.report.values())
