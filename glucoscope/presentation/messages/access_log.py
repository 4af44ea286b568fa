"""The access log's codes, in words."""

from collections.abc import Mapping

from glucoscope.presentation.messages.translation import N_, _
from glucoscope.storage.clinic.access_log import LOCAL_USER, Action, LogRow

ACTIONS: dict[str, str] = {
    # Translators: this and the next ones say what a user did, in a log.
    Action.SIGN_IN: N_("Signed in"),
    Action.FAILED_SIGN_IN: N_("Failed to sign in"),
    Action.SIGN_OUT: N_("Signed out"),
    Action.LIST: N_("Saw a list of people"),
    Action.VIEW: N_("Viewed"),
    Action.EXPORT: N_("Exported"),
    Action.CHANGE: N_("Changed"),
    Action.REFRESH: N_("Fetched from Nightscout"),
    Action.MERGE: N_("Merged"),
    Action.DELETE: N_("Deleted"),
    Action.ADD_ACCOUNT: N_("Added an account"),
    Action.CHANGE_ACCOUNT: N_("Changed an account"),
    Action.DISABLE_ACCOUNT: N_("Disabled an account"),
    Action.ENABLE_ACCOUNT: N_("Enabled an account"),
    Action.INVITE: N_("Invited"),
    Action.REVOKE_INVITATION: N_("Ended an invitation"),
    Action.UPLOAD: N_("Sent a file from home"),
    Action.ACCEPT_UPLOAD: N_("Accepted a file"),
    Action.REJECT_UPLOAD: N_("Rejected a file"),
    Action.BACKUP: N_("Made a backup"),
    Action.RESTORE: N_("Restored a backup"),
}
# By the table of the library's index.
_CHANGED = {
    "people": N_("Name"),
    "patients": N_("Patient details"),
    "files": N_("Files"),
    "site": N_("Files"),
    "settings": N_("Settings"),
    "exclusions": N_("Exclusions"),
    "notes": N_("Notes"),
    "case_notes": N_("Notes"),
    "reviews": N_("Marked as reviewed"),
    "sites": N_("Nightscout"),
    "watched_folders": N_("Watched folder"),
}


def user(name: str) -> str:
    if name.startswith(LOCAL_USER):
        return _("{login} (on the server)", login=name.removeprefix(LOCAL_USER))
    return name or _("No account")


def person(person_id: str, names: Mapping[str, str]) -> str:
    """The log has only the id. The name is today's."""
    if not person_id:
        return ""
    return names.get(person_id) or _("No longer here ({id})", id=person_id)


def action(row: LogRow) -> str:
    return _(ACTIONS[row.action])


def detail(row: LogRow, names: Mapping[str, str]) -> str:
    if row.action == Action.MERGE:
        # Translators: the person whom another was merged into.
        return _("Into {name}", name=person(row.detail, names))
    if row.action == Action.CHANGE:
        return ", ".join(dict.fromkeys(_(_CHANGED.get(table, table)) for table in row.detail.split()))
    return row.detail
