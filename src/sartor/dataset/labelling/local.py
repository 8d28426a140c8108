"""Labels from a vision-language model on this machine, which scores each allowed answer and writes nothing free."""

from functools import cached_property
from typing import Any

import numpy as np
import torch
from PIL import Image, ImageOps
from transformers import AutoModelForImageTextToText, AutoProcessor
from transformers.utils import logging

from sartor.arrays import Array
from sartor.dataset.labelling.replies import REPLIES
from sartor.dataset.labelling.run import Answer
from sartor.devices import chosen_device, fast_precision
from sartor.errors import SartorError
from sartor.hub import pretrained
from sartor.vocabulary import VOCABULARY

FAMILY = ("idefics3", "smolvlm")  # their tokens have plain positions, which the shared pass below relies on
SIDE = 512  # pixels
PRIOR_SHARE = 0.5  # of the score that an answer gets on a blank picture, which is taken off
HERE = "\N{OBJECT REPLACEMENT CHARACTER}"


class Local:
    workers = 1

    def __init__(self, model: str, device: str | None = None) -> None:
        self.name, self._device = model, chosen_device(device)

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        logging.disable_progress_bar()
        processor = pretrained(AutoProcessor.from_pretrained, self.name)
        model = pretrained(AutoModelForImageTextToText.from_pretrained, self.name, dtype=fast_precision(self._device))
        if model.config.model_type not in FAMILY:
            raise SartorError(f"{self.name} is not a SmolVLM or Idefics3 model; serve it, and pass --endpoint.")
        return processor, model.to(self._device).eval()

    @cached_property
    def _prior(self) -> dict[str, Array]:
        """A small model favours common phrases whatever it is shown."""
        return self.scores(Image.new("RGB", (SIDE, SIDE), "grey"))

    def answer(self, photo: Image.Image) -> Answer:
        scores = self.scores(photo)
        return Answer(
            {
                name: list(question.answers)[np.argmax(scores[name] - PRIOR_SHARE * self._prior[name])]
                for name, question in VOCABULARY.questions.items()
            }
        )

    @torch.inference_mode()
    def scores(self, photo: Image.Image) -> dict[str, Array]:
        """Each answer's log likelihood. One pass reads the photo, every question and every answer, as a tree."""
        processor, model = self._loaded
        content = [{"type": "image"}, {"type": "text", "text": HERE}]
        before, after = processor.apply_chat_template(
            [{"role": "user", "content": content}], add_generation_prompt=True
        ).split(HERE)
        square = ImageOps.pad(photo, (SIDE, SIDE), color="white")
        inputs = processor(text=before, images=[square], do_image_splitting=False, return_tensors="pt")
        tree = _Tree()
        root = tree.grow(inputs["input_ids"][0].tolist(), -1)[-1]
        answers = {}
        for name, question in VOCABULARY.questions.items():
            asked = tree.grow(processor.tokenizer.encode(question.text + after, add_special_tokens=False), root)[-1]
            phrases = (
                processor.tokenizer.encode(f" {phrase}", add_special_tokens=False) for phrase in REPLIES[name].values()
            )
            answers[name] = [tree.grow(tokens, asked) for tokens in phrases]
        sees = torch.from_numpy(tree.ancestors()).to(self._device)
        logits = (
            model(
                input_ids=torch.tensor([tree.tokens], device=self._device),
                pixel_values=inputs["pixel_values"].to(self._device, model.dtype),
                attention_mask=torch.where(sees, 0, torch.finfo(model.dtype).min).to(model.dtype)[None, None],
                position_ids=sees.sum(1)[None] - 1,
                use_cache=False,
            )
            .logits[0]
            .float()
        )
        likelihoods = (logits[tree.parents, tree.tokens] - logits.logsumexp(-1)[tree.parents]).cpu().numpy()
        return {
            name: np.array([likelihoods[branch].sum() for branch in branches]) for name, branches in answers.items()
        }


class _Tree:
    """Tokens, each of which follows its parent and sees only its ancestors."""

    def __init__(self) -> None:
        self.tokens: list[int] = []
        self.parents: list[int] = []

    def grow(self, tokens: list[int], parent: int) -> list[int]:
        branch = list(range(len(self.tokens), len(self.tokens) + len(tokens)))
        self.tokens += tokens
        self.parents += [parent, *branch[:-1]]
        return branch

    def ancestors(self) -> Array:
        sees = np.eye(len(self.tokens), dtype=bool)
        for token, parent in enumerate(self.parents[1:], 1):
            sees[token] |= sees[parent]
        return sees
