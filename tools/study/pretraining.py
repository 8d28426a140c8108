"""Stand-ins for SDXL and IP-Adapter, trained on synthetic figures with no measurement and no word of any length."""

from pathlib import Path

import torch
from safetensors.torch import save_file
from torch import Tensor, nn
from torch.nn import functional as F
from transformers.utils.constants import OPENAI_CLIP_MEAN, OPENAI_CLIP_STD

from sartor.dataset.store import PreparedSet
from sartor.diffusion.denoiser import Context, Cue
from sartor.diffusion.denoising import hole_in, loss
from sartor.diffusion.frozen import IP_FILES, Frozen
from sartor.diffusion.run import split
from sartor.vocabulary import VOCABULARY
from tools.random_models import write_models
from tools.study.descent import descend
from tools.study.pictures import ANSWERS, Pictures
from tools.study.plan import CAPTIONED, MODEL, SIZES, Study

AUTOENCODER_RATE, UNET_RATE = 4e-3, 3e-3
# Lightness and two hues. Three latents are drawn toward them: left alone, so small a model never finds the second hue.
OPPONENTS = ((1 / 3, 1 / 3, 1 / 3), (1, 0, -1), (-0.75, 1.5, -0.75))
ANCHOR_WEIGHT, SIZE_WEIGHT, LATENT_NOISE = 0.5, 0.01, 0.03
NO_IMAGE, NO_CAPTION = 0.1, 0.6  # chances
CHECKED_BATCHES = 20


def pretrain(study: Study) -> None:
    if (done := study.folder / "pretrained").exists():
        return
    # An epsilon model this small drifts in colour, as its errors at the noisiest steps are magnified.
    write_models(study.models, SIZES, MODEL, prediction="v_prediction")
    frozen = Frozen(MODEL, study.device, torch.float32)
    trained, held_out = split([PreparedSet(study.pretraining_set)], study.folder, MODEL)
    pictures, unseen = (Pictures(items, frozen, study.cores // 2) for items in (trained, held_out))
    _train_autoencoder(study, frozen, pictures)
    _train_unet(study, frozen, pictures, unseen)
    _save(frozen, study.models)
    done.touch()


def _train_autoencoder(study: Study, frozen: Frozen, pictures: Pictures) -> None:
    vae, batch, steps = frozen.vae, study.scale.batch, study.scale.autoencoder_steps
    opponents = torch.tensor(OPPONENTS, device=study.device)[..., None, None]

    def error() -> Tensor:
        picture = pictures.batch(batch // 2).picture
        with study.autocast():
            latents = vae.encode(picture).latent_dist.mode().float()
            decoded = vae.decode(latents + LATENT_NOISE * torch.randn_like(latents)).sample.float()
        wrong = F.conv2d(decoded - picture, opponents)
        edges = wrong[:, 0].diff(dim=1).abs().mean() + wrong[:, 0].diff(dim=2).abs().mean()
        anchor = F.mse_loss(latents[:, :3], F.conv2d(F.avg_pool2d(picture, frozen.widths.reduction), opponents))
        pixels = wrong.abs().mean() + wrong[:, 0].abs().mean() + 2 * wrong.square().mean()
        return pixels + edges + ANCHOR_WEIGHT * anchor + SIZE_WEIGHT * latents.square().mean()

    descend(vae, error, steps, AUTOENCODER_RATE, study.folder / "autoencoder.pt")
    torch.manual_seed(0)
    spread = vae.encode(pictures.batch(8 * batch).picture).latent_dist.mode().std()
    vae.register_to_config(scaling_factor=round(1 / float(spread), 2), force_upcast=False)


def _encoded(frozen: Frozen, pictures: Pictures, count: int, at_once: int) -> list[Tensor]:
    """Latents, holes, image prompts and answers."""
    batches = (pictures.batch(at_once) for _ in range(count // at_once))
    rows = [
        (frozen.latents(each.picture), hole_in(frozen, each.picture, each.mask), each.prompt.half(), each.answer)
        for each in batches
    ]
    return [torch.cat(part) for part in zip(*rows, strict=True)]


def _train_unet(study: Study, frozen: Frozen, pictures: Pictures, unseen: Pictures) -> None:
    unet, encoder, device, scale = frozen.denoiser.unet, frozen.image_encoder, study.device, study.scale
    for name, parameter in unet.named_parameters():
        if any(part in name for part in ("conv2.", "proj_out.", "conv_out.")):  # each block starts as a no-op
            nn.init.zeros_(parameter)
    text, pooled = frozen.text([*(VOCABULARY.prompt({CAPTIONED: answer}) for answer in ANSWERS), ""])
    mean, deviation = torch.tensor([OPENAI_CLIP_MEAN, OPENAI_CLIP_STD], device=device)[..., None, None]
    sizes, count = torch.tensor([[*MODEL.size, 0, 0, *MODEL.size]], device=device), 4 * scale.batch
    own = _encoded(frozen, pictures, scale.views, count)

    @study.autocast()
    def error(views: list[Tensor] = own) -> Tensor:
        chosen = torch.randint(len(views[0]), (count,), device=device)
        with_image, with_caption = torch.rand(2, count, device=device)
        latents, hole, prompt, answer = (part[chosen] for part in views)
        image = (encoder((prompt - mean) / deviation).image_embeds * (with_image > NO_IMAGE)[:, None])[:, None]
        caption = answer.masked_fill(with_caption < NO_CAPTION, len(ANSWERS))
        context = Context(Cue(text[caption], pooled[caption], image, image[:, :0]), hole, sizes)
        timesteps = torch.randint(len(frozen.signal_left), (count,), device=device)
        return loss(frozen, context, latents, torch.randn_like(latents), timesteps, "velocity")

    descend(nn.ModuleList([unet, encoder]), error, scale.unet_steps, UNET_RATE, study.folder / "unet.pt")
    others = _encoded(frozen, unseen, CHECKED_BATCHES * count, scale.batch)
    for name, views in (("its own", own), ("unseen", others)):
        print(
            f"unet, on {name} pictures: loss {sum(error(views) for _ in range(CHECKED_BATCHES)) / CHECKED_BATCHES:.4f}"
        )


def _save(frozen: Frozen, models: Path) -> None:
    """IP-Adapter's layers leave the UNet for a file of their own, under the names that the hub's have."""
    unet, (file, encoder) = frozen.denoiser.unet.half(), IP_FILES[False]
    projection = unet.encoder_hid_proj.image_projection_layers[0]
    weights = {
        f"image_proj.{name.replace('image_embeds', 'proj')}": each for name, each in projection.state_dict().items()
    }
    for number, processor in enumerate(unet.attn_processors.values()):
        if isinstance(processor, nn.Module):
            weights |= {
                f"ip_adapter.{number}.{name.replace('.0', '')}": each for name, each in processor.state_dict().items()
            }
    save_file(weights, models / MODEL.ip_adapter / file)
    frozen.image_encoder.half().save_pretrained(models / MODEL.ip_adapter / encoder)

    plain = type(unet).from_config(frozen.configs["unet"]).half()
    plain.load_state_dict({name: unet.state_dict()[name] for name in plain.state_dict()})
    plain.save_pretrained(models / MODEL.base / "unet")
    frozen.vae.register_to_config(_name_or_path="")
    frozen.vae.half().save_pretrained(models / MODEL.base / "vae")
