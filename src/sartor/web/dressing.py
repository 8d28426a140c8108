"""One request for pictures: checked when it arrives, and drawn when its turn comes."""

import re
from collections.abc import Iterator

from fastapi import Request, Response

from sartor.pages import data_url
from sartor.results import Result, SizeStrip
from sartor.saving import encoded
from sartor.size_notes import size_notes
from sartor.sizes import Build, parse_chart
from sartor.sizes.size import BUILD_RANGES, check_size
from sartor.web import fits
from sartor.web.schemas import DressingForm, SideBySide, TriedOn
from sartor.web.uploads import chosen
from sartor.web.workroom import Workroom

MEDIA = ("jpeg", "png", "webp", "avif")
FLAGS = {"category", "person_index", "chart_unit", "chart_widths", *BUILD_RANGES}  # the form's fields that `try` has


class Dressing:
    def __init__(self, room: Workroom, form: DressingForm, request: Request, lines: list[str]) -> None:
        """`lines` has one for each size."""
        self._room, self._tailor, self._form, self._lines = room, room.tailor, form, lines
        self._person, self._garment = chosen(room.photos, form, "person"), chosen(room.photos, form, "garment")
        self._fit = fits.parse_fit(form.fit)
        figures = {name: getattr(form, name) for name in BUILD_RANGES}
        self._build = Build(**figures) if any(figures.values()) else None
        self._sizes = parse_chart(lines, form.chart_unit, form.chart_widths) if lines else [None]
        for size in self._sizes:
            check_size(size, self._build, self._fit)
        accepted = re.match(r"\s*image/([\w*]+)", request.headers.get("accept", "").lower())
        self._picture_alone = accepted is not None
        kind = form.output_format or (accepted[1] if accepted else None)
        self._kind = kind if kind in MEDIA else "jpeg"

    def one(self) -> TriedOn | Response:
        [result] = self._results()
        return self._alone(self._picture(result)) if self._picture_alone else self._described(result, self._lines)

    def side_by_side(self) -> SideBySide | Response:
        if len(self._sizes) == 1:  # which `sartor try` writes without a caption
            picture = self._picture((results := list(self._results()))[0])
        else:
            strip = SizeStrip(self._results())
            results, picture = strip.results, encoded(strip.image, f".{self._kind}", strip.summary)
        if self._picture_alone:
            return self._alone(picture)
        sizes = [self._described(result, [line]) for result, line in zip(results, self._lines, strict=True)]
        return SideBySide(image=data_url(picture, self._kind), sizes=sizes, command=self._command(self._lines))

    def _results(self) -> Iterator[Result]:
        form = self._form
        person, garment = self._room.opened((self._person, form.max_side), (self._garment, None))
        for size in self._sizes:
            yield self._tailor.try_on(
                person,
                garment,
                self._fit,
                category=form.category,
                person_index=form.person_index,
                size=size,
                build=self._build,
                measured=form.measured,
            )

    def _picture(self, result: Result) -> bytes:
        return encoded(result.image, f".{self._kind}", result.as_dict(), generated=result.generated)

    def _alone(self, picture: bytes) -> Response:
        return Response(picture, media_type=f"image/{self._kind}")

    def _described(self, result: Result, lines: list[str]) -> TriedOn:
        return TriedOn(
            image=data_url(self._picture(result), self._kind),
            width=result.image.width,
            height=result.image.height,
            notes=size_notes(result.size) if result.size else {},
            command=self._command(lines),
            **result.as_dict(),
        )

    def _command(self, lines: list[str]) -> str:
        options = self._form.model_dump(include=FLAGS) | {
            "size": lines,
            "engine": None if self._tailor.engine == "drape" else self._tailor.engine,
            "adapters": "RUN" if self._tailor.adapters else None,  # the server's paths are not the client's business
        }
        output = f"{'sizes' if len(lines) > 1 else 'try-on'}.{self._kind.replace('jpeg', 'jpg')}"
        return fits.command([self._person.name, self._garment.name], self._fit, options, output)
