"""A page is a list of cards, blocks and dialogs."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import htpy as h

from dashboard.kit.cards import Block, Card
from dashboard.kit.controls import Control

Part = Card | Block


@dataclass(frozen=True)
class Dialog:
    """Open while its control is in the URL. Closing it takes the control out."""

    control: Control[Any]
    title: str
    parts: Sequence[Part]
    wide: bool = False

    def placeholder(self) -> h.Element:
        name = self.control.name
        close = h.button(".quiet.close", type="button", aria_label="Close", data_close=True)["✕"]
        return h.dialog(id=f"{name}-dialog", class_={"wide": self.wide}, aria_label=self.title, data_opened_by=name)[
            close,
            h.div(".stack")[[part.placeholder() for part in self.parts]],
        ]


@dataclass(frozen=True)
class Page:
    path: str
    name: str
    contents: Sequence[Part | Dialog]
    about_one_person: bool = True  # it shows the toolbar, and the notices about that person

    @property
    def parts(self) -> list[Part]:
        parts: list[Part] = []
        for content in self.contents:
            parts += content.parts if isinstance(content, Dialog) else [content]
        return parts

    def outline(self) -> dict[str, Any]:
        """What the browser shows at once, before it asks for the parts."""
        placeholders = [content.placeholder() for content in self.contents]
        markup = h.fragment[h.h1(".unseen")[self.name], h.div(".cards")[placeholders]]
        return {"name": self.name, "markup": str(markup), "aboutOnePerson": self.about_one_person}
