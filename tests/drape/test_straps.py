import cv2
import numpy as np
import pytest
from flat_figure import Figure

from sartor.arrays import pick
from sartor.drape.straps import with_straps

WHITE, BROWN, BLUE = np.float32([[0.85, 0.85, 0.85], [0.3, 0.15, 0.05], [0.1, 0.3, 0.9]])


@pytest.mark.parametrize(("colour", "is_strap"), [(BROWN, True), (BLUE, False), (WHITE, False)])
def test_a_line_of_the_bags_colour_from_it_to_a_shoulder_is_kept(colour, is_strap):
    figure = Figure(700)
    figure.wear("top", figure.block(-0.2, 1.2), WHITE).wear(
        "other", figure.block(0.95, 1.3) & (figure.across > 0.15), BROWN
    )
    path = np.linspace(figure.skeleton.at(0.3, 0.94), figure.skeleton.at(-0.22, -0.16), 20)
    line = cv2.polylines(np.zeros(figure.labels.shape, np.uint8), [np.rint(path).astype(np.int32)], False, 1, 4)
    person = with_straps(figure.wear("top", line > 0, colour).person, figure.labels > 0)
    assert pick(person.regions["other"], path[2:-2]).mean() == is_strap
    assert not pick(person.regions["other"], path[2:-2] + np.array([12, 0])).any()
