"""Picture metrics from torchmetrics and scikit-image, under the protocol of LaDI-VTON."""

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from PIL import Image, ImageOps
from skimage.color import deltaE_ciede2000, rgb2lab
from torch import Tensor
from torchmetrics.image import StructuralSimilarityIndexMeasure
from torchmetrics.image.fid import FrechetInceptionDistance
from torchmetrics.image.kid import KernelInceptionDistance
from torchmetrics.image.lpip import LearnedPerceptualImagePatchSimilarity

from sartor.arrays import Array
from sartor.perception.backbone import Backbone

SIZE = (384, 512)  # pixels
KID_SUBSET, KID_TIMES = 1000, 1000
PROTOCOL = (
    "Pictures are pasted back, then padded to 512 x 384. Colour error (CIEDE2000 between the garment's mean colours), "
    "SSIM (RGB) and LPIPS (AlexNet) compare each person, dressed in their own garment at its measured fit, with their "
    "photo. Fit error, FID and KID use the next pair's garment and fit. KID is 1000 times the mean of 100 seeded "
    "subsets of up to 1000. FID and KID use torch-fidelity's Inception, and "
    "their DINOv2 forms the class token of dinov2-small."
)


class _Dino(torch.nn.Module):
    num_features = 384

    def __init__(self) -> None:
        super().__init__()
        self.backbone = Backbone()

    def forward(self, pictures: Tensor) -> Tensor:
        small = torch.nn.functional.interpolate(pictures.float(), (294, 224), mode="bilinear", antialias=True)
        return self.backbone.summary(small.permute(0, 2, 3, 1))


def _tensor(image: Image.Image) -> Tensor:
    return torch.from_numpy(np.array(ImageOps.pad(image, SIZE, color="white"))).permute(2, 0, 1)[None]


class Metrics:
    """A metric whose weights or packages cannot be had is left out, with the reason in `missing`."""

    def __init__(self) -> None:
        self.missing: dict[str, str] = {}
        self._colours: list[float] = []
        dino = _Dino()
        self._paired = self._available(
            ssim=lambda: StructuralSimilarityIndexMeasure(data_range=1.0),
            lpips=lambda: LearnedPerceptualImagePatchSimilarity("alex", normalize=True),
        )
        self._unpaired = self._available(
            fid=FrechetInceptionDistance,
            kid=KernelInceptionDistance,
            fid_dinov2=lambda: FrechetInceptionDistance(dino),
            kid_dinov2=lambda: KernelInceptionDistance(dino),
        )

    def _available(self, **makers: Callable[[], Any]) -> dict[str, Any]:
        metrics = {}
        for name, make in makers.items():
            try:
                with warnings.catch_warnings(action="ignore"):
                    metrics[name] = make()
            except ModuleNotFoundError:
                self.missing[name] = "needs: pip install 'torchmetrics[image]'"
            except OSError:
                self.missing[name] = "its weights could not be downloaded"
        return metrics

    @torch.no_grad()
    def add(self, real: Image.Image, garment: Array, paired: Image.Image, unpaired: Image.Image) -> None:
        """`garment` is where the real photo shows it."""
        if garment.any():
            means = (rgb2lab(np.asarray(each)[garment][::16]).mean(0) for each in (real, paired))
            self._colours.append(float(deltaE_ciede2000(*means)))
        for metric in self._paired.values():
            metric.update(_tensor(paired) / 255, _tensor(real) / 255)
        for metric in self._unpaired.values():
            metric.update(_tensor(real), real=True)
            metric.update(_tensor(unpaired), real=False)

    def values(self, count: int) -> dict[str, float | None]:
        values: dict[str, float | None] = {"colour": float(np.mean(self._colours)) if self._colours else None}
        values |= {name: float(metric.compute()) for name, metric in self._paired.items()}
        for name, metric in self._unpaired.items():
            if count < 2:
                self.missing[name] = "needs two pairs or more"
            elif name.startswith("kid"):
                metric.subset_size = min(count, KID_SUBSET)
                with torch.random.fork_rng(()):
                    torch.manual_seed(0)
                    values[name] = KID_TIMES * float(metric.compute()[0])
            else:
                values[name] = float(metric.compute())
        return values | dict.fromkeys(self.missing)
