"""The commands that open the dashboard or change the library."""

from typing import Any

import click

from glucoscope.cli.commands.options import reads_files


@click.command()
@reads_files
@click.option("--port", type=click.IntRange(0, 65535), help="[default: 8050, or a free one]")
@click.option("--no-browser", is_flag=True, help="Do not open a browser.")
def serve(port: int | None, no_browser: bool, **source: Any) -> None:
    """Open the dashboard, on this computer only."""
    from glucoscope.cli import serve, sources

    serve.run(sources.Source(**source), port, not no_browser)


@click.command("import")
@reads_files
@click.option("--to", default="", metavar="NAME", help="Add the files to this person, new or existing.")
def import_files(to: str, **source: Any) -> None:
    """Add files to the library, and print their receipts."""
    from glucoscope.cli import importing, sources

    importing.run(sources.Source(**source), to)


COMMANDS = (serve, import_files)
