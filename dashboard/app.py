"""The Dash application."""

import gc
from functools import partial
from importlib.resources import files

import dash
import flask

from dashboard.kit import downloads
from dashboard.pages import shell, toolbar
from dashboard.pages.document import document
from dashboard.web import guards
from dashboard.web.routes import routes
from dashboard.web.site import Site
from glucoscope.model.trials import Trials
from glucoscope.threads import one_heap

_REACT_VERSION = "19.2.4"  # Mantine draws nothing on React 18
_FINGERPRINTED_FOR_S = 365 * 86_400


def create_app(site: Site) -> dash.Dash:
    import dash_ag_grid  # noqa: F401  (importing it is what makes Dash serve its scripts)

    one_heap()
    dash._dash_renderer._set_react_version(_REACT_VERSION)
    server = flask.Flask(__name__, static_folder=None)
    server.config["SEND_FILE_MAX_AGE_DEFAULT"] = _FINGERPRINTED_FOR_S
    app = dash.Dash(
        __name__,
        server=server,
        title="Glucoscope",
        update_title=None,
        assets_folder=str(files("dashboard.assets")),
        suppress_callback_exceptions=True,
        compress=site.hosted,  # on loopback it only costs time
    )
    app.interpolate_index = partial(document, site.hosted)
    app.layout = toolbar.layout()
    toolbar.register(app)
    shell.CONTENTS.register(app)

    guards.install(server, loopback_only=not site.hosted, script_hashes=app.csp_hashes)
    site.install(server)
    server.register_blueprint(routes)
    server.register_blueprint(downloads.routes)
    if site.opened and isinstance(site.opened[0].data, Trials):
        server.before_request(_open_on_the_study)
    site.keep_tidy()
    gc.freeze()  # or every full collection walks all that was imported, which stalls a request for a fifth of a second
    return app


def _open_on_the_study() -> flask.typing.ResponseReturnValue | None:
    is_bare_home = flask.request.path == "/" and not flask.request.args
    return flask.redirect("/distraction") if is_bare_home else None
