"""The guards, workspaces and routes of a site, in this process and with no Dash."""

import flask

from dashboard.server import guards
from dashboard.server.routes import routes


def server_for(site):
    server = flask.Flask(__name__)
    server.add_url_rule("/", "page", lambda: "<html></html>")
    guards.install(server, loopback_only=site.loopback_only, script_hashes=list)
    site.install(server)
    server.register_blueprint(routes)
    return server


def drop(client, text, name="export.csv", batch="0123abcd"):
    """Gives the first refusal, or else the last answer."""
    started = client.post(f"/upload/{batch}/start", json={"to": "", "files": [[name, len(text)]]})
    if started.status_code != 200:
        return started
    if started.json:
        client.post(f"/upload/{batch}", data=text, headers={"X-File-Name": name})
    return client.post(f"/upload/{batch}/finish")
