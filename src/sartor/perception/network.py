"""Run the backbone and a head on a picture."""

from dataclasses import dataclass
from functools import partial
from threading import Lock

import numpy as np
import torch

from sartor.arrays import Array
from sartor.devices import chosen_device, fast_precision
from sartor.perception.backbone import PATCH, Backbone
from sartor.perception.batching import Batcher
from sartor.perception.head import Head, HeadLayout, HeadOutput
from sartor.perception.layouts import GARMENT, PERSON
from sartor.perception.tuning import Tuning
from sartor.weights import with_shipped_weights

_LOADING = Lock()  # the first import of transformers fails now and then if two threads make it at once


@dataclass(frozen=True)
class Reading:
    """A head's answer for one picture, in that picture's pixels."""

    regions: Array  # (height / 2, width / 2, regions) chances
    points: dict[str, Array]  # x, y, depth, and confidence from 0 to 1
    chests: Array  # (2, rows, columns), as in HeadOutput
    kinds: dict[str, float]  # chances
    summaries: Array  # (regions, channels): the backbone's mean features in each region


class Network:
    def __init__(self, device: str | None) -> None:
        self.device, self._batcher = chosen_device(device), Batcher()
        precision = fast_precision(self.device)
        head_by_head = precision == torch.bfloat16 and not torch.cpu.get_capabilities().get("amx_bf16")
        with _LOADING:
            backbone = Backbone(head_by_head)
        tuned = with_shipped_weights(Tuning(backbone), "tuning").applied_to(backbone)
        self.backbones = {PERSON: tuned.to(self.device, precision), GARMENT: backbone.to(self.device, precision)}
        self.heads = {
            layout: with_shipped_weights(Head(layout), layout.name).to(self.device) for layout in self.backbones
        }

    def read(self, layout: HeadLayout, picture: Array) -> Reading:
        """`picture` is uint8 RGB, with sides divisible by the backbone's patch.

        On a GPU, pictures of one shape that several threads bring at once are read as one batch.
        """
        if self.device == "cpu":
            return self.read_all(layout, [picture])[0]
        return self._batcher.run((layout, picture.shape), partial(self.read_all, layout), picture)

    @torch.inference_mode()
    def read_all(self, layout: HeadLayout, pictures: list[Array]) -> list[Reading]:
        pixels = torch.tensor(np.stack(pictures), device=self.device)
        features = self.backbones[layout](pixels).float()
        return _readings(layout, self.heads[layout](pixels, features), features)


def _readings(layout: HeadLayout, output: HeadOutput, features: torch.Tensor) -> list[Reading]:
    chances = output.regions.softmax(1)
    shares = torch.nn.functional.avg_pool2d(chances, PATCH // 2).flatten(2)
    summaries = shares @ features.flatten(1, 2) / (shares.sum(-1, keepdim=True) + 1e-6)
    parts = chances.permute(0, 2, 3, 1), output.points(), output.chests, output.kinds.softmax(1), summaries
    return [
        Reading(
            regions,
            dict(zip(layout.points, points.astype(float), strict=True)),
            chests,
            dict(zip(layout.kinds, kinds.tolist(), strict=True)),
            means,
        )
        for regions, points, chests, kinds, means in zip(
            *(part.contiguous().cpu().numpy() for part in parts), strict=True
        )
    ]
