"""Write pictures: whole or not at all, marked as composites, and with none of the input's metadata."""

import io
import json
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any
from xml.sax.saxutils import escape

from PIL import Image, PngImagePlugin

from sartor.colour import srgb_profile
from sartor.errors import SartorError
from sartor.files import write_bytes

JPEG: dict[str, Any] = {"quality": 95, "subsampling": 0}
OPTIONS: dict[str, dict[str, Any]] = {
    ".jpg": JPEG,
    ".jpeg": JPEG,
    ".png": {"compress_level": 3},
    ".webp": {"quality": 95},
    ".avif": {"quality": 90, "subsampling": "4:4:4"},
}
# IPTC's terms for a mix of elements, and for a photo that a generative model has inpainted.
SOURCE_TYPES = "http://cv.iptc.org/newscodes/digitalsourcetype/"
DRAPED, GENERATED = "composite", "compositeWithTrainedAlgorithmicMedia"
XMP = """<?xpacket begin="\ufeff" id="W5M0MpCehiHzreSzNTczkc9d"?>
<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description rdf:about="" xmlns:xmp="http://ns.adobe.com/xap/1.0/" xmlns:sartor="urn:sartor:xmp:1/"
 xmlns:Iptc4xmpExt="http://iptc.org/std/Iptc4xmpExt/2008-02-29/">
<xmp:CreatorTool>Sartor</xmp:CreatorTool>
<Iptc4xmpExt:DigitalSourceType>{source_type}</Iptc4xmpExt:DigitalSourceType>
<sartor:Fit>{fit}</sartor:Fit>
</rdf:Description></rdf:RDF></x:xmpmeta>
<?xpacket end="w"?>"""


def check_output(path: Path, inputs: Iterable[Path] = ()) -> None:
    if path.suffix.lower() not in OPTIONS:
        raise SartorError(f"Cannot write {path}; end its name with one of {', '.join(OPTIONS)}.")
    if not os.path.isdir(path.parent) or os.path.isdir(path):  # noqa: PTH112 - Path raises on a name that is too long
        raise SartorError(f"Cannot write {path}; name a file in a folder that exists.")
    for source in inputs:
        if all(map(os.path.exists, (path, source))) and path.samefile(source):
            raise SartorError(f"{path} is one of the input photos, which Sartor never replaces; choose another name.")


def checked_suffix(kind: str) -> str:
    if (suffix := f".{kind.lower().lstrip('.')}") not in OPTIONS:
        raise SartorError(f"The format must be one of {', '.join(each[1:] for each in OPTIONS)}, not {kind!r}.")
    return suffix


def encoded(image: Image.Image, suffix: str, fit: Mapping[str, Any], generated: bool = False) -> bytes:
    """`fit` goes into the XMP as JSON."""
    xmp = XMP.format(source_type=SOURCE_TYPES + (GENERATED if generated else DRAPED), fit=escape(json.dumps(fit)))
    text, file = PngImagePlugin.PngInfo(), io.BytesIO()
    text.add_itxt("XML:com.adobe.xmp", xmp)
    marks = {"xmp": xmp.encode(), "pnginfo": text, "icc_profile": srgb_profile()}
    try:
        image.save(file, Image.registered_extensions()[suffix], **marks, **OPTIONS[suffix])
    except (ValueError, OSError, RuntimeError) as error:
        raise SartorError(f"Could not make a {suffix} file ({error}); choose another format.") from error
    return file.getvalue()


def save_picture(
    image: Image.Image, path: Path, fit: Mapping[str, Any], inputs: Iterable[Path] = (), generated: bool = False
) -> None:
    check_output(path, inputs)
    write_bytes(path, encoded(image, path.suffix.lower(), fit, generated))


def save_plain(image: Image.Image, path: Path) -> None:
    """A set's or a cache's own JPEG or PNG. Writing to a file itself, Pillow can miss that the disk cut it short."""
    file = io.BytesIO()
    image.save(file, Image.registered_extensions()[path.suffix], **(JPEG if path.suffix == ".jpg" else {}))
    write_bytes(path, file.getvalue())
