"""What the cards about flags share."""

from dashboard.components.controls import Choice, Parameter, Slider
from dashboard.components.view import PERIOD, PERSON, View
from glucoscope.presentation.messages.quality.flags import LABELS
from glucoscope.presentation.messages.translation import N_
from glucoscope.review.quality.artefacts.unsteady import MOST_UNSTEADY_PERCENT, USUAL_UNSTEADY_PERCENT
from glucoscope.review.quality.inspection import Inspection
from glucoscope.review.quality.reasons import ARTEFACTS, FlagReason

_ALL = "all"
_ARTEFACTS = "artefacts"

KINDS = {
    _ALL: N_("All kinds"),
    _ARTEFACTS: N_("Likely sensor errors"),
    **{reason.value: label for reason, label in LABELS.items()},
}
KIND = Choice("flag-kind", N_("Kind of flag"), KINDS, dropdown=True)
UNSTEADY = Slider(
    "unsteady",
    N_("Most readings to flag as unsteady, in %"),
    highest=MOST_UNSTEADY_PERCENT,
    step=0.25,
    default=USUAL_UNSTEADY_PERCENT,
)
POINT = Parameter("point", cleared_by=[PERSON, KIND.name])
# A reason, for all of its flags; a reason and a point's id, for one flag; or the period and which pass through it.
EXCLUDE = Parameter("exclude", cleared_by=[PERSON, PERIOD])


def inspection_of(view: View) -> Inspection:
    return Inspection(view.person, view.period, view[UNSTEADY])


def chosen_reasons(view: View) -> tuple[FlagReason, ...]:
    kind = view[KIND]
    if kind == _ALL:
        return tuple(FlagReason)
    if kind == _ARTEFACTS:
        return ARTEFACTS
    return (FlagReason(kind),)
