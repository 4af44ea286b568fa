"""glucoscope import"""

from glucoscope.cli.console import printable
from glucoscope.cli.sources import Source
from glucoscope.model.errors import GlucoscopeError
from glucoscope.readers.receipt import receipt_of
from glucoscope.store.folders import home
from glucoscope.store.importing import ReadFile, add_files, findings_in
from glucoscope.store.workspace import owners_workspace


def run(source: Source, to: str) -> None:
    if not source.paths:
        raise GlucoscopeError("Name the files or folders to import. The demo is always there.")
    workspace = owners_workspace(home())
    added = add_files(
        workspace, [ReadFile(path, source.answers, contents) for path, contents in source.read_files()], to
    )
    names = {entry.id: entry.name for entry in workspace.entries()}
    for each in added:
        contents, subject = workspace.parsed.read(each.file)
        receipt = receipt_of(contents, subject)
        lines = [
            f"{receipt.file}: "
            f"{'already in the library, under' if each.outcome.name != 'ADDED' else 'added to'} {names[each.file.person_id]}"
        ]
        lines += [f"  {name + ':':<14}{value}" for name, value in receipt.facts.items()]
        lines += [f"  {'Left out:':<14}{rows:,} × {reason}" for reason, rows in receipt.left_out.items()]
        lines += [f"  {finding.title}. {finding.text}" for finding in findings_in(subject)]
        print(printable("\n".join(lines)))
    source.finish()
