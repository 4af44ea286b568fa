"""glucoscope train"""

import os
from dataclasses import replace
from operator import call
from pathlib import Path

import click

from glucoscope.cli.console import warn, with_progress
from glucoscope.cli.options import chooses_people
from glucoscope.cli.sources import Source
from glucoscope.core.errors import GlucoscopeError


@click.command()
@chooses_people
@click.option("-o", "--output", type=Path, metavar="FILE.npz", default="population.npz", show_default=True)
@click.option(
    "--hold-out",
    multiple=True,
    type=Path,
    metavar="PATH",
    help="More people, whose last third and last 15 days are kept out for testing.",
)
@click.option(
    "--hold-out-third",
    multiple=True,
    type=Path,
    metavar="PATH",
    help="The same for short records: only the last third is kept out.",
)
@click.option("--jobs", type=click.IntRange(1), metavar="N", help="Networks trained at once.  [default: one a core]")
@click.option("--quick", is_flag=True, help="A tenth of the training, to try a cohort out.")
def train(
    source: Source, output: Path, hold_out: tuple[Path, ...], hold_out_third: tuple[Path, ...], quick: bool
) -> None:
    """Rebuild the population model from a cohort. Set GLUCOSCOPE_MODEL to the file to use it."""
    from concurrent.futures import ThreadPoolExecutor

    from glucoscope.backtest.training.trainer import Trainer
    from glucoscope.presentation.messages.backtest import training as said

    source.refuse_to_overwrite(output, *hold_out, *hold_out_third)
    if not output.absolute().parent.is_dir():
        raise GlucoscopeError(f"There is no folder {output.parent} to write the model to.")
    held_out = [replace(source, paths=paths, names=()) for paths in (hold_out_third, hold_out)]
    whole = source.named_people if hold_out or hold_out_third else source.everyone.people
    trainer = Trainer.of(whole, *(each.named_people for each in held_out))
    for person, fault in trainer.left_out:
        warn(said.left_out(person.name, fault))
    trainings = trainer.trainings(quick)
    # Threads share the examples, and NumPy lets go of the interpreter while it multiplies.
    with ThreadPoolExecutor(source.jobs or os.cpu_count()) as pool:
        networks = list(with_progress(pool.map(call, trainings), len(trainings), "Training"))
    trainer.save(networks, output)
    warn(said.trained(trainer.readings, len(trainer.parts), output))
    for each in (source, *held_out):
        each.require_every_file()
