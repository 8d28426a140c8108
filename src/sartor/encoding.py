"""Pictures as a file's bytes, marked as `saving` marks them, for results that travel or must not touch the disk."""

import io
import json
from collections.abc import Mapping
from typing import Any
from xml.sax.saxutils import escape

from PIL import Image, PngImagePlugin

from sartor.errors import SartorError
from sartor.saving import DRAPED, GENERATED, OPTIONS, SOURCE_TYPES, XMP


def checked_suffix(kind: str) -> str:
    if (suffix := f".{kind.lower().lstrip('.')}") not in OPTIONS:
        raise SartorError(f"The format must be one of {', '.join(each[1:] for each in OPTIONS)}, not {kind!r}.")
    return suffix


def encoded(image: Image.Image, suffix: str, fit: Mapping[str, Any], generated: bool = False) -> bytes:
    """`fit` goes into the XMP as JSON."""
    xmp = XMP.format(source_type=SOURCE_TYPES + (GENERATED if generated else DRAPED), fit=escape(json.dumps(fit)))
    text, file = PngImagePlugin.PngInfo(), io.BytesIO()
    text.add_itxt("XML:com.adobe.xmp", xmp)
    try:
        image.save(file, Image.registered_extensions()[suffix], xmp=xmp.encode(), pnginfo=text, **OPTIONS[suffix])
    except (ValueError, OSError, RuntimeError) as error:
        raise SartorError(f"Could not make a {suffix} file ({error}); choose another format.") from error
    return file.getvalue()
