"""Who stands out in a cohort, and why."""

import pandas as pd

from glucoscope.cohort.outliers import FEWEST_PEERS, UNUSUAL_Z
from glucoscope.core.units import Unit
from glucoscope.presentation.messages.quality.cautions import FAULT_TITLES
from glucoscope.presentation.messages.quality.flags import LABELS
from glucoscope.presentation.messages.words import count
from glucoscope.review.quality.reasons import ARTEFACTS, IMPLAUSIBLE

METHOD = (
    f"Unusual is more than {UNUSUAL_Z} robust SDs from the median of {FEWEST_PEERS} or more people with the same kind "
    "of data. In range and low use the standard limits. The last columns are the share of readings that are flagged "
    "and not excluded, so excluding what was odd clears a person."
)

_MOST_NAMED = 3
_ODDITIES: dict[str, str] = {
    "higher_wear": "Higher wear",
    "lower_wear": "Lower wear",
    "higher_mean": "Higher mean",
    "lower_mean": "Lower mean",
    "higher_cv": "Higher CV",
    "lower_cv": "Lower CV",
    "higher_in_70_180": "Higher time in range",
    "lower_in_70_180": "Lower time in range",
    "higher_below_70": "Higher time low",
    "lower_below_70": "Lower time low",
    **{f"higher_{reason}": f"Higher share of “{LABELS[reason].lower()}”" for reason in ARTEFACTS},
    **{f"lower_{reason}": f"Lower share of “{LABELS[reason].lower()}”" for reason in ARTEFACTS},
    **{reason.value: LABELS[reason] for reason in IMPLAUSIBLE},
    **{kind.value: title for kind, title in FAULT_TITLES.items()},
}


def oddities(codes: str) -> str:
    """For the `unusual` column of an outlier table."""
    return ", ".join(_ODDITIES[code] for code in codes.split())


def title(table: pd.DataFrame) -> str:
    names = table.person[table.unusual != ""].tolist()
    people = count(len(table), "person", "people")
    if not names and table.data.value_counts().max() < FEWEST_PEERS:
        return f"It takes {FEWEST_PEERS} people with the same kind of data to tell who stands out"
    if not names:
        return f"Nobody stands out among {people}"
    if len(names) == 1:
        return f"{names[0]} stands out among {people}"
    if len(names) <= _MOST_NAMED:
        return f"{', '.join(names[:-1])} and {names[-1]} stand out among {people}"
    return f"{', '.join(names[:_MOST_NAMED])} and {len(names) - _MOST_NAMED:,} more stand out among {people}"


def text(unit: Unit) -> str:
    return f"Over their whole records, after exclusions, in {unit}. Choose a row to see that person's flags."
