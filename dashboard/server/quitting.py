"""Ending the owner's server from its page, for those who have no terminal."""

import _thread
import signal
import threading

import flask

from dashboard.server.plain_pages import plain_page
from glucoscope.presentation.messages.translation import _

QUIT = "/quit"

_LAST_ANSWERS_S = 1

routes = flask.Blueprint("quitting", __name__, template_folder="templates")


@routes.post(QUIT)
def quit_server() -> str:
    """The answer takes the dashboard's place, so that no figures stay on the screen."""
    threading.Timer(_LAST_ANSWERS_S, _thread.interrupt_main, [signal.SIGTERM]).start()
    title = _("Glucoscope has stopped")
    text = _("Everything that you added is saved. You can close this tab.")
    return plain_page("stopped.html", title, None, text=text)  # no server is left to change the language
