"""glucoscope import"""

import click

from glucoscope.cli.options import reads_files
from glucoscope.cli.sources import Source
from glucoscope.core.errors import GlucoscopeError, OpenQuestionError


@click.command("import")
@reads_files
@click.option("--to", default="", metavar="NAME", help="Add the files to this person, new or existing.")
def import_files(source: Source, to: str) -> None:
    """Add files to the library, and print their receipts."""
    from glucoscope.cli.asking_owners import ask_for_owners
    from glucoscope.cli.receipts import print_receipts, with_earlier_zone
    from glucoscope.storage.imports.importing import add_files
    from glucoscope.storage.imports.incoming import ReadFile
    from glucoscope.storage.workspace import open_in_place

    if not source.paths:
        raise GlucoscopeError("Name the files or folders to import. The demo is always there.")
    workspace = open_in_place()
    try:
        files = [ReadFile(path, contents.answers, contents) for path, contents in source.opening.read]
        owners, unanswered = ask_for_owners(workspace, files, to)
        print_receipts(workspace, add_files(workspace, files, to, owners))
        source.require_every_file()
        if unanswered:
            raise OpenQuestionError(unanswered)
    except OpenQuestionError as error:
        raise with_earlier_zone(error, workspace, to) from None
