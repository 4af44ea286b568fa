"""The server that the Procfile starts: for visitors or, with GLUCOSCOPE_CLINIC=behind-https, for a clinic."""

from glucoscope.threads import one_allocator, one_thread_a_fit

one_thread_a_fit()
one_allocator()

import os  # noqa: E402

from dashboard.app import create_app  # noqa: E402
from dashboard.server.site import site_for_procfile  # noqa: E402
from glucoscope.folders import home  # noqa: E402

server = create_app(site_for_procfile(home(), os.environ)).server
