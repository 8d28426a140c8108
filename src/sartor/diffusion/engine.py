"""The diffusion engine: paint a crop round the torso, and paste what should change back over the drape."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import torch
from cachetools import LRUCache

from sartor.arrays import Array, blur, grow, mix, shrink
from sartor.dataset.masks import Flags, dynamic_mask, kept
from sartor.devices import chosen_device, half_precision
from sartor.diffusion.adapters import Adapters
from sartor.diffusion.checkpoint import Checkpoint, read_tensors
from sartor.diffusion.config import Config
from sartor.diffusion.denoising import Inputs, as_picture, as_pixels, context_of, sample
from sartor.diffusion.finishing import colour_corrected, left_to_the_drape, shading
from sartor.diffusion.frame import Frame, extent
from sartor.diffusion.frozen import Frozen
from sartor.diffusion.hints import flat_hint
from sartor.diffusion.machine import plan_memory
from sartor.drape.engine import Draped
from sartor.drape.pattern import Pattern
from sartor.drape.sketch import sketch
from sartor.errors import SartorError, tolerated
from sartor.fit import Fit, check_plain, held
from sartor.images import Photo
from sartor.perception.person import CLOTHES, EDGE_REACH, REGION, Person
from sartor.sampling import Sampling
from sartor.statistics import street_statistics
from sartor.view import View
from sartor.vocabulary import VOCABULARY

PLAIN_PROMPT = "a photo of a person wearing a top, natural folds, realistic skin"  # for the public weights alone
PAST_CHANGE = 0.04  # torso lengths round the old garment and the new one that are pasted
FEATHER = 0.008  # torso lengths
SET_BY_FAST = ("steps", "guidance", "guided", "reuse")
REMEMBERED = 16  # garments' embeddings


@dataclass(frozen=True)
class Job:
    photo: Photo
    person: Person
    product: Photo
    pattern: Pattern
    fit: Fit
    settings: dict[str, float]  # what differs from the garment's own; not held to the allowed ranges
    draped: Draped  # to the nearest allowed fit

    @property
    def flags(self) -> Flags:
        return Flags(self.fit.waist_mask, self.fit.neck_mask, self.fit.sleeve_mask)

    @property
    def measurements(self) -> dict[str, float]:
        """The garment's own, with the settings in their place. A bared shoulder leaves the neckline no width."""
        recut = any(name.startswith("shoulder") for name in self.settings)
        own = {name: value for name, value in self.pattern.own.items() if not (recut and name == "neck_width")}
        return own | self.settings


class _Crop:
    """A job in the model's frame."""

    def __init__(self, job: Job, shape: tuple[int, int]) -> None:
        person, photo = job.person, job.photo.pixels
        pose = person.pose.moved(person.view.to_photo)
        cloth = person.view.to_photo(extent(person.regions["top"] | job.draped.cloth))
        self.frame = frame = Frame.around(pose.skeleton, cloth, photo.shape, shape)
        self.pose = pose.moved(frame.from_photo)
        self.skeleton = self.pose.skeleton
        self.photo, self.drape = frame.of(photo), frame.of(job.draped.pixels)
        self.regions = frame.of_labels(person.labels, person.view)
        self.cloth = frame.of_labels(job.draped.cloth.view(np.uint8), person.view) > 0
        self.changed = frame.of(job.draped.mask) > 127
        self.kept = kept(self.regions, self.skeleton)
        # The face and hands at the photo's own size, with a margin, as their outline may be that far off.
        skin = grow(kept(person.labels, person.skeleton) & person.regions["skin"], EDGE_REACH * person.skeleton.torso)
        whole = replace(frame.view, shape=frame.view.full_shape)
        self.untouched = Frame(whole, (0, 0), whole.shape).of_labels(skin.view(np.uint8), person.view) > 0


class Engine:
    def __init__(self, run: Path | None, device: str | None, see_person: Callable[[Photo], Person]) -> None:
        """Without the adapters of a `run`, it refines the drape with the public weights."""
        self.run, self._see_person = run, see_person
        self.state = Checkpoint.read(run) if run else Checkpoint(Config(), VOCABULARY, street_statistics())
        kind = chosen_device(device)
        self.frozen = Frozen(self.state.config.model, kind, half_precision(kind))
        plan_memory(self.frozen, device == "cpu")
        self.frozen.fetch()
        self._embeddings: LRUCache[bytes, torch.Tensor] = LRUCache(REMEMBERED)

    @cached_property
    def adapters(self) -> Adapters | None:
        if self.run is None:
            return None
        with torch.device("meta"):
            adapters = Adapters(self.state.config.model, self.frozen.widths, self.state.conditions.width)
        try:
            adapters.load_state_dict(read_tensors(self.run, "adapters"), assign=True)
        except RuntimeError as error:
            raise SartorError(
                f"{self.run} was trained on another model than {self.frozen.config.base} is now."
            ) from error
        return adapters.to(self.frozen.device, torch.float32).eval()

    def asked(self, fit: Fit, changed: list[str]) -> dict[str, float]:
        """Refuse what these weights cannot honour. `changed` names the fields of `Sampling` that were set."""
        config = self.frozen.config
        parts = {
            "strength": not self.run,
            "label_scale": self.run,
            "down_scale": self.run and config.down,
            "up_scale": self.run and config.up,
        }
        if "fast" in changed and (fixed := [name for name in changed if name in SET_BY_FAST]):
            raise SartorError(f"{fixed[0]} does nothing with fast; leave one of them out.")
        if idle := [name for name in changed if not parts.get(name, True)]:
            raise SartorError(
                f"{idle[0]} does nothing {f'with {self.run}' if self.run else 'without adapters'}; leave it out."
            )
        if not self.run:
            check_plain(fit)
        if new := [
            f"{name}={answer}" for name, answer in fit.labels.items() if f"{name}={answer}" not in self.state.answers
        ]:
            raise SartorError(f"{self.run} was trained on no picture with the label {new[0]}; leave it out.")
        return fit.asked(self.state.statistics)

    def paint(self, job: Job, sampling: Sampling, count: int) -> Iterator[tuple[Array, Array]]:
        """Pixels and mask of each sample."""
        crop, frozen = _Crop(job, self.frozen.config.size), self.frozen
        mask = self._mask(job, crop)
        with torch.no_grad():
            inputs = self._inputs(job, crop, mask, sampling.prompt.strip())
            context = context_of(frozen, self.adapters, inputs, sampling)
        start = None if self.adapters else frozen.latents(as_picture(inputs.picture))
        seeds = range(sampling.seed, sampling.seed + count)
        batches = (seeds[first : first + frozen.batch] for first in range(0, count, frozen.batch))
        for latents in (each for batch in batches for each in sample(frozen, context, sampling, batch, start)):
            picture = frozen.pictures(latents[None])
            if not picture.isfinite().all():
                raise SartorError("The model gave no picture (its numbers overflowed); ask for less extreme values.")
            generated = np.where(mask[..., None], as_pixels(picture)[0], crop.photo)
            yield self._pasted(job, crop, generated, mask, free=bool(sampling.prompt.strip()))

    def _mask(self, job: Job, crop: _Crop) -> Array:
        if not self.adapters:
            return grow(crop.changed, PAST_CHANGE * crop.skeleton.torso) & ~crop.kept
        # The lower part of a dress stays as a skirt.
        regions = np.where((crop.regions == REGION["dress"]) & ~crop.changed, REGION["bottom"], crop.regions)
        mask = dynamic_mask(regions, crop.skeleton, job.flags, np.random.default_rng(0), held(job.measurements))
        return mask | (crop.cloth & ~crop.kept)

    def _inputs(self, job: Job, crop: _Crop, mask: Array, prompt: str) -> Inputs:
        config, fit, garment = self.frozen.config, job.fit, job.pattern.garment.picture
        if job.product.fingerprint not in self._embeddings:
            self._embeddings[job.product.fingerprint] = self.frozen.image([garment])
        if self.adapters and config.hint == "drape":
            hint = sketch(job.pattern, crop.pose, held(job.settings), config.size)
        else:
            hint = flat_hint(garment, config.size)
        words = [self.state.vocabulary.prompt(fit.labels) if self.adapters else PLAIN_PROMPT, prompt]
        return Inputs(
            torch.tensor(crop.photo if self.adapters else crop.drape)[None],
            torch.tensor(mask)[None],
            torch.tensor(hint)[None],
            self._embeddings[job.product.fingerprint],
            self.state.conditions.vector(job.measurements, fit.labels, job.flags)[None],
            [", ".join(filter(None, words[::-1]))],
        )

    def _garments_in(self, generated: Array) -> tuple[Array, Array] | None:
        """Where it shows a top, and where any clothing; None if no one can be made out."""
        with tolerated():
            person = self._see_person(Photo("the sample", generated))
            whole = Frame(View.whole(generated.shape), (0, 0), generated.shape[:2])
            top, clothed = person.mask("top", "dress"), person.mask(*CLOTHES)
            return whole.of_labels(top.view(np.uint8), person.view) > 0, whole.of_labels(
                clothed.view(np.uint8), person.view
            ) > 0
        return None

    def _pasted(self, job: Job, crop: _Crop, generated: Array, mask: Array, free: bool) -> tuple[Array, Array]:
        """Unless it is `free`, the garment keeps the product's colour, and without adapters its very pixels."""
        torso, light = crop.skeleton.torso, np.ones(mask.shape, np.float32)
        top, clothed = self._garments_in(generated) or (crop.cloth, np.zeros_like(mask))
        pasted = mask & grow(crop.changed | (top & mask), PAST_CHANGE * torso)
        if not free and self.adapters:
            generated = colour_corrected(generated, top & mask, crop.drape, crop.cloth)
        elif not free:
            light = shading(generated, crop.drape, crop.cloth, torso)
            pasted &= crop.changed & ~grow(crop.cloth | top, FEATHER * torso + 1)
        face_and_hands = crop.kept & (crop.regions == REGION["skin"])
        pasted &= ~left_to_the_drape(generated, clothed | crop.kept, face_and_hands, crop.drape, crop.skeleton)
        share = blur(shrink(pasted, FEATHER * torso), FEATHER * torso / 2) * pasted

        pixels, changed, box = job.draped.pixels.copy(), job.draped.mask.copy(), crop.frame.view.box
        share, light = crop.frame.back(share) * ~crop.untouched, crop.frame.back(light)
        pixels[box] = np.clip(mix(pixels[box] * light[..., None], crop.frame.back(generated), share) + 0.5, 0, 255)
        moved = (pixels[box] != job.draped.pixels[box]).any(-1)
        changed[box] = np.maximum(changed[box], np.maximum(255 * share, moved).astype(np.uint8))
        return pixels, changed
