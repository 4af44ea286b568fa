"""glucoscope refresh"""

import click

from glucoscope.core.errors import GlucoscopeError


@click.command()
@click.option("--person", "names", multiple=True, metavar="NAME", help="[default: everyone who is connected]")
@click.option("--all", "is_whole", is_flag=True, help="Read the whole history again, for every late change.")
def refresh(names: tuple[str, ...], is_whole: bool) -> None:
    """Bring connected people up to date."""
    from glucoscope.cli.sites import fetch, person_named
    from glucoscope.folders import home
    from glucoscope.storage.library import Library
    from glucoscope.storage.sites import fetching
    from glucoscope.storage.sites.connection import connections

    library = Library(home() / "library")
    library.recover()
    if any(home().glob("uploads/*/0*")):  # a dropped file that may have expired; only then is pandas worth waiting for
        from glucoscope.storage.workspace import open_in_place

        open_in_place()
    if names:
        people = [person_named(library, name) for name in names]
    else:
        connected = {connection.person_id for connection in connections(library)}
        people = [person for person in library.people() if person.id in connected]
    if not people:
        click.echo("Nobody is connected to a site. `glucoscope connect` does that.", err=True)
    failures = []  # a site that fails does not hold up the others
    for person in people:
        try:
            if is_whole:
                fetching.ask_for_whole_fetch(library, person.id)
            fetch(library, person)
        except GlucoscopeError as error:
            failures.append(f"{person.name}: {error}")
    if failures:
        raise GlucoscopeError("\n".join(failures))
