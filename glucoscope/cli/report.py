"""glucoscope report"""

from pathlib import Path

from glucoscope.cli.console import warn
from glucoscope.cli.sources import Source


def run(source: Source, output: Path, days: int, target: str, show_in: str) -> None:
    source.refuse_to_overwrite(output)
    source.finish()  # a report that lacks one of its files would mislead
    output.write_text(source.one.report(days, target, show_in), encoding="utf-8")
    period = source.one.only_person.original.span.last_days(days)
    warn(f"The report on {period} is in {output}.")
