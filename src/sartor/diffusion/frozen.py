"""The public models, each loaded when it is first used, and none of them ever trained."""

import gc
import json
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from diffusers import AutoencoderKL, DDPMScheduler, UNet2DConditionModel
from diffusers.loaders import IPAdapterMixin
from diffusers.loaders import StableDiffusionXLLoraLoaderMixin as LoraLoader
from PIL import Image, ImageOps
from safetensors.torch import load_file
from torch import Tensor
from transformers import CLIPTextModel, CLIPTextModelWithProjection, CLIPTokenizer, CLIPVisionModelWithProjection
from transformers.utils import logging
from transformers.utils.constants import OPENAI_CLIP_MEAN, OPENAI_CLIP_STD

from sartor.arrays import Array
from sartor.diffusion.adapters import Widths
from sartor.diffusion.config import Model
from sartor.diffusion.denoiser import Denoiser
from sartor.errors import SartorError
from sartor.hub import model_file, pretrained
from sartor.sampling import Sampling

# The weights and their image encoder within the IP-Adapter repository, without and with Plus.
IP_FILES = {
    False: ("sdxl_models/ip-adapter_sdxl.safetensors", "sdxl_models/image_encoder"),
    True: ("sdxl_models/ip-adapter-plus_sdxl_vit-h.safetensors", "models/image_encoder"),
}
FAST_LORA = ("latent-consistency/lcm-lora-sdxl", "pytorch_lora_weights.safetensors")
TOKENIZER_FILES = ("vocab.json", "merges.txt", "tokenizer_config.json", "special_tokens_map.json")
INPAINTING_CHANNELS = 9


class _AdapterLoader(IPAdapterMixin):
    """As much of a pipeline as loading needs. A whole one would bring encoders of its own."""

    def __init__(self, unet: Any) -> None:
        self.unet = unet


class Frozen:
    def __init__(self, config: Model, device: str | torch.device, dtype: torch.dtype) -> None:
        """Reads only the small configuration files, so a missing model is found at once."""
        self.config, self.device, self.dtype = config, torch.device(device), dtype
        self.take_turns = False  # whether the image encoder and the UNet must not be in memory together
        self.offload = False  # whether each model waits in main memory while another is on the GPU
        self.batch = 1  # samples at a time
        self._on_device: Any = None
        self._fast = False
        self._ip_file, self._ip_encoder = IP_FILES[config.plus]
        self.configs = {
            name: _json(config.base, f"{name}/config.json")
            for name in ("unet", "vae", "text_encoder", "text_encoder_2")
        }
        self.configs["image_encoder"] = _json(config.ip_adapter, f"{self._ip_encoder}/config.json")
        self.schedule = _json(config.base, "scheduler/scheduler_config.json")
        unet = self.configs["unet"]
        if unet["in_channels"] != INPAINTING_CHANNELS or len(unet["block_out_channels"]) != 3:
            raise SartorError(f"{config.base} is not an SDXL inpainting model; name one whose UNet takes 9 channels.")
        self.widths = Widths(
            tuple(unet["block_out_channels"]),
            2 ** (len(self.configs["vae"]["block_out_channels"]) - 1),
            self.configs["image_encoder"]["hidden_size" if config.plus else "projection_dim"],
            unet["layers_per_block"],
        )
        self.signal_left = DDPMScheduler.from_config(self.schedule).alphas_cumprod.to(self.device)

    def release(self, name: str) -> None:
        if vars(self).pop(name, None) is not None:
            gc.collect()
            torch.cuda.empty_cache()

    def fetch(self) -> None:
        """Have every file at hand, so that a missing one is found before any long work."""
        for part in (*self.configs, "tokenizer", "tokenizer_2"):
            self._folder(part)
        model_file(self.config.ip_adapter, self._ip_file)

    def _folder(self, part: str) -> Path:
        """Files are asked for by name: transformers makes an empty tokenizer of missing ones, and does not complain."""
        name, folder = (
            (self.config.ip_adapter, self._ip_encoder) if part == "image_encoder" else (self.config.base, part)
        )
        if part.startswith("tokenizer"):
            return [model_file(name, f"{folder}/{file}") for file in TOKENIZER_FILES][-1].parent
        weights = "diffusion_pytorch_model.safetensors" if part in ("unet", "vae") else "model.safetensors"
        config = model_file(name, f"{folder}/config.json")
        if not config.with_name(f"{weights}.index.json").exists():  # a folder that was saved in shards
            model_file(name, f"{folder}/{weights}")
        return config.parent

    def _load(self, kind: Any, part: str, dtype: torch.dtype | None = None) -> Any:
        logging.disable_progress_bar()
        model = pretrained(
            kind.from_pretrained, str(self._folder(part)), dtype=dtype or self.dtype, use_safetensors=True
        )
        return model.to("cpu" if self.offload else self.device).eval().requires_grad_(False)

    def _at_hand(self, model: Any) -> Any:
        if self.offload and model is not self._on_device:
            if self._on_device:
                self._on_device.to("cpu")
            self._on_device = model.to(self.device)
        return model

    @cached_property
    def vae(self) -> Any:
        overflows = self.dtype == torch.float16 and self.configs["vae"].get("force_upcast", True)
        return self._load(AutoencoderKL, "vae", torch.float32 if overflows else None)

    @cached_property
    def text_encoders(self) -> list[tuple[Any, Any]]:
        return [
            (
                CLIPTokenizer.from_pretrained(self._folder(f"tokenizer{suffix}")),
                self._load(kind, f"text_encoder{suffix}"),
            )
            for suffix, kind in (("", CLIPTextModel), ("_2", CLIPTextModelWithProjection))
        ]

    @cached_property
    def image_encoder(self) -> Any:
        if self.take_turns:
            self.release("denoiser")
        return self._load(CLIPVisionModelWithProjection, "image_encoder")

    @cached_property
    def denoiser(self) -> Denoiser:
        if self.take_turns:
            self.release("image_encoder")
        file = model_file(self.config.ip_adapter, self._ip_file)
        unet = self._load(UNet2DConditionModel, "unet")
        if self._fast:
            self._fuse_lora(unet)
        # The last step is a cast, of which diffusers' `to` warns although it changes nothing.
        unet.to = partial(torch.nn.Module.to, unet)
        _AdapterLoader(unet).load_ip_adapter(str(file.parent), subfolder="", weight_name=file.name)
        del unet.to
        return Denoiser(unet.requires_grad_(False), self.config.injection)

    def _fuse_lora(self, unet: Any) -> None:
        try:
            weights, alphas = LoraLoader.lora_state_dict(load_file(model_file(*FAST_LORA)), unet_config=unet.config)
            LoraLoader.load_lora_into_unet(weights, alphas, unet, low_cpu_mem_usage=True)
        except (RuntimeError, ValueError) as error:
            raise SartorError(f"{FAST_LORA[0]} does not fit {self.config.base}; leave out fast.") from error
        unet.fuse_lora()
        unet.unload_lora()

    def ready_denoiser(self, sampling: Sampling) -> Denoiser:
        """Taking a fused LoRA out again would leave rounding errors, so the UNet is loaded anew."""
        if sampling.fast != self._fast:
            self._fast = sampling.fast
            self._at_hand(self.vae)
            self.release("denoiser")
        if sampling.compile:
            self.denoiser.compile()
        self._at_hand(self.denoiser.unet)
        return self.denoiser

    @torch.no_grad()
    def text(self, prompts: list[str]) -> tuple[Tensor, Tensor]:
        """Tokens and their pooled form. No prompt is all zeros, as SDXL was trained, and needs no encoder."""
        first, second = self.configs["text_encoder"], self.configs["text_encoder_2"]
        length = first["max_position_embeddings"]
        tokens = torch.zeros(len(prompts), length, first["hidden_size"] + second["hidden_size"], device=self.device)
        pooled = torch.zeros(len(prompts), second["projection_dim"], device=self.device)
        if given := [number for number, prompt in enumerate(prompts) if prompt]:
            outputs = []
            for tokenizer, encoder in self.text_encoders:
                words = tokenizer(
                    [prompts[number] for number in given],
                    padding="max_length",
                    max_length=length,
                    truncation=True,
                    return_tensors="pt",
                )
                outputs.append(self._at_hand(encoder)(words.input_ids.to(self.device), output_hidden_states=True))
            tokens[given] = torch.cat([output.hidden_states[-2] for output in outputs], -1).float()
            pooled[given] = outputs[-1].text_embeds.float()
        return tokens, pooled

    @torch.no_grad()
    def image(self, garments: list[Array]) -> Tensor:
        """(batch, tokens, width)."""
        squares = np.array([self.square(each) for each in garments])
        return self._embedded(
            torch.from_numpy((squares / 255 - OPENAI_CLIP_MEAN) / OPENAI_CLIP_STD).permute(0, 3, 1, 2)
        )

    def square(self, garment: Array) -> Array:
        """As the image encoder sees it: padded, where CLIP's own processor would cut off its hem."""
        side = self.configs["image_encoder"]["image_size"]
        return np.asarray(ImageOps.pad(Image.fromarray(garment), (side, side), color="white"))

    @cached_property
    def no_image(self) -> Tensor:
        """(1, tokens, width): what stands for no image prompt."""
        if not self.config.plus:
            return torch.zeros(1, 1, self.widths.embedding, device=self.device)
        side = self.configs["image_encoder"]["image_size"]
        return self._embedded(torch.zeros(1, 3, side, side))

    @torch.no_grad()
    def _embedded(self, pixels: Tensor) -> Tensor:
        encoder = self._at_hand(self.image_encoder)
        output = encoder(pixels.float().to(self.device, self.dtype), output_hidden_states=self.config.plus)
        return (output.hidden_states[-2] if self.config.plus else output.image_embeds[:, None]).float()

    @torch.no_grad()
    def latents(self, pictures: Tensor) -> Tensor:
        """From (batch, 3, height, width), -1 to 1."""
        mode = self._at_hand(self.vae).encode(pictures.to(self.device, self.vae.dtype)).latent_dist.mode()
        return mode.float() * self.vae.config.scaling_factor

    @torch.no_grad()
    def pictures(self, latents: Tensor) -> Tensor:
        vae = self._at_hand(self.vae)
        return vae.decode((latents / vae.config.scaling_factor).to(vae.dtype)).sample.float()


def _json(name: str, file: str) -> dict[str, Any]:
    return json.loads(model_file(name, file).read_bytes())
