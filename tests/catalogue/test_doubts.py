import pytest

from sartor.catalogue.doubts import worst_doubt


@pytest.mark.parametrize(
    ("asked", "left", "right", "styling", "doubtful"),
    [
        (None, 0.25, 0.15, {}, False),
        (None, -0.2, 0.2, {}, False),  # a hand in a pocket
        (None, 0.6, 0.2, {}, True),
        (None, -0.2, -0.2, {}, True),
        (None, -0.2, -0.2, {"tuck": "in"}, False),
        (None, -0.2, -0.2, {"tuck": "out"}, True),
        (0.2, -0.2, 0.2, {}, True),
        (0.2, None, 0.2, {}, True),
        (None, None, 0.2, {}, False),
    ],
)
def test_a_hem_is_doubtful_where_nothing_explains_its_place(asked, left, right, styling, doubtful):
    achieved = {"hem_left": left, "hem_right": right, "sleeve": 0.2}
    report = {name: {"asked": asked, "own": 0.2, "achieved": value} for name, value in achieved.items()}
    assert worst_doubt({"report": report, "styling": styling}).matters == doubtful
