"""glucoscope serve"""

import logging
import os
import signal
import socket
import sys
import threading
import webbrowser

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
    app = create_app(Site(home(), opened=opened))
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a page's callbacks always arrive in a burst
    server = waitress.create_server(app.server, sockets=[listener], threads=8, ident="")
    url = f"http://127.0.0.1:{listener.getsockname()[1]}/"
    warn(f"Glucoscope is at {url} on this computer only. Press Ctrl+C to stop.")
    if open_browser:
        threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))  # so that running jobs are stopped and swept too
    server.run()


def _listen(port: int | None) -> socket.socket:
    try:
        return socket.create_server(("127.0.0.1", _USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return socket.create_server(("127.0.0.1", 0))
        raise GlucoscopeError(
            f"Port {port} cannot be used: {os.strerror(error.errno or 0)}. Choose another with --port."
        ) from None
