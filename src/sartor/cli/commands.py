"""The commands. Each checks what it can before it loads a model."""

from pathlib import Path
from statistics import mean
from typing import Annotated

import typer

import sartor
from sartor.cli.options import (
    Category,
    GarmentPhoto,
    Json,
    Output,
    PersonIndex,
    PersonPhoto,
    parse_sweep,
    with_fit_flags,
)
from sartor.cli.tables import number, print_json, print_measurements, print_report
from sartor.errors import SartorError
from sartor.fit import Fit
from sartor.sample import LOOKS, PERSON
from sartor.saving import check_output, save_picture
from sartor.strip import fitted, strip


@with_fit_flags
def try_on(
    person: PersonPhoto,
    garment: GarmentPhoto,
    output: Output,
    category: Category = None,
    person_index: PersonIndex = None,
    as_json: Json = False,
    *,
    fit: Fit,
) -> None:
    """Dress a person in a garment, and measure the fit on the result."""
    check_output(output, (person, garment))
    result = sartor.Tailor().try_on(person, garment, fit, category=category, person_index=person_index)
    result.save(output)
    if as_json:
        return print_json({"output": str(output)} | result.as_dict())
    print_report(result.report.items())
    return typer.echo(f"Wrote {output}")


def measure(
    photo: PersonPhoto,
    draw: Annotated[Path | None, typer.Option(help="Write the photo with the measurements drawn on it.")] = None,
    person_index: PersonIndex = None,
    as_json: Json = False,
) -> None:
    """Measure the fit of what a person wears."""
    if draw:
        check_output(draw, (photo,))
    seen = sartor.Tailor().measure(photo, person_index=person_index)
    if draw:
        save_picture(seen.draw(), draw, {"measurements": seen.values})
    if as_json:
        return print_json(seen.as_dict())
    return print_measurements(seen)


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
) -> None:
    """Draw a labelled strip in which one measurement changes."""
    name, values = parse_sweep(vary)
    if getattr(fit, name) is not None:
        raise SartorError(f"{name} is both set and varied; leave out --{name.replace('_', '-')}.")
    varied = [
        each for each, value in fit.but(name, values[0]).asked().items() if each not in fit.asked() or each == name
    ]
    check_output(output, (person, garment))
    tailor, pictures, captions, rows, steps = sartor.Tailor(), [], [], [], []
    for value in values:
        result = tailor.try_on(person, garment, fit.but(name, value), category=category, person_index=person_index)
        achieved = [seen for each in varied if (seen := result.report[each].achieved) is not None]
        detail = f"measured {number(mean(achieved) if achieved else None)}" + (", altered" if result.altered else "")
        pictures.append(fitted(result.image))
        captions.append((f"{name.replace('_', ' ')} {value if isinstance(value, str) else number(value)}", detail))
        rows += [(each, result.report[each]) for each in varied]
        steps.append({"value": value} | result.as_dict())
    summary = {"vary": name, "steps": steps}
    save_picture(strip(pictures, captions), output, summary)
    if as_json:
        return print_json({"output": str(output)} | summary)
    print_report(rows)
    return typer.echo(f"Wrote {output}")


def demo(output: Output = Path("sartor-demo.jpg"), as_json: Json = False) -> None:
    """Dress the sample figure in the three sample tops."""
    from PIL import Image

    check_output(output, (PERSON, *(look.garment for look in LOOKS)))
    tailor = sartor.Tailor()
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
