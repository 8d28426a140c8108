"""The default statistics, from the street photos of tops: `python -m tools.street_statistics STREET FILE`."""

import sys
from collections.abc import Iterator
from pathlib import Path

from sartor.files import write_json
from sartor.measure import Scene, measure_all
from sartor.perception.person import REGION
from sartor.perception.seeing import with_hips_lifted
from sartor.statistics import Statistics
from tools.heads.street import training_photos

NOT_TOPS = {"cape", "coat", "dress", "romper", "scarf", "suit"}


def measured(street: Path) -> Iterator[dict[str, float | None]]:
    for photo in training_photos(street):
        if photo.labelled and not photo.worn() & NOT_TOPS:
            labels = photo.regions()
            scene = Scene({name: labels == index for name, index in REGION.items()}, with_hips_lifted(photo.skeleton))
            yield {name: each.value for name, each in measure_all(scene).items()}


if __name__ == "__main__":
    write_json(Path(sys.argv[2]), Statistics.of(measured(Path(sys.argv[1]))).as_dict())
