"""glucoscope train"""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path

from glucoscope.backtest import MEMBERS, course_for
from glucoscope.cli.console import warn, with_progress
from glucoscope.cli.sources import Source
from glucoscope.model.errors import GlucoscopeError
from glucoscope.text.backtest import training as said


def run(source: Source, hold_out: Sequence[Path], output: Path, quick: bool) -> None:
    held_out_source = replace(source, paths=hold_out, names=())
    source.refuse_to_overwrite(output, *hold_out)
    if not output.absolute().parent.is_dir():
        raise GlucoscopeError(f"There is no folder {output.parent} to write the model to.")
    only_held_out = hold_out and not (source.paths or source.names)
    whole = [] if only_held_out else source.people()
    held_out = held_out_source.people() if hold_out else []
    course, left_out = course_for(whole, held_out)
    for person, fault in left_out:
        warn(said.left_out(person.name, fault))
    # Threads share the examples, and NumPy lets go of the interpreter while it multiplies.
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        members = pool.map(partial(course.train_member, quick=quick), range(MEMBERS))
        course.population(list(with_progress(members, MEMBERS, "Training"))).save(output)
    warn(said.trained(course.readings, course.people, output))
    source.finish()
    held_out_source.finish()
