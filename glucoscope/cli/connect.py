"""glucoscope connect, refresh and disconnect"""

import os
import sys
from collections.abc import Sequence

import click
from rich.console import Console

from glucoscope.core.errors import GlucoscopeError
from glucoscope.folders import home
from glucoscope.presentation.messages import sites as words
from glucoscope.storage.change import clean_name
from glucoscope.storage.library import Library
from glucoscope.storage.queries import StoredPerson
from glucoscope.storage.sites import fetching
from glucoscope.storage.sites.address import Address
from glucoscope.storage.sites.connection import connection_of, connections


def connect(url: str, name: str, timezone: str) -> None:
    # These need pandas, which `refresh` does without.
    from glucoscope.storage.sites import connecting
    from glucoscope.storage.workspace import open_in_place

    workspace = open_in_place()
    address = Address.parse(url)
    address.check()
    if not address.is_encrypted:
        click.echo(words.NOT_ENCRYPTED, err=True)
    connection = connecting.connect(workspace, url, address.token or _token(), name, timezone)
    zone = connection.current_zone(workspace.library)
    click.echo(f"Connected. Times are read in {zone}; --timezone gives another zone.", err=True)
    _fetch(workspace.library, _named(workspace.library, clean_name(name)))


def refresh(names: Sequence[str], is_whole: bool) -> None:
    """A site that fails does not hold up the others."""
    library = Library(home() / "library")
    library.recover()
    if any(home().glob("uploads/*/0*")):  # a dropped file that may have expired; only then is pandas worth waiting for
        from glucoscope.storage.workspace import open_in_place

        open_in_place()
    if names:
        people = [_named(library, name) for name in names]
    else:
        connected = {connection.person_id for connection in connections(library)}
        people = [person for person in library.people() if person.id in connected]
    if not people:
        click.echo("Nobody is connected to a site. `glucoscope connect` does that.", err=True)
    failures = []
    for person in people:
        try:
            if is_whole:
                fetching.ask_for_whole_fetch(library, person.id)
            _fetch(library, person)
        except GlucoscopeError as error:
            failures.append(f"{person.name}: {error}")
    if failures:
        raise GlucoscopeError("\n".join(failures))


def disconnect(name: str) -> None:
    from glucoscope.storage.sites import connecting
    from glucoscope.storage.workspace import open_in_place

    workspace = open_in_place()
    person = _named(workspace.library, name)
    if connection_of(workspace.library, person.id) is None:
        raise GlucoscopeError(f"{person.name} has no connected site.")
    connecting.disconnect(workspace, person.id)
    click.echo(words.DISCONNECTED.format(name=person.name))


def _token() -> str:
    """Never an option: other accounts can read a command line."""
    token = os.environ.get("GLUCOSCOPE_NIGHTSCOUT_TOKEN")
    if token is not None:
        return token
    if not sys.stdin.isatty():
        return ""
    prompt = "Read-only token (none for an open site)"
    return click.prompt(prompt, default="", hide_input=True, show_default=False, err=True)


def _named(library: Library, name: str) -> StoredPerson:
    person = library.named(name)
    if person is None:
        raise GlucoscopeError(f"Nobody in the library is called “{name}”.")
    return person


def _fetch(library: Library, person: StoredPerson) -> None:
    with Console(stderr=True).status(words.how_far(fetching.Fetching())) as status:
        progress = fetching.Fetching(on_page=lambda so_far: status.update(words.how_far(so_far)))
        fetching.refresh(library, person.id, progress)
    click.echo(words.how_it_ended(progress, person.name))
    connection = connection_of(library, person.id)
    if connection and (kept := words.history_kept(connection.progress)):
        click.echo(kept, err=True)
