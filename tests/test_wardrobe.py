"""Bottoms, dresses, outfits, styling and sizes on a small rendered figure. Edges are read from the cloth's colour."""

import numpy as np
import pytest
from PIL import Image

from benchmarks.true_size import drawn_length, green_top
from sartor import Build, Fit, SartorError, Size
from sartor.arrays import pick
from sartor.errors import MachineError
from sartor.skeleton import SIDE_SIGN, SIDES, Skeleton
from tools.figures.standing import green_garment, is_green, standing_figure

TROUSERS, SKIRT, DRESS = map(green_garment, ("trousers", "skirt", "dress"))
TOP = green_top().reduce(2)
MAGENTA_TOP = Image.fromarray(np.where(is_green(TOP)[..., None], np.uint8([150, 20, 150]), np.asarray(TOP)))


@pytest.fixture(scope="module")
def figure():
    return standing_figure(np.random.default_rng(1), 480, variety=0.3)


@pytest.fixture(scope="module")
def joints(tailor, figure):
    return Skeleton({name: np.array(point) for name, point in tailor.measure(figure[0]).keypoints.items()})


@pytest.fixture
def wear(tailor, figure):
    return lambda *given, person=figure[0], **options: tailor.try_on(person, *given, measured=False, **options)


def is_skin(image):
    red, green, blue = np.moveaxis(np.asarray(image).astype(int), -1, 0)
    return (red > blue + 20) & (green > blue) & (red > green)


def is_magenta(image):
    red, green, blue = np.moveaxis(np.asarray(image).astype(int), -1, 0)
    return np.minimum(red, blue) > 1.6 * green


def ends(cloth, joints, side="left"):
    """Of the cloth along a leg, in torso lengths below the hip."""
    down = np.linspace(-0.6, 2.1, 540)
    return down[pick(cloth, joints.along_leg(side, down))][[0, -1]]


def between_legs(cloth, joints, level):
    return pick(cloth, np.mean([joints.along_leg(side, level) for side in SIDES], 0))


def is_decent(image, joints):
    chest = [joints.at(*np.meshgrid(sign * np.linspace(0.07, 0.2, 8), np.linspace(0.28, 0.45, 8))) for sign in (1, -1)]
    pelvis = joints.at(*np.meshgrid(np.linspace(-0.25, 0.25, 20), np.linspace(0.95, 1.25, 12)))
    return not any(pick(is_skin(image), zone).any() for zone in (*chest, pelvis))


def test_trousers_follow_each_leg_to_the_ankle_and_leave_the_top(tailor, figure, joints):
    result = tailor.try_on(figure[0], TROUSERS)
    cloth = is_green(result.image)
    assert (result.category, result.altered) == ("bottom", False)
    assert not between_legs(cloth, joints, 0.8)
    for side in SIDES:
        assert ends(cloth, joints, side)[1] == pytest.approx(joints.leg_length(side), abs=0.1)
        assert result.report[f"hem_{side}"].achieved == pytest.approx(ends(cloth, joints, side)[1], abs=0.1)
    assert not np.asarray(result.mask)[: int(joints.at(0, 0.6)[1])].any()


@pytest.mark.parametrize(
    ("garment", "rise", "hem", "closed"),
    [(SKIRT, 0.4, 1.4, True), (TROUSERS, 0.1, 0.5, False)],
    ids=["skirt", "shorts"],
)
def test_a_bottoms_waistband_and_hem_land_where_they_were_asked(wear, joints, garment, rise, hem, closed):
    image = wear(garment, Fit(rise=rise, hem=hem, tuck="in")).image
    assert ends(is_green(image), joints) == pytest.approx([-rise, hem], abs=0.04)
    assert between_legs(is_green(image), joints, hem - 0.05) == closed
    assert pick(is_skin(image), joints.along_leg("left", hem + 0.2))
    assert is_decent(image, joints)


def test_a_dress_replaces_separates_and_its_bodice_stays_over_a_new_skirt(wear, joints):
    result = wear(DRESS, Fit(hem=1.4))
    assert result.category == "dress"
    assert ends(is_green(result.image), joints)[1] == pytest.approx(1.4, abs=0.05)
    assert pick(is_skin(result.image), joints.along_leg("right", 1.6))
    in_magenta = Image.fromarray(np.where(is_green(result.image)[..., None], np.uint8([150, 20, 150]), result.image))
    after = wear(SKIRT, Fit(hem=0.38, rise=0.1), person=in_magenta).image
    assert is_decent(after, joints)
    assert pick(is_magenta(after), joints.at(0, np.linspace(0.3, 0.8, 20))).all()
    assert not is_magenta(after)[int(joints.at(0, 1.1)[1]) :].any()


def test_tights_stay_on_under_a_shorter_skirt(wear, joints):
    dressed = np.array(wear(DRESS, Fit(hem=0.9)).image)
    legs = is_skin(dressed) & (np.arange(len(dressed))[:, None] > joints.at(0, 1.6)[1])
    dressed[legs] //= np.uint8([7, 6, 4])
    after = wear(SKIRT, Fit(hem=0.45), person=Image.fromarray(dressed)).image
    for side in SIDES:
        assert pick(np.asarray(after), joints.along_leg(side, np.linspace(0.6, 1.4, 9))).max() < 70


def test_a_dress_stays_as_the_skirt_under_a_crop_top(wear, joints):
    after = wear(MAGENTA_TOP, Fit(hem="crop"), person=wear(DRESS, Fit(hem=0.9)).image).image
    assert is_decent(after, joints)
    assert ends(is_green(after), joints) == pytest.approx([-0.2, 0.9], abs=0.08)


def test_an_outfit_is_layered_in_the_order_given(wear, joints):
    hip = joints.along_leg("left", 0)
    over = wear([SKIRT, MAGENTA_TOP], [Fit(hem=0.6), Fit(hem=0.15)])
    assert [layer.category for layer in over.layers] == ["bottom", "top"]
    assert ends(is_green(over.image), joints) == pytest.approx([0.15, 0.6], abs=0.04)
    under = wear([MAGENTA_TOP, SKIRT]).image
    assert pick(is_magenta(over.image), hip) and pick(is_green(under), hip)


def test_the_barest_outfit_is_decent(wear, joints):
    top = Fit(hem=-0.5, neck_depth=0.25, neck_width=1, shoulder=0, sleeve=0)
    assert is_decent(wear([TROUSERS, TOP], [Fit(hem=0.38, rise=0.1), top]).image, joints)


def test_ease_widens_the_body_and_the_sleeves_apart(wear, joints):
    def widths(fit):
        row = is_green(wear(TOP, fit).image)[round(joints.at(0, 0.75)[1])]
        return np.diff(np.flatnonzero(np.diff(row)))[:3:2] / joints.torso

    (thin_sleeve, wide_body), (wide_sleeve, thin_body) = (
        widths(Fit(ease=body, sleeve_ease=sleeve, hem=0)) for body, sleeve in (("oversized", 0), (0, "oversized"))
    )
    assert wide_body > 1.15 * thin_body
    assert wide_sleeve > 1.3 * thin_sleeve


def test_a_tuck_ends_at_the_waistband_and_pushed_sleeves_bare_the_forearm(wear, joints):
    tucked = wear(TOP, Fit(labels={"tuck": "in", "scrunched": "yes"}))
    front = is_green(wear(TOP, Fit(tuck="front", hem=0.15)).image)
    down, arm = np.linspace(0.4, 1.4, 200), np.linspace(0, 1, 100)

    def hem(cloth, across):
        return down[pick(cloth, joints.at(across, down))].max() - 1

    cloth = is_green(tucked.image)
    assert [hem(cloth, 0.2), hem(cloth, -0.2), hem(front, 0.04)] == pytest.approx([-0.18] * 3, abs=0.04)
    assert hem(front, SIDE_SIGN["right"] * 0.28) > 0
    assert arm[pick(cloth, joints.along_arm("left", arm))].max() == pytest.approx(0.62, abs=0.05)
    assert tucked.altered


def test_a_garment_and_a_fit_are_taken_from_another_person(wear, joints):
    model = wear(TOP, Fit(hem=0.3, sleeve=0.5)).image
    arm = np.linspace(0, 1, 100)
    for cloth in (is_green(wear(model).image), is_magenta(wear(MAGENTA_TOP, fit_like=model).image)):
        assert ends(cloth, joints)[1] == pytest.approx(0.3, abs=0.1)
        assert arm[pick(cloth, joints.along_arm("left", arm))].max() == pytest.approx(0.5, abs=0.08)


def test_a_size_is_drawn_at_its_true_length_and_judged(wear, figure):
    build, widths = Build(175, chest=92), []
    for size, fits in ((Size("S", length=58, chest=86), False), (Size("XL", length=74, chest=124), True)):
        result = wear(TOP, size=size, build=build)
        assert drawn_length(result.image, figure[1], 175) == pytest.approx(size.length, abs=2)
        assert result.size.fits is fits
        assert result.size.ease["chest"].least <= size.chest - 92 <= result.size.ease["chest"].most
        assert not result.altered
        widths.append(is_green(result.image)[round(figure[1].marks["waist"][1])].sum())
    assert widths[1] > 1.15 * widths[0]


@pytest.mark.parametrize(
    ("garment", "fit", "told"),
    [
        (SKIRT, Fit(hem=0.2), "from 0.38"),
        (SKIRT, Fit(sleeve=1), "sleeve is for tops"),
        (TOP, Fit(rise="high"), "rise is for trousers"),
        (DRESS, Fit(pushed_up=True), "long sleeves"),
        ([SKIRT, TOP], Fit(), "one for each garment"),
    ],
)
def test_what_a_garment_cannot_do_is_refused_by_name(wear, garment, fit, told):
    with pytest.raises(SartorError, match=told):
        wear(garment, fit)


def test_a_broken_machine_is_not_taken_for_an_unknown_fit(tailor, figure, monkeypatch):
    def fail(*given):
        raise MachineError("The disk is full.")

    monkeypatch.setattr(tailor, "_measure", fail)
    with pytest.raises(MachineError):
        tailor.try_on(figure[0], SKIRT)
