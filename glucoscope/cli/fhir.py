"""glucoscope fhir"""

from typing import Any

import click

from glucoscope.cli.options import UNIT, between_dates, chooses_people
from glucoscope.cli.report import days_option, paper_option
from glucoscope.cli.sources import Source


@click.command()
@chooses_people
@between_dates
@click.option("--patient", required=True, metavar="Patient/ID", help="Their id in the system that will take it.")
@days_option
@click.option("--show-in", type=UNIT, help="[default: the file's unit]")
@click.option("--pdf/--no-pdf", default=True, show_default=True, help="Put the visit report in it.")
@paper_option
def fhir(source: Source, **keywords: Any) -> None:
    """Print a sensor's figures and the report as a FHIR bundle, to HL7's CGM guide. It is sent nowhere."""
    from glucoscope.presentation.reports.fhir import as_json

    source.require_every_file()  # figures that lack one would mislead
    print(as_json(source.one.fhir(**keywords)), end="")
