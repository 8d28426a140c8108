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
SAMPLING_LOAD, DECODING_LOAD, TRAINING_LOAD = 4, 12, 24
MOST_AT_ONCE = 8  # samples


def free_bytes(device: torch.device) -> int:
    if device.type != "cuda":
        return psutil.virtual_memory().available
    free, total = torch.cuda.mem_get_info(device)
    return min(free, int(torch.cuda.get_per_process_memory_fraction(device.index) * total))


def plan_memory(frozen: Frozen, cpu_was_asked: bool, training_batch: int = 0) -> None:
    """Refuse what cannot run. Models that fit only one at a time take turns."""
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
    size = frozen.dtype.itemsize
    area = size * frozen.config.size[0] * frozen.config.size[1] * configs["vae"]["block_out_channels"][0]
    denoiser = size * WITH_IP_ADAPTER * unet + ADAPTERS * unet * (TRAINED_BYTES if training_batch else 4)
    together = denoiser + size * (vae + sum(texts)) + area * (TRAINING_LOAD * training_batch or DECODING_LOAD)
    can_offload = frozen.device.type == "cuda" and not training_batch
    needed = denoiser + area * SAMPLING_LOAD if can_offload else together
    if needed > (free := free_bytes(frozen.device)):
        raise SartorError(
            f"{frozen.config.base} needs about {needed / 1e9:.1f} GB on {frozen.device}, and {free / 1e9:.1f} GB are "
            f"free; close other programs, or use a {'smaller size or batch' if training_batch else 'larger machine'}."
        )
    spare = free - together - size * image
    frozen.offload, frozen.take_turns = spare < 0 and can_offload, spare < 0 and not can_offload
    if frozen.device.type == "cuda":
        frozen.batch = min(1 + int(max(spare, 0) / (area * SAMPLING_LOAD)), MOST_AT_ONCE)
