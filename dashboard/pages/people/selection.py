"""The date, the days, and the search and filter that make the list."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date

from dashboard.components.controls import Choice, Day, Options, Parameter
from dashboard.components.view import View
from dashboard.pages.people.cohort import COHORT, Everyone, key_for
from dashboard.server.permissions import is_clinic
from glucoscope.cohort.labels import natural_order, spellings
from glucoscope.cohort.triage import USUAL_DAYS, Triage, TriageResult
from glucoscope.presentation.messages.cohort import triage as words
from glucoscope.presentation.messages.cohort.attributes import CLINICIAN_ATTRIBUTE, attribute_label, value_label
from glucoscope.presentation.messages.patient import LABELS
from glucoscope.presentation.messages.translation import N_, _
from glucoscope.storage.annotations import Annotations

_NO_FILTER = "all"
_NOT_REVIEWED = "unreviewed"
_NEW_TO_ME = "new"
_IS_NEW = {_NOT_REVIEWED: Annotations.is_new_since_any_review, _NEW_TO_ME: Annotations.is_new_since_my_review}
_ARCHIVE = "archive"
_LATEST = "latest"
_TAG = "Tag"  # no attribute has this name, since theirs are in lower case
_MOST_VALUES = 40  # of an attribute that can be filtered by

# Translators: a date follows. The list is about the days up to that date.
AS_OF = Day("as-of", N_("As of"), cleared_by=[COHORT.name])
DAYS = Choice("span", N_("Days"), {"7": N_("7 d"), "14": N_("14 d"), "30": N_("30 d")}, default=str(USUAL_DAYS))
DATE_OPTIONS = {"same": N_("The same for all"), _LATEST: N_("Each one's latest")}
DATES = Choice("dates", N_("Dates"), DATE_OPTIONS, dropdown=True)
SORT = Choice("sort", N_("Sort by"), words.SORT_KEYS, dropdown=True)
REVERSED = Parameter("reversed", cleared_by=[SORT.name])
GROUP = Parameter("urgency", cleared_by=[COHORT.name])
FOUND = Parameter("found", cleared_by=[COHORT.name])  # the ids that a search found, apart by commas


@dataclass(frozen=True)
class Filter:
    """The people who have one tag, or one value of an attribute."""

    attribute: str
    value: str
    ids: set[str]

    @property
    def is_clinician(self) -> bool:
        """Clinicians have a filter of their own, which narrows any other."""
        return self.attribute == CLINICIAN_ATTRIBUTE


def filters(view: View) -> dict[str, Filter]:
    """By their key in the address."""
    everyone = Everyone.of(view)
    return view.shared(
        ("filters", everyone.origin), lambda: everyone.remember("filters", lambda: _filters_of(everyone))
    )


def filter_options(view: View) -> Options:
    groups: dict[str, dict[str, str]] = defaultdict(dict)
    for key, each in filters(view).items():
        if each.attribute == _TAG:
            groups[_("By tag")][key] = _("Tag: {tag}", tag=each.value)
        elif not each.is_clinician:
            attribute = attribute_label(each.attribute)
            label = _("{attribute}: {value}", attribute=attribute, value=value_label(each.attribute, each.value))
            groups[_("By “{attribute}”", attribute=attribute)][key] = label
    options = {_NO_FILTER: _("Everyone"), _NEW_TO_ME: _("New since my review")}
    if is_clinic() or view.parameters.get(FILTER.name) == _NOT_REVIEWED:  # elsewhere, every review is one's own
        options[_NOT_REVIEWED] = _("New since anyone's review")
    if archived := Everyone.of(view).archived:
        options[_ARCHIVE] = _("In the archive ({people:,})", people=len(archived))
    return {**options, **groups}


FILTER: Choice = Choice("only", N_("Filter"), filter_options, dropdown=True, cleared_by=[COHORT.name])


def clinician_options(view: View) -> dict[str, str]:
    named = {key: each.value for key, each in filters(view).items() if each.is_clinician}
    return {_NO_FILTER: _("All clinicians")} | named


CLINICIAN = Choice("clinician", LABELS["clinician"], clinician_options, dropdown=True, cleared_by=[COHORT.name])


def whole_list(view: View) -> Triage | None:
    """With those in the archive, in the chosen order. None until everyone's figures are ready."""
    everyone = Everyone.of(view)
    if everyone.stats.answers is None:
        return None
    dates = (view[AS_OF], int(view[DAYS]), view[DATES] == _LATEST)
    order = (view[SORT], bool(view[REVERSED]))
    return view.shared(("triage", everyone.origin, dates, order), lambda: everyone.triage(*dates).sorted_by(*order))


def found_ids(view: View) -> set[str]:
    """Empty with no search, and once everyone whom it found has been deleted."""
    return set(view[FOUND].split(",")) & set(Everyone.of(view).by_id)


def filtered(view: View, listed: Triage) -> Triage:
    """A search also finds those in the archive, or they could be taken for lost."""
    everyone = Everyone.of(view)
    ids = found_ids(view) or set(everyone.by_id)
    chosen = view[FILTER]
    if chosen == _ARCHIVE:
        ids &= everyone.archived
    elif not found_ids(view):
        ids -= everyone.archived
    for key in (chosen, view[CLINICIAN]):
        if key in filters(view):
            ids &= filters(view)[key].ids
    if is_new := _IS_NEW.get(chosen):
        ids &= {result.id for result in listed.results if _is_due(result, everyone.annotations[result.id], is_new)}
    return listed.only(ids)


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
        if attribute in (_TAG, CLINICIAN_ATTRIBUTE) or len(by_value) <= _MOST_VALUES
        for value in sorted(by_value, key=natural_order)
    }


def _is_due(result: TriageResult, kept: Annotations, is_new: Callable[[Annotations, date | None], bool]) -> bool:
    """With no files there is nothing to review."""
    return result.has_files and is_new(kept, result.last_data)
