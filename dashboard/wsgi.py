"""The server for visitors, as the Procfile starts it."""

from glucoscope.threads import one_thread_a_fit

one_thread_a_fit()

from dashboard.app import create_app  # noqa: E402
from dashboard.server.site import Site  # noqa: E402
from glucoscope.folders import home  # noqa: E402

server = create_app(Site(home(), hosted=True)).server
