"""The report's way to read a person (section 4.3.1): GroundingDINO's boxes, SAM's masks and ViTPose's joints."""

from dataclasses import dataclass
from functools import cached_property
from threading import Lock
from typing import Any

import numpy as np
import torch
from PIL import Image
from transformers import AutoModel, AutoModelForZeroShotObjectDetection, AutoProcessor, VitPoseForPoseEstimation

from sartor.arrays import Array, resize
from sartor.hub import pretrained
from sartor.images import Photo
from sartor.perception.layouts import PERSON
from sartor.perception.person import AROUND_CHEST, REGION, WORKING_TORSO, Person, check_large_enough, chosen, nobody
from sartor.skeleton import COCO_JOINTS, SIDES, Skeleton
from sartor.view import View

DETECTOR, SEGMENTER, POSE = (
    "IDEA-Research/grounding-dino-tiny",
    "facebook/sam-vit-base",
    "usyd-community/vitpose-base-simple",
)
# Each word that is asked for, and its region. What is left of a person is skin; later regions lie over earlier ones.
WORDS = {
    "person": "skin", "dress": "dress", "pants": "bottom", "skirt": "bottom", "shirt": "top", "jacket": "top",
    "shoe": "shoes", "hair": "hair", "bag": "other",
}  # fmt: skip
LEAST_SCORE = 0.3
SAME_BOX = 0.7  # intersection over union
ON_PERSON = 0.5  # of a thing's box
LONGEST_SIDE = 1024  # pixels
HAND, MOUTH = 0.3, 0.07  # COCO has neither: a share of the forearm past the wrist, and of the torso below the nose


@dataclass(frozen=True)
class Box:
    word: str
    score: float
    corners: Array  # (2, 2): the least and the greatest (x, y)

    @property
    def area(self) -> float:
        return float(np.ptp(self.corners, axis=0).prod()) + 1e-6

    def shared(self, other: "Box") -> float:
        low, high = np.maximum(self.corners[0], other.corners[0]), np.minimum(self.corners[1], other.corners[1])
        return float(np.maximum(high - low, 0).prod())


class Grounded:
    def __init__(self, device: str) -> None:
        self.device, self._turn = device, Lock()

    def _loaded(self, model: Any, name: str) -> tuple[Any, Any]:
        return pretrained(AutoProcessor.from_pretrained, name), pretrained(model.from_pretrained, name).to(
            self.device
        ).eval()

    @cached_property
    def _models(self) -> list[tuple[Any, Any]]:
        kinds = AutoModelForZeroShotObjectDetection, VitPoseForPoseEstimation, AutoModel
        return [self._loaded(kind, name) for kind, name in zip(kinds, (DETECTOR, POSE, SEGMENTER), strict=True)]

    def see_person(self, photo: Photo, index: int | None = None) -> Person:
        whole = View.whole(photo.pixels.shape, min(LONGEST_SIDE / max(photo.pixels.shape), 1))
        image = Image.fromarray(whole.of(photo.pixels))
        with self._turn, torch.inference_mode():
            boxes = distinct(self.detect(image))
            if not (people := [box for box in boxes if box.word == "person"]):
                raise nobody(photo)
            person = people[chosen([(box.corners[:, 0].mean(), box.area**0.5) for box in people], photo, index)]
            joints = self.joints(image, person)
            skeleton = _completed({name: whole.to_photo(joint[:2]) for name, joint in joints.items()})
            check_large_enough(photo, skeleton)
            theirs = [
                person,
                *(box for box in boxes if box.word != "person" and box.shared(person) > ON_PERSON * box.area),
            ]
            labels = layered(theirs, self.masks(image, theirs))

        around = np.concatenate([skeleton.at(0, 0.25) + skeleton.torso * AROUND_CHEST, whole.to_photo(person.corners)])
        view = View.around(around, photo.pixels.shape, min(WORKING_TORSO / skeleton.torso, 1))
        part = labels[View.around(view.corners * whole.scale, whole.shape).box]
        chances = resize(np.eye(len(REGION), dtype=np.float32)[part], view.shape)
        sources = {name: name.replace("hand", "wrist") if "mouth" not in name else "nose" for name in PERSON.points}
        confidence = {name: float(np.clip(joints[source][2], 0, 1)) for name, source in sources.items()}
        picture = view.of(photo.pixels).astype(np.float32) / 255
        return Person(
            view, picture, chances, skeleton.moved(view.from_photo), dict.fromkeys(confidence, 0.0), confidence
        )

    def detect(self, image: Image.Image) -> list[Box]:
        processor, model = self._models[0]
        inputs = processor(images=image, text=" ".join(f"{word}." for word in WORDS), return_tensors="pt").to(
            self.device
        )
        found = processor.post_process_grounded_object_detection(
            model(**inputs),
            inputs.input_ids,
            threshold=LEAST_SCORE,
            text_threshold=LEAST_SCORE,
            target_sizes=[image.size[::-1]],
        )[0]
        # A label is the tokens that matched, so it may be empty, or join two words: then the outer thing is meant.
        return [
            Box(max(words, key=list(WORDS).index), float(score), corners.reshape(2, 2).cpu().numpy())
            for text, score, corners in zip(found["text_labels"], found["scores"], found["boxes"], strict=False)
            if (words := [word for word in text.split() if word in WORDS])
        ]

    def joints(self, image: Image.Image, person: Box) -> dict[str, Array]:
        """x, y and a score for each of COCO's."""
        processor, model = self._models[1]
        boxes = [[[*person.corners[0], *np.ptp(person.corners, axis=0)]]]  # x, y, width and height
        output = model(**processor(image, boxes=boxes, return_tensors="pt").to(self.device))
        found = processor.post_process_pose_estimation(output, boxes=boxes)[0][0]
        return dict(zip(COCO_JOINTS, np.column_stack([found["keypoints"].cpu(), found["scores"].cpu()]), strict=True))

    def masks(self, image: Image.Image, boxes: list[Box]) -> Array:
        processor, model = self._models[2]
        inputs = processor(image, input_boxes=[[box.corners.ravel().tolist() for box in boxes]], return_tensors="pt")
        pixels, corners = (inputs[name].float().to(self.device) for name in ("pixel_values", "input_boxes"))
        logits = model(pixel_values=pixels, input_boxes=corners, multimask_output=False).pred_masks.cpu()
        return processor.post_process_masks(logits, inputs["original_sizes"], inputs["reshaped_input_sizes"])[0][
            :, 0
        ].numpy()


def distinct(boxes: list[Box]) -> list[Box]:
    """GroundingDINO may box one thing many times, and under several words. The best of each stays."""
    kept: list[Box] = []
    for box in sorted(boxes, key=lambda box: -box.score):
        rivals = [other for other in kept if (other.word == "person") == (box.word == "person")]
        if all(box.shared(other) < SAME_BOX * (box.area + other.area - box.shared(other)) for other in rivals):
            kept.append(box)
    return kept


def layered(boxes: list[Box], masks: Array) -> Array:
    labels = np.zeros(masks.shape[1:], np.uint8)
    for number in sorted(range(len(boxes)), key=lambda number: list(WORDS).index(boxes[number].word)):
        labels[masks[number]] = REGION[WORDS[boxes[number].word]]
    return labels


def _completed(joints: dict[str, Array]) -> Skeleton:
    seen = Skeleton(dict(joints))
    for side in SIDES:
        joints[f"{side}_hand"] = seen[f"{side}_wrist"] + HAND * (seen[f"{side}_wrist"] - seen[f"{side}_elbow"])
        joints[f"{side}_mouth"] = seen["nose"] + MOUTH * seen.spine + (seen[f"{side}_eye"] - seen.between("eye"))
    return Skeleton({name: joints[name] for name in PERSON.points})
