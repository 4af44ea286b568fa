"""A comparison as a page for a paper, and as a workbook."""

import json
from collections.abc import Mapping
from typing import Any

import htpy as h
import pandas as pd
from markupsafe import Markup

from glucoscope.cohort.comparison import MAIN_ENDPOINTS, SHARES, Comparison
from glucoscope.cohort.windows import windows_table
from glucoscope.core.units import Unit
from glucoscope.presentation.figures.cohort_sketches import arm_days, forest
from glucoscope.presentation.messages.cohort import tables
from glucoscope.presentation.messages.cohort import trial as words
from glucoscope.readers.export import sheets_to_workbook
from glucoscope.storage.manifest import as_json

_NOTHING_FROM_OUTSIDE = "default-src 'none'; style-src 'unsafe-inline'"
_STYLES = Markup("""
body { max-width: 60em; margin: 2em auto; padding: 0 1em; font: 14px/1.45 system-ui, sans-serif; color: #1c2433; }
h2 { margin-top: 1.8em; font-size: 1.15em; break-after: avoid; }
table { width: 100%; border-collapse: collapse; border-block: 1.5px solid; font-size: 12px; }
th, td { padding: 3px 6px; text-align: right; vertical-align: top; font-variant-numeric: tabular-nums; }
thead { border-bottom: 1px solid; }
tr, figure { break-inside: avoid; }
.text { text-align: left; }
small { display: block; color: #536078; font-weight: normal; }
figure { flex: 1; max-width: 46em; margin: 0; }
.beside { display: flex; gap: 1em; }
pre { font-size: 11px; white-space: pre-wrap; overflow-wrap: anywhere; }
""")


def lines_of(cell: str) -> h.Node:
    first, _, second = cell.partition("\n")
    return [first, second and h.small[second]]


def paper(comparison: Comparison, manifest: Mapping[str, Any], unit: Unit = Unit.MGDL, part: str = "all") -> str:
    """One HTML document that asks for nothing outside itself. It has every part of the day, and leads with `part`."""
    table = comparison.table()
    leading = table[table.part == part]
    sensitivity = comparison.sensitivity(MAIN_ENDPOINTS, [part])
    goals = comparison.goals(part)
    title = words.result_title(leading)
    body: list[h.Node] = [
        h.h1[title],
        h.p[h.strong[words.SIMULATED]] if any("simulated" in person for person in manifest["people"]) else None,
        h.p[words.result_text(comparison, leading)],
        h.figure[forest(leading[leading.endpoint.isin(SHARES)], comparison.arms, unit, title)],
        [_endpoints(comparison, table, each, unit) for each in words.PARTS],
        h.h2[words.sensitivity_title(sensitivity, unit)],
        h.p[words.SENSITIVITY_TEXT],
        _table(tables.sensitivity_table(sensitivity, unit)),
        h.h2[words.goals_title(goals)],
        _table(tables.goal_table(goals, unit)),
        _typical_days(comparison, unit),
        h.h2[words.left_out_title(comparison)],
        _table(tables.left_out_table(comparison.left_out)),
        h.h2["Methods"],
        h.p[words.method(comparison)],
        h.p[words.provenance(manifest["glucoscope_version"])],
        h.details[h.summary["Manifest"], h.pre[as_json(manifest)]],
    ]
    head = h.head[
        h.meta(charset="utf-8"),
        h.meta(name="viewport", content="width=device-width"),
        h.meta(http_equiv="Content-Security-Policy", content=_NOTHING_FROM_OUTSIDE),
        h.title[title],
        h.style[_STYLES],
    ]
    return str(h.html(lang="en")[head, h.body[h.main[body]]])


def workbook(comparison: Comparison, manifest: Mapping[str, Any]) -> bytes:
    """Glucose is in mg/dL."""
    about = {
        "method": words.method(comparison),
        "glucose": Unit.MGDL.value,
        **{name: json.dumps(manifest[name]) for name in ("glucoscope_version", "plan", "analysis", "sufficiency")},
    }
    people = pd.DataFrame(manifest["people"]).map(lambda cell: json.dumps(cell) if isinstance(cell, list) else cell)
    return sheets_to_workbook(
        {
            "Comparison": comparison.table(),
            "Sensitivity": comparison.sensitivity(),
            "Goals": pd.concat([comparison.goals(part) for part in words.PARTS]),
            "Left out": comparison.left_out,
            "Endpoints": comparison.trial.endpoints(),
            "Windows": windows_table(comparison.trial.windows),
            "Files and exclusions": people,
            "About": pd.DataFrame(about.items(), columns=["name", "value"]),
        }
    )


def _endpoints(comparison: Comparison, table: pd.DataFrame, part: str, unit: Unit) -> h.Node:
    rows = table[table.part == part]
    if part != "all":
        rows = rows[rows.endpoint.isin(MAIN_ENDPOINTS)]
    return [h.h2[words.PARTS[part]], h.p[tables.CELLS], _table(tables.endpoint_table(comparison, rows, unit))]


def _typical_days(comparison: Comparison, unit: Unit) -> h.Node:
    title = words.typical_day_title(comparison)
    figures = [
        h.figure[
            h.figcaption[f"{visit}, {unit}"], arm_days(comparison.typical_days(visit), comparison.arms, unit, title)
        ]
        for visit in comparison.plan.visits
    ]
    return [h.h2[title], h.p[words.TYPICAL_DAY_TEXT], h.div(".beside")[figures]]


def _table(table: tables.TextTable) -> h.Node:
    def row_of(cell: h.Element, texts: list[str]) -> h.Element:
        return h.tr[[cell(class_={"text": at < table.text_columns})[lines_of(text)] for at, text in enumerate(texts)]]

    if not table.rows:
        return None
    return h.table[h.thead[row_of(h.th, table.header)], h.tbody[[row_of(h.td, row) for row in table.rows]]]
