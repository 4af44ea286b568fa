"""One file a format. The first in FORMATS that recognises a file reads it."""

from glucoscope.readers.format import Format
from glucoscope.readers.formats import (
    carelink,
    carelink_legacy,
    clarity,
    diasend,
    glooko,
    glucometerutils,
    libre,
    lingo,
    loop_forecasts,
    mysugr,
    nightscout,
    open_mhealth,
    plain_table,
    predictions,
    sidiary,
    tandem,
    tidepool,
    trial_table,
    uci,
    uom,
)
from glucoscope.readers.general import rows

GENERAL_TABLE = Format("Table", rows.read)  # any other table with times, and glucose, insulin or carbohydrate
FORMATS = (
    plain_table.FORMAT,
    predictions.FORMAT,
    carelink_legacy.FORMAT,
    carelink.FORMAT,
    clarity.FORMAT,
    libre.LIBREVIEW,
    libre.DESKTOP,
    tidepool.FORMAT,
    nightscout.JSON,
    nightscout.CSV,
    loop_forecasts.FORMAT,
    glooko.FORMAT,
    tandem.FORMAT,
    diasend.FORMAT,
    sidiary.FORMAT,
    mysugr.FORMAT,
    uci.FORMAT,
    lingo.FORMAT,
    glucometerutils.FORMAT,
    open_mhealth.FORMAT,
    uom.FORMAT,
    trial_table.FORMAT,
)
GENERAL_FORMATS = (plain_table.FORMAT, GENERAL_TABLE, trial_table.FORMAT)
