import json
from xml.etree import ElementTree

import pytest
from PIL import Image
from stand_ins import Painter, swatch

from sartor import SartorError
from sartor.saving import OPTIONS, save_picture

PICTURE = Image.new("RGB", (80, 60), "teal")


@pytest.mark.parametrize("suffix", OPTIONS)
def test_a_picture_carries_its_source_type_and_fit(tmp_path, suffix):
    save_picture(PICTURE, tmp_path / f"out{suffix}", {"note": "<&>"})
    with Image.open(tmp_path / f"out{suffix}") as saved:
        xmp = ElementTree.fromstring(saved.info["xmp"])
        assert not saved.getexif()
    assert (
        xmp.findtext(".//{http://iptc.org/std/Iptc4xmpExt/2008-02-29/}DigitalSourceType")
        == "http://cv.iptc.org/newscodes/digitalsourcetype/composite"
    )
    assert json.loads(xmp.findtext(".//{urn:sartor:xmp:1/}Fit")) == {"note": "<&>"}


@pytest.mark.parametrize("link", ["symlink_to", "hardlink_to"])
def test_an_input_is_never_replaced_under_any_name(tmp_path, link):
    (photo := tmp_path / "me.jpg").write_bytes(b"mine")
    getattr(tmp_path / "other.jpg", link)(photo)
    with pytest.raises(SartorError, match="input"):
        save_picture(PICTURE, tmp_path / "other.jpg", {}, [photo])
    assert photo.read_bytes() == b"mine"


def test_a_failed_write_leaves_the_old_picture_and_no_scraps(tmp_path):
    (path := tmp_path / "out.jpg").write_bytes(b"old")
    with pytest.raises(SartorError, match=r"\.jpg file"):
        save_picture(PICTURE.convert("RGBA"), path, {})
    assert [(each.name, each.read_bytes()) for each in tmp_path.iterdir()] == [("out.jpg", b"old")]


@pytest.mark.parametrize("name", ["out.txt", "missing/out.jpg", "a" * 300 + ".jpg"])
def test_an_impossible_output_is_refused(tmp_path, name):
    with pytest.raises(SartorError, match="write"):
        save_picture(PICTURE, tmp_path / name, {})


def test_a_result_gives_the_bytes_that_it_would_save(tmp_path):
    result = Painter().try_on(swatch("red"), swatch("blue"))
    result.save(tmp_path / "out.png")
    assert result.to_bytes("png") == (tmp_path / "out.png").read_bytes()
