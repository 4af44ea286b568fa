from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from glucoscope.core.merging import kept_rows
from glucoscope.core.merging.merge import merge
from glucoscope.core.period import Stretch
from glucoscope.core.person import Exclusion, Person
from glucoscope.core.record import Record
from glucoscope.core.rows import join_rows
from glucoscope.core.strays import stray_rows
from glucoscope.core.stream_timeline import StreamTimeline
from tests.making import at, rows, wander

DAY = 1440
GLUCOSE = wander(3, seed=1)
MINUTES = 5 * np.arange(len(GLUCOSE))
DENSE = rows("sensor", MINUTES, GLUCOSE)
SPARSE = rows("sensor", MINUTES[::3] + 2, GLUCOSE[::3] + 10)


def merged(*exports, routes=()):
    return Record.of("Test", merge(exports, routes).rows)


@settings(max_examples=20)
@given(st.integers(0, 40), st.integers(0, 40))
def test_overlapping_exports_merge_without_doubling(end, overlap):
    whole = rows("sensor", 5 * np.arange(40), 100 + np.arange(40) % 3)
    record = merged(whole[:end], whole[max(0, end - overlap) :], whole)
    assert list(record.rows.time) == list(whole.time)
    assert len(record.streams) == 1


def test_a_copy_in_the_other_unit_and_without_seconds_is_the_same_stream():
    record = merged(rows("sensor", MINUTES + 0.75, GLUCOSE), rows("sensor", MINUTES, GLUCOSE + 0.9), routes=["A", "B"])
    assert len(record.rows) == len(GLUCOSE)


@pytest.mark.parametrize("exports", [(DENSE, SPARSE), (SPARSE, DENSE)])
def test_a_second_sensor_changes_no_counted_reading_and_is_kept(exports):
    record = merged(*exports)
    assert record.sensor.mgdl.tolist() == GLUCOSE.tolist()
    assert len(record.rows) == len(DENSE) + len(SPARSE)
    assert not record.clashes


@pytest.mark.parametrize("skew_s", [70, 150, 240])
def test_one_sensor_by_two_routes_counts_once(skew_s):
    sensor = merged(DENSE, rows("sensor", MINUTES + skew_s / 60, GLUCOSE)).sensor
    assert sensor.mgdl.tolist() == GLUCOSE.tolist()
    assert sensor.weight_min.sum() == 3 * DAY


def test_two_devices_in_one_export_are_two_streams():
    both = join_rows([rows("sensor", MINUTES, GLUCOSE, device="1"), SPARSE])
    assert [stream.name for stream in merged(both, routes=["Libre"]).streams] == ["Libre", "Libre 2"]


def test_of_two_equally_dense_streams_the_longer_counts():
    short = rows("sensor", MINUTES[100:200] + 2, GLUCOSE[100:200] + 10)
    assert merged(short, DENSE).sensor.mgdl.tolist() == GLUCOSE.tolist()


def test_another_stream_fills_a_gap_but_not_a_missed_reading():
    gapped = DENSE[~DENSE.time.isin(at(np.array([30, *range(300, 360, 5)])))]
    sensor = merged(gapped, SPARSE).sensor
    assert sensor.elapsed_min[sensor.elapsed_min % 5 != 0].tolist() == [302, 317, 332, 347]


def test_the_next_sensor_by_one_route_carries_on_its_stream():
    later = rows("sensor", MINUTES + 3 * DAY - 2, GLUCOSE)
    assert len(merged(DENSE, later, routes=["A", "A"]).streams) == 1
    assert len(merged(DENSE, later, routes=["A", "B"]).streams) == 2


def test_the_second_pass_of_an_hour_is_not_a_copy_of_the_first():
    first = rows("sensor", range(0, 120, 5), [100] * 24)
    second = join_rows([rows("clock_change", [115], [-60]), rows("sensor", range(60, 120, 5), [130] * 12, fold=1)])
    assert merged(first, second).sensor.mgdl.tolist() == [100] * 24 + [130] * 12


@pytest.mark.parametrize("last_dose_min", [-5 * DAY, -120])
def test_a_clock_change_in_two_exports_is_placed_by_the_denser(last_dose_min):
    doses = join_rows([rows("bolus", [last_dose_min, 480], [1, 1]), rows("clock_change", [last_dose_min], [60])])
    sensor = join_rows([rows("sensor", [110, 115, 180], [100] * 3), rows("clock_change", [115], [60])])
    record = merged(doses, sensor)
    assert record.events("clock_change").time.tolist() == [at(115)]
    assert np.diff(record.sensor.elapsed_min).tolist() == [5, 5]


def test_the_chosen_stream_counts_and_changes_the_digest():
    person = Person.of(merged(DENSE, SPARSE, routes=["Dexcom", "Libre"]))
    chose = replace(person, stream="Libre")
    assert chose.record.sensor.mgdl.tolist() == SPARSE.value.tolist()
    assert chose.original.digest != person.original.digest
    assert replace(chose, stream="").original.digest == person.original.digest
    assert replace(person, stream="Deleted since").original is person.original


def test_no_stream_fills_what_was_excluded():
    exclusion = Exclusion("1", "", "", (Stretch(at(300), at(600), "sensor"),))
    person = Person("1", "Test", merged(DENSE, SPARSE), (exclusion,))
    assert person.excluded_readings == 60
    assert (person.record.sensor.elapsed_min % 5 == 0).all()


def test_another_persons_stream_clashes_and_fills_nothing():
    stranger = rows("sensor", MINUTES + DAY + 1, wander(3, seed=9, level=220))
    record = merged(DENSE, stranger, routes=["A", "B"])
    assert [(clash.first, clash.second, clash.shared_hours) for clash in record.clashes] == [("A", "B", 48)]
    assert record.sensor.mgdl.tolist() == GLUCOSE.tolist()


def test_a_sensor_that_reads_far_higher_but_moves_alike_does_not_clash():
    assert not merged(DENSE, rows("sensor", MINUTES + 1, GLUCOSE * 1.4)).clashes


def test_the_timeline_shows_where_each_stream_counts():
    timeline = StreamTimeline.of(merged(DENSE[:288], SPARSE, routes=["Dexcom", "Libre"]))
    dexcom, libre = timeline.streams
    assert dexcom.worn == dexcom.counted == [(0, pytest.approx(1 / 3))]
    assert (libre.worn, libre.counted) == ([(0, 1)], [(pytest.approx(1 / 3), 1)])
    assert (libre.readings, libre.counted_readings) == (288, 192)


@pytest.mark.parametrize(
    ("kind", "first", "second", "expected"),
    [
        ("bolus", [430.9], [431.1], 1),
        ("bolus", [720, 724], [722.2, 726.5], 2),
        ("bolus", [0], [10], 1),
        ("bolus", [0], [10.1], 2),
        ("bolus", [0], [0, 0], 2),
        ("bolus", [0, 8], [7, 17], 2),
        ("carbs", [0], [4], 1),
        ("meter", [0], [3], 1),
        ("auto_basal", [0], [5], 2),
    ],
)
def test_entries_of_two_sources_are_matched_one_to_one(kind, first, second, expected):
    exports = [rows(kind, minutes, [6] * len(minutes)) for minutes in (first, second)]
    assert len(merge(exports).rows) == len(merge(exports[::-1]).rows) == expected


def test_another_amount_or_kind_is_another_entry():
    exports = [rows("bolus", [0], [6]), rows("bolus", [1], [6.1]), rows("long_acting", [0], [6])]
    assert len(merge([*exports, rows("carbs", [0], [6])]).rows) == 4


DUAL = join_rows([rows("bolus", [60], [2.5]), rows("bolus", [60], [3.5], detail="extended", duration_min=120.0)])


@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_a_dual_bolus_and_its_total_count_once_as_the_parts(order):
    exports = [DUAL, rows("bolus", [63], [6]), rows("insulin", [58], [6])]
    result = merge([exports[place] for place in order])
    assert sorted(zip(result.rows.value, result.rows.detail, strict=True)) == [(2.5, ""), (3.5, "extended")]
    assert [counts.total() for counts in result.known_before] == [0, 1, 1]


@pytest.mark.parametrize(
    ("exports", "units"),
    [
        ([DUAL, rows("bolus", [75], [6])], 12),
        ([DUAL, rows("bolus", [60], [5])], 11),
        ([DUAL, rows("bolus", [60, 62], [6, 6])], 12),
        ([rows("bolus", [62], [6]), join_rows([DUAL, rows("bolus", [62], [6])])], 12),
    ],
    ids=["later", "another amount", "one to one", "the pump has both"],
)
def test_a_dose_beside_a_dual_bolus_is_not_always_its_total(exports, units):
    assert merge(exports).rows.value.sum() == units


def test_a_pumps_next_automatic_dose_is_not_a_copy_of_its_last():
    exports = [rows("bolus", [minute], [0.1], detail="automatic") for minute in (0, 5)]
    assert len(merge(exports).rows) == 2


def test_the_dose_that_is_kept_learns_what_its_twin_knew():
    vague = join_rows([rows("insulin", [0], [18]), rows("bolus", [60], [0.3])])
    exact = join_rows([rows("long_acting", [2], [18]), rows("bolus", [60], [0.3], detail="automatic")])
    kept = merge([vague, exact]).rows
    assert list(zip(kept.kind, kept.detail, strict=True)) == [("long_acting", ""), ("bolus", "automatic")]


def test_what_counts_once_is_counted_by_export():
    two_apps = join_rows([rows("bolus", [0, 300], [6, 2], device="pump"), rows("bolus", [301], [2], device="app")])
    result = merge([rows("bolus", [1], [6]), two_apps])
    assert result.rows.value.sum() == 8
    assert (result.known_before, result.doubled_within) == ([{}, {"bolus": 1}], [{}, {"bolus": 1}])


@settings(max_examples=20)
@given(st.lists(st.tuples(st.integers(0, 200), st.sampled_from([1, 2])), max_size=12), st.integers(-9, 9))
def test_a_source_whose_clock_is_a_little_off_adds_no_insulin(doses, skew):
    minutes, units = np.array(doses).reshape(-1, 2).T
    exports = [rows("bolus", minutes + shift, units) for shift in (0, skew)]
    assert merge(exports).rows.value.sum() == units.sum()


def test_each_export_is_compared_only_with_its_own_dates(monkeypatch):
    compared = []
    around = kept_rows.KeptRows.around

    def counting(*arguments):
        compared.append(len(near := around(*arguments)))
        return near

    monkeypatch.setattr(kept_rows.KeptRows, "around", counting)
    exports = [DENSE[start : start + 28] for start in range(0, len(DENSE), 14)]
    assert len(merge(exports).rows) == len(DENSE)
    assert max(compared) < 28


@pytest.mark.parametrize(
    ("kind", "days", "count", "are_strays"),
    [
        ("sensor", 27_000, 1, True),
        ("sensor", -19_000, 2, True),
        ("sensor", -150, 3, True),
        ("sensor", -150, 100, False),
        ("sensor", -30, 1, False),
        ("meter", -150, 1, False),
        ("bolus", -4000, 5, True),
        ("basal_schedule", -19_000, 1, False),
    ],
)
def test_only_a_few_rows_far_from_the_rest_are_strays(kind, days, count, are_strays):
    far = rows(kind, days * DAY + 5 * np.arange(count), [100] * count)
    assert stray_rows(join_rows([DENSE, far])).tolist() == [False] * len(DENSE) + [are_strays] * count


def test_a_log_of_one_test_every_few_years_has_no_strays():
    assert not stray_rows(rows("meter", 800 * DAY * np.arange(12), [100] * 12)).any()
