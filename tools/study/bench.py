"""Draw held-out figures with a run's adapters, and measure what the model itself painted.

`Tailor` would go on to correct the colour and to fall back on the drape, which knows the answer.
"""

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cache, cached_property

import numpy as np
import torch
from torch.utils.data import default_collate

from sartor.arrays import Array, resize
from sartor.dataset.masks import Flags, dynamic_mask
from sartor.dataset.store import PreparedSet, Worn
from sartor.diffusion.denoising import Inputs, as_picture, as_pixels, context_of, sample
from sartor.diffusion.engine import Engine
from sartor.diffusion.examples import Item
from sartor.diffusion.hints import drape_hint, flat_hint
from sartor.diffusion.run import split
from sartor.images import Photo
from sartor.measure import measure_all
from sartor.perception.edges import sharpened
from sartor.perception.garment import Garment, see_garment
from sartor.perception.layouts import PERSON
from sartor.perception.network import Network
from sartor.perception.person import EDGE_REACH
from sartor.perception.seeing import see_person
from sartor.perception.settling import settled
from sartor.processes import Call
from sartor.sampling import Sampling
from sartor.vocabulary import Labels
from tools.study.plan import MODEL, Study

READ_AT = (448, 336)  # pixels: a torso is then about as large as the person head likes it
LONGEST = {"hem_left": 0.2, "hem_right": 0.2, "sleeve": 1.0}


@dataclass(frozen=True, eq=False)
class Figure:
    number: int
    item: Item

    @cached_property
    def worn(self) -> Worn:
        return self.item.framed(MODEL.size)

    @cached_property
    def product(self) -> Array:
        return self.item.prepared.garment(self.item.key)

    def mask(self, flags: Flags) -> Array:
        """It does not depend on the fit that is asked, so it cannot give that away."""
        rng, longest = np.random.default_rng(self.number), LONGEST if flags.waist else None
        return dynamic_mask(self.worn.regions, self.worn.pose.skeleton, flags, rng, longest)


@dataclass(frozen=True)
class Case:
    figure: Figure
    fit: Mapping[str, float | None]
    labels: Labels = field(default_factory=dict)
    prompt: str = ""
    masked: Flags = field(default_factory=Flags)
    told: Flags = field(default_factory=Flags)  # what the model is told of the mask


class Bench:
    def __init__(self, study: Study, run: str, call: Call) -> None:
        self._network, self._call, self._cores = Network(study.device), call, study.cores
        self.engine = Engine(study.run(run), study.device, lambda photo: see_person(self._network, photo))
        held_out = split([PreparedSet(study.adapter_set)], study.folder, MODEL)[1]
        self.figures = [Figure(number, item) for number, item in enumerate(held_out)]
        self.count, self._batch = study.scale.figures, 8 * study.scale.batch
        self._garment = cache(self._seen_garment)

    def _seen_garment(self, figure: Figure) -> Garment:
        return see_garment(self._network, Photo(figure.item.key, figure.product))

    def hint(self, case: Case) -> Array:
        if self.engine.frozen.config.hint == "flat":
            return flat_hint(case.figure.product, MODEL.size)
        return self._call(drape_hint, self._garment(case.figure), case.figure.worn.pose, case.fit, MODEL.size)

    def hints(self, cases: Sequence[Case]) -> list[Array]:
        with ThreadPoolExecutor(self._cores) as pool:
            return list(pool.map(self.hint, cases))

    @torch.no_grad()
    def draw(self, cases: Sequence[Case], hints: Sequence[Array], sampling: Sampling) -> list[Array]:
        frozen, pictures = self.engine.frozen, list[Array]()
        for first in range(0, len(cases), self._batch):
            some = cases[first : first + self._batch]
            inputs = default_collate(
                [self._inputs(case, hint) for case, hint in zip(some, hints[first:], strict=False)]
            )
            inputs = inputs._replace(embedding=frozen.image([case.figure.product for case in some]))
            context = context_of(frozen, self.engine.adapters, inputs, sampling)
            painted = as_pixels(
                frozen.pictures(sample(frozen, context, sampling, [case.figure.number for case in some]))
            )
            pictures.extend(np.where(inputs.mask[..., None], painted, inputs.picture))
        return pictures

    def _inputs(self, case: Case, hint: Array) -> Inputs:
        conditions = self.engine.state.conditions.vector(case.fit, case.labels, case.told)
        pictures = case.figure.worn.pixels, case.figure.mask(case.masked), hint
        return Inputs(*map(torch.tensor, pictures), torch.empty(0), conditions, case.prompt)  # type: ignore[call-arg, arg-type]

    def autoencoded(self, figure: Figure) -> Array:
        frozen = self.engine.frozen
        return as_pixels(frozen.pictures(frozen.latents(as_picture(torch.tensor(figure.worn.pixels)[None]))))[0]

    def measured(self, figure: Figure, pixels: Array) -> dict[str, float | None]:
        """Sartor's own regions and measurements, on the figure's exact joints. `area` is in torso lengths squared."""
        large, scale = resize(pixels, READ_AT), READ_AT[0] / MODEL.size[0]
        pose = figure.worn.pose.moved(lambda point: (point + 0.5) * scale - 0.5)
        chances = settled(self._network.read(PERSON, large).regions, pose.skeleton.moved(lambda point: point / 2))
        regions = sharpened(large / np.float32(255), chances, EDGE_REACH * pose.skeleton.torso).argmax(-1)
        scene = Worn(large, regions, pose, {}).scene
        values = {name: each.value for name, each in measure_all(scene).items()}
        return values | {"area": float(scene.garment.sum() / pose.skeleton.torso**2)}
