import io
import struct
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageCms, PngImagePlugin

from sartor import SartorError
from sartor.images import read_photo
from sartor.saving import OPTIONS, encoded

FORMATS = Path(__file__).parents[2] / "shared/data/formats"
needs_real_files = pytest.mark.skipif(not FORMATS.is_dir(), reason="needs the shared photos")
SWATCH = Image.new("RGB", (64, 64), (180, 90, 60))
FROM_P3 = (193, 83, 51)  # as Chromium shows it


def saved(image, kind, **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def png(**chunks):
    info = PngImagePlugin.PngInfo()
    for name, data in chunks.items():
        info.add(name.encode(), data)
    return saved(SWATCH, "PNG", pnginfo=info)


def avif(primaries, curve):
    head, mark, rest = saved(SWATCH, "AVIF", quality=100).partition(b"nclx")
    return head + mark + struct.pack(">HH", primaries, curve) + rest[4:]


def shown(file):
    return read_photo(file, "garment").pixels.astype(int)


@pytest.mark.parametrize(
    ("file", "colour"),
    [
        (png(cICP=bytes([12, 13, 0, 1])), FROM_P3),
        (avif(12, 13), FROM_P3),
        (avif(1, 13), (180, 90, 60)),
        (png(gAMA=struct.pack(">I", 45455)), (180, 90, 60)),
        (png(gAMA=struct.pack(">I", 100000)), (219, 160, 133)),
    ],
    ids=["P3 PNG", "P3 AVIF", "sRGB AVIF", "usual gamma", "linear"],
)
def test_a_space_that_is_named_without_a_profile_is_honoured(file, colour):
    assert shown(file)[0, 0] == pytest.approx(colour, abs=2)


def test_hdr_is_refused():
    with pytest.raises(SartorError, match="HDR"):
        shown(avif(9, 16))


@needs_real_files
def test_a_p3_profile_gives_the_same_colour():
    file = saved(SWATCH, "PNG", icc_profile=Image.open(FORMATS / "p3.png").info["icc_profile"])
    assert shown(file)[0, 0] == pytest.approx(FROM_P3, abs=1)


@needs_real_files
def test_press_cmyk_looks_much_the_same_without_its_profile():
    tagged, bare = (shown(FORMATS / f"Channel_digital_image_CMYK_color{end}.jpg") for end in ("", "_no_profile"))
    assert np.abs(tagged - bare).mean() < 7


@pytest.mark.parametrize("suffix", OPTIONS)
def test_an_output_says_that_it_is_srgb_with_no_date_of_today(suffix):
    profile = Image.open(io.BytesIO(encoded(SWATCH, suffix, {}))).info["icc_profile"]
    assert "sRGB" in ImageCms.getProfileDescription(io.BytesIO(profile))
    assert struct.unpack_from(">H", profile, 24) == (2000,)
