"""A row's `detail` in the reader's language, where it is one of our own codes."""

from glucoscope.core.kinds import AUTOMATIC, EXTENDED, Delivery
from glucoscope.presentation.messages.translation import N_, _

# The keys are values of the plain table's `detail` column, which is the same in every language.
_DETAIL_NAMES: dict[str, str] = {
    # Translators: short-acting human insulin (Normalinsulin, insulina regular, insuline rapide).
    "regular": N_("regular insulin"),
    "NPH": N_("NPH insulin"),
    "ultralente": N_("ultralente insulin"),
    AUTOMATIC: N_("automatic"),
    # Translators: of a bolus or of carbs.
    EXTENDED: N_("spread over time"),
    Delivery.TEMPORARY: N_("temporary"),
    Delivery.SUSPENDED: N_("insulin stopped"),
    Delivery.SUSPENDED_BY_PUMP: N_("insulin stopped by the pump"),
    "before breakfast": N_("before breakfast"),
    "after breakfast": N_("after breakfast"),
    "before lunch": N_("before lunch"),
    "after lunch": N_("after lunch"),
    "before dinner": N_("before dinner"),
    "after dinner": N_("after dinner"),
    "before a snack": N_("before a snack"),
    "symptoms of a low": N_("symptoms of a low"),
    "usual meal": N_("usual meal"),
    "larger meal than usual": N_("larger meal than usual"),
    "smaller meal than usual": N_("smaller meal than usual"),
    "usual exercise": N_("usual exercise"),
    "more exercise than usual": N_("more exercise than usual"),
    "less exercise than usual": N_("less exercise than usual"),
    "special event": N_("special event"),
}


def detail_name(detail: str) -> str:
    """A file's own words, such as a brand of insulin or an alarm, stay as they are."""
    return _(_DETAIL_NAMES[detail]) if detail in _DETAIL_NAMES else detail
