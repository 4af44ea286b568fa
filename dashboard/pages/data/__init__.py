"""Data: add files, see what was read from them, and manage the library."""

from dashboard.kit import Page
from dashboard.pages.data import adding, answers, changes, current, export_help, library, receipts, streams

PAGE = Page(
    "/data",
    "Data",
    [
        adding.adding,
        library.shelf,
        streams.streams_card,
        current.nightscout,
        current.watched_folder,
        export_help.export_help,
        *changes.DIALOGS,
        answers.DIALOG,
        receipts.DIALOG,
    ],
    about_one_person=False,
)
