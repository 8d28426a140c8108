"""HTML pages that need no other host. Users' text is escaped."""

import base64
import io
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from PIL import Image, ImageOps

from sartor.files import replacing

THUMBNAIL = (384, 512)  # pixels
PAGES = Environment(loader=PackageLoader("sartor", "assets/pages"), autoescape=True, undefined=StrictUndefined)


def inline(image: Image.Image, size: tuple[int, int] = THUMBNAIL) -> str:
    """A small copy, as a data URL."""
    buffer = io.BytesIO()
    ImageOps.contain(image, size).save(buffer, "JPEG", quality=85)
    return data_url(buffer.getvalue(), "jpeg")


def data_url(picture: bytes, kind: str) -> str:
    return f"data:image/{kind};base64,{base64.b64encode(picture).decode()}"


def write_page(path: Path, template: str, **values: Any) -> None:
    with replacing(path) as draft, draft.open("w", encoding="utf-8", errors="replace") as file:
        file.writelines(PAGES.get_template(template).generate(values))
