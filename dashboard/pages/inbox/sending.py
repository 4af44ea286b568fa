"""The page that a patient's link opens. It is open to strangers, so it is plain HTML and shows nothing that is stored.

The secret is in the query, which a proxy can leave out of its log, and the page sends no address as a Referer.
"""

from urllib.parse import urlencode

import flask
from werkzeug.exceptions import ClientDisconnected, RequestEntityTooLarge

from dashboard.pages.export_help import DEVICES, NOT_DEVICES, device_name, export_addresses, export_sentence
from dashboard.server.guards import log, message_for
from dashboard.server.permissions import open_to
from dashboard.server.plain_pages import plain_page
from dashboard.server.site import current_workspace
from glucoscope.core.errors import GlucoscopeError
from glucoscope.presentation.messages.translation import _, ngettext
from glucoscope.readers.limits import MB
from glucoscope.storage.clinic.inbox import MOST_FILES_A_SEND, BadChoiceError, Inbox
from glucoscope.storage.clinic.invitations import LARGEST_SEND_BYTES, ClosedLinkError, TooLargeError, TooOftenError

PATH = "/send"

_KEY = "key"
_SENT = "sent"
_STATUS: dict[type[Exception], int] = {
    ClosedLinkError: 404,
    BadChoiceError: 400,
    TooLargeError: 413,
    TooOftenError: 429,
}

routes = flask.Blueprint("sending", __name__, template_folder="templates")


def link_for(secret: str) -> str:
    return f"{PATH}?{urlencode({_KEY: secret})}"


@routes.get(PATH)
@open_to("strangers")
def show_form() -> str:
    Inbox(current_workspace()).invitation_for(_secret())
    sent = flask.request.args.get(_SENT, 0, type=int)
    if not 1 <= sent <= MOST_FILES_A_SEND:
        return _page()
    receipt = ngettext("Thank you. Your clinic has your file.", "Thank you. Your clinic has your {n} files.", sent)
    return _page(receipt=receipt)


@routes.post(PATH)
@open_to("strangers")
def send() -> flask.typing.ResponseReturnValue:
    """The link and its limits are checked before the body is touched."""
    request = flask.request
    inbox = Inbox(current_workspace())
    # A body of no stated length counts as the largest.
    size = LARGEST_SEND_BYTES if request.content_length is None else request.content_length
    inbox.invitation_for(_secret())
    inbox.invitations.admit(_secret(), size)
    request.max_content_length = size + 1  # Werkzeug refuses a stream that reaches its limit
    request.max_form_parts = MOST_FILES_A_SEND
    try:
        files = [(file.filename, file.stream) for file in request.files.getlist("files") if file.filename]
    except RequestEntityTooLarge:
        raise (TooLargeError if request.content_length is None else BadChoiceError) from None
    except ClientDisconnected:
        return _page(problem=_("The upload was cut short. Try again.")), 400
    inbox.receive(_secret(), files)
    return flask.redirect(f"{link_for(_secret())}&{_SENT}={len(files)}", 303)  # so that a reload sends nothing


@routes.errorhandler(GlucoscopeError)
@routes.errorhandler(OSError)
def refuse(error: Exception) -> flask.typing.ResponseReturnValue:
    """Any other refusal could name a path or a patient."""
    if type(error) not in _STATUS:
        log.error("A file from home was not kept (%s).", type(error).__name__)
        return _page(problem=_("Your files could not be kept. Try again later, or tell your clinic.")), 503
    return _page(problem=message_for(error), is_open=not isinstance(error, ClosedLinkError)), _STATUS[type(error)]


def _secret() -> str:
    return flask.request.args.get(_KEY, "")


def _page(receipt: str = "", problem: str = "", is_open: bool = True) -> str:
    words = {
        "export": _("1. Export your data"),
        "choose_device": _("Choose your device or app. Look for CSV, not PDF."),
        "send_step": _("2. Send the file"),
        "files": _("Your files"),
        "limits": _(
            "Up to {files} files and {megabytes} MB at a time. A large file takes some time. Keep this page open.",
            files=MOST_FILES_A_SEND,
            megabytes=LARGEST_SEND_BYTES // MB,
        ),
        "send": _("Send"),
        "next": _("Staff will look at it before it goes into your record. You can close this page."),
        "more": _("Send more"),
        "not_urgent": _("Nobody checks these files right away. If you need help now, call your clinic."),
    }
    devices = [
        (device_name(device), export_sentence(device), export_addresses(device))
        for device in DEVICES
        if device not in NOT_DEVICES
    ]
    return plain_page(
        "send.html",
        _("Send your glucose data to your clinic"),
        flask.request.args if is_open else {},
        words=words,
        devices=devices,
        link=link_for(_secret()) if is_open else "",
        receipt=receipt,
        problem=problem,
    )
