"""glucoscope connect, and glucoscope refresh"""

import os
import sys
from collections.abc import Sequence

import click
from rich.console import Console

from glucoscope.cli.console import printable, warn
from glucoscope.model.errors import GlucoscopeError
from glucoscope.store.sites import connecting, fetching
from glucoscope.store.sites.address import Address
from glucoscope.store.sites.connection import connections
from glucoscope.store.workspace import Workspace, open_in_place
from glucoscope.text import sites as words


def connect(url: str, name: str, timezone: str) -> None:
    workspace = open_in_place()
    address = Address.parse(url)
    address.check()
    if not address.is_encrypted:
        warn(words.NOT_ENCRYPTED)
    connection = connecting.connect(workspace, url, address.token or _token(), name, timezone)
    warn(f"Connected. Times are read in {connection.current_zone(workspace.library)}; --timezone gives another zone.")
    _fetch(workspace, connection.person_id)


def refresh(names: Sequence[str]) -> None:
    """A site that fails does not hold up the others."""
    workspace = open_in_place()
    person_ids = [_id_of(workspace, name) for name in names]
    person_ids = person_ids or [connection.person_id for connection in connections(workspace.library)]
    if not person_ids:
        warn("Nobody is connected to a site. `glucoscope connect` does that.")
    failures = []
    for person_id in person_ids:
        try:
            _fetch(workspace, person_id)
        except GlucoscopeError as error:
            failures.append(f"{workspace.entry(person_id).name}: {error}")
    if failures:
        raise GlucoscopeError("\n".join(failures))


def _token() -> str:
    """Never an option: other accounts can read a command line."""
    token = os.environ.get("GLUCOSCOPE_NIGHTSCOUT_TOKEN")
    if token is not None:
        return token
    if not sys.stdin.isatty():
        return ""
    prompt = "Read-only token (none for an open site)"
    return click.prompt(prompt, default="", hide_input=True, show_default=False, err=True)


def _id_of(workspace: Workspace, name: str) -> str:
    person = workspace.library.named(name)
    if person is None or person.is_study:
        raise GlucoscopeError(f"Nobody in the library is called “{name}”.")
    return person.id


def _fetch(workspace: Workspace, person_id: str) -> None:
    with Console(stderr=True).status(words.how_far(fetching.Fetching())) as status:
        progress = fetching.Fetching(on_page=lambda so_far: status.update(words.how_far(so_far)))
        fetching.refresh(workspace, person_id, progress)
    print(printable(words.how_it_ended(progress, workspace.entry(person_id).name)))
