"""The HTML that every address gets. Our own scripts and Plotly run first, and Dash's once the cards are drawn."""

from functools import cache

import htpy as h
import plotly
from dash.fingerprint import build_fingerprint
from markupsafe import Markup

from dashboard.pages import shell

_OURS = 'src="/assets/'
# The polyfill would replace the browser's own string functions with slow ones, which Plotly calls for every mark.
_UNUSED_LIBRARIES = ("/dash/dcc/", "/dash/dash_table/", "/dash/deps/polyfill")
_PLOTLY = build_fingerprint("/_dash-component-suites/plotly/package_data/plotly.min.js", plotly.__version__, 0)


@cache
def document(hosted: bool, *, metas: str, css: str, config: str, scripts: str, app_entry: str, **rest: str) -> str:
    """The keywords are the pieces of markup that Dash gives to `interpolate_index`."""
    tags = [Markup(tag) for tag in scripts.splitlines() if not any(name in tag for name in _UNUSED_LIBRARIES)]
    head = h.head[
        Markup(metas),
        h.title[rest["title"]],
        h.link(rel="icon", href="/assets/logo.svg"),
        Markup(css),
        h.link("#plotly", {"as": "script"}, rel="preload", href=_PLOTLY),
        [tag for tag in tags if _OURS in tag],
    ]
    later = h.template("#dash-scripts")[[tag for tag in tags if _OURS not in tag], Markup(rest["renderer"])]
    body = h.body[shell.body(hosted, toolbar_place=Markup(app_entry)), Markup(config), later]
    return str(h.html(lang="en")[head, body])
