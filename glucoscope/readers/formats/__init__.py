"""One file a format. The first in FORMATS that recognises a file reads it."""

from glucoscope.readers.formats import (
    any_table,
    carelink,
    carelink_legacy,
    clarity,
    glooko,
    libre,
    mysugr,
    nightscout,
    plain_table,
    sidiary,
    tandem,
    tidepool,
    trial_table,
    uci,
)

FORMATS = (
    plain_table.FORMAT,
    carelink_legacy.FORMAT,
    carelink.FORMAT,
    clarity.FORMAT,
    libre.LIBREVIEW,
    libre.DESKTOP,
    tidepool.FORMAT,
    nightscout.JSON,
    nightscout.CSV,
    glooko.FORMAT,
    tandem.FORMAT,
    sidiary.FORMAT,
    mysugr.FORMAT,
    uci.FORMAT,
    trial_table.FORMAT,
)
GENERAL_FORMATS = (plain_table.FORMAT, any_table.FORMAT, trial_table.FORMAT)
