"""Phone photos of garments, cut out by SAM 2.1: real outlines, real floors and beds, and each garment's kind."""

from pathlib import Path

import cv2
import numpy as np
import torch
from rich.progress import track
from transformers import Sam2Config, Sam2Model

from sartor.arrays import Array, large_pieces, resize
from sartor.perception.backbone import normalised

SAM = "facebook/sam2.1-hiera-tiny"
SIDE = 512  # pixels
LEAST_SCORE = 0.85
KINDS = {"pants": "bottom", "shorts": "bottom", "skirt": "bottom", "dress": "dress"}  # every other folder holds tops
TORSO_PROMPTS = ((0.5, 0.35), (0.42, 0.5), (0.58, 0.5), (0.5, 0.68))
LEG_PROMPTS = ((0.5, 0.22), (0.42, 0.3), (0.58, 0.3), (0.38, 0.5))


def cut_out_all(photos: Path, masks: Path) -> None:
    """Write a mask for each photo. It is empty where SAM is unsure."""
    config = Sam2Config.from_pretrained(SAM)
    config.prompt_encoder_config.image_size = SIDE  # type: ignore[union-attr]
    config.vision_config.backbone_feature_sizes = [[SIDE // step] * 2 for step in (4, 8, 16)]  # type: ignore[union-attr]
    sam = Sam2Model.from_pretrained(SAM, config=config).eval()
    masks.mkdir(parents=True, exist_ok=True)
    for path in track(sorted(photos.glob("*/*.jpg")), "Cutting out"):
        target = masks / f"{path.stem}.png"
        if not target.exists():
            prompts = LEG_PROMPTS if path.parent.name in ("pants", "shorts") else TORSO_PROMPTS
            photo = np.asarray(cv2.imread(str(path), cv2.IMREAD_COLOR_RGB))
            cv2.imwrite(str(target), 255 * _cut_out(sam, photo, np.array(prompts)).astype(np.uint8))


def _cut_out(sam: Sam2Model, photo: Array, prompts: Array) -> Array:
    pixels = normalised(torch.from_numpy(resize(photo, (SIDE, SIDE)))[None])
    points = torch.tensor(prompts * SIDE, dtype=torch.float32)[None, None]
    with torch.inference_mode(), torch.autocast("cpu", torch.bfloat16):
        output = sam(pixel_values=pixels, input_points=points, input_labels=torch.ones(points.shape[:3]).long())
    best = np.zeros(photo.shape[:2], bool)
    for logits, score in zip(output.pred_masks[0, 0].float().numpy(), output.iou_scores[0, 0], strict=True):
        mask = resize(logits, photo.shape) > 0
        border = np.concatenate([mask[0], mask[-1], mask[:, 0], mask[:, -1]]).mean()
        if score > LEAST_SCORE and border < 0.12 and mask.mean() > max(best.mean(), 0.15):
            best = ~large_pieces(~large_pieces(mask, 0.02 * mask.size), 0.004 * mask.size)
    return best
