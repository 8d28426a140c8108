"""Gradient descent on a loss that draws its own batch. A killed run goes on from its last save."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from sartor.files import replacing

WARM_UP, SAVE_EVERY = 100, 500  # steps
EAGER_STEPS = 3
COOL_DOWN = 0.6  # of the steps
WEIGHT_DECAY = 0.03
NARROWEST = 16  # channels. A layer with fewer, such as a first or a last one, is left to Adam


def descend(model: nn.Module, loss: Callable[[], Tensor], steps: int, rate: float, saved: Path) -> None:
    """Muon takes matrices alone, so it is given a flat view of each kernel."""
    parameters, first = list(model.requires_grad_().parameters()), 0
    device = parameters[0].device
    views = {
        each: each.detach().flatten(1) for each in parameters if each.ndim > 1 and min(each.shape[:2]) >= NARROWEST
    }
    rest = [each for each in parameters if each not in views]
    optimisers = [
        torch.optim.Muon(views.values(), rate, WEIGHT_DECAY, adjust_lr_fn="match_rms_adamw"),
        torch.optim.Adam(rest, rate, (0.9, 0.99), fused=True, capturable=device.type == "cuda"),
    ]
    parts: list[Any] = [model, *optimisers]
    if saved.exists():
        *states, first = torch.load(saved, map_location=device)
        for part, state in zip(parts, states, strict=True):
            part.load_state_dict(state)
    total, held_back = torch.zeros((), device=device), torch.zeros((), device=device)

    def step() -> None:
        model.zero_grad()
        (value := loss()).backward()
        total.add_(value.detach())
        nn.utils.clip_grad_norm_(parameters, 1.0)
        for parameter, view in views.items():
            view.grad = None if parameter.grad is None else parameter.grad.flatten(1)
        before = [each.detach().clone() for each in parameters]
        for optimiser in optimisers:
            optimiser.step()
        for parameter, old in zip(parameters, before, strict=True):  # a recorded step cannot change its rate
            parameter.detach().lerp_(old, held_back)

    torch.manual_seed(first)
    with _replayed(step, device) as take:
        for number in range(first, steps):
            held_back.fill_(1 - min((number + 1) / WARM_UP, 1, (1 - number / steps) / COOL_DOWN))
            take()
            if (done := number + 1) % SAVE_EVERY == 0 or done == steps:
                print(f"{saved.stem}, step {done}: loss {float(total) / (number % SAVE_EVERY + 1):.4f}", flush=True)
                total.zero_()
                with replacing(saved) as draft:
                    torch.save([*(part.state_dict() for part in parts), done], draft)
    model.requires_grad_(False).zero_grad()


@contextmanager
def _replayed(step: Callable[[], None], device: torch.device) -> Iterator[Callable[[], None]]:
    """A GPU records the step, and replays it far faster than Python can launch it."""
    if device.type != "cuda":
        yield step
        return
    graph, calls = torch.cuda.CUDAGraph(), count()

    def take() -> None:
        if (number := next(calls)) < EAGER_STEPS:
            return step()
        if number == EAGER_STEPS:
            with torch.cuda.graph(graph):
                step()
        return graph.replay()

    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):  # its first runs must be off the default stream
        yield take
    torch.cuda.synchronize()
