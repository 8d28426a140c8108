"""What the API takes and gives. The descriptions here are its OpenAPI docs."""

from typing import Any, Literal

from fastapi import UploadFile
from pydantic import BaseModel, ConfigDict, Field

from sartor.kinds import NAMED_KINDS
from sartor.results import Row

SIDES = (256, 8192)  # pixels: the range of `max_side`
MOST_SIZES = 12


class Form(BaseModel):
    model_config = ConfigDict(extra="forbid")


class PhotoForm(Form):
    photo: UploadFile = Field(description="A photo of a person or of a garment.")


class MeasureForm(Form):
    person: UploadFile | None = Field(None, description="A photo of one adult, from the front.")
    person_id: str | None = Field(None, description="In place of person: an id from /v1/photos.")
    person_index: int | None = Field(None, ge=0, description="Which of several people, from 0 at the left.")
    max_side: int | None = Field(
        None, ge=SIDES[0], le=SIDES[1], description="First reduce the person's photo to this many pixels, for speed."
    )


class ChartReading(Form):
    chart_unit: str | None = Field(None, description="cm or in, where the sizes do not make it clear.")
    chart_widths: str | None = Field(None, description="flat or girth, where the sizes do not make it clear.")


class ChartForm(ChartReading):
    chart: UploadFile = Field(description="A CSV file with a row for each size.")


class DressingForm(ChartReading, MeasureForm):
    garment: UploadFile | None = Field(None, description="A photo of one garment from the front, alone or worn.")
    garment_id: str | None = Field(None, description="In place of garment: an id from /v1/photos.")
    fit: str | UploadFile | None = Field(
        None, description='JSON, as in {"hem": "hip", "sleeve": 0.5}. /v1/controls gives the fields and their ranges.'
    )
    category: str | None = Field(None, description=f"One of {', '.join(NAMED_KINDS)}, if the garment is misread.")
    output_format: Literal["jpeg", "jpg", "png", "webp", "avif"] | None = Field(
        None, description="By default, the type that Accept names, or JPEG."
    )
    measured: bool = Field(True, description="False leaves each achieved value null, for a quicker preview.")
    height: str | None = Field(None, description="The person's, which a size needs: 172, 68in or 5ft8.")
    chest: str | None = Field(None, description="The person's girths. Those left out are estimated from the photo.")
    waist: str | None = Field(None, description="As chest.")
    hip: str | None = Field(None, description="As chest.")


class TryOnForm(DressingForm):
    size: str | None = Field(None, description="Draws the garment at its real scale, as in M:length=69,chest=104.")


class SizesForm(DressingForm):
    size: list[str] = Field(max_length=MOST_SIZES, description="One for each size, as in M:length=69,chest=104.")


class Error(BaseModel):
    name: str = Field(description="The kind of error, for programs.")
    message: str = Field(description="The cause and what to do, for people.")


class Kept(BaseModel):
    id: str = Field(description="Whoever has it can use the photo, so keep it as you would the photo.")
    width: int = Field(description="Of the upright photo, in pixels.")
    height: int
    preview: str = Field(description="A reduced, upright JPEG, as a data URL.")
    expires_in: int = Field(description="Seconds after its last use; sooner if memory runs short.")


class Measured(BaseModel):
    measurements: dict[str, float | None] = Field(description="Null where it cannot be seen.")
    fit: dict[str, float] = Field(description="The same, held to the allowed ranges, as /v1/try-on takes it.")
    bottom: dict[str, float | None] = Field(description="The hems and the rise of trousers or a skirt.")
    sleeve_class: str | None
    keypoints: dict[str, tuple[float, float]] = Field(description="COCO's joints that lie in the photo, as x and y.")
    width: int = Field(description="Of the photo that was measured, in pixels.")
    height: int


class TriedOn(BaseModel):
    model_config = ConfigDict(extra="allow")  # whatever else `sartor try --json` prints

    image: str = Field(description="The picture as a data URL, with the report in its XMP.")
    width: int
    height: int
    category: str
    altered: bool = Field(description="Whether the picture departs from the garment's own proportions.")
    report: dict[str, Row] = Field(description="Each measurement: asked, the garment's own, achieved, and altered.")
    size: dict[str, Any] | None = Field(None, description="Where its edges land, its ease, and whether it fits.")
    notes: dict[str, str] = Field(description="The size's figures in words.")
    command: str = Field(description="Draws the picture again from the same files, at the photo's own size.")


class SideBySide(BaseModel):
    image: str = Field(description="All the sizes in one picture with captions, as a data URL.")
    sizes: list[TriedOn] = Field(description="Each as /v1/try-on gives it; of several, at most 1024 pixels high.")
    command: str


class Chart(BaseModel):
    sizes: list[dict[str, str | float]] = Field(description="Each size's name, and its figures in cm, girths round.")


class Control(BaseModel):
    unit: str
    least: float
    most: float
    names: dict[str, float] = Field(description="Words that stand for values.")
    rows: list[str] = Field(description="Its rows in the report. Each is a field of the fit too.")


class FitOffer(BaseModel):
    controls: dict[str, Control] = Field(description="The numeric fields of the fit.")
    styles: dict[str, list[str] | list[bool]] = Field(description="Its other fields, and what each may be set to.")


class Offer(BaseModel):
    fits: dict[str, FitOffer] = Field(description="By a result's category: its controls with their ranges, and styles.")
    categories: list[str] = Field(description="What a request's category may be.")
    build: list[str] = Field(description="The person's measurements.")
    size_figures: list[str] = Field(description="The measurements that a size may have.")
    samples: dict[str, dict[str, str]] = Field(description="For person and garment: each sample's title and path.")
    most_megabytes: int = Field(description="In one request.")
