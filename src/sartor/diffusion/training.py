"""Train the adapters on Accelerate. A killed run goes on to the same result."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, nullcontext
from dataclasses import dataclass, replace
from datetime import timedelta
from pathlib import Path
from typing import Any

import torch
from accelerate import Accelerator, InitProcessGroupKwargs
from torch import Tensor
from torch.utils.data import DataLoader

from sartor.dataset.store import MOST_HELD_OUT, PreparedSet
from sartor.devices import chosen_device, half_precision
from sartor.diffusion.adapters import Adapters
from sartor.diffusion.checkpoint import FILE, Checkpoint, read_tensors
from sartor.diffusion.denoising import context_of, loss
from sartor.diffusion.examples import Examples, positions
from sartor.diffusion.frozen import Frozen
from sartor.diffusion.machine import plan_memory
from sartor.diffusion.monitor import Monitor
from sartor.diffusion.run import fill_cache, split, starting_point, with_answers
from sartor.errors import MachineError, SartorError
from sartor.files import claimed, write_json, write_text
from sartor.processes import ctrl_c_held
from sartor.work import progress

MARK, CONFIG = ".sartor.run", "config.json"
LONGEST_WAIT = timedelta(hours=24)  # for the other processes, which may still be filling the cache
PRECISIONS = {"no": torch.float32, "bf16": torch.bfloat16, "fp16": torch.float16}
MOST_GRADIENT = 1.0  # its norm


@dataclass(frozen=True)
class Outcome:
    step: int
    pairs: int
    held_out_loss: float | None


def train(
    folders: Sequence[Path],
    run: Path,
    changes: dict[str, Any],
    source: object = "the config",
    device: str | None = None,
) -> Outcome | None:
    """`changes` are laid over the run's config, or over the defaults. Only the first process gets an outcome."""
    sets = [PreparedSet(folder) for folder in folders]
    state = starting_point(run, sets, changes, source)
    model, training, kind = state.config.model, state.config.training, chosen_device(device)
    dtype = PRECISIONS.get(training.precision) or (half_precision(kind) if kind.startswith("cuda") else torch.float32)
    accelerator = accelerator_for(kind, dtype)
    # With its index, as other threads do not share this one's current GPU.
    frozen = Frozen(model, torch.empty(0, device=accelerator.device).device, dtype)
    plan_memory(frozen, device == "cpu", training.batch)
    frozen.fetch()
    trained, held_out = split(sets, run, model)
    state, held_out = with_answers(state, trained), held_out[:MOST_HELD_OUT]

    with ExitStack() as stack:
        if accelerator.is_main_process:
            stack.enter_context(claimed(run, MARK, FILE))
            write_text(run / MARK, "")
            write_json(run / CONFIG, state.config.model_dump())
        accelerator.wait_for_everyone()
        fill_cache([*trained, *held_out][accelerator.process_index :: accelerator.num_processes], frozen, training)
        examples = Examples(
            trained, state.conditions, training, frozen.no_image.cpu(), frozen.schedule["num_train_timesteps"]
        )
        frozen.release("image_encoder")
        accelerator.wait_for_everyone()
        monitor = None
        if accelerator.is_main_process:
            monitor = Monitor(run, frozen, replace(examples, items=held_out), state.step)
        trainer = Trainer(accelerator, frozen, state, run)
        try:
            held_out_loss = trainer.finish(examples, monitor)
        except KeyboardInterrupt:
            if monitor and trainer.can_save:
                trainer.save()
            raise
    accelerator.end_training()
    return Outcome(trainer.state.step, len(trained), held_out_loss) if monitor else None


def accelerator_for(kind: str, dtype: torch.dtype) -> Accelerator:
    wanted, precision = torch.device(kind), next(name for name, each in PRECISIONS.items() if each == dtype)
    if wanted.type == "cuda" and wanted.index is not None:
        torch.cuda.set_device(wanted)
    handlers = [InitProcessGroupKwargs(backend=None, timeout=LONGEST_WAIT)]
    accelerator = Accelerator(cpu=wanted.type == "cpu", mixed_precision=precision, kwargs_handlers=handlers)
    if accelerator.device.type != wanted.type:
        raise SartorError(
            f"Accelerate chose {accelerator.device}, not {kind}; leave out --device, or pass --device cpu."
        )
    return accelerator


def _batches(examples: Examples, order: Iterable[list[int]]) -> Iterator[Any]:
    try:
        with ctrl_c_held():
            loader = iter(DataLoader(examples, batch_sampler=order, num_workers=examples.training.workers))
        yield from loader
    except RuntimeError as error:
        if not re.search(r"shared memory|shm|</torch_", str(error)):
            raise
        raise MachineError("Shared memory is full; make room in /dev/shm, or set training.workers = 0.") from error


class Trainer:
    def __init__(self, accelerator: Accelerator, frozen: Frozen, state: Checkpoint, run: Path) -> None:
        self.accelerator, self.frozen, self.state, self.run = accelerator, frozen, state, run
        self.training = state.config.training
        self.can_save = False  # whether there are steps to save, and none is half applied
        with torch.random.fork_rng(()):
            torch.manual_seed(self.training.seed)
            self.adapters = Adapters(state.config.model, frozen.widths, state.conditions.width).to(frozen.device)
        self.optimiser = torch.optim.AdamW(self.adapters.parameters(), weight_decay=self.training.weight_decay)
        if state.step:
            self._restore()
        if self.training.gradient_checkpointing:
            frozen.denoiser.unet.enable_gradient_checkpointing()
        self._shared, self._stepper = accelerator.prepare(self.adapters, self.optimiser)

    def finish(self, examples: Examples, monitor: Monitor | None) -> float | None:
        """Take the steps that are left, and give the last held-out loss."""
        accelerator, training, held_out_loss = self.accelerator, self.training, None
        batches = max(training.steps - self.state.step, 0) * training.accumulation
        order = positions(
            self.state.seen, batches, training.batch, accelerator.process_index, accelerator.num_processes
        )
        loader = _batches(examples, order)
        with progress("Training", training.steps, self.state.step) if monitor else nullcontext(lambda: None) as advance:
            while self.state.step < training.steps:
                mean_loss = self.step([next(loader) for _ in range(training.accumulation)])
                advance()
                if monitor:
                    step = self.state.step
                    monitor.note_loss("training", mean_loss, step)
                    if step % training.save_every == 0 or step == training.steps:
                        self.save()
                    if step % training.check_every == 0 or step == training.steps:
                        held_out_loss = monitor.check(self.adapters, step)
        return held_out_loss

    def step(self, batches: list[Any]) -> float:
        accelerator, training, total = self.accelerator, self.training, torch.zeros((), device=self.frozen.device)
        self._stepper.zero_grad()
        for number, (inputs, latents, noise, timesteps, weights) in enumerate(batches, 1):
            with accelerator.no_sync(self._shared) if number < len(batches) else nullcontext():
                context = context_of(self.frozen, self._shared, inputs)
                part = loss(self.frozen, context, latents, noise, timesteps, training.loss, weights) / len(batches)
                accelerator.backward(part)
            total += part.detach()
        size = accelerator.clip_grad_norm_(self.adapters.parameters(), MOST_GRADIENT)
        total = accelerator.reduce(total, "mean")
        # With fp16 an overflow in the gradient is routine: the scaler skips that step.
        if not (total.isfinite() and (accelerator.scaler or size.isfinite())):
            raise SartorError(
                f"The loss stopped being a number at step {self.state.step + 1}; lower training.learning_rate, and run "
                f"the command again. {self.run / FILE} is as it was last saved."
            )
        self.optimiser.param_groups[0]["lr"] = training.rate(self.state.step)
        self.can_save = False
        self._stepper.step()
        seen = len(batches) * training.batch * accelerator.num_processes
        self.state = replace(self.state, step=self.state.step + 1, seen=self.state.seen + seen)
        self.can_save = True
        return float(total)

    def save(self) -> None:
        """Adam's state is kept by each parameter's name, so that an adapter can be added later."""
        moments = {
            f"{name}.{kind}": value
            for name, parameter in self.adapters.named_parameters()
            for kind, value in self.optimiser.state.get(parameter, {}).items()
        }
        scaler = self.accelerator.scaler.state_dict() if self.accelerator.scaler else {}
        replace(self.state, scaler=scaler).write(
            self.run, {"adapters": self.adapters.state_dict(), "optimiser": moments}
        )
        self.can_save = False

    def _restore(self) -> None:
        self.adapters.load_state_dict(self.adapters.state_dict() | read_tensors(self.run, "adapters"))
        numbers = {name: number for number, (name, _) in enumerate(self.adapters.named_parameters())}
        moments: dict[int, dict[str, Tensor]] = {}
        for key, value in read_tensors(self.run, "optimiser").items():
            name, _, kind = key.rpartition(".")
            moments.setdefault(numbers[name], {})[kind] = value.clone()
        self.optimiser.load_state_dict(self.optimiser.state_dict() | {"state": moments})
        if self.accelerator.scaler and self.state.scaler:
            self.accelerator.scaler.load_state_dict(self.state.scaler)
