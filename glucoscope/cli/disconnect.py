"""glucoscope disconnect"""

import click

from glucoscope.core.errors import GlucoscopeError


@click.command()
@click.option("--person", "--name", "name", required=True, metavar="NAME", help="Whose site it is.")
def disconnect(name: str) -> None:
    """Stop reading a person's site, and erase its token. What was fetched stays."""
    from glucoscope.cli.sites import person_named
    from glucoscope.presentation.messages import sites as words
    from glucoscope.storage.sites import connecting
    from glucoscope.storage.sites.connection import connection_of
    from glucoscope.storage.workspace import open_in_place

    workspace = open_in_place()
    person = person_named(workspace.library, name)
    if connection_of(workspace.library, person.id) is None:
        raise GlucoscopeError(f"{person.name} has no connected site.")
    connecting.disconnect(workspace, person.id)
    click.echo(words.DISCONNECTED.format(name=person.name))
