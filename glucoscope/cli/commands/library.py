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


@click.command()
@click.argument("url")
@click.option("--name", required=True, metavar="NAME", help="Whose site it is: someone new or in the library.")
@click.option("--timezone", default="", metavar="ZONE", help="Where they live.  [default: as in the site's profile]")
def connect(url: str, name: str, timezone: str) -> None:
    """Add a Nightscout site's history to the library.

    A closed site needs a read-only token, which is asked for, or taken from GLUCOSCOPE_NIGHTSCOUT_TOKEN.
    An administrator's token and the API secret are refused.
    """
    from glucoscope.cli import connect

    connect.connect(url, name, timezone)


@click.command()
@click.option("--person", "names", multiple=True, metavar="NAME", help="[default: everyone who is connected]")
@click.option("--all", "is_whole", is_flag=True, help="Read the whole history again, for every late change.")
def refresh(names: tuple[str, ...], is_whole: bool) -> None:
    """Bring connected people up to date."""
    from glucoscope.cli import connect

    connect.refresh(names, is_whole)


@click.command()
@click.option("--person", "--name", "name", required=True, metavar="NAME", help="Whose site it is.")
def disconnect(name: str) -> None:
    """Stop reading a person's site, and erase its token. What was fetched stays."""
    from glucoscope.cli import connect

    connect.disconnect(name)


COMMANDS = (serve, import_files, connect, refresh, disconnect)
