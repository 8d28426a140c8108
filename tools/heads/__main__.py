"""Train the perception heads: `python -m tools.heads --help`. docs/model-card.md has the shipped recipe."""

from pathlib import Path
from typing import Annotated

import typer

from sartor.perception.layouts import GARMENT, PERSON
from tools.heads.figures import Figures
from tools.heads.garments import Garments
from tools.heads.kinds import fit_kinds, seen_garments
from tools.heads.people import People
from tools.heads.phone import cut_out_all
from tools.heads.store import write_examples
from tools.heads.train import train
from tools.heads.tune import tune

app = typer.Typer(add_completion=False)
Street = Annotated[Path, typer.Option(help="Clothing Co-Parsing: train/, unlabelled/, labels.json, keypoints.jsonl")]
Phone = Annotated[Path, typer.Option(help="Phone photos of garments, one folder for each kind")]
Work = Annotated[Path, typer.Option(help="Where examples and checkpoints go: about 2.5 MB an example")]


@app.command()
def people(street: Street, phone: Phone, work: Work, count: int = 6000, first: int = 0) -> None:
    """Write examples for the person head."""
    write_examples(People(street, phone).example, work / PERSON.name, range(first, first + count))


@app.command()
def full_length(street: Street, phone: Phone, work: Work, count: int = 3000, first: int = 0) -> None:
    """Add views from head to foot to the person head's examples."""
    write_examples(People(street, phone).full_length, work / PERSON.name / "tall", range(first, first + count))


@app.command()
def figures(street: Street, phone: Phone, work: Work, count: int = 1500, first: int = 100_000) -> None:
    """Add rendered figures to the person head's examples."""
    write_examples(Figures(People(street, phone)).example, work / PERSON.name, range(first, first + count))


@app.command()
def garments(street: Street, phone: Phone, work: Work, count: int = 3000, first: int = 0) -> None:
    """Write examples for the garment head."""
    cut_out_all(phone, work / "masks")
    source = Garments(phone, work / "masks", street / "unlabelled")
    write_examples(source.example, work / GARMENT.name, range(first, first + count))


@app.command()
def kinds(phone: Phone, weights: Path) -> None:
    """Train the layers that tell a garment's kind and collar. They read through the garment head, so they come last."""
    fit_kinds(seen_garments(phone), weights)


@app.command()
def fit(head: str, work: Work, weights: Path, steps: int = 3000, start: Path | None = None) -> None:
    """Train the `person` or `garment` head, from nothing or from the weights in --start."""
    train({layout.name: layout for layout in (PERSON, GARMENT)}[head], work / head, weights, steps, start)


@app.command("tune")
def tune_backbone(street: Street, phone: Phone, work: Work, start: Path, steps: int = 3200) -> None:
    """From the person head in START, write person.safetensors and tuning.safetensors into --work."""
    tune(People(street, phone), start, work, steps)


app()
