"""The commands for those who write no Python: a whole catalogue, and the studio."""

from dataclasses import asdict
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Annotated

import typer

from sartor.catalogue.sizing import Sizing
from sartor.cli.data import SHOWN_SKIPS, Folder, Ray
from sartor.cli.engine_options import Hire, with_engine_flags
from sartor.cli.options import DIFFUSION, Device, Json, PersonIndex, flag, with_fit_flags, with_flags
from sartor.cli.tables import print_json
from sartor.errors import SartorError
from sartor.fit import Fit
from sartor.saving import checked_suffix
from sartor.sizes.size import BUILD_RANGES, Build


def _sizing(chart_unit: str | None, chart_widths: str | None, **figures: list[str] | None) -> Sizing:
    given = {name: values for name, values in figures.items() if values}
    if len({len(values) for values in given.values()}) > 1:
        raise SartorError(f"Give --{' and --'.join(given)} as often as each other: once for each --person.")
    rows = (dict(zip(given, values, strict=True)) for values in zip(*given.values(), strict=True))
    return Sizing([Build(**{"height": None} | row) for row in rows], chart_unit, chart_widths)


_flag = partial(flag, default=None, rich_help_panel="True size")
with_build_flags = with_flags(
    "sizing",
    [
        *(
            _flag(name, list[str] | None, metavar="LENGTH", help=f"The {name} of each --person, in their order.")
            for name in BUILD_RANGES
        ),
        _flag("chart_unit", str | None, help="cm or in, where the size columns do not make it clear."),
        _flag("chart_widths", str | None, help="flat or girth, where the size columns do not make it clear."),
    ],
    _sizing,
)


@with_build_flags
@with_fit_flags
def batch(
    feed: Annotated[Path, typer.Argument(help="A folder of photos, a CSV file, or a Shopify or Google Merchant feed.")],
    people: Annotated[list[Path], typer.Option("--person", readable=False, help="A photo to dress; may be repeated.")],
    output: Folder,
    kind: Annotated[str, typer.Option("--format", help="Of the pictures: jpg, png, webp or avif.")] = "jpg",
    person_index: PersonIndex = None,
    ray: Ray = None,
    workers: Annotated[int | None, typer.Option(min=1, help="With --ray: use at most this many.")] = None,
    engine: Annotated[str, typer.Option(help="drape, or diffusion, which needs a GPU.")] = "drape",
    adapters: Annotated[
        Path | None,
        typer.Option(metavar="RUN", help="The folder that `sartor train` wrote.", rich_help_panel=DIFFUSION),
    ] = None,
    device: Device = None,
    as_json: Json = False,
    *,
    fit: Fit,
    sizing: Sizing,
) -> None:
    """Dress each person in every product of a catalogue."""
    from sartor.catalogue.dresser import Settings
    from sartor.catalogue.run import batch
    from sartor.catalogue.summary import GALLERY, RESULTS

    if workers and ray is None:
        raise SartorError("--workers counts workers on a Ray cluster; leave it out, or pass --ray.")
    settings = Settings(checked_suffix(kind), person_index, engine, adapters and adapters.absolute())
    outcome = batch(feed, people, output, fit, settings, sizing, device=device, ray=ray, workers=workers)
    if as_json:
        print_json({"output": str(output)} | asdict(outcome))
    else:
        for error in islice(outcome.errors, SHOWN_SKIPS):
            typer.echo("".join(each if each.isprintable() else " " for each in error), err=True)
        if outcome.failed:
            typer.echo(f"{outcome.failed} could not be drawn; {output / RESULTS} says why.", err=True)
        typer.echo(
            f"{output} has {outcome.pictures} pictures, {outcome.new} of them new and {outcome.doubtful} to check. "
            f"See {output / GALLERY}"
        )
    if outcome.failed:
        raise typer.Exit(1)


@with_engine_flags
def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any that is free.")] = 8000,
    host: Annotated[str, typer.Option(help="Any address but this machine's loopback needs a key.")] = "127.0.0.1",
    key: Annotated[str | None, typer.Option(envvar="SARTOR_API_KEY", help="What every client must send.")] = None,
    browser: Annotated[bool, typer.Option("--open/--no-open", help="Open the studio, if run at a terminal.")] = True,
    *,
    hire: Hire,
) -> None:
    """Run the fitting studio and the HTTP API."""
    from sartor.web.server import serve

    serve(hire, host, port, key, browser)
