"""glucoscope serve"""

import logging
import os
import signal
import socket
import sys
import threading
from contextlib import suppress
from importlib import import_module
from typing import TYPE_CHECKING
from urllib.parse import urlencode

import click

from glucoscope.cli.console import warn
from glucoscope.cli.options import reads_files
from glucoscope.cli.sources import Source
from glucoscope.core.errors import GlucoscopeError, OpenQuestionError
from glucoscope.threads import collecting_nothing

if TYPE_CHECKING:
    from dashboard.server.site import Site

_LOOPBACK = "127.0.0.1"
_USUAL_PORT = 8050
_WARM_UP_AFTER_S = 5  # the first page comes first
_WARMED_WORKERS = 2


@click.command()
@reads_files
@click.option("--port", type=click.IntRange(0, 65535), help="[default: 8050, or a free one]")
@click.option("--no-browser", is_flag=True, help="Do not open a browser.")
@click.option("--clinic", is_flag=True, help="Share the library among named accounts. See `glucoscope users`.")
@click.option("--behind-https", is_flag=True, help="With --clinic: a proxy in front of it provides HTTPS.")
@click.option("--host", default=_LOOPBACK, show_default=True, help="With --behind-https: the address to listen on.")
@click.option(
    "--idle-minutes",
    type=click.IntRange(min=1),
    envvar="GLUCOSCOPE_IDLE_MINUTES",
    help="With --clinic: sign out whoever has been idle for so long.  [default: 15]",
)
def serve(
    source: Source,
    port: int | None,
    no_browser: bool,
    clinic: bool,
    behind_https: bool,
    host: str,
    idle_minutes: int | None,
) -> None:
    """Open the dashboard: for you alone on this computer, or for a clinic."""
    import webbrowser

    from dashboard.server.running import RunningServer
    from glucoscope.folders import home

    if behind_https and not clinic:
        raise click.UsageError("--behind-https goes with --clinic.")
    if host != _LOOPBACK and not behind_https:
        raise click.UsageError("--host needs --clinic and --behind-https, so that nothing travels unencrypted.")
    site = _clinic(source, behind_https, idle_minutes) if clinic else _owners_site(source)
    is_plain_start = not (clinic or source.paths or no_browser) and port is None
    running = RunningServer(home())
    with running.starting:
        running_port = running.port()
        if running_port and is_plain_start:
            warn(f"Glucoscope is already at {_address(host, running_port, site.guard.token)} for you alone.")
            webbrowser.open(_address(host, running_port, site.guard.single_use_token()))
            return
        listener = _listen(host, port)
        _host, port = listener.getsockname()
        if not (running_port or clinic):
            running.announce(port)
    if behind_https:
        warn(f"Glucoscope is waiting for its HTTPS proxy at {_address(host, port)}. Press Ctrl+C to stop.")
    elif clinic:
        warn(f"Glucoscope is at {_address(host, port)} for the clinic's accounts. Press Ctrl+C to stop.")
    else:
        warn(f"Glucoscope is at {_address(host, port, site.guard.token)} for you alone. Press Ctrl+C to stop.")
    if not (no_browser or behind_https):  # the browser starts while the app is made, and its request waits
        address = _address(host, port, "" if clinic else site.guard.single_use_token())
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
    _run(site, listener)


def _run(site: "Site", listener: socket.socket) -> None:
    import waitress

    with collecting_nothing():
        from dashboard.app import create_app

        app = create_app(site)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a page's callbacks always arrive in a burst
    server = waitress.create_server(
        app.server, sockets=[listener], threads=8, ident="", clear_untrusted_proxy_headers=not site.behind_https
    )
    threading.Thread(target=_prepare_first_page, args=[site], daemon=True).start()
    warming = threading.Timer(_WARM_UP_AFTER_S, _warm_up_workers)
    warming.daemon = True
    warming.start()
    signal.signal(signal.SIGTERM, lambda *_signal: sys.exit(0))  # so that running jobs are stopped and swept too
    server.run()


def _owners_site(source: Source) -> "Site":
    from dashboard.server.site import Site
    from glucoscope.folders import home

    opened = source.workspace.opened
    if isinstance(source.opening.failure, OpenQuestionError):
        raise source.opening.failure
    return Site(home(), opened=opened)


def _clinic(source: Source, behind_https: bool, idle_minutes: int | None) -> "Site":
    from dashboard.server.site import Mode, Site
    from glucoscope.folders import home
    from glucoscope.storage.clinic.accounts import Accounts
    from glucoscope.storage.clinic.sessions import USUAL_IDLE_MINUTES

    if source.paths:
        raise click.UsageError("A clinic shows only its library. Add the files with `glucoscope import`.")
    if not any(account.is_admin for account in Accounts(home()).all()):
        raise GlucoscopeError("A clinic needs an administrator. Add one: glucoscope users add NAME --role admin")
    return Site(home(), Mode.CLINIC, behind_https=behind_https, idle_minutes=idle_minutes or USUAL_IDLE_MINUTES)


def _prepare_first_page(site: "Site") -> None:
    """While the browser loads its scripts. A clinic's first page is for signing in."""
    from dashboard.server.site import Mode

    if site.mode is Mode.OWNER:
        with suppress(Exception):  # the page meets the same fault, and says so
            workspace = site.workspace()
            workspace.data(workspace.entry(None))
            import_module("scipy.special")


def _warm_up_workers() -> None:
    from glucoscope.backtest.running import warm_up_jobs
    from glucoscope.jobs.runner import Runner

    with suppress(Exception):  # a model that needs what failed to load says so itself
        list(Runner(in_background=True).run(warm_up_jobs(_WARMED_WORKERS), ""))


def _address(host: str, port: int, token: str = "") -> str:
    return f"http://{host}:{port}/?{urlencode({'token': token})}" if token else f"http://{host}:{port}"


def _listen(host: str, port: int | None) -> socket.socket:
    try:
        return socket.create_server((host, _USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return socket.create_server((host, 0))
        raise GlucoscopeError(
            f"Port {port} cannot be used: {os.strerror(error.errno or 0)}. Choose another with --port."
        ) from None
