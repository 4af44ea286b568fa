"""glucoscope serve"""

import logging
import os
import signal
import socket
import sys
import threading
from contextlib import suppress
from urllib.parse import urlencode

import click

from glucoscope.cli.console import warn
from glucoscope.cli.options import reads_files
from glucoscope.cli.sources import Source
from glucoscope.core.errors import GlucoscopeError, OpenQuestionError

_USUAL_PORT = 8050
_WARM_UP_AFTER_S = 5  # the first page comes first
_WARMED_WORKERS = 2


@click.command()
@reads_files
@click.option("--port", type=click.IntRange(0, 65535), help="[default: 8050, or a free one]")
@click.option("--no-browser", is_flag=True, help="Do not open a browser.")
def serve(source: Source, port: int | None, no_browser: bool) -> None:
    """Open the dashboard, on this computer only."""
    import webbrowser

    import waitress

    from dashboard.app import create_app
    from dashboard.server.site import Site
    from glucoscope.folders import home

    opened = source.workspace.opened
    if isinstance(source.opening.failure, OpenQuestionError):
        raise source.opening.failure
    listener = _listen(port)
    site = Site(home(), opened=opened)
    app = create_app(site)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a page's callbacks always arrive in a burst
    server = waitress.create_server(app.server, sockets=[listener], threads=8, ident="")
    warn(f"Glucoscope is at {_address(listener, site.guard.token)} for you alone. Press Ctrl+C to stop.")
    if not no_browser:
        address = _address(listener, site.guard.single_use_token())
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
    warming = threading.Timer(_WARM_UP_AFTER_S, _warm_up_workers)
    warming.daemon = True
    warming.start()
    signal.signal(signal.SIGTERM, lambda *_signal: sys.exit(0))  # so that running jobs are stopped and swept too
    server.run()


def _warm_up_workers() -> None:
    from glucoscope.backtest.running import warm_up_jobs
    from glucoscope.jobs.runner import Runner

    with suppress(Exception):  # a model that needs what failed to load says so itself
        list(Runner(in_background=True).run(warm_up_jobs(_WARMED_WORKERS), ""))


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
