"""Pictures side by side, each with a caption."""

from collections.abc import Sequence

from PIL import Image, ImageDraw, ImageFont, ImageOps

HEIGHT = 1024  # pixels, at the most
CAPTION = 0.11  # of a picture's width
INSET = 0.24  # of it


def fitted(image: Image.Image) -> Image.Image:
    """`image` at the size it has in a strip."""
    return ImageOps.contain(image, (2 * HEIGHT, HEIGHT)) if image.height > HEIGHT or image.width > 2 * HEIGHT else image


def with_inset(picture: Image.Image, product: Image.Image) -> Image.Image:
    """A copy, with the product photo in its corner."""
    picture, side = picture.copy(), round(INSET * picture.width)
    picture.paste(ImageOps.contain(product, (side, 2 * side)), (side // 10, side // 10))
    return picture


def strip(pictures: Sequence[Image.Image], captions: Sequence[tuple[str, str]], columns: int = 0) -> Image.Image:
    """Each caption is a title and a quieter line under it. All the pictures take the size of the first.

    They make one row, unless `columns` is given.
    """
    width, height = fitted(pictures[0]).size
    line, columns = max(CAPTION * min(width, height) / 2, 14), min(columns or len(pictures), len(pictures))
    row = height + round(2.8 * line)
    sheet = Image.new("RGB", (width * columns, row * -(-len(pictures) // columns)), "white")
    pen = ImageDraw.Draw(sheet)
    for place, (picture, (title, detail)) in enumerate(zip(pictures, captions, strict=True)):
        left, top = place % columns * width, place // columns * row
        sheet.paste(ImageOps.pad(picture, (width, height), color="white"), (left, top))
        middle, below = left + width / 2, top + height
        pen.text((middle, below + 0.9 * line), title, "#1c1c1e", ImageFont.load_default(0.9 * line), "mm")
        pen.text((middle, below + 1.95 * line), detail, "#6e6e73", ImageFont.load_default(0.72 * line), "mm")
    return sheet
