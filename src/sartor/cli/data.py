"""The commands that make a training set."""

import sys
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sartor.cli.options import Device, Json, Output, Prepared
from sartor.cli.tables import print_json
from sartor.errors import SartorError
from sartor.extras import require
from sartor.saving import check_output, save_picture

if TYPE_CHECKING:
    from sartor.dataset.labelling.run import Labeller

LOCAL_MODEL, ENDPOINT_MODEL = "HuggingFaceTB/SmolVLM-256M-Instruct", "gpt-4o"
SHOWN_SKIPS = 5

Folder = Annotated[Path, typer.Option("--output", "-o", help="The folder to write. A stopped run goes on.")]
Ray = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Work on this Ray cluster: HOST:PORT, or auto.")]


def prepare(
    dataset: Annotated[Path, typer.Argument(help="VITON-HD, DressCode, a folder of pairs, or a CSV file.")],
    output: Folder,
    perception: Annotated[str, typer.Option(help="heads, or the report's own: grounded.")] = "heads",
    workers: Annotated[
        int | None, typer.Option(min=1, max=1024, help="Pairs at a time: 2, 16 on a GPU, or what fills a Ray cluster.")
    ] = None,
    ray: Ray = None,
    device: Device = None,
    as_json: Json = False,
) -> None:
    """Find the regions, joints and measurements of a catalogue's pairs."""
    from sartor.dataset.prepare import SKIPPED, prepare

    outcome = prepare(dataset, output, perception, device, workers, ray)
    if as_json:
        return print_json({"output": str(output)} | asdict(outcome))
    for skipped in outcome.skipped[:SHOWN_SKIPS]:
        typer.echo(f"Skipped: {skipped['reason']}", err=True)
    if outcome.skipped:
        typer.echo(f"{len(outcome.skipped)} skipped; {output / SKIPPED} lists them.")
    return typer.echo(f"{output} has {outcome.pairs} pairs, {outcome.new} of them new. See {output / 'index.html'}")


def label(
    folder: Prepared,
    endpoint: Annotated[
        str | None, typer.Option(metavar="URL", help="Send the photos to this OpenAI-compatible endpoint.")
    ] = None,
    model: Annotated[str | None, typer.Option(help=f"{LOCAL_MODEL}, or {ENDPOINT_MODEL} at an endpoint.")] = None,
    workers: Annotated[int, typer.Option(min=1, max=64, help="Requests at a time.")] = 4,
    prices: Annotated[
        tuple[float, float], typer.Option(metavar="IN OUT", help="Dollars for a million tokens, for the estimate.")
    ] = (2.5, 10.0),
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Accept the estimate without being asked.")] = False,
    retry: Annotated[bool, typer.Option("--retry", help="Ask again where the answer was refused or unusable.")] = False,
    replace: Annotated[bool, typer.Option("--replace", help="Ask again where another model answered.")] = False,
    device: Device = None,
    as_json: Json = False,
) -> None:
    """Answer the report's 16 questions about each photo, on this machine unless an endpoint is named."""
    from sartor.dataset.labelling.run import label

    def confirm(photos: int) -> None:
        from sartor.dataset.labelling.endpoint import Estimate

        estimate = Estimate.of(photos)
        typer.echo(
            f"{photos} photos will leave this machine: about {estimate.tokens_in:,} tokens in and "
            f"{estimate.tokens_out:,} out, "
            f"or ${estimate.cost(*prices):,.2f} at ${prices[0]:g} and ${prices[1]:g} a million.",
            err=True,
        )
        if not (yes or (sys.stdin.isatty() and typer.confirm("Send them?", err=True))):
            raise SartorError("Nothing was sent; pass --yes to accept the estimate.")

    outcome = label(folder, _labeller(endpoint, model, workers, device), retry, replace, confirm if endpoint else None)
    if as_json:
        print_json(asdict(outcome))
    else:
        typer.echo(f"{outcome.labelled} pairs have labels; {outcome.asked} photos were asked about.")
        if not (outcome.asked or replace):
            typer.echo("To replace another model's labels, pass --replace.")
        for problem, count in outcome.problems.items():
            typer.echo(f"{count} have none, because {problem}.")
    if outcome.problems:
        raise typer.Exit(1)


def _labeller(endpoint: str | None, model: str | None, workers: int, device: str | None) -> "Labeller":
    if endpoint is None:
        from sartor.dataset.labelling.local import Local

        return Local(model or LOCAL_MODEL, device)
    require("openai", "Labelling through an endpoint")
    from sartor.dataset.labelling.endpoint import Endpoint

    return Endpoint(endpoint, model or ENDPOINT_MODEL, workers)


def masks(
    folder: Prepared,
    output: Output,
    count: Annotated[int, typer.Option(min=1, max=60)] = 12,
    seed: Annotated[int, typer.Option(min=0)] = 0,
) -> None:
    """Draw a sheet of the masks that training would use."""
    from sartor.dataset.overview import mask_sheet
    from sartor.dataset.store import PreparedSet

    prepared = PreparedSet(folder)
    check_output(output, prepared.pictures())
    save_picture(mask_sheet(prepared, count, seed), output, {"masks": count, "seed": seed})
    typer.echo(f"Wrote {output}")


def synth(
    output: Folder,
    count: Annotated[int, typer.Option(help="Pairs; every tenth is for testing.")] = 200,
    height: Annotated[int, typer.Option(help="Of each picture, in pixels.")] = 512,
    seed: Annotated[int, typer.Option(min=0)] = 0,
    workers: Annotated[int, typer.Option(min=1, max=64, help="Pairs at a time.")] = 2,
    as_json: Json = False,
) -> None:
    """Render licence-free pairs with exact labels."""
    from sartor.dataset.synth import synthesise

    pairs = synthesise(output, count, height, seed, workers)
    if as_json:
        return print_json({"output": str(output), "pairs": pairs})
    return typer.echo(f"{output} has {pairs} pairs. See {output / 'index.html'}")
