"""What `import` says of the files that it added."""

from collections.abc import Sequence
from dataclasses import replace

from glucoscope.cli.console import printable, warn
from glucoscope.core.errors import GlucoscopeError, OpenQuestionError
from glucoscope.core.record import Record
from glucoscope.presentation.messages import library as words
from glucoscope.presentation.messages.receipts import Receipt, receipt_of
from glucoscope.readers.contents import FileContents
from glucoscope.readers.stream_question import stream_question
from glucoscope.storage.editing.corrections import TIMEZONE
from glucoscope.storage.imports.batches import Arrival
from glucoscope.storage.imports.importing import Added, Outcome, added_by_person, arrivals_of
from glucoscope.storage.parsed import sources_of
from glucoscope.storage.queries import earlier_zone
from glucoscope.storage.workspace import Entry, Workspace

_LABEL_WIDTH = 14


def with_earlier_zone(error: OpenQuestionError, workspace: Workspace, to: str) -> OpenQuestionError:
    person = workspace.library.named(to)
    zone = earlier_zone(workspace.library.files(person.id)) if person else ""
    if error.question.topic != TIMEZONE or not zone:
        return error
    return OpenQuestionError(replace(error.question, text=f"{error.question.text} Their earlier files are in {zone}."))


def print_receipts(workspace: Workspace, added: Sequence[Added]) -> None:
    entries = {entry.id: entry for entry in workspace.all_entries()}
    by_person = added_by_person(added)
    for arrival in arrivals_of(workspace, added):
        _print_person(workspace, entries[arrival.person_id], arrival, by_person[arrival.person_id])


def _print_person(workspace: Workspace, entry: Entry, arrival: Arrival, added: Sequence[Added]) -> None:
    first_ids = [source[0].id for source in sources_of(workspace.library.files(entry.id))]
    # Someone's only file is all of their record, so its receipt says whether there is anything to ask.
    is_only_file = first_ids == [added[0].file.id]
    record = None if is_only_file else _record(workspace, entry)
    known_before = dict(zip(first_ids, record.known_before, strict=False)) if record else {}
    for one in added:
        contents, subject = workspace.parsed.read(one.file)
        receipt = receipt_of(contents, subject, known_before.get(one.file.id))
        print(printable("\n".join(_receipt_lines(receipt, contents, one.outcome, entry.name))))
        if is_only_file and receipt.has_clash:
            record = _record(workspace, entry)
    for sentence in words.news(arrival):
        print(printable(f"{entry.name}: {sentence}"))
    if record and (question := stream_question(record)):
        warn(f"{question.text} Choose on the Data page, or move the file that is not theirs.")


def _record(workspace: Workspace, entry: Entry) -> Record | None:
    try:
        return None if entry.is_study else workspace.person(entry).original
    except GlucoscopeError as error:  # one of their earlier files is at fault
        warn(str(error))
        return None


def _receipt_lines(receipt: Receipt, contents: FileContents, outcome: Outcome, name: str) -> list[str]:
    facts = [*receipt.facts.items(), *words.answers_shown(contents).values()]
    facts += [("Left out", f"{rows:,} × {reason}") for reason, rows in receipt.left_out.items()]
    return [
        words.file_line(outcome, receipt.file, name),
        *(f"  {f'{label}: ':<{_LABEL_WIDTH}}{value}" for label, value in facts),
        *(f"  {note}" for note in receipt.notes),
        *(f"  {caution.title}. {caution.text}" for caution in receipt.cautions),
    ]
