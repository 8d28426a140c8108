"""The rendered figure and tops that `sartor demo` uses. tools/make_sample.py makes them."""

from dataclasses import dataclass
from pathlib import Path

from PIL import Image

from sartor.fit import LENGTHS, Fit
from sartor.strip import with_inset

FOLDER = Path(__file__).parent / "assets" / "sample"
PERSON = FOLDER / "person.jpg"


@dataclass(frozen=True)
class Look:
    title: str
    garment: Path
    fit: Fit

    @property
    def flags(self) -> str:
        flags = [
            f"--{name.replace('_', '-')} {value:g}"
            for name in LENGTHS
            if (value := getattr(self.fit, name)) is not None
        ]
        return " ".join(flags) or "its own fit"

    def beside(self, result: Image.Image) -> Image.Image:
        with Image.open(self.garment) as product:
            return with_inset(result, product)


LOOKS = (
    Look("Breton", FOLDER / "breton.jpg", Fit()),
    Look("Lettered tee", FOLDER / "tee.jpg", Fit(hem=-0.25)),
    Look("Knit", FOLDER / "knit.jpg", Fit(sleeve=0.6, neck_depth=0.12)),
)
