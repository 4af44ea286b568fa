"""Rises with no meal noted."""

from typing import Any

from dash import html

from dashboard.components.cards import Panel, card
from dashboard.components.controls import Pager
from dashboard.components.view import View
from dashboard.components.widgets import Node, go_button, row, small_print
from dashboard.pages.entries import ENTRY, add_button
from glucoscope.presentation.messages.review import entries as text
from glucoscope.presentation.messages.translation import N_, _
from glucoscope.review.meals.unlogged import unlogged_rises

RISE_PAGE = Pager("rise-page", N_("Pages of rises"))

_RISES_A_PAGE = 6


def _adding(view: View) -> Node:
    return row(small_print(_("Did you eat at another time?")), add_button(view, ENTRY, view.period, _("Add a meal")))


@card("unlogged", N_("Rises with no meal noted"), settings=_adding, method=text.rises_method)
def unlogged(view: View) -> Panel:
    rises = unlogged_rises(view.review)
    title = text.rises_title(len(rises))
    if rises.empty:
        return Panel(title)
    shown, pager = RISE_PAGE.turn(view, rises[::-1], _RISES_A_PAGE)
    items = [_item(view, rise) for rise in shown.itertuples()]
    return Panel(title, text.rises_lead(), body=html.Ul(items, className="items columns"), controls=pager)


def _item(view: View, rise: Any) -> html.Li:
    notation = view.look.notation
    when = notation.moment(rise.time)
    facts = html.Div([go_button(when, day=f"{rise.time:%Y-%m-%d}"), small_print(text.rise_line(rise, notation))])
    label = _("What did you eat? {when}", when=when)
    asking = go_button(_("What did you eat?"), "button", label, to={ENTRY.name: rise.time.isoformat()})
    return html.Li([facts, row(asking)], className="stack")
