"""Changing a stored file's answers or name. Exclusions stay on the readings that they were made for."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any
from zoneinfo import ZoneInfo

import pandas as pd

from glucoscope.core.errors import Choice, GlucoscopeError, OpenQuestionError, Question
from glucoscope.core.language.message import Message
from glucoscope.core.period import Period, Stretch
from glucoscope.core.record import Record
from glucoscope.jobs.caching import erase_cache
from glucoscope.readers.answers import Answers
from glucoscope.readers.files import read_file
from glucoscope.readers.zones import zone_options
from glucoscope.storage.parsed import DamagedOriginalError, ParsedFiles
from glucoscope.storage.queries import Change, StoredFile, clean_file_name
from glucoscope.storage.workspace import Workspace

TIMEZONE = "timezone"

_SAME_ROW = ["file", "line", "kind", "value"]
_SECOND = pd.Timedelta(seconds=1)


def question_behind(workspace: Workspace, file: StoredFile, topic: str) -> Question | None:
    """What the file asks without this answer, if anything. A zone can be given whether it is asked for or not."""
    unanswered: dict[str, Any] = {topic: ""}
    try:
        workspace.parsed.parse(replace(file, answers=replace(file.answers, **unanswered)), read_file)
    except OpenQuestionError as error:
        if error.question.topic == topic:
            return error.question
    if topic != TIMEZONE:
        return None
    choices = tuple(Choice(zone.name, zone.label) for zone in zone_options())
    return Question(TIMEZONE, Message("Which time zone was this recorded in?"), "", choices)


def change_answer(workspace: Workspace, file: StoredFile, question: Question, value: str) -> list[StoredFile]:
    """For everyone in the file. Gives their other files that took the new zone with it."""
    answers = file.answers.with_answer(question.topic, value)
    rezoned = []
    with workspace.library.changing() as change:
        for part in change.files_of_original(file.original):
            if part.answers == file.answers:
                rezoned += give_answers(workspace.parsed, change, part, answers)
        if question.layout:
            change.remember_layout(question.layout, question.topic, value)
    return rezoned


def rename_file(workspace: Workspace, file: StoredFile, name: str) -> None:
    """Some studies say whose a file is, or what it holds, only in its name."""
    renamed = replace(file, name=clean_file_name(name))
    rows = len(workspace.parsed.read(file)[1].rows)
    erase_cache(workspace.parsed.folder(file.original))  # cached rows carry the name
    try:
        reads_alike = len(workspace.parsed.read(renamed)[1].rows) == rows
    except GlucoscopeError:
        reads_alike = False
    if not reads_alike:
        raise GlucoscopeError(Message("{file} is recognised by its name, so it has to keep it.", file=file.name))
    with workspace.library.changing() as change:
        if change.file(file.id) == file:
            change.save_file(renamed)


def give_answers(parsed: ParsedFiles, change: Change, file: StoredFile, answers: Answers) -> list[StoredFile]:
    """Gives the person's other files that took its zone."""
    followers = _followers(parsed, change, replace(file, answers=answers))
    _reread(parsed, change, {file: answers, **followers})
    return list(followers)


def share_zone(parsed: ParsedFiles, change: Change, file: StoredFile) -> list[StoredFile]:
    """For a file that has just joined a person. Gives their other files that took its zone."""
    followers = _followers(parsed, change, file)
    if followers:
        _reread(parsed, change, followers)
    return list(followers)


def _followers(parsed: ParsedFiles, change: Change, file: StoredFile) -> dict[StoredFile, Answers]:
    """Nobody is in two zones at once, and the same dose read in two would count twice.

    So the person's files that overlap this one, and those that overlap them in turn, take its zone.
    """
    zone = file.answers.timezone
    others = [other for other in change.files(file.person_id) if other.id != file.id]
    elsewhere = [other for other in others if other.answers.timezone not in ("", zone)]
    if not zone or not elsewhere:
        return {}
    spans = {one: _span(parsed, one) for one in (file, *elsewhere)}
    reached = [file]
    for leader in reached:  # it grows as files are reached
        for other in elsewhere:
            is_same_site = bool(other.site) and other.site == leader.site
            if other not in reached and (is_same_site or _overlap(spans[leader], spans[other])):
                reached.append(other)
    return {other: replace(other.answers, timezone=zone) for other in reached[1:]}


def _reread(parsed: ParsedFiles, change: Change, new_answers: Mapping[StoredFile, Answers]) -> None:
    """Files of one person. Raises, and so changes nothing, if one cannot be read with its new answers."""
    person_id = next(iter(new_answers)).person_id
    rows_after = {file: parsed.read(replace(file, answers=answers))[1].rows for file, answers in new_answers.items()}
    if change.exclusions(person_id):
        with suppress(GlucoscopeError):  # what cannot be read as it was has no readings to follow
            files = change.files(person_id)
            tables = [_with_new_places(parsed.read(file)[1].rows, rows_after.get(file)) for file in files]
            move_exclusions(change, person_id, tables)
    for file, answers in new_answers.items():
        change.save_file(replace(file, answers=answers))


def move_exclusions(change: Change, person_id: str, tables: Sequence[pd.DataFrame]) -> None:
    """They follow these rows from their `time` and `fold` to their `new_time` and `new_fold`."""
    records = [Record.of("", rows) for rows in tables]
    for exclusion in change.exclusions(person_id):
        marked = [record.rows.assign(covered=record.covered_by(exclusion.stretches)) for record in records]
        if any((rows.covered & (rows.new_time != rows.time)).any() for rows in marked):
            change.move_exclusion(exclusion.id, [stretch for rows in marked for stretch in _stretches_over(rows)])


def _with_new_places(before: pd.DataFrame, after: pd.DataFrame | None) -> pd.DataFrame:
    """A row that is not read again, or cannot be followed, stays where it is."""
    if after is None:
        return before.assign(new_time=before.time, new_fold=before.fold)
    places = after[_SAME_ROW].assign(new_time=after.time, new_fold=after.fold).drop_duplicates(_SAME_ROW)
    paired = before[_SAME_ROW].merge(places, how="left", on=_SAME_ROW).set_axis(before.index)
    return before.assign(new_time=paired.new_time.fillna(before.time), new_fold=paired.new_fold.fillna(before.fold))


def _stretches_over(rows: pd.DataFrame) -> list[Stretch]:
    """One for each unbroken run of covered rows that moved alike."""
    stretches = []
    for kind, alike in rows.groupby("kind", observed=True):
        breaks = (~alike.covered).cumsum()
        shift = alike.new_time - alike.time
        runs = alike.new_time[alike.covered].groupby([breaks, shift, alike.new_fold])
        for (_, _, fold), times in runs:
            stretches.append(Stretch(times.min(), times.max() + _SECOND, str(kind), int(fold)))
    return stretches


def _span(parsed: ParsedFiles, file: StoredFile) -> Period | None:
    """In UTC, so that files in different zones can be compared."""
    try:
        subject = parsed.read(file)[1]
    except DamagedOriginalError:
        return None
    if subject.is_study or subject.rows.empty:
        return None
    times = subject.rows.time
    zone = ZoneInfo(file.answers.timezone)
    start, end = (pd.Timestamp(time.to_pydatetime().replace(tzinfo=zone)) for time in (times.min(), times.max()))
    return Period(start, end)


def _overlap(first: Period | None, second: Period | None) -> bool:
    if first is None or second is None:
        return False
    return first.start <= second.end and second.start <= first.end
