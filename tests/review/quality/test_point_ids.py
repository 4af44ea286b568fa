from glucoscope.core.kinds import Kind
from glucoscope.review.quality.point_ids import point_ids, row_of
from tests.making import record, rows


def test_every_row_has_an_id_of_its_own_that_leads_back_to_it():
    data = record(
        rows(Kind.SENSOR, [60, 65, 70], [100, 101, 102]),
        rows(Kind.SENSOR, [60, 65], [90, 91], fold=1),
        rows(Kind.METER, [65], [110]),
        rows(Kind.LONG_ACTING, [65, 65], [4, 12]),
    )
    every_row = list(range(8))
    assert [row_of(data, point_id) for point_id in point_ids(data, every_row)] == every_row


def test_an_id_outlasts_older_readings():
    newer = rows(Kind.SENSOR, [600, 605], [100, 160])
    (point_id,) = point_ids(record(newer), [1])
    assert point_id == "2024-03-18T10:05:00_sensor_0_0"
    assert row_of(record(rows(Kind.SENSOR, [0, 5, 10], [80, 81, 82]), newer), point_id) == 4
