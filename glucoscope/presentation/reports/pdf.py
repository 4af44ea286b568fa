"""The report's HTML as a PDF, laid out by PlutoPrint."""

import io
from collections.abc import Iterable
from functools import lru_cache
from importlib.util import find_spec
from typing import TYPE_CHECKING

from glucoscope.core.errors import GlucoscopeError
from glucoscope.presentation.messages.translation import _
from glucoscope.presentation.reports.options import Paper
from glucoscope.version import __version__

if TYPE_CHECKING:
    from plutoprint import Book, PageSize

# Long words, a wide font or many findings must not push the summary onto a second sheet.
_SUMMARY_FONT_SIZES_PX = (11.5, 10.75, 10, 9.25)
_ONLY_THE_SUMMARY = ".report + .report { display: none; }"
_IN_NO_FONT = "\U0010fffd"
_LETTER_PX = 24


def can_make_pdf() -> bool:
    """PlutoPrint is installed only where it has a wheel."""
    return find_spec("plutoprint") is not None


def require_pdf() -> None:
    if not can_make_pdf():
        raise GlucoscopeError(
            _(
                "This computer cannot make a PDF, because PlutoPrint is not installed. "
                "Open the report in a browser, and print it to a PDF there."
            )
        )


def as_pdf(documents: Iterable[str], paper: Paper = Paper.A4) -> bytes:
    """One file, in which each report starts on a new sheet and counts its own sheets."""
    require_pdf()
    import plutoprint

    size = plutoprint.PAGE_SIZE_LETTER if paper is Paper.LETTER else plutoprint.PAGE_SIZE_A4
    content = io.BytesIO()
    with plutoprint.PDFCanvas.create_for_stream(content, size) as canvas:
        canvas.set_metadata(plutoprint.PDF_METADATA_TITLE, _("Glucoscope report"))
        canvas.set_metadata(plutoprint.PDF_METADATA_CREATOR, f"Glucoscope {__version__}")
        canvas.scale(plutoprint.UNITS_PX, plutoprint.UNITS_PX)
        for document in documents:
            _require_fonts(document)
            book = _fitted(document, size)
            for page in range(book.get_page_count()):
                book.render_page(canvas, page)
                canvas.show_page()
    return content.getvalue()


def _fitted(document: str, size: "PageSize") -> "Book":
    for font_px in _SUMMARY_FONT_SIZES_PX:
        style = f".report:first-child {{ font-size: {font_px}px; }}"
        book = _book(document, size, style)
        if book.get_page_count() == 1 or _book(document, size, style + _ONLY_THE_SUMMARY).get_page_count() == 1:
            break
    return book


def _book(document: str, size: "PageSize", style: str = "") -> "Book":
    import plutoprint

    class NoFetching(plutoprint.ResourceFetcher):
        def fetch_url(self, url: str) -> None:  # type: ignore[override]
            return None

    book = plutoprint.Book(size, plutoprint.PAGE_MARGINS_NONE)
    book.custom_resource_fetcher = NoFetching()
    book.load_html(document, user_style=style)
    return book


def _require_fonts(document: str) -> None:
    """A letter that no font has would be drawn as an empty box, and nobody could tell whose report it is."""
    letters = ["A", *(letter for letter in sorted(set(document)) if letter.isalpha() and not letter.isascii())]
    for letter in letters:
        if _drawn(letter) == _drawn(_IN_NO_FONT):
            raise GlucoscopeError(
                _(
                    "The PDF needs a font with the letter “{letter}”, and this computer has none. "
                    "Install one, such as Noto Sans, and start Glucoscope again. Or print the report from a browser.",
                    letter=letter,
                )
            )


@lru_cache(maxsize=4096)
def _drawn(letter: str) -> bytes:
    import plutoprint

    image = io.BytesIO()
    document = f'<body style="margin: 0; font-family: sans-serif">&#{ord(letter)};'
    _book(document, plutoprint.PageSize(_LETTER_PX, _LETTER_PX)).write_to_png_stream(image, _LETTER_PX, _LETTER_PX)
    return image.getvalue()
