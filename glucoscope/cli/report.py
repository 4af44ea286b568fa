"""glucoscope report"""

from pathlib import Path
from typing import Any

from glucoscope.api.visits import report_period
from glucoscope.cli.console import printable, warn
from glucoscope.cli.sources import Source


def run(source: Source, output: Path | None, choices: dict[str, Any]) -> None:
    """`choices` are the keywords of `People.report`."""
    source.refuse_to_overwrite(output)
    source.finish()  # a report that lacks one of its files would mislead
    report = source.one.report(**choices)
    if output is None:
        print(printable(report), end="")
        return
    output.write_text(report, encoding="utf-8")
    period = report_period(source.one.only_person, choices["days"], choices["start"], choices["end"])
    warn(f"The report on {period} is in {output}.")
