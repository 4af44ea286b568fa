from glucoscope.core.kinds import Kind, Mark
from glucoscope.review.meals.logbook import Slot
from tests.making import record, rows
from tests.review.making import NAN, review_of


def test_a_named_meal_slot_wins_over_the_clock_and_a_lo_is_low():
    log = record(
        rows(Kind.METER, [420, 800], [80, 200]),
        rows(Kind.METER, [700], [100], detail="before breakfast"),
        rows(Kind.METER, [430], [NAN], mark=Mark.LOW),
    )
    slots = [(slot.slot, slot.readings, slot.median_mgdl, slot.low, slot.high) for slot in review_of(log).logbook.slots]
    assert slots == [(Slot.BREAKFAST, 3, 80, 1, 0), (Slot.LUNCH, 1, 200, 0, 1)]
