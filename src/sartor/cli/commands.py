"""The commands. Each checks what it can before it loads a model."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path
from statistics import mean
from typing import TYPE_CHECKING, Annotated

import typer

import sartor
from sartor.cli.engine_options import Hire, with_engine_flags, with_sampling_flags
from sartor.cli.options import (
    DIFFUSION,
    Category,
    Device,
    FitLike,
    GarmentPhoto,
    GarmentPhotos,
    Json,
    Output,
    OwnFits,
    PersonIndex,
    PersonPhoto,
    parse_outfit,
    parse_sweep,
    with_fit_flags,
)
from sartor.cli.size_options import Sizing, with_size_flags
from sartor.cli.tables import number, print_json, print_measurements, print_report, print_sizes
from sartor.errors import SartorError
from sartor.fit import Fit
from sartor.images import check_exist
from sartor.sample import LOOKS, PERSON
from sartor.sampling import MOST_SAMPLES, Sampling
from sartor.saving import check_output, save_picture
from sartor.strip import fitted, strip

if TYPE_CHECKING:
    from sartor.results import Result


@with_sampling_flags
@with_engine_flags
@with_size_flags
@with_fit_flags
def try_on(
    person: PersonPhoto,
    garments: GarmentPhotos,
    output: Output,
    own_fits: OwnFits = None,
    fit_like: FitLike = None,
    category: Category = None,
    person_index: PersonIndex = None,
    samples: Annotated[
        int,
        typer.Option(min=1, max=MOST_SAMPLES, help="Write this many, as OUT-1.jpg and on.", rich_help_panel=DIFFUSION),
    ] = 1,
    as_json: Json = False,
    *,
    fit: Fit,
    hire: Hire,
    sampling: Sampling,
    sizing: Sizing,
) -> None:
    """Dress a person in a garment or an outfit, and measure the fit on the result."""
    check_output(output)
    paths = [output] if samples == 1 else [output.with_stem(f"{output.stem}-{each + 1}") for each in range(samples)]
    for path in paths:
        check_output(path, filter(None, (person, *garments, fit_like)))
    check_exist(person, *garments, fit_like)
    fits, categories = parse_outfit(own_fits or [], len(garments), fit, category)
    under = [None] * (len(garments) - 1)  # a chart is the last garment's
    dress = partial(
        hire().samples,
        person,
        garments,
        fits,
        count=samples,
        category=categories,
        fit_like=fit_like,
        person_index=person_index,
        sampling=sampling,
        build=sizing.build,
    )
    if len(sizing.sizes) > 1:
        return _write_sizes((dress(size=[*under, size])[0] for size in sizing.sizes), output, as_json)
    results = dress(size=[*under, sizing.sizes[0]] if sizing.sizes else None)
    written = [{"output": str(path)} | result.as_dict() for path, result in zip(paths, results, strict=True)]
    for path, result in zip(paths, results, strict=True):
        result.save(path)
        if not as_json:
            for garment, layer in zip(garments, result.layers, strict=True):
                if under:
                    typer.echo(f"{garment.name}: {layer.category}")
                print_report(layer.report.items())
            if result.size:
                print_sizes([result.size])
            styling = dict.fromkeys(name for layer in result.layers for name in layer.styling)
            typer.echo(f"Wrote {path}" + f", altered by {', '.join(styling)}" * bool(styling))
    if as_json:
        print_json(written[0] if samples == 1 else {"samples": written})
    return None


def _write_sizes(drawn: Iterable["Result"], output: Path, as_json: bool) -> None:
    from sartor.results import SizeStrip

    sizes = SizeStrip(drawn)
    save_picture(sizes.image, output, sizes.summary)
    if as_json:
        return print_json({"output": str(output)} | sizes.summary)
    print_sizes([result.size for result in sizes.results if result.size])
    return typer.echo(f"Wrote {output}")


def measure(
    photo: PersonPhoto,
    draw: Annotated[Path | None, typer.Option(help="Write the photo with the measurements drawn on it.")] = None,
    person_index: PersonIndex = None,
    device: Device = None,
    as_json: Json = False,
) -> None:
    """Measure the fit of what a person wears."""
    if draw:
        check_output(draw, (photo,))
    check_exist(photo)
    seen = sartor.Tailor(device=device).measure(photo, person_index=person_index)
    if draw:
        save_picture(seen.draw(), draw, {"measurements": seen.values})
    if as_json:
        return print_json(seen.as_dict())
    print_measurements(seen)
    return typer.echo(f"Wrote {draw}") if draw else None


@with_sampling_flags
@with_engine_flags
@with_fit_flags
def sweep(
    person: PersonPhoto,
    garment: GarmentPhoto,
    vary: Annotated[str, typer.Option(metavar="FIELD=FIRST:LAST:STEPS", help="What changes, as in hem=-0.3:0.3:5.")],
    output: Output,
    category: Category = None,
    person_index: PersonIndex = None,
    as_json: Json = False,
    *,
    fit: Fit,
    hire: Hire,
    sampling: Sampling,
) -> None:
    """Draw a labelled strip in which one measurement changes."""
    name, values = parse_sweep(vary)
    if getattr(fit, name) is not None:
        raise SartorError(f"{name} is both set and varied; leave out --{name.replace('_', '-')}.")
    varied = [
        each for each, value in fit.but(name, values[0]).asked().items() if each not in fit.asked() or each == name
    ]
    check_output(output, (person, garment))
    check_exist(person, garment)
    tailor, pictures, captions, rows, steps = hire(), [], [], [], []
    for value in values:
        result = tailor.try_on(
            person, garment, fit.but(name, value), category=category, person_index=person_index, sampling=sampling
        )
        achieved = [seen for each in varied if (seen := result.report[each].achieved) is not None]
        measured = [f"measured {number(mean(achieved) if achieved else None)}"] * bool(varied)
        detail = ", ".join(measured + ["altered"] * result.altered)
        pictures.append(fitted(result.image))
        captions.append((f"{name.replace('_', ' ')} {value if isinstance(value, str) else number(value)}", detail))
        rows += [(each, result.report[each]) for each in varied]
        steps.append({"value": value} | result.as_dict())
    summary = {"vary": name, "steps": steps}
    save_picture(strip(pictures, captions), output, summary, generated=result.generated)
    if as_json:
        return print_json({"output": str(output)} | summary)
    if rows:
        print_report(rows)
    return typer.echo(f"Wrote {output}")


def demo(output: Output = Path("sartor-demo.jpg"), device: Device = None, as_json: Json = False) -> None:
    """Dress the sample figure in the three sample tops."""
    from PIL import Image

    check_output(output, (PERSON, *(look.garment for look in LOOKS)))
    tailor = sartor.Tailor(device=device)
    results = [tailor.try_on(PERSON, look.garment, look.fit) for look in LOOKS]
    summary = {"looks": [result.as_dict() for result in results]}
    with Image.open(PERSON) as before:
        pictures = [before, *(look.beside(result.image) for look, result in zip(LOOKS, results, strict=True))]
        save_picture(
            strip(pictures, [("The photo", ""), *((look.title, look.flags) for look in LOOKS)]), output, summary
        )
    if as_json:
        return print_json({"output": str(output)} | summary)
    for look, result in zip(LOOKS, results, strict=True):
        typer.echo(f"{look.title}: {look.flags}")
        print_report(result.report.items())
    return typer.echo(f"Wrote {output}. The sample photos are in {PERSON.parent}")
