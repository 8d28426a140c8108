"""The adapters, and each way in which diffusers would drop them without a word."""

import numpy as np
import pytest
import torch
from diffusers import DDPMScheduler, StableDiffusionXLInpaintPipeline
from tiny import MODEL

from sartor import Sampling, SartorError
from sartor.dataset.masks import Flags
from sartor.diffusion import Adapters, UpAdapter, machine
from sartor.diffusion.conditions import Conditions
from sartor.diffusion.config import Config, Model
from sartor.diffusion.denoising import Inputs, context_of, loss, sample
from sartor.diffusion.frozen import Frozen
from sartor.statistics import street_statistics
from sartor.vocabulary import VOCABULARY

NOISY, TIME = torch.randn(1, 4, 16, 12, generator=torch.Generator().manual_seed(0)), torch.tensor([500])
GARMENT = np.random.default_rng(0).integers(0, 255, (60, 40, 3), np.uint8)


def conditions(**options):
    return Conditions(Model(**MODEL | options), VOCABULARY, street_statistics())


def built(dtype=torch.float32, opened=True, **options):
    torch.manual_seed(0)
    given = conditions(**options)
    frozen = Frozen(given.config, "cpu", dtype)
    adapters = Adapters(given.config, frozen.widths, given.width)
    for parameter in adapters.parameters():
        if opened and not parameter.any():
            torch.nn.init.normal_(parameter, std=0.05)
    mask, (picture, hint) = torch.zeros(1, 128, 96).bool(), torch.randint(256, (2, 1, 128, 96, 3)).byte()
    mask[:, 32:96] = True
    vector = given.vector({"hem_left": 0.2}, {"tuck": "in"}, Flags())[None]
    return frozen, adapters, Inputs(picture, mask, hint, frozen.image([GARMENT]), vector, ["tee"])


def test_the_default_up_adapter_is_table_4():
    def count(module):
        return sum(each.numel() for each in module.parameters())

    with torch.device("meta"):
        up = UpAdapter()
        shapes = [tuple(each.shape[1:]) for each in up(torch.empty(1, 3, 1024, 768))]
        assert count(UpAdapter(resnets=4)) > count(up)
    assert count(up) - count(up.gates) == 80_462_912
    assert list(map(count, (up.conv_in1, up.conv_in2, *up.body))) == [
        2_458_112,
        5_899_520,
        49_159_680,
        19_666_560,
        3_279_040,
    ]
    assert shapes == [(1280, 64, 48), (640, 128, 96), (320, 128, 96)]


def test_zero_is_told_from_unknown_and_far_values_are_not_clamped():
    mean, far = (street_statistics().value("hem_left", z) for z in (0, 10))
    vectors = [conditions().vector({"hem_left": hem}, {}, Flags())[:2].tolist() for hem in (None, mean, far)]
    assert vectors == [[0, 0], pytest.approx([0, 1], abs=1e-3), pytest.approx([10, 1], abs=1e-3)]


@pytest.mark.parametrize(("sleeve", "same"), [("classes", True), ("continuous", False)])
def test_sleeves_are_classes_or_a_number(sleeve, same):
    first, second, third = (conditions(sleeve=sleeve).vector({"sleeve": each}, {}, Flags()) for each in (0.5, 0.6, 1))
    assert first.equal(second) == same
    assert not first.equal(third)


@pytest.mark.parametrize("options", [{}, {"plus": True}, {"injection": "attention"}], ids=str)
def test_new_adapters_change_nothing_and_then_every_residual_counts_at_every_call(models, options):
    frozen, adapters, inputs = built(opened=False, **options)
    bare = frozen.denoiser(NOISY, TIME, context_of(frozen, None, inputs))
    assert frozen.denoiser(NOISY, TIME, context_of(frozen, adapters, inputs)).equal(bare)

    frozen, adapters, _ = built(**options)
    guided = context_of(frozen, adapters, inputs, Sampling())
    first, second = (frozen.denoiser(NOISY, TIME, guided, guided=True) for _ in range(2))
    assert first.equal(second)
    assert first[1:].allclose(frozen.denoiser(NOISY, TIME, context_of(frozen, adapters, inputs)), atol=1e-4)
    parts = [guided.cue.image, guided.cue.tuning, *guided.down, *guided.up]
    assert [bool(each.any()) for each in torch.autograd.grad(first.square().sum(), parts)] == [True] * 9
    assert frozen.denoiser(NOISY, TIME, context_of(frozen, None, inputs)).equal(bare)


@pytest.mark.parametrize("injection", ["blocks", "attention"])
def test_gradients_reach_only_the_adapters_and_checkpointing_leaves_them_the_same(models, injection):
    frozen, adapters, inputs = built(injection=injection)
    gradients = []
    for _ in range(2):
        adapters.zero_grad()
        loss(frozen, context_of(frozen, adapters, inputs), NOISY, NOISY.flip(1), TIME, "noise").backward()
        gradients.append(torch.cat([each.grad.flatten() for each in adapters.parameters()]))
        frozen.denoiser.unet.enable_gradient_checkpointing()
    assert gradients[0].allclose(gradients[1], atol=1e-7)
    assert all(each.grad.any() for each in adapters.parameters())
    assert not any(each.requires_grad for each in frozen.denoiser.unet.parameters())


def test_a_compiled_unet_still_gets_the_up_residuals(models):
    frozen, adapters, inputs = built()
    with torch.no_grad():
        context = context_of(frozen, adapters, inputs)
        wanted = frozen.denoiser(NOISY, TIME, context)
        frozen.denoiser.unet.compile(backend="eager")
        frozen.denoiser(NOISY, TIME, context_of(frozen, adapters, inputs, Sampling(guidance=1, up_scale=0)))
        assert frozen.denoiser(NOISY, TIME, context).allclose(wanted, atol=1e-5)


def test_in_half_precision_residuals_are_cast_and_the_autoencoder_is_not(models):
    frozen, adapters, inputs = built(torch.float16)
    assert frozen.denoiser(NOISY, TIME, context_of(frozen, adapters, inputs)).isfinite().all()
    assert (frozen.denoiser.unet.dtype, frozen.vae.dtype) == (torch.float16, torch.float32)


def test_without_adapters_a_sample_is_the_stock_pipelines(models):
    """That checks prompts, channel order, the masked picture, IP-Adapter, guidance and the schedule at once."""
    frozen, _, inputs = built()
    stock = StableDiffusionXLInpaintPipeline.from_pretrained(
        models / Model().base, dtype=torch.float32, add_watermarker=False
    )
    stock.scheduler = stock.scheduler.from_config(stock.scheduler.config, timestep_spacing="trailing")
    stock.load_ip_adapter(models / Model().ip_adapter, "sdxl_models", "ip-adapter_sdxl.safetensors", None)
    sampling = Sampling(steps=3, guided=1, reuse=1)
    context = context_of(frozen, None, inputs, sampling)
    stock._encode_vae_image = lambda image, generator: frozen.latents(image)  # its own draws noise
    wanted = stock(
        "tee", image=inputs.picture.permute(0, 3, 1, 2) / 255, mask_image=inputs.mask[None].float(), height=128,
        width=96, strength=1.0, num_inference_steps=3, guidance_scale=2.0, output_type="latent",
        ip_adapter_image_embeds=[torch.cat([context.negative.image, context.cue.image])],
        latents=torch.randn(NOISY.shape, generator=torch.Generator().manual_seed(7)),
    ).images  # fmt: skip
    assert sample(frozen, context, sampling, [7]).allclose(wanted, atol=2e-3)


def test_sampling_takes_every_step_from_pure_noise_and_runs_the_adapters_once(models):
    frozen, adapters, inputs = built()
    times, calls = [], []
    frozen.denoiser.unet.register_forward_pre_hook(lambda module, given: times.append(int(given[1])))
    adapters.register_forward_hook(lambda *given: calls.append(1))
    pictures = inputs.picture, inputs.picture * ~inputs.mask[..., None]
    first, second = (
        sample(frozen, context_of(frozen, adapters, inputs._replace(picture=each)), Sampling(steps=4, reuse=1), [0])
        for each in pictures
    )
    assert (times, calls) == ([999, 749, 499, 249] * 2, [1, 1])
    assert first.equal(second)


def test_the_velocity_loss_is_the_schedulers_whichever_the_model_predicts(models):
    frozen, _, inputs = built()
    context, schedule, noise = (
        context_of(frozen, None, inputs),
        DDPMScheduler.from_config(frozen.schedule),
        NOISY.flip(1),
    )
    guess, left = frozen.denoiser(schedule.add_noise(NOISY, noise, TIME), TIME, context), schedule.alphas_cumprod[500]
    for kind, wanted in (("epsilon", noise), ("v_prediction", schedule.get_velocity(NOISY, noise, TIME))):
        frozen.schedule["prediction_type"] = kind
        losses = [float(loss(frozen, context, NOISY, noise, TIME, of)) for of in ("noise", "velocity")]
        assert losses[kind != "epsilon"] == pytest.approx(float((guess - wanted).square().mean()), rel=1e-4)
        assert losses[0] == pytest.approx(float(left) * losses[1], rel=1e-4)


@pytest.mark.parametrize("injection", ["blocks", "attention"])
def test_a_shallow_call_after_a_whole_one_gives_the_same_even_once_guidance_ends(models, injection):
    frozen, adapters, inputs = built(injection=injection)
    context = context_of(frozen, adapters, inputs, Sampling())
    whole = frozen.denoiser(NOISY, TIME, context, guided=True)
    assert frozen.denoiser(NOISY, TIME, context, guided=True, shallow=True).allclose(whole, atol=1e-5)
    assert frozen.denoiser(NOISY, TIME, context, shallow=True).allclose(whole[1:], atol=1e-4)


@pytest.mark.parametrize(
    ("sampling", "passes"), [({"guided": 1, "reuse": 1}, 60), ({}, 27), ({"fast": True}, 8)], ids=str
)
def test_how_many_whole_passes_a_picture_takes(models, sampling, passes):
    (frozen, adapters, inputs), sampling, sizes = built(), Sampling(**sampling), []
    frozen.ready_denoiser(sampling).unet.register_forward_pre_hook(lambda module, given: sizes.append(len(given[0])))
    assert sample(frozen, context_of(frozen, adapters, inputs, sampling), sampling, [0]).isfinite().all()
    assert sum(sizes) == passes


def test_the_lora_is_there_only_while_it_is_asked_for(models):
    frozen = built()[0]
    plain, fast, again = (frozen.ready_denoiser(Sampling(fast=each)).unet.state_dict() for each in (False, True, False))
    changed = {name for name in plain if not plain[name].equal(fast[name])}
    assert changed == {name for name in plain if "block" in name and plain[name].ndim > 1 and "_ip" not in name}
    assert all(plain[name].equal(again[name]) for name in plain)


@pytest.mark.parametrize("sampling", [Sampling(steps=3), Sampling(fast=True)])
def test_a_seed_gives_the_same_sample_in_a_batch(models, sampling):
    frozen, adapters, inputs = built()
    context = context_of(frozen, adapters, inputs, sampling)
    together, alone = (sample(frozen, context, sampling, seeds) for seeds in ([3, 4], [4]))
    assert together[1].allclose(alone[0], atol=0.01)
    assert not together[0].allclose(alone[0], atol=0.01)


def test_the_words_of_a_prompt_count(models):
    first, second = built()[0].text(["a red shirt", "a tan dress"])[0]
    assert not first.allclose(second)


def test_the_top_of_a_tall_garment_reaches_the_image_encoder(models):
    frozen, other = built()[0], GARMENT.copy()
    other[:5] = 0
    assert not frozen.image([GARMENT]).allclose(frozen.image([other]))


@pytest.mark.parametrize(
    ("changes", "told"),
    [({"model": {"size": [1000, 760]}}, "multiple of 32"), ({"training": {"stepz": 1}}, "training.stepz.*no such")],
)
def test_a_bad_setting_is_named(changes, told):
    with pytest.raises(SartorError, match=told):
        Config().updated(changes, "run.toml")


def test_a_machine_that_cannot_run_the_models_is_refused_before_they_load(models, monkeypatch):
    frozen = Frozen(Model(), "cpu", torch.float32)
    frozen.configs["unet"] |= {"block_out_channels": [320, 640, 1280]}
    monkeypatch.setattr(machine, "free_bytes", lambda device: 1e9)
    with pytest.raises(SartorError, match=r"needs a GPU.*--device cpu"):
        machine.plan_memory(frozen, cpu_was_asked=False)
    with pytest.raises(SartorError, match=r"1\.0 GB are free"):
        machine.plan_memory(frozen, cpu_was_asked=True)


def test_a_missing_model_is_named(models, tmp_path):
    with pytest.raises(SartorError, match="neither a folder nor"):
        Frozen(Model(base="./no/such/folder"), "cpu", torch.float32)
    with pytest.raises(SartorError, match=r"Could not load the model in .*config\.json"):
        Frozen(Model(base=str(tmp_path)), "cpu", torch.float32)
