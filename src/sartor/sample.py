"""The rendered figure and tops that `sartor demo` uses. tools/sample makes them."""

from dataclasses import dataclass
from pathlib import Path

from PIL import Image, ImageOps

from sartor.fit import LENGTHS, Fit

FOLDER = Path(__file__).parent / "assets" / "sample"
PERSON = FOLDER / "person.jpg"
INSET = 0.24  # of the picture's width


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
        """`result` with the product photo in its corner."""
        picture, side = result.copy(), round(INSET * result.width)
        with Image.open(self.garment) as product:
            picture.paste(ImageOps.contain(product, (side, 2 * side)), (side // 10, side // 10))
        return picture


LOOKS = (
    Look("Breton", FOLDER / "breton.jpg", Fit()),
    Look("Lettered tee", FOLDER / "tee.jpg", Fit(hem=-0.25)),
    Look("Knit", FOLDER / "knit.jpg", Fit(sleeve=0.6, neck_depth=0.12)),
)
