"""Data: add files, see what was read from them, and manage the library."""

from dashboard.components.page import Page
from dashboard.pages.data import adding, answers, changes, library, receipts, sources, streams
from dashboard.pages.export_help import export_help
from glucoscope.presentation.messages.translation import N_

PAGE = Page(
    "/data",
    N_("Data"),
    [
        adding.adding,
        library.people_and_files,
        streams.streams_card,
        sources.nightscout,
        sources.watched_folder,
        export_help,
        *changes.DIALOGS,
        answers.DIALOG,
        receipts.DIALOG,
    ],
    about_one_person=False,
)
