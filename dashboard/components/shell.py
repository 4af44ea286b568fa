"""What surrounds every page: the top bar, the menu and the footer."""

import json
from collections.abc import Mapping, Sequence

import dash
import dash_mantine_components as dmc
from dash import ClientsideFunction, Input, Output, dcc, html
from markupsafe import escape

from dashboard.components import address, graph, inbox_count, session, shown_once, watching
from dashboard.components.dates import browser_globals, with_readers_calendar
from dashboard.components.language_switch import language_switch
from dashboard.components.page import Page
from dashboard.components.widgets import Node, attributes, flat
from dashboard.server.permissions import is_clinic
from dashboard.server.quitting import QUIT
from glucoscope.core.language.locales import language_tag
from glucoscope.presentation.messages.review.notation import paragraph
from glucoscope.presentation.messages.translation import _

Menu = Mapping[str, Sequence[Page]]  # by the title of their group

_INDEX = """<!DOCTYPE html>
<html lang="{lang}">
  <head>
    {metas}<title>{title}</title><link rel="icon" href="/assets/logo.svg">{css}
    <link rel="preload" as="fetch" href="/_dash-layout" crossorigin>
    <link rel="preload" as="fetch" href="/_dash-dependencies" crossorigin>
  </head>
  <body data-globals="{globals}">
    {app_entry}
    <input id="files" type="file" multiple hidden>
    {config}{scripts}{renderer}
  </body>
</html>"""

_INPUTS = (
    "TextInput",
    "Textarea",
    "NumberInput",
    "PasswordInput",
    "Select",
    "MultiSelect",
    "Autocomplete",
    "TagsInput",
)
_THEME = {
    "primaryColor": "blue",
    "primaryShade": 8,
    "defaultRadius": "md",
    "fontFamily": "var(--font)",
    "respectReducedMotion": True,
    "components": {name: {"defaultProps": {"size": "xs"}} for name in _INPUTS},
}


def index(**parts: str) -> str:
    """Dash's `interpolate_index`."""
    return _INDEX.format(lang=language_tag(), globals=escape(json.dumps(browser_globals())), **parts)


def layout(menu: Menu, hosted: bool) -> dmc.MantineProvider:
    menu = {title: shown for title, group in menu.items() if (shown := [page for page in group if page.is_offered])}
    pages = [page for group in menu.values() for page in group]
    links = [_links(title, group) for title, group in menu.items()]
    parts = [
        html.A(_("Skip to the content"), href="#content", className="skip"),
        _top_bar(),
        html.Nav(
            flat(links, None if hosted or is_clinic() else _quit()), id="menu", **attributes(aria_label=_("Pages"))
        ),
        html.Main([*watching.components(), dash.page_container], id="content", tabIndex=-1, disable_n_clicks=True),
        html.Footer(_footer(hosted), className="bottom"),
        html.Div(_("Drop to add these files"), className="drop-cover"),
        dmc.NotificationContainer(id="notifications"),
        html.Div(id="undo"),
        shown_once.holder(),
        graph.warm_up(),
        *address.components(pages),
    ]
    shell = html.Div(parts, id="shell", className="shell", disable_n_clicks=True)
    return dmc.MantineProvider(with_readers_calendar(shell), theme=_THEME, defaultColorScheme="auto")


def register(app: dash.Dash) -> None:
    fold_away = ClientsideFunction("page", "foldMenu")
    app.clientside_callback(fold_away, Output("burger", "opened"), Input("url", "pathname"), prevent_initial_call=True)


def _top_bar() -> html.Header:
    burger = dmc.Burger(id="burger", size="sm", opened=False, **attributes(aria_label=_("Menu")))
    brand = dcc.Link([html.Img(src="/assets/logo.svg", alt=""), "Glucoscope"], href="/", className="brand")
    scheme = dmc.ColorSchemeToggle(
        lightIcon=html.Span(className="icon sun"),
        darkIcon=html.Span(className="icon moon"),
        variant="subtle",
        color="gray",
        **attributes(aria_label=_("Switch between light and dark")),
    )
    return html.Header(
        flat(burger, brand, pick_button(_("Add data")), language_switch(), scheme, session.signed_in()), className="top"
    )


def pick_button(text: Node, look: str = "button primary") -> html.Button:
    """Opens the browser's file chooser."""
    return html.Button(text, type="button", className=look, **attributes(data_pick=True))


def _links(title: str, pages: Sequence[Page]) -> html.Div:
    links = [_link(page) for page in pages]
    heading = html.P(_(title), className="topic", **attributes(aria_hidden="true"))
    return html.Div([heading, *links], role="group", **attributes(aria_label=_(title)))


def _quit() -> html.Form:
    return html.Form(html.Button(_("Quit"), type="submit", className="button"), action=QUIT, method="post")


def _link(page: Page) -> dmc.NavLink:
    badge = inbox_count.badge(inbox_count.count()) if page.path == inbox_count.PATH else None
    return dmc.NavLink(label=_(page.name), href=page.path, id={"menu": page.path}, active="exact", rightSection=badge)


def _footer(hosted: bool) -> str:
    what = _("Glucoscope reviews past data. It is not a medical device, raises no alarms and never suggests a dose.")
    if hosted:
        return paragraph(what, _("Your files are private to this browser, and are erased after 24 idle hours."))
    if is_clinic():
        return paragraph(what, _("The data stay on this server, which logs who opens each record."))
    return paragraph(what, _("Your data stay on this computer."))
