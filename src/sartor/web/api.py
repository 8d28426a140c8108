"""The routes under /v1."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

from fastapi import APIRouter, Depends, File, Request, Response
from PIL import Image
from starlette.datastructures import FormData

from sartor.errors import SartorError
from sartor.images import read_photo
from sartor.kinds import CATEGORIES
from sartor.pages import inline
from sartor.sample import LOOKS, PERSON
from sartor.sizes import read_chart
from sartor.sizes.size import BUILD_RANGES, SIZE_RANGES
from sartor.web import fits
from sartor.web.dressing import MEDIA, Dressing
from sartor.web.limits import MOST_MEGABYTES
from sartor.web.refusals import ERRORS, Refusal
from sartor.web.schemas import (
    NAMED_KINDS,
    Chart,
    ChartForm,
    Error,
    Kept,
    Measured,
    MeasureForm,
    Offer,
    PhotoForm,
    SideBySide,
    SizesForm,
    TriedOn,
    TryOnForm,
)
from sartor.web.uploads import chosen, uploaded
from sartor.web.workroom import KEPT_SECONDS, Workroom, reduced

PREVIEW_SIDE = 1280  # pixels
MOST_CHART = 2**18  # bytes
OR_A_PICTURE: dict[int | str, dict[str, Any]] = {200: {"content": {f"image/{each}": {} for each in MEDIA}}}


async def _room(request: Request) -> Workroom:
    return request.app.state.room


async def _each_field_once(request: Request) -> None:
    """FastAPI would take the last, and drop the others unannounced."""
    form = await request.form() if request.method == "POST" else FormData()
    for name in form:
        if len(form.getlist(name)) > 1 and (request.url.path, name) != ("/v1/sizes", "size"):
            raise Refusal("InvalidRequest", f"{name} was sent more than once.")


Room = Annotated[Workroom, Depends(_room)]
router = APIRouter(
    prefix="/v1",
    dependencies=[Depends(_each_field_once)],
    responses={
        status: {
            "model": Error,
            "description": " ".join(f"{name}: {text}" for name, (each, text) in ERRORS.items() if each == status),
        }
        for status, _ in ERRORS.values()
    },
)


@router.post("/try-on", response_model=TriedOn, responses=OR_A_PICTURE)
async def try_on(form: Annotated[TryOnForm, File()], request: Request, room: Room) -> TriedOn | Response:
    """Dress a person in a garment, and measure the result. With Accept: image/*, the answer is the picture alone."""
    return await room.in_turn(request, Dressing(room, form, request, [form.size] if form.size else []).one)


@router.post("/sizes", response_model=SideBySide, responses=OR_A_PICTURE)
async def sizes(form: Annotated[SizesForm, File()], request: Request, room: Room) -> SideBySide | Response:
    """As /v1/try-on, for several sizes side by side."""
    return await room.in_turn(request, Dressing(room, form, request, form.size).side_by_side)


@router.post("/chart")
async def chart(form: Annotated[ChartForm, File()], request: Request, room: Room) -> Chart:
    """Read a size chart, as shops write them."""
    file = uploaded(form.chart, "chart")
    if len(file.data) > MOST_CHART:
        raise Refusal("TooLarge", f"{file.name} is too large for one garment's size chart.")

    def work() -> Chart:
        with TemporaryDirectory() as folder:
            (path := Path(folder, "chart.csv")).write_bytes(file.data)
            try:
                found = read_chart(path, form.chart_unit, form.chart_widths)
            except SartorError as error:
                raise SartorError(str(error).replace(str(path), file.name)) from None
        return Chart(sizes=[{"name": size.name, **size.cm} for size in found])

    return await room.in_turn(request, work)


@router.post("/measure")
async def measure(form: Annotated[MeasureForm, File()], request: Request, room: Room) -> Measured:
    """Measure the fit of what a person wears."""
    person = chosen(room.photos, form, "person")

    def work() -> Measured:
        photo = reduced(read_photo(person, "person"), form.max_side)
        seen, (height, width) = room.tailor.measure(photo, person_index=form.person_index), photo.pixels.shape[:2]
        return Measured(**seen.as_dict(), fit=seen.fit.asked(), width=width, height=height)

    return await room.in_turn(request, work)


@router.post("/photos", status_code=201)
async def keep_photo(form: Annotated[PhotoForm, File()], request: Request, room: Room) -> Kept:
    """Keep a photo in memory, so that further requests need only its id."""
    file = uploaded(form.photo, "photo")

    def work() -> dict[str, Any]:
        photo = read_photo(file, "uploaded")
        small, (height, width) = Image.fromarray(reduced(photo, PREVIEW_SIDE).pixels), photo.pixels.shape[:2]
        return {"width": width, "height": height, "preview": inline(small, small.size)}

    facts = await room.in_turn(request, work)
    return Kept(id=room.photos.keep(file), expires_in=KEPT_SECONDS, **facts)


@router.delete("/photos/{id}", status_code=204)
async def drop_photo(id: str, room: Room) -> None:
    """Drop a kept photo before it expires."""
    room.photos.pop(id)


@router.get("/controls")
async def controls() -> Offer:
    """The fit's controls for each category, and the sample photos."""
    samples = {"person": {"Figure": PERSON}, "garment": {look.title: look.garment for look in LOOKS}}
    return Offer.model_validate(
        {
            "fits": {category: fits.offered(category) for category in CATEGORIES},
            "categories": NAMED_KINDS,
            "build": list(BUILD_RANGES),
            "size_figures": list(SIZE_RANGES),
            "samples": {
                role: {title: f"/samples/{path.name}" for title, path in each.items()} for role, each in samples.items()
            },
            "most_megabytes": MOST_MEGABYTES,
        }
    )
