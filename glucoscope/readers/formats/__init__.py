"""One file a format. The first in FORMATS that recognises a file reads it."""

from glucoscope.readers.answers import Answers
from glucoscope.readers.format import Format
from glucoscope.readers.formats import (
    any_table,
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
GENERAL_FORMATS = (plain_table.FORMAT, any_table.FORMAT, trial_table.FORMAT)


def formats_for(answers: Answers) -> list[Format]:
    return [format for format in FORMATS if format.reads_settled or not answers.settled]
