"""The commands, by name."""

import os
from typing import Annotated

import typer

import sartor
from sartor.cli.commands import demo, measure, sweep, try_on
from sartor.cli.data import label, masks, prepare, synth
from sartor.cli.learning import evaluate, train
from sartor.cli.shop import batch, serve

app = typer.Typer(
    help="Virtual try-on to a fit that you set, measured on the result.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


def _print_version(asked: bool) -> None:
    if asked:
        typer.echo(f"Sartor {sartor.__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    for library in ("TRANSFORMERS", "DIFFUSERS"):  # their notices are for those who call them
        os.environ.setdefault(f"{library}_VERBOSITY", "error")


app.command("try")(try_on)
for command in (measure, sweep, demo, batch, serve):
    app.command()(command)
for step in (prepare, label, masks, synth, train):
    app.command(rich_help_panel="Training")(step)
app.command("eval", rich_help_panel="Training")(evaluate)
