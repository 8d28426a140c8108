"""Whether this machine can run the models, known before any of them is downloaded."""

import psutil
import torch
from diffusers import AutoencoderKL, UNet2DConditionModel
from transformers import CLIPTextConfig, CLIPTextModel, CLIPVisionConfig, CLIPVisionModel

from sartor.diffusion.frozen import Frozen
from sartor.errors import SartorError

LARGE = 300e6  # parameters: a UNet past this takes many minutes a picture on a CPU
WITH_IP_ADAPTER = 1.17  # of the UNet's parameters
ADAPTERS = 0.065  # of the UNet's parameters
TRAINED_BYTES = 16  # for each parameter: itself, its gradient and Adam's two means
# Numbers held at once for each pixel of a picture, over the width of the autoencoder's first layer. Estimates.
SAMPLING_LOAD, TRAINING_LOAD = 12, 24


def half_precision(device: str) -> torch.dtype:
    """Many CPUs have no fast half precision."""
    if device.startswith("cuda"):
        return torch.bfloat16 if torch.cuda.is_bf16_supported(including_emulation=False) else torch.float16
    return torch.float16 if device.startswith("mps") else torch.float32


def free_bytes(device: torch.device) -> int:
    return torch.cuda.mem_get_info(device)[0] if device.type == "cuda" else psutil.virtual_memory().available


def plan_memory(frozen: Frozen, cpu_was_asked: bool, training_batch: int = 0) -> None:
    """Refuse what cannot run. If the image encoder and the UNet fit only one at a time, they take turns."""
    configs = frozen.configs
    with torch.device("meta"):
        models = [
            UNet2DConditionModel.from_config(configs["unet"]),
            AutoencoderKL.from_config(configs["vae"]),
            CLIPVisionModel(CLIPVisionConfig.from_dict(configs["image_encoder"])),
            *(CLIPTextModel(CLIPTextConfig.from_dict(configs[name])) for name in ("text_encoder", "text_encoder_2")),
        ]
    unet, vae, image, *texts = (sum(each.numel() for each in model.parameters()) for model in models)
    if frozen.device.type == "cpu" and unet > LARGE and not cpu_was_asked:
        raise SartorError(
            f"{frozen.config.base} needs a GPU, and none was found; on a CPU one picture takes half an hour or more. "
            "Use the drape engine, or insist with --device cpu."
        )
    area = frozen.config.size[0] * frozen.config.size[1] * configs["vae"]["block_out_channels"][0]
    work = area * (TRAINING_LOAD * training_batch or SAMPLING_LOAD)
    needed = frozen.dtype.itemsize * (WITH_IP_ADAPTER * unet + vae + sum(texts) + work)
    needed += ADAPTERS * unet * (TRAINED_BYTES if training_batch else 4)
    if needed > (free := free_bytes(frozen.device)):
        raise SartorError(
            f"{frozen.config.base} needs about {needed / 1e9:.1f} GB on {frozen.device}, and {free / 1e9:.1f} GB are "
            f"free; close other programs, or use a {'smaller size or batch' if training_batch else 'larger machine'}."
        )
    frozen.take_turns = needed + frozen.dtype.itemsize * image > free
