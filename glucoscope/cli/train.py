"""glucoscope train"""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from operator import call
from pathlib import Path

from glucoscope.backtest.training.trainer import Trainer
from glucoscope.cli.console import warn, with_progress
from glucoscope.cli.sources import Source
from glucoscope.core.errors import GlucoscopeError
from glucoscope.core.person import Person
from glucoscope.presentation.messages.backtest import training as said


def run(source: Source, hold_out: Sequence[Path], hold_out_third: Sequence[Path], output: Path, quick: bool) -> None:
    source.refuse_to_overwrite(output, *hold_out, *hold_out_third)
    if not output.absolute().parent.is_dir():
        raise GlucoscopeError(f"There is no folder {output.parent} to write the model to.")
    held_out = [replace(source, paths=paths, names=()) for paths in (hold_out_third, hold_out)]
    whole = _named_people(source) if hold_out or hold_out_third else source.people()
    teaching = Trainer.of(whole, *map(_named_people, held_out))
    for person, fault in teaching.left_out:
        warn(said.left_out(person.name, fault))
    trainings = teaching.trainings(quick)
    # Threads share the examples, and NumPy lets go of the interpreter while it multiplies.
    with ThreadPoolExecutor(source.jobs or os.cpu_count()) as pool:
        networks = list(with_progress(pool.map(call, trainings), len(trainings), "Training"))
    teaching.save(networks, output)
    warn(said.trained(teaching.readings, len(teaching.lessons), output))
    for finished in (source, *held_out):
        finished.finish()


def _named_people(source: Source) -> list[Person]:
    """Nobody, and not the demo, where it names no one."""
    return source.people() if source.paths or source.names else []
