"""Who stands out in a cohort, and why."""

from collections.abc import Sequence

import pandas as pd

from glucoscope.cohort.outliers import FEWEST_PEERS, UNUSUAL_Z
from glucoscope.core.units import Unit
from glucoscope.presentation.messages.quality.cautions import FAULT_TITLES
from glucoscope.presentation.messages.quality.flags import LABELS
from glucoscope.presentation.messages.review.notation import listed
from glucoscope.presentation.messages.translation import N_, _, ngettext
from glucoscope.review.quality.reasons import ARTEFACTS, IMPLAUSIBLE, FlagReason

# The headings of an outlier table's columns.
SHARES = {"wear": N_("Wear %"), "cv": N_("CV %"), "in_70_180": N_("In range %"), "below_70": N_("Low %")}
FLAG_RATES = {
    FlagReason.SPIKE.value: N_("Spike %"),
    FlagReason.COMPRESSION.value: N_("Compression %"),
    FlagReason.STUCK.value: N_("Stuck %"),
    FlagReason.NOISE.value: N_("Noise %"),
}

_MOST_NAMED = 3
_ODDITIES: dict[str, str] = {
    "higher_wear": N_("Higher wear"),
    "lower_wear": N_("Lower wear"),
    "higher_mean": N_("Higher mean"),
    "lower_mean": N_("Lower mean"),
    "higher_cv": N_("Higher CV"),
    "lower_cv": N_("Lower CV"),
    "higher_in_70_180": N_("Higher time in range"),
    "lower_in_70_180": N_("Lower time in range"),
    "higher_below_70": N_("Higher time low"),
    "lower_below_70": N_("Lower time low"),
    **{reason.value: LABELS[reason] for reason in IMPLAUSIBLE},
    **{kind.value: title for kind, title in FAULT_TITLES.items()},
}


def method() -> str:
    return _(
        "Unusual is more than {z} robust SDs from the median of {peers} or more people with the same kind of data. "
        "Time in range and time low use the standard limits. The last columns are the share of readings that are "
        "flagged and not excluded, so a person no longer stands out once those are excluded.",
        z=UNUSUAL_Z,
        peers=FEWEST_PEERS,
    )


def oddities(codes: str) -> str:
    """For the `unusual` column of an outlier table."""
    return ", ".join(map(_oddity, codes.split()))


def title(table: pd.DataFrame) -> str:
    names = table.person[table.unusual != ""].tolist()
    people = len(table)
    if not names and table.data.value_counts().max() < FEWEST_PEERS:
        return _("We need {peers} people with the same kind of data to tell who stands out", peers=FEWEST_PEERS)
    if not names:
        return ngettext("Nobody stands out among {n} person", "Nobody stands out among {n} people", people)
    named = first_names(names, _MOST_NAMED)
    if len(names) == 1:
        return ngettext("{name} stands out among {n} person", "{name} stands out among {n} people", people, name=named)
    return ngettext("{names} stand out among {n} person", "{names} stand out among {n} people", people, names=named)


def text(unit: Unit) -> str:
    return _(
        "Over their whole records, after exclusions, in {unit}. Choose a row to see that person's flags.", unit=unit
    )


def first_names(names: Sequence[str], most: int) -> str:
    if len(names) <= most:
        return listed(list(names))
    return _("{names} and {more:,} more", names=", ".join(names[:most]), more=len(names) - most)


def _oddity(code: str) -> str:
    for reason in ARTEFACTS:
        if code == f"higher_{reason}":
            return _("Higher share of “{flag}”", flag=_(LABELS[reason]))
        if code == f"lower_{reason}":
            return _("Lower share of “{flag}”", flag=_(LABELS[reason]))
    return _(_ODDITIES[code])
