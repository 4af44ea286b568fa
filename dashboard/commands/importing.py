"""glucoscope import"""

from dashboard.commands.console import printable
from dashboard.commands.sources import Source
from dashboard.domain.errors import GlucoscopeError
from dashboard.readers.receipt import receipt_of
from dashboard.store.folders import home
from dashboard.store.importing import ReadFile, add_files, findings_in
from dashboard.store.workspace import owners_workspace


def run(source: Source, to: str) -> None:
    if not source.paths:
        raise GlucoscopeError("Name the files or folders to import. The demo is always there.")
    workspace = owners_workspace(home())
    added = add_files(
        workspace, [ReadFile(path, source.answers, contents) for path, contents in source.read_files()], to
    )
    names = {entry.id: entry.name for entry in workspace.entries()}
    for each in added:
        contents, subject = workspace.read_stored(each.file)
        receipt = receipt_of(contents, subject)
        lines = [
            f"{receipt.file}: "
            f"{'already in the library, under' if each.was_there else 'added to'} {names[each.file.person_id]}"
        ]
        lines += [f"  {name + ':':<14}{value}" for name, value in receipt.facts.items()]
        lines += [f"  {'Left out:':<14}{rows:,} × {reason}" for reason, rows in receipt.left_out.items()]
        lines += [f"  {finding.title}. {finding.text}" for finding in findings_in(subject)]
        print(printable("\n".join(lines)))
    source.finish()
