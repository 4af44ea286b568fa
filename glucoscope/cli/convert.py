"""glucoscope convert"""

import click

from glucoscope.cli.console import CsvWriter
from glucoscope.cli.options import chooses_people
from glucoscope.cli.sources import Source


@click.command()
@chooses_people
def convert(source: Source) -> None:
    """Print the plain table: person, time, kind, value, unit."""
    from glucoscope.readers.export import plain_table

    output = CsvWriter()
    for person in source.everyone.loaded:
        output.write(plain_table(person.record))
    source.require_every_file()
