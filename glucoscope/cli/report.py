"""glucoscope report"""

from pathlib import Path

from glucoscope.cli.console import warn
from glucoscope.cli.sources import Source
from glucoscope.figures.theme import Look
from glucoscope.model.limits import TARGETS
from glucoscope.model.units import Unit
from glucoscope.report.visit import report_file
from glucoscope.store.settings import target_of


def run(source: Source, output: Path, days: int, target: str | None, show_in: str | None) -> None:
    source.refuse_to_overwrite(output)
    person = source.one_person()
    source.finish()  # a report that lacks one of its files would mislead
    unit = Unit.named_in(show_in or "") or person.original.source_unit
    look = Look(unit, TARGETS[target] if target else target_of(source.workspace.library, person.id))
    period = person.original.span.last_days(days)
    output.write_text(report_file(person, period, look), encoding="utf-8")
    warn(f"The report on {period} is in {output}.")
