"""A run's table and its gallery page. Both are written a picture at a time."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from sartor.catalogue.doubts import worst_doubt
from sartor.catalogue.plan import ERROR, OK, PENDING, Picture
from sartor.catalogue.store import Store
from sartor.fit import NUMBERS, STYLES
from sartor.pages import write_page
from sartor.size_notes import NOTES
from sartor.spreadsheet import write_rows

RESULTS, GALLERY = "results.csv", "index.html"
PARTS = ("asked", "own", "achieved")
MEASURED = [name for name in NUMBERS if name not in STYLES and f"{name}_left" not in NUMBERS]
HEADER = (
    *("row", "sku", "person", "status", "error", "output", "doubt", "category", "altered"),
    *(f"{name}_{part}" for name in MEASURED for part in PARTS),
    *(f"{name}_asked" for name in STYLES),
    "size",
    *(f"size_{name}" for name in ("verdict", *NOTES)),
)


def write_summary(store: Store, title: str, pictures: Sequence[Picture]) -> int:
    """Gives the number of doubtful pictures."""
    write_rows(store.folder / RESULTS, HEADER, (_row(store, picture) for picture in pictures))
    doubts = {each.id: worst_doubt(store.done[each.id]["result"]) for each in pictures if each.status == OK}
    drawn = [each for each in pictures if each.id in doubts]
    doubtful = sorted((each for each in drawn if doubts[each.id].matters), key=lambda each: -doubts[each.id].weight)
    write_page(
        store.folder / GALLERY,
        "gallery.html",
        title=title,
        doubtful=doubtful,
        sound=[each for each in drawn if not doubts[each.id].matters],
        failed=[each for each in pictures if each.status == ERROR],
        pending=sum(each.status == PENDING for each in pictures),
        row=lambda picture: _row(store, picture),
    )
    return len(doubtful)


def _row(store: Store, picture: Picture) -> dict[str, Any]:
    product = picture.product
    row = {"row": product.row, "sku": product.sku, "person": Path(picture.person.name).name, "status": picture.status}
    row["size"] = product.size
    if picture.status != OK:
        return row | {"error": picture.error}
    entry = store.done[picture.id]
    result, doubt = entry["result"], worst_doubt(entry["result"])
    return {
        **row,
        **{name: entry[name] for name in ("output", "thumbnail")},
        "doubt": doubt.reason if doubt.matters else None,
        "category": result["category"],
        "altered": "yes" if result["altered"] else "no",
        "report": result["report"],
        **{f"{name}_{part}": each[part] for name, each in result["report"].items() for part in PARTS},
        **{f"{name}_asked": text for name, text in result["styling"].items() if name in STYLES},
        **_size(result),
    }


def _size(result: dict[str, Any]) -> dict[str, Any]:
    if not (size := result.get("size")):
        return {"notes": {}}
    notes = {"verdict": size["verdict"], **result["notes"]}
    return {"size": size["name"], "notes": notes, **{f"size_{name}": text for name, text in notes.items()}}
