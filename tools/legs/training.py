"""The mean of many real knees has no knee, so a critic asks for detail, and the plain loss only for the rough form."""

from collections.abc import Iterator
from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional as F
from torch.nn.utils.parametrizations import spectral_norm
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from sartor.drape.leg_net import FEATURES, LegNet
from tools.legs.patches import Patches

BATCH = 12
RATE, CRITIC_RATE = 7e-4, 1e-3
CRITIC_WIDTHS = (40, 64, 96, 128)
CRITIC_SAY, CRITIC_STARTS = 0.15, 0.02  # its weight, and the share of the steps that go without it
LEVEL_SAY = 0.3  # of a patch's mean, against the shading within it
REPORT_EVERY = 500  # steps


class Critic(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.look = spectral_norm(nn.Conv2d(4, CRITIC_WIDTHS[0], 4, 2, 1))
        self.told = spectral_norm(nn.Conv2d(FEATURES, CRITIC_WIDTHS[0], 1))
        self.down = nn.ModuleList(spectral_norm(nn.Conv2d(a, b, 4, 2, 1)) for a, b in pairwise(CRITIC_WIDTHS))
        self.judge = nn.ModuleList(spectral_norm(nn.Conv2d(width, 1, 3, padding=1)) for width in CRITIC_WIDTHS[1:])

    def forward(self, shading: Tensor, skin: Tensor, features: Tensor) -> list[Tensor]:
        """Maps of how real it looks, in the small and in the large."""
        seen = torch.cat([16 * (shading - _mean(shading, skin)) * skin, skin], 1)
        maps, verdicts = self.look(seen.contiguous(memory_format=torch.channels_last)) + self.told(features), []
        for down, judge in zip(self.down, self.judge, strict=True):
            maps = down(F.leaky_relu(maps, 0.2))
            verdicts.append(judge(F.leaky_relu(maps, 0.2)).float())
        return verdicts


def _mean(maps: Tensor, weights: Tensor) -> Tensor:
    return (maps * weights).sum((2, 3), keepdim=True) / (weights.sum((2, 3), keepdim=True) + 1)


def _on_skin(losses: list[Tensor], skin: Tensor) -> Tensor:
    shares = [F.adaptive_avg_pool2d(skin, (loss.shape[2], loss.shape[3])) for loss in losses]
    return torch.stack([(loss * share).sum() / share.sum() for loss, share in zip(losses, shares, strict=True)]).mean()


def _plain_loss(miss: Tensor, rimmed: Tensor) -> Tensor:
    level = _mean(miss, rimmed)
    within = (miss - level) * rimmed
    hue = within - within.mean(1, keepdim=True)
    parts = 0.3 * within.abs().mean() + F.avg_pool2d(within, 6, 3).abs().mean() + 2 * hue.abs().mean()
    return (parts + LEVEL_SAY * (level.abs() * rimmed).mean()) / rimmed.mean()


def trained(patches: Patches, steps: int) -> Iterator[nn.Module]:
    """The running mean of the network's weights, every so often."""
    noise = torch.manual_seed(0)
    network, critic = (each.to(memory_format=torch.channels_last) for each in (LegNet(), Critic()))  # type: ignore[call-overload]
    mean = AveragedModel(network, multi_avg_fn=get_ema_multi_avg_fn(0.998), use_buffers=True)
    optimiser, critic_optimiser = (
        torch.optim.AdamW(each.parameters(), rate, (0.5, 0.99), weight_decay=0.03, fused=True)
        for each, rate in ((network, RATE), (critic, CRITIC_RATE))
    )
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0.1, steps)
    recent = torch.zeros(2)
    for step in range(1, steps + 1):
        features, skin, rimmed, real = patches.batch(BATCH)
        features = features.contiguous(memory_format=torch.channels_last)
        with torch.autocast("cpu", torch.bfloat16):
            made = network(features, noise)
        loss = _plain_loss(made - real, rimmed)
        recent[0] += loss.detach()
        if step > CRITIC_STARTS * steps:
            with torch.autocast("cpu", torch.bfloat16), nn.utils.parametrize.cached():
                of_real, of_made = (critic(each, skin, features) for each in (real, made))
            hinge = _on_skin([F.relu(1 - a) + F.relu(1 + b) for a, b in zip(of_real, of_made, strict=True)], skin)
            critic_optimiser.zero_grad()
            hinge.backward(inputs=list(critic.parameters()), retain_graph=True)
            loss = loss - CRITIC_SAY * _on_skin(of_made, skin)
            recent[1] += hinge.detach()
        optimiser.zero_grad()
        loss.backward(inputs=list(network.parameters()))
        optimiser.step()
        critic_optimiser.step()
        schedule.step()
        mean.update_parameters(network)
        if step % REPORT_EVERY == 0 or step == steps:
            print(f"step {step}: plain, critic {(recent / REPORT_EVERY).numpy().round(4)}", flush=True)
            recent.zero_()
            yield mean.module
