"""A row for each trial of a response-time test. Only the participant and the response time are needed."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import pandas as pd

from glucoscope.core.arrays import Array, cover, runs
from glucoscope.core.errors import Choice, OpenQuestionError, Question, UnreadableError
from glucoscope.core.language.message import Message
from glucoscope.readers.answers import NO_COLUMN
from glucoscope.readers.draft import Draft
from glucoscope.readers.format import Format
from glucoscope.readers.general.header import Start, holds_a, is_words
from glucoscope.readers.general.names import names_glucose
from glucoscope.readers.source_labels import with_examples
from glucoscope.readers.tables.column import Column
from glucoscope.readers.tables.numbers import is_number, parse_grouped
from glucoscope.readers.tables.table import Table, find_names, has_names, squeeze

# For each role, names from the surest to the least sure.
NAMES = {
    "response": [
        r"((response|reaction)(time)?|rt|latency)(in)?(ms|msec|milliseconds|s|secs?|seconds)",
        r"(response|reaction)time|rt|latency",
    ],
    "participant": [r"(participant|subject|subj|user|person|patient)(id|nr|number)?|sub|pid|ppt", "id"],
    "group": [r"group|diagnosis|dx|cohort|arm|ms"],
    "test": [r"(test|session)(id|nr|number)?", r"timestamp|visit|run|block|date"],
    "score": [r"(test|total)?score|correctanswers"],
}
ONE_GROUP = "Everyone"
NO_GROUP = "No group"

_WHICH_COLUMN = {
    "response": Message("Which column holds the response?"),
    "group": Message("Which column holds the group?"),
}
_MS_GROUPS = {1.0: "MS", 0.0: "Control"}
_SUMMARY_ROW = (
    r"^((grand|sub) ?)?(totals?|sum|summe|gesamt|mean|average|avg|median|overall|sd|std|stdev)\b[^\d]*$|\btotal$"
)
_TRIAL = "trial(nr|number|index)?"
_MOST_GROUPS = 12
_MOST_SUMMARY_ROWS = 3
_NAMES_OFFERED = 12
_FEWEST_UNNAMED_ROWS = 10
_LARGEST_NUMBER = 1e9
# A usual response below the first is in seconds, and one above the second in milliseconds.
_MOST_SECONDS = 20
_FEWEST_MILLISECONDS = 100


def is_header(cells: list[str]) -> bool:
    return len(cells) > 1 and has_names(cells, "|".join(NAMES["response"]))


def locate(rows: list[list[str]], said_to_be_trials: bool) -> Start | None:
    """The header of a table whose names say too little to be sure that it holds trials."""
    for index, cells in enumerate(rows[:-1]):
        fits = is_words(cells) and holds_a(rows[index + 1], is_number) and not any(map(names_glucose, cells))
        if fits and (said_to_be_trials or len(rows) - index > _FEWEST_UNNAMED_ROWS):
            return Start(index, True)
    return None


def read(table: Table, draft: Draft) -> None:
    response = _response_column(table, draft)
    participant = _participant_column(table, draft, response)
    test = _column("test", table, draft)
    score = _column("score", table, draft)
    is_summary = np.any([_names_a_summary(table[key]) for key in (participant, test, _TRIAL)], axis=0)
    draft.skip_table(table.take(is_summary), Message("A total or an average, not a trial"))
    table = table.take(~is_summary)

    trials = pd.DataFrame(
        {
            "participant": table[participant].text,
            "group": _groups(table, draft, participant, {response, participant, test, score}),
            "test": "1" if test is None else table[test].text,
            "trial": table[_TRIAL].numbers,
            "symbol": table["symbol|stimulus"].text,
            "response_ms": _milliseconds(table[response], draft),
            "score": table[score].numbers,
            "line": table.lines,
        }
    )
    is_blank = ~table[response].filled
    is_positive = trials.response_ms.between(0, _LARGEST_NUMBER, inclusive="neither").to_numpy()
    is_named = table[participant].filled
    draft.skip_table(table.take(is_blank), Message("No response"))
    draft.skip_table(
        table.take(~is_blank & ~is_positive), Message("The response time is not a positive number"), fault=True
    )
    draft.skip_table(table.take(is_positive & ~is_named), Message("The participant's name is missing"), fault=True)
    draft.mark_read(table.lines)
    draft.left_out.add_columns(table.source, table.unread_columns())
    if (is_positive & is_named).any():
        draft.trials.append(trials.assign(is_usable=is_positive & is_named))


def finished_trials(draft: Draft) -> pd.DataFrame:
    """The trials of all of a study's tables."""
    trials = pd.concat(draft.trials, keys=range(len(draft.trials)), names=["table"]).reset_index("table")
    trials["group"] = _one_spelling_each(trials.group.to_numpy())
    trials = _with_distinct_participants(trials.reset_index(drop=True))
    # Numbered before blanks are left out, so that a missed trial keeps its place.
    counted = trials.groupby(["table", "participant", "test"]).cumcount().to_numpy() + 1
    trials["trial"] = np.where(trials.trial.abs() < _LARGEST_NUMBER, trials.trial, counted).astype(int)
    return trials[trials.is_usable].drop(columns=["table", "is_usable"]).reset_index(drop=True)


def _names_a_summary(column: Column) -> Array:
    """Such as "Total". A participant with the initials SD has many rows, one after the other."""
    is_label = column.matches(_SUMMARY_ROW)
    starts, stops = runs(is_label, column.codes)
    is_long = stops - starts > _MOST_SUMMARY_ROWS
    return is_label & ~cover(len(column), starts[is_long], stops[is_long])


def _one_spelling_each(groups: Array) -> list[str]:
    """Names that differ only in letter case are one group, under the commoner spelling."""
    spellings: dict[str, str] = {}
    for name, _ in Counter(groups).most_common():
        spellings.setdefault(name.casefold(), name)
    return [spellings[name.casefold()] for name in groups]


def _with_distinct_participants(trials: pd.DataFrame) -> pd.DataFrame:
    """A group that is written on only some of a participant's rows holds for all. An id in two groups is two people."""
    stated = trials.group.where(trials.group != NO_GROUP)
    by_participant = stated.groupby(trials.participant)
    groups = by_participant.ffill().fillna(by_participant.bfill()).fillna(NO_GROUP)
    if by_participant.nunique().max() <= 1:
        return trials.assign(group=groups)
    return trials.assign(group=groups, participant=groups + " " + trials.participant)


def _response_column(table: Table, draft: Draft) -> int:
    index = _column("response", table, draft)
    if index is None:
        text = Message(
            "No glucose or times were found. If this is a response-time study, which column holds the response times?"
        )
        numeric = [index for index in range(table.width) if table.peek(index).mostly(is_number)]
        raise _ask_column("response", text, table, numeric)
    return index


def _participant_column(table: Table, draft: Draft, response: int) -> int:
    index = _column("participant", table, draft)
    if index is not None:
        return index
    others = [index for index in range(table.width) if index != response]
    if not others:
        raise UnreadableError(Message("The table has response times, but no column that names the participant."))
    raise _ask_column("participant", Message("Which column names the participant?"), table, others)


def _column(role: str, table: Table, draft: Draft) -> int | None:
    matching = next(filter(None, (find_names(table.header, pattern) for pattern in NAMES[role])), [])
    answer = getattr(draft.answers, f"{role}_column")
    is_clear = len(matching) == 1 and draft.answers.only_if_asked
    if answer and not is_clear:
        index = draft.answers.column(role, table)
        if index is not None or answer == NO_COLUMN:
            draft.answers_used.add(f"{role}_column")
            return index
    if len(matching) > 1 and role in _WHICH_COLUMN:
        raise _ask_column(role, _WHICH_COLUMN[role], table, matching)
    return next(iter(matching), None)


def _groups(table: Table, draft: Draft, participant: int, taken: set[int | None]) -> Array:
    group = _column("group", table, draft)
    if group is None:
        if draft.answers.group_column != NO_COLUMN:
            _ask_if_any_could_group(table, table[participant].text, taken)
        return np.full(len(table), ONE_GROUP, object)
    column = table[group]
    if squeeze(column.title) == "ms":
        return np.array([_MS_GROUPS.get(code, NO_GROUP) for code in column.numbers], object)
    return column.rewrite(lambda name: name or NO_GROUP).text


def _ask_if_any_could_group(table: Table, people: Array, taken: set[int | None]) -> None:
    most_groups = min(_MOST_GROUPS, len(set(people)) - 1)

    def could_group(index: int) -> bool:
        values = pd.Series(table.peek(index).text)
        return 2 <= values.nunique() <= most_groups and bool((values.groupby(people).nunique() == 1).all())

    candidates = [index for index in range(table.width) if index not in taken and could_group(index)]
    if candidates:
        text = Message(
            "Which column holds each participant's group? The spread of response times is measured within each group."
        )
        raise _ask_column(
            "group", text, table, candidates, Choice(NO_COLUMN, Message("None: treat everyone as one group"))
        )


def _ask_column(role: str, text: str, table: Table, candidates: Sequence[int], *others: Choice) -> OpenQuestionError:
    columns = [table.peek(index) for index in candidates]
    choices = (*(Choice(column.title, with_examples(column.title, column.examples())) for column in columns), *others)
    names = f"(one of: {', '.join(choice.value for choice in choices[:_NAMES_OFFERED])})"
    question = Question(
        topic=f"{role}_column",
        text=text,
        option=f"--column {role}=NAME {names}",
        keyword=f'columns={{"{role}": NAME}} {names}',
        choices=choices,
    )
    return OpenQuestionError(question)


def _milliseconds(column: Column, draft: Draft) -> Array:
    named_unit = _unit_in_title(column.title)
    values = _with_thousands(column, "ms" in (named_unit, draft.answers.response_unit))
    if np.isnan(values).all():
        return values
    unit = named_unit or _unit_of_values(float(np.nanmedian(values)), draft)
    return np.round(values * 1000, 6) if unit == "s" else values


def _unit_in_title(title: str) -> str:
    name = squeeze(title)
    if name.endswith(("ms", "msec", "milliseconds")):
        return "ms"
    # The s of "RTs" is a plural, and that of "RT (s)" or "rt_s" a unit.
    is_plural = title[-2:].isalpha() and not name.endswith(("secs", "seconds")) and not title.endswith(("tS", "eS"))
    if name.endswith("sec") or (name.endswith("s") and not is_plural):
        return "s"
    return ""


def _with_thousands(column: Column, is_in_milliseconds: bool) -> Array:
    """2,443 is thousands, and not a decimal, among values such as 870."""
    values = column.numbers
    grouped = column.map(parse_grouped, float)
    is_marked = ~np.isnan(grouped)
    unmarked = values[~np.isnan(values) & ~is_marked]
    if is_in_milliseconds or (len(unmarked) and np.median(unmarked) > _FEWEST_MILLISECONDS):
        return np.where(is_marked & (values < _FEWEST_MILLISECONDS), grouped, values)
    return values


def _unit_of_values(usual: float, draft: Draft) -> str:
    is_open = _MOST_SECONDS <= usual <= _FEWEST_MILLISECONDS
    if draft.answers.response_unit and (is_open or not draft.answers.only_if_asked):
        draft.answers_used.add("response_unit")
        return draft.answers.response_unit
    if not is_open:
        return "s" if usual < _MOST_SECONDS else "ms"
    question = Question(
        topic="response_unit",
        text=Message("Are the response times in seconds or in milliseconds?"),
        option="--unit s or --unit ms",
        keyword='unit="s" or unit="ms"',
        choices=(
            Choice("s", Message("Seconds: a usual response takes {usual:g} s", usual=usual)),
            Choice("ms", Message("Milliseconds: a usual response takes {usual:g} ms", usual=usual)),
        ),
    )
    raise OpenQuestionError(question)


FORMAT = Format("Response-time trials", read, is_header)
