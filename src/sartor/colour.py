"""Any photo's colours as sRGB, however its file describes them."""

import io
import re
import struct
from dataclasses import dataclass
from functools import cache
from itertools import product

import numpy as np
from PIL import Image, ImageChops, ImageCms, ImageFilter

from sartor.arrays import Array, as_bytes
from sartor.errors import SartorError

# White, red, green and blue as CIE x and y, by their number in ITU-T H.273.
D65 = (0.3127, 0.329)
SRGB = (*D65, 0.64, 0.33, 0.3, 0.6, 0.15, 0.06)
PRIMARIES = {9: (*D65, 0.708, 0.292, 0.17, 0.797, 0.131, 0.046), 12: (*D65, 0.68, 0.32, 0.265, 0.69, 0.15, 0.06)}
GAMMAS, HDR = {5: 2.8, 8: 1.0}, (16, 18)  # its transfer curves; viewers show the others as sRGB's
CODES = {"PNG": (rb"\0\0\0\x04cICP(..)", "BB"), "AVIF": (rb"colrnclx(....)", ">HH")}  # which Pillow does not give
HEAD = 2**16  # bytes of a file that hold them
ROWS = 256  # converted at a time

# Solid inks on coated paper, by whether there is yellow, magenta and cyan; and black alone.
OVERPRINTS = np.frombuffer(bytes.fromhex("ffffff 00aeef ec008c 2e3192 fff200 00a651 ed1c24 363639"), np.uint8)
BLACK_INK = (0x23, 0x1F, 0x20)
SOME_INK, SEPARATED = 24, 0.001  # of 255; and the share of pixels with that much of all four


@dataclass(frozen=True)
class Space:
    profile: bytes | None = None  # ICC, which wins over the rest
    primaries: tuple[float, ...] = SRGB
    gamma: float | None = None  # None for sRGB's curve

    @classmethod
    def of(cls, image: Image.Image, name: str) -> "Space":
        """Call it before the image is loaded, which closes its file."""
        if profile := image.info.get("icc_profile"):
            return cls(profile)
        if codes := _codes(image):
            if codes[1] in HDR:
                raise SartorError(f"{name} is an HDR photo; save an SDR copy, such as a JPEG.")
            return cls(None, PRIMARIES.get(codes[0], SRGB), GAMMAS.get(codes[1]))
        if image.format != "PNG" or "srgb" in image.info or not image.info.get("gamma"):
            return cls()
        gamma, primaries = 1 / image.info["gamma"], image.info.get("chromaticity", SRGB)
        # Many programs write sRGB in this way.
        usual = np.allclose(primaries, SRGB, atol=0.002) or min(primaries[1::2]) <= 0
        return cls(None, SRGB if usual else primaries, None if usual and abs(gamma - 2.2) < 0.05 else gamma)

    def in_srgb(self, image: Image.Image) -> Image.Image:
        if self.profile:
            source = ImageCms.ImageCmsProfile(io.BytesIO(self.profile))
            mode = {"CMYK": "CMYK", "GRAY": "L"}.get(source.profile.xcolor_space.strip(), "RGB")
            # Converting a picture's mode leaves its old profile attached, which then describes nothing.
            if mode == image.mode or (mode == "RGB" and image.mode != "CMYK"):
                srgb = ImageCms.createProfile("sRGB")
                converted = ImageCms.profileToProfile(image.convert(mode), source, srgb, outputMode="RGB")
                assert converted is not None
                return converted
        if image.mode == "CMYK" and _is_separated(image):
            return _printed(image)
        if (self.primaries, self.gamma) == (SRGB, None):
            return image.convert("RGB")
        return Image.fromarray(self._converted(np.array(image.convert("RGB"))))

    def _converted(self, pixels: Array) -> Array:
        levels = np.linspace(0, 1, 256, dtype=np.float32)
        srgb = np.where(levels < 0.04045, levels / 12.92, ((levels + 0.055) / 1.055) ** 2.4)
        light = levels**self.gamma if self.gamma else srgb
        matrix = np.linalg.solve(_to_xyz(SRGB), _to_xyz(self.primaries)).T.astype(np.float32)
        for top in range(0, len(pixels), ROWS):
            linear = np.maximum(light[pixels[top : top + ROWS]] @ matrix, 0)
            encoded = np.where(linear < 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)
            pixels[top : top + ROWS] = as_bytes(encoded)
        return pixels


@cache
def srgb_profile() -> bytes:
    """With a fixed date in its header, so that one picture always gives the same file."""
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    return profile[:24] + struct.pack(">6H", 2000, 1, 1, 0, 0, 0) + profile[36:]


def _codes(image: Image.Image) -> tuple[int, ...] | None:
    """The numbers of its primaries and its transfer curve."""
    if nclx := image.info.get("nclx_profile"):
        return nclx["color_primaries"], nclx["transfer_characteristics"]
    if image.format not in CODES or not (file := getattr(image, "fp", None)):
        return None
    (pattern, layout), place = CODES[image.format], file.tell()
    file.seek(0)
    found = re.search(pattern, file.read(HEAD), re.DOTALL)
    file.seek(place)
    return struct.unpack(layout, found[1]) if found else None


def _to_xyz(primaries: tuple[float, ...]) -> Array:
    """From linear RGB, in units of the space's own white."""
    x, y = np.reshape(primaries, (4, 2)).T
    xyz = np.array([x, y, 1 - x - y])
    colours = xyz[:, 1:] / xyz[:, :1]
    return colours * np.linalg.solve(colours, np.ones(3))


def _is_separated(image: Image.Image) -> bool:
    """For a press. CMYK that was made by inverting RGB never has all four inks in one place."""
    inks = np.asarray(image.resize((128, 128), Image.Resampling.NEAREST))
    return bool((inks.min(-1) > SOME_INK).mean() > SEPARATED)


def _printed(image: Image.Image) -> Image.Image:
    """Neugebauer's model of halftones: a blend of the solid overprints."""
    *colours, black = image.split()
    table = ImageFilter.Color3DLUT(2, (OVERPRINTS / 255).tolist())
    shade = [round(255 + (ink - 255) * level / 255) for ink, level in product(BLACK_INK, range(256))]
    return ImageChops.multiply(Image.merge("RGB", colours).filter(table), black.convert("RGB").point(shade))
