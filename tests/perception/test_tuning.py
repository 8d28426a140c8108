import numpy as np
import torch

from sartor.arrays import pick
from sartor.perception.layouts import GARMENT, PERSON
from sartor.perception.person import REGION
from tools.heads.puppets import with_arm_moved


def test_only_people_are_read_with_the_tuned_blocks(tailor):
    pixels = torch.randint(256, (1, 56, 56, 3), dtype=torch.uint8, generator=torch.Generator().manual_seed(0))
    with torch.inference_mode():
        tuned, plain = (
            tailor._network.backbones[each](pixels.to(tailor._network.device)) for each in (PERSON, GARMENT)
        )
    early, middle, late = (tuned - plain).abs().chunk(3, -1)
    assert early.max() == 0 and min(middle.mean(), late.mean()) > 0.05


def test_a_moved_arm_takes_its_joints_and_its_labels_along():
    places = {"shoulder": (40, 150), "elbow": (50, 210), "wrist": (50, 260), "hand": (50, 275), "hip": (20, 260)}
    points, regions = np.ones((len(PERSON.points), 4)), np.zeros((400, 400), np.uint8)
    for name, (x, y) in places.items():
        points[[PERSON.points.index(f"{side}_{name}") for side in ("left", "right")], :2] = (200 + x, y), (200 - x, y)
    regions[140:262, 140:260], regions[262:285, 242:258] = REGION["top"], REGION["skin"]
    picture, hand = np.dstack([regions / np.float32(4)] * 3), PERSON.points.index("left_hand")
    for seed in range(8):
        _, labels, moved = with_arm_moved(np.random.default_rng(seed), picture, regions, points, "left")
        assert np.linalg.norm(moved[hand, :2] - points[hand, :2]) > 15
        assert pick(labels, moved[hand, :2]) == REGION["skin"] != pick(labels, points[hand, :2])
