"""glucoscope serve"""

import logging
import os
import signal
import socket
import sys
import threading
import webbrowser
from urllib.parse import urlencode

import waitress

from dashboard.app import create_app
from dashboard.web.site import Site
from glucoscope.cli.console import warn
from glucoscope.cli.sources import Source
from glucoscope.model.errors import GlucoscopeError, OpenQuestionError
from glucoscope.store.folders import home

_USUAL_PORT = 8050


def run(source: Source, port: int | None, open_browser: bool) -> None:
    opened = source.workspace.opened
    if isinstance(source.postponed, OpenQuestionError):
        source.finish()
    listener = _listen(port)
    site = Site(home(), opened=opened)
    app = create_app(site)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a page's callbacks always arrive in a burst
    server = waitress.create_server(app.server, sockets=[listener], threads=8, ident="")
    warn(f"Glucoscope is at {_address(listener, site.guard.token)} for you alone. Press Ctrl+C to stop.")
    if open_browser:
        address = _address(listener, site.guard.single_use_token())
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))  # so that running jobs are stopped and swept too
    server.run()


def _address(listener: socket.socket, token: str) -> str:
    host, port = listener.getsockname()
    return f"http://{host}:{port}/?{urlencode({'token': token})}"


def _listen(port: int | None) -> socket.socket:
    try:
        return socket.create_server(("127.0.0.1", _USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return socket.create_server(("127.0.0.1", 0))
        raise GlucoscopeError(
            f"Port {port} cannot be used: {os.strerror(error.errno or 0)}. Choose another with --port."
        ) from None
