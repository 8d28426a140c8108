"""Read the products of a folder, a plain CSV file, a Shopify export or a Google Merchant feed."""

import math
import re
import unicodedata
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import groupby
from pathlib import Path
from xml.etree.ElementTree import ParseError, iterparse

from sartor.catalogue import columns, sizing
from sartor.catalogue.store import HEADER
from sartor.errors import SartorError
from sartor.images import SUFFIXES
from sartor.sizes.chart import EMPTY
from sartor.spreadsheet import SURPLUS, check_file_size, plain_header, read_rows

OPTIONS = ("option1", "option2", "option3")  # what tells Shopify's variants apart
COLUMNS = {
    "sku": ("sku", "variant sku"),
    "id": ("id", "g id"),
    "handle": ("handle", "url handle"),
    "image": ("image", "image src", "product image url", "image url"),
    "image_link": ("image link", "g image link"),
    "variant_image": ("variant image", "variant image url"),
    "position": ("image position",),
    **{name: (f"{name} value",) for name in OPTIONS},
    SURPLUS: (),
    **columns.COLUMNS,
    **sizing.COLUMNS,
}
SKUS, IMAGES = ("sku", "handle", "id"), ("variant_image", "image", "image_link")  # the first that is filled counts

Rows = Mapping[int, Mapping[str, str]]


@dataclass(frozen=True, slots=True)
class Product:
    row: int  # as a spreadsheet numbers it; of a folder or an XML feed, its place there
    sku: str
    image: str  # a URL, or a path relative to the feed
    cells: Mapping[str, str] = field(default_factory=dict)  # of the fit, and the category
    size: str = ""  # its name, if the row has figures
    figures: Mapping[str, str] = field(default_factory=dict)  # of that size
    fault: str | None = None  # why it cannot be drawn, if the feed shows that


def read_feed(feed: Path, people: Collection[Path] = ()) -> list[Product]:
    """In a folder, the photos of `people` are no products."""
    if feed.is_dir():
        products = list(_photos(feed, {person.resolve() for person in people}))
    elif feed.suffix.lower() in (".xml", ".rss", ".atom"):
        products = [_product(number, row) for number, row in _items(feed)]
    else:
        products = list(_variants(read_rows(feed, COLUMNS, (SKUS, ("image", *IMAGES)))))
    if not products:
        raise SartorError(f"Found no products in {feed}; give a folder of photos, or a feed with a row for each.")
    return products


def _photos(folder: Path, people: Collection[Path]) -> Iterator[Product]:
    earlier_runs = {header.parent for header in folder.rglob(HEADER)}
    found = [
        path.relative_to(folder)
        for path in sorted(folder.rglob("*"))
        if path.suffix.lower() in SUFFIXES and earlier_runs.isdisjoint(path.parents) and path.resolve() not in people
    ]
    for number, path in enumerate((path for path in found if not any(part[0] == "." for part in path.parts)), 1):
        yield Product(number, path.with_suffix("").as_posix(), path.as_posix())


def _items(feed: Path) -> Iterator[tuple[int, dict[str, str]]]:
    """Google's RSS 2.0 items or Atom entries. Of two tags with one name, that in its namespace counts."""
    name_of = {header: name for name, headers in COLUMNS.items() for header in headers}
    try:
        check_file_size(feed)
        items = (each for _, each in iterparse(feed) if each.tag.rpartition("}")[2] in ("item", "entry"))
        for number, item in enumerate(items, 1):
            tags = sorted(item, key=lambda each: "base.google.com" in each.tag)
            cells = {plain_header(each.tag.rpartition("}")[2]): (each.text or "").strip() for each in tags}
            yield number, {name_of[header]: text for header, text in cells.items() if header in name_of}
            item.clear()
    except (ParseError, OSError, ValueError, LookupError) as error:
        raise SartorError(f"Could not read {feed} as XML ({error}).") from error


def _variants(rows: Rows) -> Iterator[Product]:
    """Shopify's rows with one handle are a product's variants and further images. Any other row stands alone."""
    listings: dict[str | int, dict[int, Mapping[str, str]]] = {}
    for number, row in rows.items():
        handle = unicodedata.normalize("NFKC", row.get("handle", "")).casefold()
        listings.setdefault(handle or number, {})[number] = row
    for listing in listings.values():
        first = next(iter(listing.values()))
        cover = min(listing.values(), key=lambda row: (not row.get("image"), _position(row))).get("image", "")
        shared = _product(0, first).cells
        variants = [
            _product(number, {**shared, **{name: text for name, text in row.items() if text}, "image": cover})
            for number, row in listing.items()
            if row is first or row.get("sku") or row.get(OPTIONS[0])
        ]
        # Variants with no SKU of their own go by the handle, and are often the same picture.
        yield from (next(same) for _, same in groupby(variants, lambda each: replace(each, row=0)))


def _position(row: Mapping[str, str]) -> float:
    try:
        return float(row.get("position", "").replace(",", "."))
    except ValueError:
        return math.inf


def _product(number: int, row: Mapping[str, str]) -> Product:
    sku, image = (next(filter(None, map(row.get, names)), "") for names in (SKUS, IMAGES))
    sku = re.sub(r"^'(?=\d)", "", sku)  # Shopify's guard against a spreadsheet dropping leading zeros
    fault = None
    if row.get(SURPLUS):
        fault = f"Row {number} has more cells than the header; put quotes round any cell that holds a comma."
    elif not (sku and image):
        fault = f"Row {number} has no {'image' if sku else 'SKU'}."
    figures = sizing.figures_of(row)
    cells = {
        name: row[name] for name in columns.COLUMNS if row.get(name, "").lower() not in EMPTY and name not in figures
    }
    size = row.get("size") or " / ".join(filter(None, map(row.get, OPTIONS)))
    return Product(number, sku, image, cells, size if figures else "", figures, fault)
