import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from PIL import Image

from sartor.perception.batching import Batcher
from sartor.perception.layouts import PERSON as LAYOUT
from sartor.sample import PERSON


def test_calls_that_wait_together_share_a_batch_and_get_their_own_answers():
    batcher, batches = Batcher(), []

    def square(items):
        batches.append(items)
        time.sleep(0.05)
        return [item**2 for item in items]

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(lambda item: batcher.run(item % 2, square, item), range(24))) == [n**2 for n in range(24)]
    assert max(map(len, batches)) > 1
    assert all(len({item % 2 for item in batch}) == 1 for batch in batches)


def test_a_batch_reads_as_its_pictures_do_alone(tailor):
    picture = np.asarray(Image.open(PERSON).resize((168, 224)))
    pictures = [picture, np.roll(picture, 20, 1)]
    for each, together in zip(pictures, tailor._network.read_all(LAYOUT, pictures), strict=True):
        assert together.points["nose"] == pytest.approx(tailor._network.read(LAYOUT, each).points["nose"], abs=0.3)
