"""The Dash application."""

from importlib.resources import files

import dash
import flask

from dashboard.web import guards
from dashboard.web.jobs import JobManager
from dashboard.web.routes import routes
from dashboard.web.site import Site
from glucoscope.model.trials import Trials
from glucoscope.threads import one_heap

_INDEX = """<!DOCTYPE html>
<html lang="en">
<head>{%metas%}<title>{%title%}</title><link rel="icon" href="/assets/logo.svg">{%css%}</head>
<body>{%app_entry%}<input type="file" id="file-input" aria-label="Export files" multiple hidden>
{%config%}{%scripts%}{%renderer%}</body>
</html>"""


def create_app(site: Site) -> dash.Dash:
    """Once in a process: Dash keeps pages and callbacks in global registries."""
    one_heap()
    dash._dash_renderer._set_react_version("19.2.4")  # Mantine draws nothing on React 18
    from dashboard.pages import shell

    server = flask.Flask(__name__, static_folder=None)
    app = dash.Dash(
        __name__,
        server=server,
        title="Glucoscope",
        update_title=None,
        index_string=_INDEX,
        assets_folder=str(files("dashboard.assets")),
        use_pages=True,
        pages_folder="",
        include_pages_meta=False,
        suppress_callback_exceptions=True,
        compress=True,
        background_callback_manager=JobManager(site.folder / "jobs"),
        on_error=shell.show_error,
    )
    for page in shell.PAGES:
        dash.register_page(page.path, path=page.path, title=f"{page.name} · Glucoscope", layout=page.layout)
    dash.register_page("not_found_404", path="/not-found", title="Glucoscope", layout=shell.not_found)
    app.layout = shell.layout(site.hosted)
    guards.install(server, loopback_only=not site.hosted, script_hashes=app.csp_hashes)
    site.install(server)
    server.register_blueprint(routes)
    if site.opened and isinstance(site.opened[0].data, Trials):
        server.before_request(_open_on_the_study)
    site.keep_tidy()
    return app


def _open_on_the_study() -> flask.typing.ResponseReturnValue | None:
    return flask.redirect("/distraction") if flask.request.full_path == "/?" else None
