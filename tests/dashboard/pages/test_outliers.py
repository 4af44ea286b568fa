import json

import numpy as np
import pytest

from dashboard.components.cards import HIDDEN
from dashboard.components.forms import Fields
from dashboard.components.view import View
from dashboard.components.widgets import words_of
from dashboard.pages.outliers import PAGE, exclusions, flags, sensor, unusual
from glucoscope.cohort.trial.endpoints import measure
from glucoscope.core.errors import Unavailable
from glucoscope.core.person import Person
from glucoscope.storage.workspace import open_in_place
from tests.making import at, record, rows, table_text
from tests.pseudo_language import in_pseudo_language, unmarked
from tests.review.quality.traces import SMOOTH_DIP, day, with_a_repeated_hour

SPIKE = "2024-03-18T12:30:00_sensor_0_0"


@pytest.fixture
def view_of(read, tmp_path):
    """A day with a compression low at 03:20 and a spike of 160 at 12:30."""
    values = day(40, SMOOTH_DIP)
    values[150] = 160
    workspace = open_in_place([(tmp_path / "export.csv", read(table_text(values)))])
    return lambda **parameters: View(workspace, parameters)


@pytest.mark.parametrize("person", ["demo-pump", "demo-fingersticks"])
def test_every_card_draws(person):
    view = View(open_in_place(), {"person": person, "period": "all"})
    refused = {part.name for part in PAGE.cards if part(view).refused}
    assert refused <= {"agreement"}
    assert not [part.name for part in PAGE.parts if "This view failed" in str(part.draw(view))]
    assert (sensor.roughness(view) is HIDDEN) == (person == "demo-fingersticks")


def test_the_place_that_is_cited_holds_the_reading(view_of):
    point = flags.chosen_point(view_of(**{"flag-kind": "spike"}))
    assert (point.title, point.text) == ("160 mg/dL on Mon 18 Mar 12:30", "From export.csv, line 152.")
    assert flags.flag_table(view_of(**{"flag-kind": "spike"})).rows.place.tolist() == ["line 152"]


def test_the_cards_follow_the_kind_and_the_point(view_of):
    assert flags.trace(view_of()).title == "2 likely sensor errors"
    assert "We checked 288 readings. A flag marks" in flags.trace(view_of()).words
    assert flags.listing(view_of(point=SPIKE)).grid.chosen == f"spike-{SPIKE}"
    assert flags.listing(view_of(**{"flag-kind": "stuck"})).empty
    assert "It has no flag." in flags.chosen_point(view_of(point="2024-03-18T00:15:00_sensor_0_0")).words
    morning = view_of(**{"from": "2024-03-18T00:00", "to": "2024-03-18T06:00"})
    assert "See all 2 in the whole record" in flags.trace(morning).words


def test_excluding_lows_warns_changes_the_figures_and_can_be_undone(view_of):
    assert "This takes out 5 low readings." in words_of(exclusions.question(view_of(exclude="compression")))
    exclusions.exclude(view_of(), Fields(asked="compression", note="<i>Slept on it</i>"))
    assert exclusions.figure_table(view_of()).rows.low.tolist() == [round(100 * 5 / 288, 3), 0]
    assert "<i>Slept on it</i>" in exclusions.effect(view_of()).words
    assert [row["excluded"] for row in flags.listing(view_of()).grid.rows] == ["Yes", "No"]
    assert exclusions.exclusion_table(view_of()).rows.fold.tolist() == [0]
    with pytest.raises(Unavailable):
        exclusions.exclude(view_of(), Fields(asked="compression"))

    (made,) = view_of().person.exclusions
    again = exclusions.undo(view_of(), Fields(id=made.id)).undo
    assert exclusions.effect(view_of()).title == "Nothing is excluded"
    assert exclusions.undo(view_of(), Fields(id=made.id)).undo is None
    exclusions.exclude_again(view_of(), Fields(json.loads(again.id["form"])))
    (back,) = view_of().person.exclusions
    assert (back.label, back.note, back.stretches) == (made.label, made.note, made.stretches)


def test_the_first_page_of_exclusions_has_the_latest(view_of, monkeypatch):
    monkeypatch.setattr(exclusions, "_EXCLUSIONS_A_PAGE", 2)
    for hour in ("06", "07", "08"):
        zoomed = {"from": f"2024-03-18T{hour}:00", "to": f"2024-03-18T{hour}:30"}
        exclusions.exclude(view_of(**zoomed), Fields(asked="period-0", note=hour))
    pages = [exclusions.effect(view_of(**{"exclusions-page": number})).tables[1] for number in "12"]
    assert [[cells[1] for cells in page[1:]] for page in pages] == [["07", "08"], ["06"]]


def test_one_flag_can_be_excluded_by_its_point(view_of):
    exclusions.exclude(view_of(), Fields(asked=f"spike-{SPIKE}"))
    assert sorted(view_of().person.record.sensor.mgdl)[-1] < 160
    assert "Excluded." in flags.chosen_point(view_of(point=SPIKE)).words


@pytest.mark.parametrize("point", ["150", "2024-03-19T12:30:00_sensor_0_0", "2024-03-18T12:30:00_meter_0_0"])
def test_a_link_to_a_reading_that_is_not_there_opens_no_other(view_of, point):
    view = view_of(point=point)
    assert flags.chosen_point(view).text == "The reading that this link names is not in the record."
    assert flags.listing(view).grid.chosen == ""
    assert flags.trace(view).figure


@pytest.mark.parametrize(
    ("time", "earlier", "later"),
    [("12:30", ["03:40"], []), ("08:00", ["03:40"], ["12:30"]), ("01:00", [], ["03:40", "12:30"])],
)
def test_previous_and_next_lead_from_any_reading_to_the_flags_around_it(view_of, time, earlier, later):
    buttons = flags.chosen_point(view_of(point=f"2024-03-18T{time}:00_sensor_0_0")).controls
    places = [json.loads(getattr(button, "data-places")) for button in buttons]
    assert [[place["point"][11:16] for place in ahead] for ahead in places] == [earlier, later]


def test_a_flag_with_no_value_is_marked_in_the_table_too(read, tmp_path):
    text = f"time,kind,value,unit,mark\n{at(0)},meter,100,mg/dL,\n{at(300)},meter,,mg/dL,high\n"
    view = View(open_in_place([(tmp_path / "export.csv", read(text))]))
    assert flags.chosen_point(view).title == "Too high to measure on Mon 18 Mar 05:00"
    assert flags.listing(view).grid.chosen == "at_limit-2024-03-18T05:00:00_meter_0_0"


def test_a_zoomed_stretch_can_be_excluded(view_of):
    zoomed = {"from": "2024-03-18T08:00", "to": "2024-03-18T09:00"}
    assert "Exclude the time shown: Mon 18 Mar 08:00" in exclusions.effect(view_of(**zoomed)).words
    exclusions.exclude(view_of(**zoomed), Fields(asked="period-0"))
    assert exclusions.effect(view_of()).title == "Excluded from these figures: 12 readings"
    assert "no such flag" in words_of(exclusions.question(view_of(exclude="nonsense")))


@pytest.mark.parametrize("whose", ["person", "cohort"])
def test_unusual_stretches_follow_their_settings(view_of, whose):
    view = view_of(**{"days-k": "3", "days-spread": whose})
    reach = 3 * np.std(view.person.record.sensor.mgdl, ddof=1)
    assert f"reaches {reach:.0f} mg/dL (3 SD) above and below" in unusual.stretches(view).text


def test_fingersticks_do_not_stand_in_for_an_excluded_sensor(read, tmp_path):
    text = "time,kind,value,unit\n" + "".join(f"{at(5 * step)},sensor,{100 + step % 7},mg/dL\n" for step in range(288))
    workspace = open_in_place([(tmp_path / "export.csv", read(text + f"{at(510)},meter,300,mg/dL\n"))])
    zoomed = {"from": "2024-03-18T08:00", "to": "2024-03-18T09:00"}
    exclusions.exclude(View(workspace, zoomed), Fields(asked="period-0"))
    view = View(workspace, zoomed)
    assert exclusions.figure_table(view).rows["mean"].isna().tolist() == [False, True]
    assert "Other pages now show its 1 fingerstick." in exclusions.effect(view).words
    (measured,) = measure(view.person, [view.period])
    assert measured.excluded_readings() == 12


def test_excluding_a_whole_kind_says_what_lies_beyond_the_period(view_of):
    evening = {"from": "2024-03-18T18:00", "to": "2024-03-18T22:00"}
    assert "Outside it: 1 of the 1." in words_of(exclusions.question(view_of(exclude="spike", **evening)))
    assert "beyond the period" not in words_of(exclusions.question(view_of(exclude="spike")))
    assert "in the whole record" in flags.chosen_point(view_of(point=SPIKE)).words


def view_of_record(data, **parameters):
    view = View(open_in_place(), parameters)
    view.__dict__["person"] = Person.of(data)
    return view


def test_two_sensors_are_set_against_each_other():
    minutes = 5 * np.arange(288)
    data = record(
        rows("sensor", minutes, [110] * 288, stream="a"), rows("sensor", minutes[::3], [100] * 96, stream="b")
    )
    panel = sensor.against_another_stream(view_of_record(data))
    assert panel.title == "The two sensors differ by 10.0% on average"
    assert panel.text.startswith("In 96 pairs, the first (a) minus the second (b) is +10 mg/dL on average.")


def test_each_pass_through_a_repeated_hour_is_offered_and_labelled():
    data = with_a_repeated_hour(day())
    zoomed = {"from": "2024-03-18T01:10", "to": "2024-03-18T01:50"}
    offers = exclusions.effect(view_of_record(data, **zoomed)).words
    for which, when in enumerate(("before", "after")):
        assert f"Exclude the time shown, {when} the clock went back" in offers
        asked = words_of(exclusions.question(view_of_record(data, exclude=f"period-{which}", **zoomed)))
        assert asked.startswith("Exclude 8 readings?")
        assert f"{when} the clock went back" in asked


def test_every_word_is_translated_and_no_download_is(view_of):
    exclusions.exclude(view_of(), Fields(asked=f"spike-{SPIKE}"))
    views = [view_of(point=SPIKE, exclude="compression"), view_of(point="1", exclude="no", **{"flag-kind": "stuck"})]
    views += [View(open_in_place(), {"person": person}) for person in ("demo-pump", "demo-fingersticks")]
    downloads = (flags.flag_table, exclusions.exclusion_table, exclusions.figure_table)
    english = [make(view_of()).as_file() for make in downloads]
    own_words = ["export", "export.csv", "simulated-pump.csv.gz"]
    with in_pseudo_language():
        assert not unmarked([part.draw(view) for view in views for part in PAGE.parts], own_words=own_words)
        assert [make(view_of()).as_file() for make in downloads] == english
