"""Sizes on rendered figures of known height, passed in as photos: `python -m benchmarks.true_size [COUNT]`."""

import sys

import numpy as np
from PIL import Image

from sartor import Build, Size, Tailor
from sartor.body.posed import Body
from sartor.sample import FOLDER
from sartor.sizes.tape import OVER_CHEST, Tape
from sartor.skeleton import SIDES, Skeleton
from tools.figures.standing import GREEN, green_garment, is_green, standing_figure

ROWS = 800
MID_THIGH = 1.45  # the level on the body at which a cropped photo ends


def green_top() -> Image.Image:
    pixels = np.array(Image.open(FOLDER / "knit.jpg"))
    pixels[np.abs(pixels.astype(int) - pixels[0, 0]).max(-1) > 10] = GREEN
    return Image.fromarray(pixels)


def pixels_per_cm(body: Body, height: float) -> float:
    return body.scale * float(np.ptp(body.rest[:, 1])) / height


def drawn_length(picture: Image.Image, body: Body, height: float) -> float:
    """In centimetres, from the true base of the neck to the green edge below each true hip, and over the chest."""
    cloth = is_green(picture)
    hem = np.mean([np.flatnonzero(cloth[:, round(body.marks[f"{side}_hip"][0])])[-1] + 0.5 for side in SIDES])
    return float(hem - body.marks["neck"][1]) / pixels_per_cm(body, height) + OVER_CHEST * height


def main(count: int) -> None:
    tailor, top, dress = Tailor(), green_top(), green_garment("dress")
    errors: dict[str, list[float]] = {}
    for seed in range(count):
        rng = np.random.default_rng(seed)
        (photo, body), height = standing_figure(rng, ROWS), float(rng.uniform(155, 192))
        cropped = photo.crop((0, 0, photo.width, round(body.shift[1] + MID_THIGH * body.scale)))
        build, joints = Build(height), Skeleton({name: mark[:2] for name, mark in body.marks.items()})
        for name, person, garment, category, length in (
            ("top's hem, head to foot", photo, top, "top", rng.uniform(55, 74)),
            ("dress's hem, head to foot", photo, dress, "dress", rng.uniform(90, 112)),
            ("top's hem, cropped at the thighs", cropped, top, "top", rng.uniform(55, 68)),
        ):
            size = Size("M", length=float(length), chest=110)
            result = tailor.try_on(person, garment, category=category, size=size, build=build)
            errors.setdefault(name, []).append(drawn_length(result.image, body, height) - length)
            if result.size and category == "top":
                ease, true = result.size.ease["chest"], 110 - Tape(body, joints, (ROWS, ROWS), build).girth("chest")
                errors.setdefault(name.replace("top's hem", "chest ease"), []).append(
                    (ease.least + ease.most) / 2 - true
                )
    print(f"{count} figures, in cm: mean error, bias, largest, and the share within 2")
    for name, values in errors.items():
        sizes = np.abs(values)
        print(f"{name:36}{sizes.mean():5.1f}{np.mean(values):+6.1f}{sizes.max():6.1f}{(sizes <= 2).mean():6.0%}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 20)
