"""The demo's cast. `python -m glucoscope.simulator.demo FOLDER` writes its files."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import pandas as pd

from glucoscope.core.language.message import Message
from glucoscope.core.units import Unit
from glucoscope.simulator.automated_pump import automated_pump_user
from glucoscope.simulator.habits import Habits
from glucoscope.simulator.logs import fingerstick_log
from glucoscope.simulator.symbol_test import symbol_test
from glucoscope.simulator.wearer import simulate


@dataclass(frozen=True)
class DemoFile:
    key: str
    name: str
    make: Callable[[], pd.DataFrame]
    is_study: bool = False

    @property
    def file(self) -> str:
        return f"simulated-{self.key}.csv.gz"


# A name reads as English, which commands take, and pages translate it.
_PENS = Habits(
    Message("Pen user (simulated)"),
    seed=1,
    level_mgdl=160,
    night_low_share=0.5,
    last_fortnight_mgdl=-26,
    does_sport=True,
)
_PUMP = Habits(
    Message("Pump user (simulated)"),
    seed=2,
    level_mgdl=108,
    unit=Unit.MMOL,
    pump=True,
    dawn_mgdl=110,
    weekend_mgdl=45,
)
_AUTOMATED = Habits(
    Message("Automated pump (simulated)"), seed=6, level_mgdl=140, pump=True, dawn_mgdl=70, night_low_share=0.2
)
_FLASH = Habits(
    Message("15-minute sensor (simulated)"), seed=3, level_mgdl=135, interval_min=15, dinner_dose_share=0.55
)
_LOG = Habits(
    Message("Fingerstick log (simulated)"), seed=4, days=120, level_mgdl=140, dawn_mgdl=140, dinner_dose_share=0.7
)

DEMO = (
    DemoFile("pens", _PENS.name, partial(simulate, _PENS)),
    DemoFile("pump", _PUMP.name, partial(simulate, _PUMP)),
    DemoFile("automated-pump", _AUTOMATED.name, partial(automated_pump_user, _AUTOMATED)),
    DemoFile("15-minute", _FLASH.name, partial(simulate, _FLASH)),
    DemoFile("fingersticks", _LOG.name, partial(fingerstick_log, _LOG)),
    DemoFile("symbol-test", Message("Symbol test (simulated)"), partial(symbol_test, seed=5), is_study=True),
)


def write_table(table: pd.DataFrame, path: Path) -> None:
    packing = {"method": "gzip", "mtime": 0} if path.suffix == ".gz" else None
    table.to_csv(path, index=False, date_format="%Y-%m-%dT%H:%M:%S", float_format="%g", compression=packing)


if __name__ == "__main__":
    for demo in DEMO:
        write_table(demo.make(), Path(sys.argv[1]) / demo.file)
