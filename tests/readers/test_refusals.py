import gzip
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from glucoscope.core.errors import GlucoscopeError, UnreadableError
from glucoscope.readers import limits
from glucoscope.readers.refusals import ReaderFaultError
from tests.making import table_text, zipped
from tests.readers.exports import APPLE, CLARITY, EXPORTS, GLOOKO, NIGHTSCOUT

REFUSED = {
    "empty": (b"", "empty"),
    "binary": (bytes(range(256)) * 40, "binary"),
    "PDF": (b"%PDF-1.7 ...", "PDF"),
    "cut zip": (GLOOKO[:-30], "cut short"),
    "cut gzip": (gzip.compress(CLARITY.encode())[:-20], "cut short"),
    "cut JSON": (NIGHTSCOUT[:-30], "cut short"),
    "cut XML": (APPLE[:-30], "cut short"),
    "cut inside quotes": (table_text([100] * 5) + '"2024-03', "never closed"),
    "other JSON": (json.dumps([{"a": 1}]), "not a list of Nightscout"),
    "nested JSON": ("[" * 50_000, "too many levels"),
    "nested XML": ("<HealthData>" + "<a>" * 100, "cut short"),
    "nested zips": (zipped({"a": zipped({"b": zipped({"c": zipped({"d": CLARITY})})})}), "too many archives"),
    "zip bomb": (zipped({"a.csv": b"0" * 60_000_000}), "far larger than any export"),
    "gzip bomb": (gzip.compress(b"0" * 60_000_000), "far larger than any export"),
    "XML bomb": ('<!DOCTYPE a [<!ENTITY b "c"><!ENTITY d "&b;&b;">]><HealthData>&d;</HealthData>', "entities"),
    "one endless line": ("a" * 200_000, "longer than"),
    "too wide": ("a," * 400, "too large"),
    "prose": ("Dear doctor,\nhere is my file.\n", "No table"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_refusal_names_its_cause(read, name):
    content, cause = REFUSED[name]
    with pytest.raises(UnreadableError, match=cause):
        read(content)


def test_the_row_limit_is_exact(read, monkeypatch):
    monkeypatch.setattr(limits, "ROWS", 101)
    assert len(read(table_text([100] * 100)).subjects[0].rows) == 100
    with pytest.raises(UnreadableError, match="too large"):
        read(table_text([100] * 101))


SPLINTERS = st.sampled_from([b"", b",", b"\n", b'"', b"-", b"9" * 25, b"1e99", b"\0", b"\xff", b"null", b"[]", b"NaN"])


@pytest.mark.parametrize("name", EXPORTS)
@settings(max_examples=12)
@given(st.lists(st.tuples(st.floats(0, 1), st.integers(0, 12), SPLINTERS | st.binary(max_size=4)), max_size=4))
def test_a_damaged_file_raises_only_our_own_error(read, name, cuts):
    content = EXPORTS[name][0]
    data = bytearray(content.encode() if isinstance(content, str) else content)
    for place, length, splinter in cuts:
        data[int(place * len(data)) : int(place * len(data)) + length] = splinter
    try:
        assert all(len(subject.rows) for subject in read(bytes(data), timezone="UTC").subjects)
    except GlucoscopeError as refusal:
        assert not isinstance(refusal, ReaderFaultError)
