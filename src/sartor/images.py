"""The one place where photos are read: upright, 8-bit sRGB, whatever they were saved as."""

import hashlib
import io
import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import pi_heif
from PIL import Image, ImageCms, ImageOps, UnidentifiedImageError

from sartor.arrays import Array
from sartor.colour import Space
from sartor.errors import SartorError

MOST_MEGAPIXELS = 64  # of 2**20 pixels each, which admits cameras sold as 64 MP
MOST_MEGABYTES = 512  # of a file that is read into memory; 64 megapixels of 16-bit TIFF fit
LEAST_SIDE = 64  # pixels
FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "HEIF", "TIFF", "BMP", "GIF")
SUFFIXES = {".jpg", ".jpeg", ".png", ".webp", ".avif", ".heic", ".heif", ".tif", ".tiff", ".bmp", ".gif"}

pi_heif.register_heif_opener()


class NotAPicture(SartorError):
    pass


class PhotoTooLarge(SartorError):
    pass


@dataclass(frozen=True)
class PhotoFile:
    """A file's bytes: an upload, a download, or a photo on its way to another machine."""

    name: str  # how messages refer to it
    data: bytes = field(repr=False)

    @classmethod
    def read(cls, path: Path) -> "PhotoFile":
        with _reading(str(path)):
            if path.stat().st_size > MOST_MEGABYTES * 2**20:
                raise PhotoTooLarge(f"{path} is larger than {MOST_MEGABYTES} MB; save a smaller copy.")
            if not path.is_file():
                raise SartorError(f"{path} is not a file; check the path.")
            return cls(str(path), path.read_bytes())

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.data).hexdigest()


@dataclass(frozen=True)
class Photo:
    name: str  # how messages refer to it
    pixels: Array  # uint8 (height, width, 3); what is transparent shows white
    alpha: Array | None = None  # uint8, if any of it is transparent
    path: Path | None = None

    @cached_property
    def fingerprint(self) -> bytes:
        digest = hashlib.sha256(str(self.pixels.shape).encode())
        for plane in (self.pixels, self.alpha):
            if plane is not None:
                digest.update(np.ascontiguousarray(plane).data)
        return digest.digest()


Source = str | os.PathLike[str] | bytes | Image.Image | PhotoFile | Photo


def read_photo(source: Source, role: str) -> Photo:
    """`role` names a picture that has no file name in messages: "person", say."""
    if isinstance(source, Photo):
        return source
    if isinstance(source, bytes):
        source = PhotoFile(f"the {role} photo", source)
    if isinstance(source, PhotoFile):
        return _opened(io.BytesIO(source.data), source.name)
    if not isinstance(source, str | os.PathLike | Image.Image):
        raise SartorError(f"The {role} must be a path, a file's bytes or a PIL image, not {type(source).__name__}.")
    file = os.fsdecode(getattr(source, "filename", "") if isinstance(source, Image.Image) else source)
    name, path = file or f"the {role} photo", Path(file).absolute() if file else None
    with _reading(name):
        return replace(_decoded(source, name) if isinstance(source, Image.Image) else _opened(file, name), path=path)


def check_exist(*paths: Path | None) -> None:
    for path in filter(None, paths):
        with _reading(str(path)):
            path.stat()


def _opened(file: str | io.BytesIO, name: str) -> Photo:
    with _reading(name), warnings.catch_warnings(action="ignore"), Image.open(file, formats=FORMATS) as image:
        return _decoded(image, name)


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:
        if name.lower().startswith(("http:", "https:")):
            raise SartorError("A photo must be a file, not a URL; download it first.") from None
        raise SartorError(f"There is no file {name}; check the path.") from None
    except Image.DecompressionBombError:
        raise _too_large(name) from None
    except UnidentifiedImageError:
        raise NotAPicture(
            f"{name} is not a picture that Sartor reads; use JPEG, PNG, WebP, AVIF, HEIC or TIFF."
        ) from None
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError, ImageCms.PyCMSError) as error:
        cause = " ".join(str(getattr(error, "strerror", None) or error).split())
        raise SartorError(f"Could not read {name} ({cause}); use a whole, readable copy of the photo.") from error


def _too_large(name: str) -> SartorError:
    return PhotoTooLarge(f"{name} has more than {MOST_MEGAPIXELS} megapixels; save a smaller copy.")


def _decoded(image: Image.Image, name: str) -> Photo:
    if image.width * image.height > MOST_MEGAPIXELS * 2**20:
        raise _too_large(name)
    if min(image.size) < LEAST_SIDE:
        raise SartorError(f"{name} is only {image.width} x {image.height} pixels; use a larger photo.")
    space = Space.of(image, name)
    image = ImageOps.exif_transpose(image)
    if image.mode.startswith("I"):  # Pillow's own conversion clips 16-bit grey instead of scaling it
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    alpha = None
    if image.has_transparency_data:
        grey, image = image.mode in ("L", "LA"), image.convert("RGBA")
        alpha = image.getchannel("A")
        image = image.convert("L") if grey else image  # its profile is for grey
    image = space.in_srgb(image)
    if alpha is None or alpha.getextrema() == (255, 255):
        return Photo(name, np.asarray(image))
    return Photo(
        name, np.asarray(Image.composite(image, Image.new("RGB", image.size, "white"), alpha)), np.asarray(alpha)
    )
