"""What the commands about Nightscout sites share."""

import click
from rich.console import Console

from glucoscope.core.errors import GlucoscopeError
from glucoscope.presentation.messages import sites as words
from glucoscope.storage.library import Library
from glucoscope.storage.queries import StoredPerson
from glucoscope.storage.sites import fetching
from glucoscope.storage.sites.connection import connection_of


def person_named(library: Library, name: str) -> StoredPerson:
    person = library.named(name)
    if person is None:
        raise GlucoscopeError(f"Nobody in the library is called “{name}”.")
    return person


def fetch(library: Library, person: StoredPerson) -> None:
    with Console(stderr=True).status(words.how_far(fetching.Fetching())) as status:
        progress = fetching.Fetching(on_page=lambda so_far: status.update(words.how_far(so_far)))
        fetching.refresh(library, person.id, progress)
    click.echo(words.how_it_ended(progress, person.name))
    connection = connection_of(library, person.id)
    if connection and (kept := words.history_kept(connection.progress)):
        click.echo(kept, err=True)
