"""glucoscope summary"""

import json

import pandas as pd

from glucoscope.analysis.metrics import summary
from glucoscope.cli.console import printable, warn
from glucoscope.cli.sources import Source

_WIDE_KEYS = ["person", "days", "wear", "mean", "cv", "gmi", "below_54", "below_70", "in_70_180", "above_180", "gri"]
_MOST_SIDE_BY_SIDE = 5


def run(source: Source, as_json: bool) -> None:
    rows = []
    for person, row in source.for_each_person("Summary", summary):
        rounded = {key: round(value, 4) if isinstance(value, float) else value for key, value in row.items()}
        rows.append(rounded | {"excluded_readings": person.excluded_readings})
        if "withheld" in row:
            warn(f"{person.name}: {row['withheld']}")
    print(json.dumps(rows, indent=2) if as_json else _readable(rows))
    source.finish()


def _readable(rows: list[dict[str, object]]) -> str:
    """A few people go side by side with every figure; a cohort gets a row each, with the main ones."""
    table = pd.DataFrame(rows, dtype=object).drop(columns="withheld", errors="ignore").map(_cell)
    if len(rows) <= _MOST_SIDE_BY_SIDE:
        text = table.set_index("person").rename_axis(None).T.to_string()
    else:
        text = table.reindex(columns=_WIDE_KEYS, fill_value="–").to_string(index=False)
    return printable(f"{text}\nGlucose is in mg/dL. Shares are percent of time, or of readings for fingersticks.")


def _cell(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "–" if pd.isna(value) else f"{value:.1f}" if isinstance(value, float) else str(value)
