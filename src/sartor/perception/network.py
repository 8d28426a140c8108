"""Run the backbone and a head on a picture."""

from dataclasses import dataclass
from importlib.resources import files

import torch
from safetensors.torch import load

from sartor.arrays import Array
from sartor.perception.backbone import Backbone
from sartor.perception.head import Head, HeadLayout, HeadOutput
from sartor.perception.layouts import GARMENT, PERSON


@dataclass(frozen=True)
class Reading:
    """A head's answer for one picture, in that picture's pixels."""

    regions: Array  # (height / 2, width / 2, regions) chances
    points: dict[str, Array]  # x, y, depth, and confidence from 0 to 1
    chests: Array  # (2, rows, columns), as in HeadOutput
    kinds: dict[str, float]  # chances


def best_device() -> str:
    return "cuda" if torch.cuda.is_available() else "mps" if torch.backends.mps.is_available() else "cpu"


def _precision(device: str) -> torch.dtype:
    """The heads learned from bfloat16 features, which take half the time on a CPU that has the instructions."""
    features = torch.cpu.get_capabilities()
    return (
        torch.bfloat16
        if device == "cpu" and (features.get("avx512_bf16") or features.get("amx_bf16"))
        else torch.float32
    )


class Network:
    def __init__(self, device: str) -> None:
        self.device = device
        self.backbone = Backbone().to(device, _precision(device))
        self.heads = {layout: Head(layout).eval().to(device) for layout in (PERSON, GARMENT)}
        for layout, head in self.heads.items():
            head.load_state_dict(load((files("sartor") / f"assets/{layout.name}.safetensors").read_bytes()))

    def read(self, layout: HeadLayout, picture: Array) -> Reading:
        return self.read_with([layout], picture)[0]

    @torch.inference_mode()
    def read_with(self, layouts: list[HeadLayout], picture: Array) -> list[Reading]:
        """Several heads on one backbone pass. `picture` is uint8 RGB, with sides divisible by the backbone's patch."""
        pixels = torch.tensor(picture, device=self.device)[None]
        features = self.backbone(pixels).float()
        return [_reading(layout, self.heads[layout](pixels, features)) for layout in layouts]


def _reading(layout: HeadLayout, output: HeadOutput) -> Reading:
    return Reading(
        output.regions[0].softmax(0).permute(1, 2, 0).contiguous().cpu().numpy(),
        dict(zip(layout.points, output.points()[0].cpu().numpy().astype(float), strict=True)),
        output.chests[0].cpu().numpy(),
        dict(zip(layout.kinds, output.kinds[0].softmax(0).tolist(), strict=True)),
    )
