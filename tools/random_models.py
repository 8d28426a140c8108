"""SDXL inpainting and IP-Adapter with seeded random weights, in the hub's file layout: tiny, or at real size."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from diffusers import AutoencoderKL, EulerDiscreteScheduler, UNet2DConditionModel
from safetensors.torch import save_file
from tokenizers.pre_tokenizers import ByteLevel
from transformers import (
    CLIPTextConfig,
    CLIPTextModel,
    CLIPTextModelWithProjection,
    CLIPVisionConfig,
    CLIPVisionModelWithProjection,
)

from sartor.devices import chosen_device
from sartor.diffusion.config import Model
from sartor.diffusion.frozen import FAST_LORA, IP_FILES

Encoder = tuple[int, int, int, int]  # width, MLP width, layers and heads


@dataclass(frozen=True)
class Sizes:
    channels: tuple[int, int, int]
    heads: tuple[int, int, int]
    depths: tuple[int, int, int]
    resnets: int
    groups: int
    time_width: int
    vae: tuple[int, ...]
    texts: tuple[Encoder, Encoder]
    image: Encoder
    image_side: int
    weights: bool = True  # without them, the large models' files are empty
    words: int = 49408  # tokens that the text encoders have room for


TINY = Sizes(
    (16, 32, 64), (2, 2, 4), (1, 1, 1), 1, 8, 8, (8, 8, 16, 16), ((16, 32, 2, 2), (48, 64, 2, 2)), (64, 64, 2, 2), 28
)
REAL = Sizes(
    (320, 640, 1280), (5, 10, 20), (1, 2, 10), 2, 32, 256, (128, 256, 512, 512),
    ((768, 3072, 12, 12), (1280, 5120, 32, 20)), (1664, 8192, 48, 16), 224,
)  # fmt: skip


def write_models(folder: Path, sizes: Sizes, names: Model | None = None, prediction: str = "epsilon") -> None:
    """Under their hub names in `folder`, for SARTOR_MODELS. With `names.plus`, IP-Adapter Plus is added."""
    names = names or Model()
    torch.manual_seed(0)
    base, ip_adapter = folder / names.base, folder / names.ip_adapter
    pooled, cross = sizes.texts[1][0], sizes.texts[0][0] + sizes.texts[1][0]
    _write_texts(base, sizes)
    EulerDiscreteScheduler(
        beta_start=0.00085,
        beta_end=0.012,
        beta_schedule="scaled_linear",
        timestep_spacing="leading",
        steps_offset=1,
        prediction_type=prediction,
    ).save_pretrained(base / "scheduler")
    _write(
        base / "vae",
        sizes,
        AutoencoderKL,
        block_out_channels=sizes.vae,
        layers_per_block=sizes.resnets,
        norm_num_groups=sizes.groups,
        down_block_types=["DownEncoderBlock2D"] * 4,
        up_block_types=["UpDecoderBlock2D"] * 4,
        scaling_factor=0.13025,
    )
    unet = _write(
        base / "unet",
        sizes,
        UNet2DConditionModel,
        in_channels=9,
        block_out_channels=sizes.channels,
        layers_per_block=sizes.resnets,
        down_block_types=["DownBlock2D", "CrossAttnDownBlock2D", "CrossAttnDownBlock2D"],
        up_block_types=["CrossAttnUpBlock2D", "CrossAttnUpBlock2D", "UpBlock2D"],
        norm_num_groups=sizes.groups,
        attention_head_dim=sizes.heads,
        transformer_layers_per_block=sizes.depths,
        cross_attention_dim=cross,
        use_linear_projection=True,
        addition_embed_type="text_time",
        addition_time_embed_dim=sizes.time_width,
        projection_class_embeddings_input_dim=pooled + 6 * sizes.time_width,
    )
    layers = [unet.get_submodule(name.removesuffix(".processor")) for name in unet.attn_processors]
    attention = {
        f"ip_adapter.{number}.to_{part}_ip.weight": tuple(layers[number].to_k.weight.shape)
        for number in range(1, len(layers), 2)
        for part in "kv"
    }
    del unet, layers
    for many in {False, names.plus}:
        file, encoder = IP_FILES[many]
        config = CLIPVisionConfig(
            **_encoder(sizes.image), image_size=sizes.image_side, patch_size=14, projection_dim=pooled
        )
        _write(ip_adapter / encoder, sizes, CLIPVisionModelWithProjection, config=config)
        projection = (
            _resampler(sizes.image[0], cross) if many else _linear("proj", pooled, 4 * cross) | _norm("norm", cross)
        )
        shapes = attention | {f"image_proj.{name}": shape for name, shape in projection.items()}
        save_file(
            {name: _filled(name, torch.empty(shape, dtype=torch.float16)) for name, shape in shapes.items()},
            ip_adapter / file,
        )


def write_lora(folder: Path, rank: int) -> None:
    """For the UNet in `folder`, on the layers that LCM-LoRA changes and with Kohya's names, as it has."""
    with torch.device("meta"):
        unet = UNet2DConditionModel.from_config(UNet2DConditionModel.load_config(folder / Model().base / "unet"))
    weights = {}
    for name, layer in unet.named_modules():
        if "block" in name and isinstance(layer, torch.nn.Linear | torch.nn.Conv2d):
            (outputs, *inputs), key = layer.weight.shape, f"lora_unet_{name.replace('.', '_')}"
            shapes = {"down": (rank, *inputs), "up": (outputs, rank, *[1] * (len(inputs) - 1))}
            for part, shape in shapes.items():
                weights[f"{key}.lora_{part}.weight"] = _filled(key, torch.empty(shape, dtype=torch.float16))
            weights[f"{key}.alpha"] = torch.tensor(rank / 8)
    (folder / FAST_LORA[0]).mkdir(parents=True, exist_ok=True)
    save_file(weights, folder.joinpath(*FAST_LORA))


def _filled(name: str, tensor: torch.Tensor) -> torch.Tensor:
    """So that signals keep their size through the layers."""
    if tensor.ndim < 2:
        return tensor.fill_(name.endswith("weight"))
    bound = tensor[0].numel() ** -0.5
    return tensor.uniform_(-bound, bound)


def _write(folder: Path, sizes: Sizes, kind: Any, **options: Any) -> Any:
    with torch.device("meta"):
        model = kind(**options)
    if not sizes.weights:
        (model.config.save_pretrained if "config" in options else model.save_config)(folder)
        (folder / f"{'' if 'config' in options else 'diffusion_pytorch_'}model.safetensors").touch()
        return model
    model = model.half().to_empty(device=chosen_device()).requires_grad_(False)
    for name, parameter in model.named_parameters():
        _filled(name, parameter)
    model.save_pretrained(folder)
    return model


def _encoder(sizes: Encoder) -> dict[str, Any]:
    return dict(
        zip(("hidden_size", "intermediate_size", "num_hidden_layers", "num_attention_heads"), sizes, strict=True)
    )


def _write_texts(base: Path, sizes: Sizes) -> None:
    letters = sorted(ByteLevel.alphabet())
    tokens = [*letters, *(f"{letter}</w>" for letter in letters), "<|startoftext|>", "<|endoftext|>"]
    for suffix, kind, encoder in zip(
        ("", "_2"), (CLIPTextModel, CLIPTextModelWithProjection), sizes.texts, strict=True
    ):
        special = {"bos_token": tokens[-2], "eos_token": tokens[-1], "pad_token": "!" if suffix else tokens[-1]}
        files = {
            "vocab.json": json.dumps({token: number for number, token in enumerate(tokens)}),
            "merges.txt": "#version: 0.2\n",
            "special_tokens_map.json": json.dumps(special),
            "tokenizer_config.json": json.dumps(special | {"model_max_length": 77, "tokenizer_class": "CLIPTokenizer"}),
        }
        (base / f"tokenizer{suffix}").mkdir(parents=True, exist_ok=True)
        for name, text in files.items():
            (base / f"tokenizer{suffix}" / name).write_text(text)
        config = CLIPTextConfig(
            **_encoder(encoder),
            projection_dim=encoder[0],
            vocab_size=sizes.words,
            bos_token_id=len(tokens) - 2,
            eos_token_id=len(tokens) - 1,
        )
        _write(base / f"text_encoder{suffix}", sizes, kind, config=config)
    parts = {
        "unet": ["diffusers", "UNet2DConditionModel"],
        "vae": ["diffusers", "AutoencoderKL"],
        "scheduler": ["diffusers", "EulerDiscreteScheduler"],
        "tokenizer": ["transformers", "CLIPTokenizer"],
        "tokenizer_2": ["transformers", "CLIPTokenizer"],
        "text_encoder": ["transformers", "CLIPTextModel"],
        "text_encoder_2": ["transformers", "CLIPTextModelWithProjection"],
    }
    (base / "model_index.json").write_text(json.dumps({"_class_name": "StableDiffusionXLInpaintPipeline"} | parts))


def _linear(name: str, inputs: int, outputs: int) -> dict[str, tuple[int, ...]]:
    return {f"{name}.weight": (outputs, inputs), f"{name}.bias": (outputs,)}


def _norm(name: str, width: int) -> dict[str, tuple[int, ...]]:
    return {f"{name}.weight": (width,), f"{name}.bias": (width,)}


def _resampler(width: int, cross: int) -> dict[str, tuple[int, ...]]:
    shapes = (
        {"latents": (1, 16, width)}
        | _linear("proj_in", width, width)
        | _linear("proj_out", width, cross)
        | _norm("norm_out", cross)
    )
    for layer in (f"layers.{number}" for number in range(4)):
        shapes |= _norm(f"{layer}.0.norm1", width) | _norm(f"{layer}.0.norm2", width) | _norm(f"{layer}.1.0", width)
        ratios = {"0.to_q": (1, 1), "0.to_kv": (2, 1), "0.to_out": (1, 1), "1.1": (4, 1), "1.3": (1, 4)}
        shapes |= {
            f"{layer}.{name}.weight": (rows * width, columns * width) for name, (rows, columns) in ratios.items()
        }
    return shapes
