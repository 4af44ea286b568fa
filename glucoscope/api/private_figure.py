"""Plotly's figure, without the button that sends a chart to Plotly's cloud."""

from typing import Any

from plotly.graph_objects import Figure
from plotly.io import renderers

_CONFIG = {"showSendToCloud": False, "displaylogo": False}


class PrivateFigure(Figure):
    def show(self, *arguments: Any, **keywords: Any) -> Any:
        return super().show(*arguments, **_with_config(keywords))

    def to_html(self, *arguments: Any, **keywords: Any) -> Any:
        return super().to_html(*arguments, **_with_config(keywords))

    def write_html(self, *arguments: Any, **keywords: Any) -> Any:
        return super().write_html(*arguments, **_with_config(keywords))

    def _ipython_display_(self) -> None:
        if renderers.render_on_display and renderers.default:
            self.show()
        else:
            super()._ipython_display_()


def _with_config(keywords: dict[str, Any]) -> dict[str, Any]:
    return keywords | {"config": _CONFIG | (keywords.get("config") or {})}
