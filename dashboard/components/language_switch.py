"""The menu of languages and of units of carbs. Its items are plain links, since the whole page is made anew."""

from dash import html

from dashboard.components.widgets import Node, attributes, menu, small_print
from dashboard.server.language import CARBS_PARAMETER, PARAMETER
from glucoscope.core.language.locales import locale_name
from glucoscope.presentation.messages.amounts import GRAMS_IN, CarbUnit, carb_unit, carb_unit_name
from glucoscope.presentation.messages.languages import language_of, languages, own_name
from glucoscope.presentation.messages.translation import _


def language_switch() -> Node:
    shown = language_of(locale_name.get())
    links = [
        html.A(
            own_name(language),
            href=f"?{PARAMETER}={language}",
            lang=language,
            **attributes(aria_current="true" if language == shown else None),
        )
        for language in languages()
    ]
    origin = _("The translations were made by a language model. The manual says how to correct one or add one.")
    return menu(shown.upper(), _("Language and carbs"), links, small_print(origin), _carb_links())


def _carb_links() -> list[Node]:
    return [
        html.A(
            _carb_label(unit),
            href=f"?{CARBS_PARAMETER}={unit}",
            **attributes(aria_current="true" if unit is carb_unit.get() else None),
        )
        for unit in CarbUnit
    ]


def _carb_label(unit: CarbUnit) -> str:
    if unit is CarbUnit.GRAMS:
        return _("Carbs in grams")
    return _("Carbs in {unit} ({grams} g each)", unit=carb_unit_name(unit), grams=GRAMS_IN[unit])
