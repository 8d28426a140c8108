import pytest
from hypothesis import given
from hypothesis import strategies as st

from sartor import Fit, SartorError
from sartor.fit import MEASUREMENTS, SLEEVE_CLASSES, control_of
from sartor.measure import sleeve_class
from sartor.statistics import Statistics, street_statistics


def test_names_and_text_become_numbers():
    assert Fit(hem=" Hip ", sleeve="upper arm", neck_depth="\N{MINUS SIGN}0.1") == Fit(
        hem=0, sleeve=0.25, neck_depth=-0.1
    )


def test_labels_that_the_drape_honours_become_fields():
    fit = Fit(labels={"chest_fit": "tight", "length": "hip", "collar": "hood"}).with_labels_as_fields()
    assert fit == Fit(ease=0, hem=0, labels={"collar": "hood"})
    with pytest.raises(SartorError, match="oversized sets ease"):
        Fit(ease="tight", labels={"oversized": "yes"}).with_labels_as_fields()


def test_one_side_wins_over_both():
    assert Fit(hem=0.1, hem_left=-0.2, shoulder_right=0).asked() == {
        "hem_left": -0.2,
        "hem_right": 0.1,
        "shoulder_right": 0,
    }


@pytest.mark.parametrize("name", SLEEVE_CLASSES)
def test_a_sleeve_name_measures_as_its_own_class(name):
    assert sleeve_class(Fit(sleeve=name).sleeve) == name


@pytest.mark.parametrize(
    ("name", "value", "told"),
    [
        ("hem", -0.51, "from -0.5 to"),
        ("hem_left", "elbow", "crop, waist"),
        ("neck_depth", 0.26, "to 0.25"),
        ("sleeve", float("nan"), "from 0 to 1"),
        ("sleeve", "0,5", "from 0 to 1"),
        ("shoulder", True, "from 0 to 1"),
    ],
)
def test_a_bad_value_is_refused_with_the_range(name, value, told):
    with pytest.raises(SartorError, match=f"{name} must be.*{told}"):
        Fit(**{name: value})


@given(st.sampled_from(MEASUREMENTS), st.one_of(st.text(), st.floats()))
def test_any_value_is_in_range_or_refused(name, value):
    try:
        number = Fit(**{name: value}).asked()[name]
    except SartorError:
        return
    assert control_of(name).least <= number <= control_of(name).most


def test_the_nearest_fit_is_held_to_the_range():
    assert Fit.nearest({"hem_left": -0.7, "neck_depth": 0.4, "sleeve": None}) == Fit(hem_left=-0.5, neck_depth=0.25)


def test_deviations_count_from_a_sets_mean_and_are_not_clamped():
    statistics = Statistics.of({"hem_left": hem, "hem_right": None} for hem in (0.0, 0.2))
    asked = Fit(hem="\N{MINUS SIGN}10 SD").asked(statistics)
    assert asked["hem_left"] == pytest.approx(-0.9)
    assert asked["hem_right"] == street_statistics().value("hem_right", -10)


@pytest.mark.parametrize(
    ("fit", "told"),
    [
        (Fit(hem="-9sd"), "from -0.5"),
        (Fit(waist_mask=False), "waist_mask"),
        (Fit(labels={"tuck": "bloused"}), "bloused to the label tuck"),
    ],
)
def test_the_drape_refuses_what_it_cannot_honour(tailor, fit, told):
    with pytest.raises(SartorError, match=told):
        tailor.try_on("unread.jpg", "unread.jpg", fit)
