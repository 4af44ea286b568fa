"""A comparison as a page for a paper, and as a workbook."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from glucoscope.cohort.trial.comparison import MAIN_ENDPOINTS, SHARES, Comparison
from glucoscope.cohort.trial.windows import windows_table
from glucoscope.core.language.locales import language_tag
from glucoscope.core.language.numbers import format_number
from glucoscope.core.units import Unit
from glucoscope.presentation.figures.cohort_sketches import arm_days, forest
from glucoscope.presentation.figures.sketches import TEMPLATES
from glucoscope.presentation.messages.cohort import tables
from glucoscope.presentation.messages.cohort import trial as words
from glucoscope.presentation.messages.translation import _
from glucoscope.readers.export import sheets_to_workbook


@dataclass(frozen=True)
class _Section:
    title: str
    paragraphs: Sequence[str] = ()
    table: tables.TextTable | None = None
    figures: Sequence[tuple[str, str]] = ()  # captions and drawings, side by side


def paper(comparison: Comparison, manifest: Mapping[str, Any], unit: Unit = Unit.MGDL, part: str = "all") -> str:
    """One HTML document that asks for nothing outside itself, and names nobody.

    It has every part of the day, and leads with `part`.
    """
    table = comparison.table()
    leading = table[table.part == part]
    sensitivity = comparison.sensitivity(MAIN_ENDPOINTS, [part])
    goals = comparison.goals(part)
    title = words.result_title(leading)
    day_title = words.typical_day_title(comparison)
    days = [
        (f"{visit}, {unit}", arm_days(comparison.typical_days(visit), comparison.arms, unit, day_title))
        for visit in comparison.plan.visits
    ]
    sections = [
        *(_endpoints(comparison, table, each, unit) for each in words.PARTS),
        _Section(
            words.sensitivity_title(sensitivity, unit),
            [_(words.SENSITIVITY_TEXT)],
            tables.sensitivity_table(sensitivity, unit),
        ),
        _Section(words.goals_title(goals), table=tables.goal_table(goals, unit)),
        _Section(day_title, [_(words.TYPICAL_DAY_TEXT)], figures=days),
        _Section(words.left_out_title(comparison), table=_left_out_counts(comparison.left_out)),
        _Section(_("Methods"), [words.method(comparison), words.provenance(manifest["glucoscope_version"])]),
    ]
    is_simulated = any("simulated" in person for person in manifest["people"])
    return TEMPLATES.get_template("trial-paper.html").render(
        language=language_tag(),
        title=title,
        caution=_("These data are simulated.") if is_simulated else "",
        result=words.result_text(comparison, leading),
        forest=forest(leading[leading.endpoint.isin(SHARES)], comparison.arms, unit, title),
        sections=sections,
    )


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


def _left_out_counts(left_out: pd.DataFrame) -> tables.TextTable:
    counts = left_out.groupby(["arm", "visit", "reason"], dropna=False).size()
    rows = [
        [arm, visit, _(words.SHORTFALLS[reason]), format_number(people, ",")]
        for (arm, visit, reason), people in counts.items()
    ]
    return tables.TextTable([_("Arm"), _("Visit"), _("Reason"), _("People")], rows, text_columns=3)


def _endpoints(comparison: Comparison, table: pd.DataFrame, part: str, unit: Unit) -> _Section:
    rows = table[table.part == part]
    if part != "all":
        rows = rows[rows.endpoint.isin(MAIN_ENDPOINTS)]
    return _Section(_(words.PARTS[part]), [_(tables.CELLS)], tables.endpoint_table(comparison, rows, unit))
