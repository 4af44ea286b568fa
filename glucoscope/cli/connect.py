"""glucoscope connect"""

import os
import sys

import click


@click.command()
@click.argument("url")
@click.option("--name", required=True, metavar="NAME", help="Whose site it is: someone new or in the library.")
@click.option(
    "--timezone",
    default="",
    metavar="ZONE",
    help="Where they live: a country, a large city or a zone.  [default: as in the site's profile]",
)
def connect(url: str, name: str, timezone: str) -> None:
    """Add a Nightscout site's history to the library.

    A closed site needs a read-only token, which is asked for, or taken from GLUCOSCOPE_NIGHTSCOUT_TOKEN.
    An administrator's token and the API secret are refused.
    """
    from glucoscope.cli.sites import fetch, person_named
    from glucoscope.presentation.messages import sites as words
    from glucoscope.storage.queries import clean_name
    from glucoscope.storage.sites import connecting
    from glucoscope.storage.sites.address import Address
    from glucoscope.storage.workspace import open_in_place

    workspace = open_in_place()
    address = Address.parse(url)
    address.check()
    if not address.is_encrypted:
        click.echo(words.NOT_ENCRYPTED, err=True)
    connection = connecting.connect(workspace, url, address.token or _token(), name, timezone)
    zone = connection.current_zone(workspace.library)
    click.echo(f"Connected. Times are read in {zone}; --timezone gives another zone.", err=True)
    fetch(workspace.library, person_named(workspace.library, clean_name(name)))


def _token() -> str:
    """Never an option: other accounts can read a command line."""
    token = os.environ.get("GLUCOSCOPE_NIGHTSCOUT_TOKEN")
    if token is not None:
        return token
    if not sys.stdin.isatty():
        return ""
    prompt = "Read-only token (none for an open site)"
    return click.prompt(prompt, default="", hide_input=True, show_default=False, err=True)
