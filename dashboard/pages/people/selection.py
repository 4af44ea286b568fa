"""The date, the days, and the search and filter that make the list."""

from collections import defaultdict
from collections.abc import Container
from datetime import date

from dashboard.kit import Choice, Day, Parameter, View
from dashboard.pages.people.cohort import COHORT, Everyone, key_for
from glucoscope.cohort.labels import natural_order, spellings
from glucoscope.cohort.outlines import Outline
from glucoscope.cohort.triage import USUAL_DAYS, Group, Triage, TriageResult, triage
from glucoscope.storage.annotations import Annotations

_NO_FILTER = "all"
_NOT_REVIEWED = "unreviewed"
_MOST_VALUES = 40  # of an attribute that can be filtered by

AS_OF = Day("as-of", "As of", cleared_by=[COHORT.name])
DAYS = Choice("span", "Days", {str(days): f"{days} d" for days in (7, USUAL_DAYS, 30)}, default=str(USUAL_DAYS))
GROUP = Parameter("urgency", cleared_by=[COHORT.name])
FOUND = Parameter("found", cleared_by=[COHORT.name])  # the ids that a search found, apart by commas


def filters(everyone: Everyone) -> dict[str, dict[str, set[str]]]:
    """The ids that have each tag, and each value of each attribute."""
    ids: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    usual = spellings(tag for kept in everyone.annotations.values() for tag in kept.tags)
    for person_id, kept in everyone.annotations.items():
        for tag in kept.tags:
            ids["Tag"][usual[tag]].add(person_id)
    for attribute in everyone.attributes:
        for person_id, value in everyone.values_of(attribute).items():
            if value:
                ids[attribute][value].add(person_id)
    return {name: values for name, values in ids.items() if name == "Tag" or len(values) <= _MOST_VALUES}


def _filter_options(view: View) -> dict[str, object]:
    options: dict[str, object] = {_NO_FILTER: "Everyone", _NOT_REVIEWED: "Not reviewed since their last data"}
    for name, values in filters(Everyone.of(view)).items():
        options[f"By {name.lower()}"] = {
            key_for(name, value): f"{name}: {value}" for value in sorted(values, key=natural_order)
        }
    return options


FILTER = Choice("only", "Filter", _filter_options, dropdown=True, cleared_by=[COHORT.name])


def whole_list(view: View, everyone: Everyone) -> Triage | None:
    """None until everyone's figures are ready."""
    outlines = everyone.outlines.answers
    if outlines is None:
        return None
    ledgers = [outline.ledger if isinstance(outline, Outline) else outline for outline in outlines]
    return triage(zip(everyone.members, ledgers, strict=True), view[AS_OF], int(view[DAYS]))


def filtered(view: View, everyone: Everyone, listed: Triage) -> Triage:
    if view[FOUND]:
        listed = listed.only(set(view[FOUND].split(",")))
    return listed.only(_passing(view[FILTER], everyone, listed))


def in_group(view: View, listed: Triage) -> Triage:
    if view[GROUP] not in list(Group):
        return listed
    return listed.only({standing.id for standing in listed.standings if standing.placing.group == view[GROUP]})


def shown_list(view: View, everyone: Everyone) -> Triage | None:
    listed = whole_list(view, everyone)
    return listed and in_group(view, filtered(view, everyone, listed))


def _passing(chosen: str, everyone: Everyone, listed: Triage) -> Container[str]:
    if chosen == _NOT_REVIEWED:
        return {
            standing.id for standing in listed.standings if not is_reviewed(everyone.annotations[standing.id], standing)
        }
    for name, values in filters(everyone).items():
        for value, ids in values.items():
            if key_for(name, value) == chosen:
                return ids
    return everyone.by_id


def is_reviewed(kept: Annotations, standing: TriageResult) -> bool:
    if not kept.reviewed_on:
        return False
    return standing.last_data is None or date.fromisoformat(kept.reviewed_on) >= standing.last_data.date()
