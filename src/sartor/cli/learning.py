"""The commands that train the adapters and judge an engine."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from sartor.cli.engine_options import Hire, with_engine_flags, with_sampling_flags
from sartor.cli.options import Device, Json, Prepared
from sartor.cli.tables import print_json, print_metrics
from sartor.sampling import Sampling


def train(
    folders: Annotated[list[Path], typer.Argument(metavar="DIR...", help="Sets from `sartor prepare` or `synth`.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The run's folder. A stopped run goes on.")],
    config: Annotated[Path | None, typer.Option(help="A TOML file of the settings that are to change.")] = None,
    steps: Annotated[int | None, typer.Option(min=1, help="Train until this step.")] = None,
    device: Device = None,
    as_json: Json = False,
) -> None:
    """Train the label MLP and the two T2I adapters."""
    from sartor.diffusion.config import merged, read_changes
    from sartor.diffusion.training import train

    changes = merged(read_changes(config) if config else {}, {"training": {"steps": steps}} if steps else {})
    outcome = train(folders, output, changes, config, device)
    if outcome and as_json:
        print_json({"output": str(output)} | asdict(outcome))
    elif outcome:
        loss = "" if outcome.held_out_loss is None else f", with a held-out loss of {outcome.held_out_loss:.4f}"
        typer.echo(f"{output} is at step {outcome.step} on {outcome.pairs} pairs{loss}.")


@with_sampling_flags
@with_engine_flags
def evaluate(
    folder: Prepared,
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder for metrics.json and index.html.")],
    limit: Annotated[int | None, typer.Option(min=1, help="Use only this many of the test pairs.")] = None,
    as_json: Json = False,
    *,
    hire: Hire,
    sampling: Sampling,
) -> None:
    """Score an engine on a prepared set, and draw its sweeps."""
    from sartor.evaluation.evaluate import evaluate

    summary = evaluate(hire(), folder, output, sampling, limit)
    if as_json:
        return print_json(summary)
    print_metrics(summary)
    return typer.echo(f"See {output / 'index.html'}")
