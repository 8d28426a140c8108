"""HTML pages that stand alone: users' text is escaped, and pictures are inside them."""

import base64
import io
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from PIL import Image, ImageOps

from sartor.files import replacing

THUMBNAIL = (384, 512)  # pixels


def inline(image: Image.Image, size: tuple[int, int] = THUMBNAIL) -> str:
    """A small copy, as a data URL."""
    buffer = io.BytesIO()
    ImageOps.contain(image, size).save(buffer, "JPEG", quality=85)
    return "data:image/jpeg;base64," + base64.b64encode(buffer.getvalue()).decode()


def write_page(path: Path, template: str, **values: Any) -> None:
    pages = Environment(loader=PackageLoader("sartor", "assets/pages"), autoescape=True, undefined=StrictUndefined)
    with replacing(path) as draft:
        draft.write_text(pages.get_template(template).render(values), "utf-8", "replace")
