"""A run's losses and sample pictures, for TensorBoard."""

import io
import time
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from tensorboard.compat.proto.event_pb2 import Event, SessionLog
from tensorboard.summary.writer.record_writer import RecordWriter
from torch import nn
from torch.utils.data import default_collate
from torch.utils.tensorboard import summary

from sartor.diffusion.denoising import as_pixels, context_of, loss, sample
from sartor.diffusion.examples import NO_DROPOUT, Examples
from sartor.diffusion.frozen import Frozen
from sartor.files import append, writing
from sartor.sampling import Sampling

PICTURES = 4


class Monitor:
    def __init__(self, run: Path, frozen: Frozen, held_out: Examples, step: int) -> None:
        """What a killed run logged after `step` is hidden."""
        self._log, self._frozen = run / "logs" / f"events.out.tfevents.{time.time():.6f}", frozen
        with writing(self._log.parent):
            self._log.parent.mkdir(exist_ok=True)
        self._write(0, file_version="brain.Event:2")
        self._write(step + 1, session_log=SessionLog(status=SessionLog.START))
        training = held_out.training.model_copy(update={"dropout": NO_DROPOUT, "flips": False})
        self._examples = replace(held_out, training=training)

    def note_loss(self, name: str, value: float, step: int) -> None:
        self._write(step, summary=summary.scalar(f"loss/{name}", value))

    def _write(self, step: int, **content: Any) -> None:
        """TensorBoard's own writer has a thread, which dies on a full disk and leaves the run waiting for it."""
        record = io.BytesIO()
        RecordWriter(record).write(Event(wall_time=time.time(), step=step, **content).SerializeToString())
        append(self._log, record.getvalue())

    @torch.no_grad()
    def check(self, adapters: nn.Module, step: int) -> float | None:
        """The held-out loss. Masks, noise and timesteps are the same each time, so only the model moves it."""
        frozen, examples = self._frozen, self._examples
        sampling, losses = Sampling(steps=examples.training.sample_steps), []
        for position in range(len(examples.items)):
            inputs, latents, noise, *_ = default_collate([examples[position]])
            timestep = torch.tensor([int((position + 0.5) / len(examples.items) * examples.timesteps)])
            context = context_of(frozen, adapters, inputs, sampling)
            losses.append(float(loss(frozen, context, latents, noise, timestep, examples.training.loss)))
            if position < PICTURES:
                drawn = as_pixels(frozen.pictures(sample(frozen, context, sampling, [position])))
                row = np.concatenate([inputs.picture * ~inputs.mask[..., None], inputs.hint, drawn, inputs.picture], 2)
                title = f"masked, hint, sample, target/{position}"
                self._write(step, summary=summary.image(title, row[0], dataformats="HWC"))
        if losses:
            self.note_loss("held out", float(np.mean(losses)), step)
        return float(np.mean(losses)) if losses else None
