"""The Dash application."""

import gc
from functools import partial
from importlib.resources import files

import dash
import flask

from dashboard.components import address, downloads, forms, graph, page, session, shell, watching
from dashboard.pages.inbox import sending
from dashboard.pages.menu import ALL_PAGES, MENU, NOT_FOUND
from dashboard.server import guards, language, logging_access, quitting
from dashboard.server.routes import routes
from dashboard.server.site import Mode, Site
from glucoscope.core.trials import ResponseTrials
from glucoscope.storage.clinic.access_log import AccessLog
from glucoscope.threads import one_heap, take_short_turns

_REACT_VERSION = "19.2.4"  # Mantine draws nothing on React 18
_FINGERPRINTED_FOR_S = 365 * 86_400


def create_app(site: Site) -> dash.Dash:
    one_heap()
    take_short_turns()
    dash._dash_renderer._set_react_version(_REACT_VERSION)
    server = flask.Flask(__name__, static_folder=None)
    server.config["SEND_FILE_MAX_AGE_DEFAULT"] = _FINGERPRINTED_FOR_S
    app = dash.Dash(
        __name__,
        server=server,
        title="Glucoscope",
        update_title=None,
        assets_folder=str(files("dashboard.assets")),
        use_pages=True,
        pages_folder="",
        include_pages_meta=False,
        suppress_callback_exceptions=True,
        compress=not site.loopback_only,  # on loopback it only costs time
        on_error=_show_error,
    )
    app.interpolate_index = shell.index
    app.layout = partial(shell.layout, MENU, site.hosted)
    page.register(app, ALL_PAGES, NOT_FOUND)
    for part in (address, forms, graph, shell):
        part.register(app)
    watching.register(app, site.hosted)
    if site.mode is Mode.CLINIC:
        session.register(app)
        server.register_blueprint(sending.routes)
        server.extensions["callbacks"] = app.callback_map

    language.install(server)
    guards.install(server, loopback_only=site.loopback_only, script_hashes=app.csp_hashes)
    site.install(server)
    if not site.hosted:  # also where a clinic's library is opened with the owner's token
        logging_access.install(server, AccessLog(site.home))
    server.register_blueprint(routes)
    server.register_blueprint(downloads.routes)
    if site.mode is Mode.OWNER:
        server.register_blueprint(quitting.routes)
    if site.opened and isinstance(site.opened[0].data, ResponseTrials):
        server.before_request(_open_on_the_study)
    site.keep_tidy()
    gc.freeze()  # or every full collection walks all that was imported, which stalls a request for a fifth of a second
    return app


def _show_error(error: Exception) -> None:
    forms.notify(guards.message_for(error), is_problem=True)


def _open_on_the_study() -> flask.typing.ResponseReturnValue | None:
    is_bare_home = flask.request.path == "/" and not flask.request.args
    return flask.redirect("/distraction") if is_bare_home else None
