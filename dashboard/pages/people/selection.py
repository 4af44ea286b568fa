"""The date, the days, and the search and filter that make the list."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date

from dashboard.components.controls import Choice, Day, Options, Parameter
from dashboard.components.view import View
from dashboard.pages.people.cohort import COHORT, Everyone, key_for
from glucoscope.cohort.labels import natural_order, spellings
from glucoscope.cohort.person_stats import PersonStats
from glucoscope.cohort.triage import USUAL_DAYS, Triage, TriageResult, triage
from glucoscope.presentation.messages.translation import N_, _
from glucoscope.storage.annotations import Annotations

_NO_FILTER = "all"
_NOT_REVIEWED = "unreviewed"
_TAG = "Tag"  # no attribute has this name, since theirs are in lower case
_MOST_VALUES = 40  # of an attribute that can be filtered by

AS_OF = Day("as-of", N_("As of"), cleared_by=[COHORT.name])
DAYS = Choice("span", N_("Days"), {"7": N_("7 d"), "14": N_("14 d"), "30": N_("30 d")}, default=str(USUAL_DAYS))
GROUP = Parameter("urgency", cleared_by=[COHORT.name])
FOUND = Parameter("found", cleared_by=[COHORT.name])  # the ids that a search found, apart by commas


@dataclass(frozen=True)
class Filter:
    """The people who have one tag, or one value of an attribute."""

    attribute: str
    value: str
    ids: set[str]


def filters(view: View) -> dict[str, Filter]:
    """By their key in the address."""
    everyone = Everyone.of(view)
    return view.shared(("filters", everyone.origin), lambda: _filters_of(everyone))


def filter_options(view: View) -> Options:
    groups: dict[str, dict[str, str]] = defaultdict(dict)
    for key, each in filters(view).items():
        if each.attribute == _TAG:
            groups[_("By tag")][key] = _("Tag: {tag}", tag=each.value)
        else:
            label = _("{attribute}: {value}", attribute=each.attribute, value=each.value)
            groups[_("By {attribute}", attribute=each.attribute)][key] = label
    return {_NO_FILTER: _("Everyone"), _NOT_REVIEWED: _("Not reviewed since their last data"), **groups}


FILTER = Choice("only", N_("Filter"), filter_options, dropdown=True, cleared_by=[COHORT.name])


def whole_list(view: View) -> Triage | None:
    """None until everyone's figures are ready."""
    everyone = Everyone.of(view)
    stats = everyone.stats.answers
    if stats is None:
        return None
    totals = (each.daily if isinstance(each, PersonStats) else each for each in stats)
    period = (view[AS_OF], int(view[DAYS]))
    people = zip(everyone.members, totals, strict=True)
    return view.shared(("triage", everyone.origin, period), lambda: triage(people, *period))


def found_ids(view: View) -> set[str]:
    """Empty with no search, and once everyone whom it found has been deleted."""
    return set(view[FOUND].split(",")) & set(Everyone.of(view).by_id)


def filtered(view: View, listed: Triage) -> Triage:
    if found := found_ids(view):
        listed = listed.only(found)
    chosen = view[FILTER]
    if chosen == _NO_FILTER:
        return listed
    if chosen == _NOT_REVIEWED:
        annotations = Everyone.of(view).annotations
        return listed.only({result.id for result in listed.results if _needs_review(result, annotations[result.id])})
    return listed.only(filters(view)[chosen].ids)


def in_group(view: View, listed: Triage) -> Triage:
    """A group with nobody in it has no button by which to leave it, so it does not count."""
    group = view[GROUP]
    ids = {result.id for result in listed.results if result.priority.group == group}
    return listed.only(ids) if ids else listed


def shown_list(view: View) -> Triage | None:
    listed = whole_list(view)
    return listed and in_group(view, filtered(view, listed))


def _filters_of(everyone: Everyone) -> dict[str, Filter]:
    ids: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    usual = spellings(tag for annotations in everyone.annotations.values() for tag in annotations.tags)
    for person_id, annotations in everyone.annotations.items():
        for tag in annotations.tags:
            ids[_TAG][usual[tag]].add(person_id)
    for attribute in everyone.attributes:
        for person_id, value in everyone.values_of(attribute).items():
            if value:
                ids[attribute][value].add(person_id)
    return {
        key_for(attribute, value): Filter(attribute, value, by_value[value])
        for attribute, by_value in ids.items()
        if attribute == _TAG or len(by_value) <= _MOST_VALUES
        for value in sorted(by_value, key=natural_order)
    }


def _needs_review(result: TriageResult, annotations: Annotations) -> bool:
    if not annotations.reviewed_on:
        return True
    return result.last_data is not None and date.fromisoformat(annotations.reviewed_on) < result.last_data.date()
