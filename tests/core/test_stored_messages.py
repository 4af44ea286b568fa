import json
from datetime import date

import numpy as np
import pandas as pd

from glucoscope.core.errors import UnreadableError
from glucoscope.core.language.message import Message, counted
from glucoscope.core.language.stored import from_json, to_json
from glucoscope.presentation.messages.translation import _
from tests.pseudo_language import in_pseudo_language, unmarked


def stored(text):
    return from_json(json.loads(json.dumps(to_json(text))))


def test_a_stored_message_is_translated_for_whoever_reads_it():
    rows = counted("{n} row", "{n} rows", np.int32(1200))
    message = Message(
        "{parts:and} of {dose:.1f} on {day:date}, {time:moment}",
        parts=[rows, "{Ana}"],
        dose=np.float32(2.5),
        day=date(2024, 3, 18),
        time=pd.Timestamp("2024-03-19 07:30"),
    )
    again = stored(UnreadableError(message).message)
    assert again == "1,200 rows and {Ana} of 2.5 on 18 Mar 2024, Tue 19 Mar 07:30"
    with in_pseudo_language():
        shown = _(again)
    assert not unmarked(shown, own_words=["Ana"])
    assert shown.startswith("1.200 ")
    assert " 2,5 " in shown


def test_plain_text_is_stored_as_it_is():
    assert to_json(UnreadableError("No {such} file").message) == stored("No {such} file") == "No {such} file"
