from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageCms

from sartor import SartorError
from sartor.images import read_photo
from sartor.sample import PERSON

FORMATS = Path(__file__).parents[2] / "shared/data/formats"
needs_real_files = pytest.mark.skipif(not FORMATS.is_dir(), reason="needs the shared photos")


@pytest.fixture
def photo():
    return Image.open(PERSON).resize((192, 256))


def difference(read, photo):
    return np.abs(read.pixels - np.asarray(photo).astype(int)).mean()


@pytest.mark.parametrize(
    ("name", "mode", "options"),
    [
        ("a.jpg", "CMYK", {"quality": 95}),
        ("été (1).JPEG", "RGB", {"progressive": True, "quality": 95}),
        ("webp.jpg", "RGB", {"format": "WEBP", "quality": 95}),
        ("a.avif", "RGB", {"quality": 90}),
        ("a.png", "RGBA", {}),
        ("a.tif", "RGB", {"icc_profile": ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()}),
    ],
)
def test_every_form_reads_alike(photo, tmp_path, name, mode, options):
    photo.convert(mode).save(tmp_path / name, **options)
    read = read_photo(tmp_path / name, "person")
    assert difference(read, photo) < 2
    assert read.alpha is None


@pytest.mark.parametrize("opened", [False, True])
def test_a_sideways_photo_is_turned_upright(photo, tmp_path, opened):
    exif = Image.Exif()
    exif[0x0112] = 6
    photo.rotate(90, expand=True).save(path := tmp_path / "a.jpg", exif=exif, quality=95)
    assert difference(read_photo(Image.open(path) if opened else path, "person"), photo) < 2


def test_sixteen_bits_are_scaled_not_clipped(photo, tmp_path):
    grey = photo.convert("L")
    Image.fromarray(np.asarray(grey).astype(np.uint16) * 257).save(tmp_path / "a.png")
    assert difference(read_photo(tmp_path / "a.png", "person"), grey.convert("RGB")) == 0


def test_what_is_transparent_shows_white():
    read = read_photo(Image.new("RGBA", (80, 80)), "garment")
    assert (read.pixels == 255).all()
    assert (read.alpha == 0).all()


@pytest.mark.parametrize(
    ("write", "told"),
    [
        (lambda path: None, "no file"),
        (lambda path: path.touch(), "not a picture"),
        (lambda path: path.mkdir(), "Could not read"),
        (lambda path: path.write_text("<html>"), "not a picture"),
        (lambda path: path.write_bytes(PERSON.read_bytes()[:9000]), "truncated"),
        (lambda path: Image.new("1", (9000, 9000)).save(path), "64 megapixels"),
        (lambda path: Image.new("1", (20000, 20000)).save(path), "64 megapixels"),
        (lambda path: Image.new("RGB", (900, 8)).save(path), "only 900 x 8"),
    ],
)
def test_a_bad_file_is_refused_by_name(tmp_path, write, told):
    write(tmp_path / "mine.png")
    with pytest.raises(SartorError, match=told) as error:
        read_photo(tmp_path / "mine.png", "person")
    assert "mine.png" in str(error.value)


@needs_real_files
def test_all_eight_exif_orientations_agree():
    first, *others = (read_photo(path, "person") for path in sorted(FORMATS.glob("exif/*")))
    assert max(difference(other, first.pixels) for other in others) < 3


@needs_real_files
@pytest.mark.parametrize(
    "name", ["IMG_5195.HEIC", "fox.profile0.10bpc.yuv420.avif", "Channel_digital_image_CMYK_color.jpg"]
)
def test_real_files_open(name):
    pixels = read_photo(FORMATS / name, "person").pixels
    assert pixels.dtype == np.uint8
    assert pixels.std() > 20


@needs_real_files
def test_a_wide_gamut_profile_is_applied():
    path = FORMATS / "P3-sRGB-color-bars.jpg"
    assert difference(read_photo(path, "garment"), Image.open(path)) > 3
