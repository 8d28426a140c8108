"""Ask a labeller about every photo that has no answer yet, and keep each answer as it comes."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from PIL import Image

from sartor.dataset.overview import upper_body
from sartor.dataset.store import HEADER, PreparedSet
from sartor.files import claimed
from sartor.vocabulary import VOCABULARY, Labels
from sartor.work import for_each


@dataclass(frozen=True)
class Answer:
    labels: Labels | None = None
    problem: str | None = None  # why there are none
    settled: bool = True  # False if nothing was answered or paid for, so that the next run asks again


class Labeller(Protocol):
    name: str
    workers: int

    def answer(self, photo: Image.Image) -> Answer: ...


@dataclass(frozen=True)
class Outcome:
    labelled: int  # pairs of the whole set
    asked: int  # photos in this run
    problems: dict[str, int]  # how many pairs have no labels for each reason


def label(
    folder: Path,
    labeller: Labeller,
    retry: bool = False,
    replace: bool = False,
    before: Callable[[int], None] | None = None,
) -> Outcome:
    """`retry` asks again where there was no usable answer, and `replace` where another model gave it.

    `before` is told how many photos will be asked.
    """
    PreparedSet(folder)
    with claimed(folder, HEADER):
        prepared = PreparedSet(folder)
        answers, digests = prepared.answers, {key: entry["digest"] for key, entry in prepared.manifest.items()}
        waiting = {
            digest: key
            for key, digest in digests.items()
            if digest not in answers
            or (retry and not answers[digest]["labels"])
            or (replace and labeller.name not in (answers[digest]["by"], answers[digest].get("refused_by")))
        }
        if before and waiting:
            before(len(waiting))
        unsettled: dict[str, str | None] = {}

        def ask(digest: str) -> None:
            worn = prepared.worn(waiting[digest])
            answer = labeller.answer(upper_body(Image.fromarray(worn.pixels), worn))
            if not answer.settled:
                unsettled[digest] = answer.problem
                return
            if not answer.labels and answers.get(digest, {}).get("labels"):
                answers.add(answers[digest] | {"refused_by": labeller.name})  # what another model said stands
                return
            source = {"id": digest, "pair": waiting[digest], "by": labeller.name, "vocabulary": VOCABULARY.version}
            answers.add(source | {"labels": answer.labels, "problem": answer.problem})

        for_each(ask, waiting, "Labelling", labeller.workers)
        problems = Counter(unsettled.get(digest) or answers[digest].get("problem") for digest in digests.values())
        return Outcome(
            problems.pop(None, 0), len(waiting), {str(problem): count for problem, count in problems.items()}
        )
