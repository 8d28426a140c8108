"""The report's 16 questions (Table 1) with their allowed answers, as a one-hot vector and as a prompt."""

import random
import re
import tomllib
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from importlib.resources import files
from typing import Any

from sartor.errors import SartorError

Labels = Mapping[str, str]  # an answer's name for each question's
TYPE = "type"
PROMPT_LABELS = 5


@dataclass(frozen=True)
class Question:
    text: str
    answers: dict[str, str]  # the phrase for each answer's name


def _plain(text: object) -> str:
    return re.sub(r"[\W_]+", "-", str(text).lower()).strip("-")


@dataclass(frozen=True)
class Vocabulary:
    version: int
    questions: dict[str, Question]

    @classmethod
    def from_dict(cls, stored: Mapping[str, Any]) -> "Vocabulary":
        return cls(stored["version"], {name: Question(**each) for name, each in stored["questions"].items()})

    def as_dict(self) -> dict[str, Any]:
        return asdict(self)

    def checked(self, labels: Labels) -> dict[str, str]:
        """`labels` by their proper names. An answer may be given by its phrase, in any letter case."""
        if not isinstance(labels, Mapping):
            raise SartorError(f"labels must map questions to answers, as in {{'tuck': 'in'}}, not {labels!r}.")
        checked = {}
        for asked, answer in labels.items():
            name = _plain(asked).replace("-", "_")
            if name not in self.questions:
                raise SartorError(f"There is no label {asked!r}; use one of {', '.join(self.questions)}.")
            answers = self.questions[name].answers
            known = {_plain(text): key for key, phrase in answers.items() for text in (phrase, key)}
            if _plain(answer) not in known:
                raise SartorError(f"The label {name} must be one of {', '.join(answers)}, not {answer!r}.")
            checked[name] = known[_plain(answer)]
        return checked

    def one_hot(self, labels: Labels) -> list[float]:
        """A question without an answer is all zeros."""
        return [float(labels.get(name) == key) for name, each in self.questions.items() for key in each.answers]

    def prompt(self, labels: Labels, rng: random.Random | None = None) -> str:
        """The garment's type, then five labels at random as in the report's training; without `rng`, all of them."""
        names = [name for name in self.questions if name in labels and name != TYPE]
        if rng:
            names = rng.sample(names, min(PROMPT_LABELS, len(names)))
        names = [TYPE] * (TYPE in labels) + names
        return ", ".join(self.questions[name].answers[labels[name]].lower() for name in names)


VOCABULARY = Vocabulary.from_dict(tomllib.loads((files("sartor") / "assets/vocabulary.toml").read_text("utf-8")))
