"""SAM has its real weights. GroundingDINO and ViTPose are tiny and seeded, so only their calls are checked."""

import numpy as np
import pytest
import torch
import transformers as hf
from PIL import Image

from sartor import SartorError
from sartor.images import read_photo
from sartor.perception import grounded
from sartor.perception.grounded import Box, Grounded, distinct
from sartor.perception.layouts import PERSON as LAYOUT
from sartor.sample import PERSON
from sartor.skeleton import COCO_JOINTS


def box(word, score, *corners):
    return Box(word, score, np.reshape(corners, (2, 2)).astype(float))


@pytest.fixture(scope="module")
def reader(tmp_path_factory):
    torch.manual_seed(0)
    folder = tmp_path_factory.mktemp("grounded")
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", ".", *grounded.WORDS]
    numbers = {"[CLS]": 101, "[SEP]": 102, ".": 1012}  # the model knows BERT's
    tokenizer = hf.BertTokenizer({word: numbers.get(word, number) for number, word in enumerate(words)})
    small = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
    detector = hf.GroundingDinoConfig(
        backbone_config=hf.SwinConfig(embed_dim=8, depths=[1] * 4, num_heads=[1] * 4, out_indices=[2, 3, 4]),
        text_config=hf.BertConfig(vocab_size=1100, intermediate_size=16, **small),
        d_model=32, encoder_layers=1, decoder_layers=2, encoder_ffn_dim=32, decoder_ffn_dim=32, num_queries=12,
        encoder_attention_heads=2, decoder_attention_heads=2,
    )  # fmt: skip
    images = hf.GroundingDinoImageProcessorPil(size={"shortest_edge": 128, "longest_edge": 192})
    pose = hf.VitPoseConfig(backbone_config=hf.VitPoseBackboneConfig(out_indices=[1], **small), num_labels=17)
    for name, parts in {
        grounded.DETECTOR: (hf.GroundingDinoForObjectDetection(detector), hf.GroundingDinoProcessor(images, tokenizer)),
        grounded.POSE: (hf.VitPoseForPoseEstimation(pose), hf.VitPoseImageProcessorPil()),
    }.items():
        for part in parts:
            part.save_pretrained(folder / name)
    with pytest.MonkeyPatch.context() as patch, torch.inference_mode():
        patch.setenv("SARTOR_MODELS", str(folder))
        yield Grounded("cpu")


def test_the_detector_gives_boxes_of_known_words_in_the_photos_pixels(reader):
    boxes = reader.detect(Image.open(PERSON))
    assert boxes
    assert {each.word for each in boxes} <= grounded.WORDS.keys()
    middles = np.array([each.corners.mean(0) for each in boxes])
    assert (middles > 1).all()
    assert (middles < [768, 1024]).all()


def test_joints_are_sought_in_the_persons_box(reader):
    joints = reader.joints(Image.open(PERSON), box("person", 1, 500, 600, 650, 800))
    assert tuple(joints) == COCO_JOINTS
    assert np.median(np.abs(np.array(list(joints.values()))[:, :2] - [575, 700])) < 125


def test_given_true_boxes_and_joints_sam_reads_the_person_as_the_heads_do(reader, tailor, monkeypatch):
    seen = tailor.measure(PERSON)
    figure = np.any(list(seen.regions.values()), 0)
    parts = {
        "person": figure,
        "shirt": seen.regions["top"],
        "pants": seen.regions["bottom"],
        "hair": seen.regions["hair"],
    }
    boxes = [box(word, 0.9, *Image.fromarray(mask).getbbox()) for word, mask in parts.items()]
    joints = {name: np.array([*seen.keypoints.get(name, (384, 1200)), 0.9]) for name in COCO_JOINTS}
    monkeypatch.setattr(reader, "detect", lambda image: boxes)
    monkeypatch.setattr(reader, "joints", lambda image, person: joints)
    photo = read_photo(PERSON, "person")
    person = reader.see_person(photo)
    assert tuple(person.skeleton.joints) == LAYOUT.points
    theirs = type(seen)(photo.pixels, person)
    ours, sams = seen.regions["top"], theirs.regions["top"]
    assert (ours & sams).sum() / (ours | sams).sum() > 0.9
    for name in ("hem_left", "sleeve", "neck_depth"):
        assert theirs.values[name] == pytest.approx(seen.values[name], abs=0.04)


@pytest.mark.parametrize(
    ("boxes", "told"),
    [([], "no person"), ([box("person", 1, 0, 0, 300, 900), box("person", 1, 400, 0, 700, 900)], "2 people")],
)
def test_nobody_and_several_are_refused(reader, monkeypatch, boxes, told):
    monkeypatch.setattr(reader, "detect", lambda image: boxes)
    with pytest.raises(SartorError, match=told):
        reader.see_person(read_photo(PERSON, "person"))


def test_one_thing_keeps_one_box():
    boxes = [box("dress", 0.4, 0, 0, 10, 10), box("shirt", 0.6, 0, 0, 10, 11), box("person", 0.5, 0, 0, 10, 12)]
    assert [each.word for each in distinct(boxes)] == ["shirt", "person"]
