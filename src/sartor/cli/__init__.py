"""The `sartor` command."""

import os
import sys

import typer

from sartor.cli.commands import demo, measure, sweep, try_on
from sartor.cli.data import label, masks, prepare, synth
from sartor.cli.learning import evaluate, train
from sartor.cli.shop import batch, serve
from sartor.errors import SartorError

app = typer.Typer(
    help="Virtual try-on to a fit that you set, measured on the result.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command("try")(try_on)
for command in (measure, sweep, demo, batch, serve):
    app.command()(command)
for step in (prepare, label, masks, synth, train):
    app.command(rich_help_panel="Training")(step)
app.command("eval", rich_help_panel="Training")(evaluate)


def main() -> None:
    for library in ("TRANSFORMERS", "DIFFUSERS"):  # their notices are for those who call them
        os.environ.setdefault(f"{library}_VERBOSITY", "error")
    try:
        app()
    except SartorError as error:
        typer.echo(error, err=True)
        sys.exit(1)
    except RuntimeError as error:
        if type(error).__name__ != "OutOfMemoryError":  # torch's, which is not imported here
            raise
        typer.echo("The GPU ran out of memory; use a smaller size, batch or number of workers.", err=True)
        sys.exit(1)
