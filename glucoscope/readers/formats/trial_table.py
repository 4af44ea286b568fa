"""A row for each trial of a response-time test. Only the participant and the response time are needed."""

import numpy as np
import pandas as pd

from glucoscope.model.arrays import Array
from glucoscope.model.errors import Choice, OpenQuestionError, Question, UnreadableError
from glucoscope.readers.answers import NO_COLUMN, ask_column
from glucoscope.readers.column import Column, is_number, parse_grouped
from glucoscope.readers.draft import Draft
from glucoscope.readers.format import Format
from glucoscope.readers.formats.any_table import GLUCOSE, is_words
from glucoscope.readers.table import Table, find_names, has_names, squeeze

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
_MS_GROUPS = {1.0: "MS", 0.0: "Control"}
_MOST_GROUPS = 12


def locate(rows: list[list[str]], insist: bool) -> int | None:
    """The header of a table whose names say too little to be sure that it holds trials."""
    for at, cells in enumerate(rows[:-1]):
        fits = is_words(cells) and any(map(is_number, rows[at + 1])) and not find_names(cells, GLUCOSE)
        if fits and (insist or len(rows) - at > 10):
            return at
    return None


def read(table: Table, draft: Draft) -> None:
    everything = list(range(table.width))
    response = _column("response", table, draft)
    if response is None:
        text = (
            "No glucose or times were found. If this is a response-time study, which column holds the response times?"
        )
        raise ask_column("response", text, table, [at for at in everything if table[at].mostly(is_number)])
    participant = _column("participant", table, draft)
    if participant is None:
        others = [at for at in everything if at != response]
        if not others:
            raise UnreadableError("The table has response times, but no column that names the participant.")
        raise ask_column("participant", "Which column names the participant?", table, others)
    test, score = _column("test", table, draft), _column("score", table, draft)
    trials = pd.DataFrame(
        {
            "participant": table[participant].text,
            "group": _groups(table, draft, participant, {response, participant, test, score}),
            "test": table[test].text if test is not None else "1",
            "trial": table["trial(nr|number|index)?"].numbers,
            "symbol": table["symbol|stimulus"].text,
            "response_ms": _milliseconds(table[response], draft),
            "score": table[score].numbers,
            "line": table.lines,
        }
    )
    # Numbered before blanks are left out, so that a missed trial keeps its place.
    trials["trial"] = trials.trial.where(
        trials.trial.abs() < 1e9, trials.groupby(["participant", "test"]).cumcount() + 1
    )
    blank, named = ~table[response].filled, table[participant].filled
    usable = trials.response_ms.between(0, 1e9, inclusive="neither").to_numpy()
    draft.left_out.add(table.source, table.lines[blank], "No response")
    draft.left_out.add(table.source, table.lines[~blank & ~usable], "The response time is not a positive number", True)
    draft.left_out.add(table.source, table.lines[usable & ~named], "Names no participant", True)
    if (usable & named).any():
        draft.trials.append(trials[usable & named].astype({"trial": int}))


def _column(role: str, table: Table, draft: Draft) -> int | None:
    if getattr(draft.answers, f"{role}_column"):
        return draft.answers.column(role, table)
    for pattern in NAMES[role]:
        found = find_names(table.header, pattern)
        if len(found) > 1 and role in ("response", "group"):
            raise ask_column(role, f"Which column holds the {role}?", table, found)
        if found:
            return found[0]
    return None


def _groups(table: Table, draft: Draft, participant: int, taken: set[int | None]) -> Array:
    group = _column("group", table, draft)
    if group is None and not draft.answers.group_column:
        people = table[participant].text
        candidates = [at for at in range(table.width) if at not in taken and _could_group(table[at], people)]
        if candidates:
            text = "Which column holds each participant's group? The spread of response times is taken within it."
            raise ask_column("group", text, table, candidates, {NO_COLUMN: "None: treat everyone as one group"})
    if group is None:
        return np.full(len(table), "Everyone", object)
    column = table[group]
    if squeeze(column.title) == "ms":
        return np.array([_MS_GROUPS.get(code, "No group") for code in column.numbers], object)
    return column.rewrite(lambda name: name or "No group").text


def _could_group(column: Column, people: Array) -> bool:
    values = pd.Series(column.text)
    few = 2 <= values.nunique() <= min(_MOST_GROUPS, len(set(people)) - 1)
    return few and bool((values.groupby(people).nunique() == 1).all())


def _milliseconds(column: Column, draft: Draft) -> Array:
    values, grouped = column.numbers, column.map(parse_grouped, float)
    marked, plain = ~np.isnan(grouped), ~np.isnan(values) & np.isnan(grouped)
    name = squeeze(column.title)
    in_ms = name.endswith(("ms", "msec", "milliseconds"))
    # 2,443 is thousands, not a decimal, among values such as 870.
    if marked.any() and (
        in_ms or draft.answers.response_unit == "ms" or (plain.any() and np.median(values[plain]) > 100)
    ):
        values = np.where(marked & (values < 100), grouped, values)
    if in_ms or np.isnan(values).all():
        return values
    usual = float(np.nanmedian(values))
    unit = (
        "s"
        if name.endswith(("s", "sec"))
        else draft.answers.response_unit or ("s" if usual < 20 else "ms" if usual > 100 else "")
    )
    if not unit:
        choices = (
            Choice("s", f"Seconds: a usual response takes {usual:g} s"),
            Choice("ms", f"Milliseconds: {usual:g} ms"),
        )
        text = "Are the response times in seconds or in milliseconds?"
        raise OpenQuestionError(Question("response_unit", text, "--unit s or --unit ms", choices))
    return np.round(values * 1000, 6) if unit == "s" else values


FORMAT = Format(
    "Response-time trials", read, lambda cells: has_names(cells, "|".join(NAMES["response"])) and len(cells) > 1
)
