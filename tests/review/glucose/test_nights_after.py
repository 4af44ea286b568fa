import numpy as np
import pytest
from scipy.stats import fisher_exact

from glucoscope.core.errors import Unavailable
from glucoscope.core.kinds import Kind
from glucoscope.core.limits import TARGETS, Target
from glucoscope.core.period import Period
from glucoscope.core.person import Note, Person
from glucoscope.presentation.figures.nights_after import night_curves
from glucoscope.presentation.figures.theme import Look
from glucoscope.presentation.messages.review import findings, lows
from glucoscope.presentation.messages.review import nights_after as text
from glucoscope.presentation.messages.review.notation import Notation
from glucoscope.presentation.reports.options import ReportOptions, ReportPart
from glucoscope.presentation.reports.visit import report_document
from glucoscope.review.findings.results import Pattern
from glucoscope.review.glucose.episodes import Side
from glucoscope.review.glucose.nights_after import CURVE_MINUTES, NightReview
from glucoscope.review.glucose.tagged_days import tagged_days
from glucoscope.review.rates import Rate
from tests.making import at, record, rows, trace
from tests.review.making import DAY, NAN, days, review_of

SPORT_DAYS = 2 + 6 * np.arange(14)


def exercise(minutes, **more):
    return rows(Kind.EXERCISE, minutes, [NAN] * len(minutes), **more)


def glucose_with_lows(day_count, after_days):
    """Low from 02:00 to 02:30 in the night after each of those days."""
    glucose = np.full((day_count, 288), 120.0)
    glucose[np.asarray(after_days, int) + 1, 24:30] = 60
    return glucose


def runner(notes=()):
    """85 days hold 85 nights. A low follows 9 of 14 sport days and 6 others."""
    glucose = glucose_with_lows(85, [*SPORT_DAYS[-9:], *(SPORT_DAYS[:6] + 2)])
    return Person("t", "T", trace(glucose.ravel(), exercise(DAY * SPORT_DAYS + 18 * 60, duration_min=45)), notes=notes)


def marks(tag, dates):
    return tuple(Note(f"{tag}{date}", days(date, date + 1), tag, "") for date in dates)


def nights_of(glucose, *events, notes=()):
    return NightReview(Person("t", "T", trace(glucose.ravel(), *events), notes=notes))


def test_the_nights_after_sport_against_the_others():
    review = NightReview(runner(), days(1, 85))
    row = review.row(" Sport")
    assert [row[key] for key in ("lows_with", "nights_with", "lows_without", "nights_without")] == [9, 14, 6, 70]
    assert row["difference"] == pytest.approx(100 * (9 / 14 - 6 / 70))
    assert 0 < row["low95"] < row["difference"] < row["high95"] < 100
    assert (row["p"], row["verdict"]) == (pytest.approx(fisher_exact([[9, 5], [6, 64]]).pvalue), "more")
    answer = text.answer(review.after("sport"), Notation())
    assert answer.title == "Nights with a low: 9 of 14 after “sport”, and 6 of 70 after other days"
    assert answer.text.startswith("More night lows go with these days: 64%, compared with 9%")


def test_the_rate_of_night_lows_counts_the_same_nights():
    person = runner()
    result = NightReview(person).after("sport")
    tally = review_of(person.record).tally(Rate.NIGHT_LOW)
    assert (result.tagged.lows + result.others.lows, result.tagged.nights + result.others.nights) == (15, 85)
    assert (tally.hits, tally.tries) == (15, 85)


@pytest.mark.parametrize(
    ("low_after", "verdict", "words"),
    [
        (range(1, 20, 2), "fewer", "Fewer night lows go with these days: 0%, compared with 91%"),
        ([0, 1, 2], "unclear", "That is 20% of nights, compared with 9%. The difference could be chance."),
        ([], "unclear", "None of these nights had a low."),
    ],
)
def test_the_other_verdicts(low_after, verdict, words):
    result = nights_of(glucose_with_lows(21, low_after), notes=marks("ill", range(0, 20, 2))).after("ill")
    assert result.verdict == verdict
    assert words in text.answer(result, Notation()).text


@pytest.mark.parametrize(
    ("tagged", "words"),
    [
        (0, "5 more nights after days tagged “sport”."),
        (4, "1 more night after a day tagged “sport”."),
        (9, "2 more nights after days without that tag."),
    ],
)
def test_too_few_say_how_many_more_are_needed(tagged, words):
    review = nights_of(glucose_with_lows(12, range(tagged)), notes=marks("sport", range(tagged)))
    assert review.row("sport")["verdict"] == "too_few"
    assert np.isnan(review.row("sport")["p"])
    assert words in text.answer(review.after("sport"), Notation()).text


def test_a_night_needs_its_readings_and_an_episode_inside_its_hours():
    glucose = np.full((8, 288), 120.0)
    glucose[1, :21] = NAN  # 71% is left
    glucose[2, :22] = NAN  # 69%
    glucose[3, 10:12] = 50  # ten minutes
    glucose[4, 72:90] = 50  # from 06:00
    glucose[4, 270:] = 50  # until midnight
    glucose[6, 69:72] = 69
    result = nights_of(glucose, notes=marks("sport", range(6))).after("sport")
    assert (result.tagged.went_low.tolist(), result.uncovered) == ([False, False, False, False, True], 1)
    assert "1 night after a day tagged “sport” has too few readings" in text.answer(result, Notation()).text


def test_days_long_before_and_after_the_logging_are_not_taken_for_days_without():
    result = nights_of(glucose_with_lows(100, range(30)), notes=marks("sport", range(50, 60))).after("sport")
    assert (result.others.nights, result.others.lows, result.unlogged) == (28, 0, 62)
    assert "62 nights are not counted, because you may not have used" in text.answer(result, Notation()).text


@pytest.mark.parametrize(("minute", "date"), [(0, 3), (30, 2), (239, 2), (240, 3), (330, 3), (1439, 3)])
def test_exercise_after_midnight_belongs_to_the_evening_before(minute, date):
    person = Person.of(trace(np.full(6 * 288, 100), exercise([3 * DAY + minute])))
    assert list(tagged_days(person)["sport"].index) == [at(date * DAY)]


@pytest.mark.parametrize(("minute", "lows_with"), [(60, 1), (180, 0)])
def test_a_low_does_not_follow_exercise_that_came_after_it(minute, lows_with):
    result = nights_of(glucose_with_lows(6, [2]), exercise([3 * DAY + minute])).after("sport")
    assert (result.tagged.lows, result.others.lows) == (lows_with, 1 - lows_with)


def test_tags_come_from_notes_and_from_an_export_but_not_from_less_exercise():
    party = Note("1", Period(at(DAY + 20 * 60), at(2 * DAY + 60)), "alcohol", "")
    exported = rows(Kind.NOTE, [2 * DAY, 0], [NAN] * 2, detail=["Ill", "of the person"], duration_min=[2 * DAY, NAN])
    less = exercise([600], detail="less exercise than usual")
    tagged = nights_of(np.full((6, 288), 100), exported, less, notes=(party,)).tagged_days
    assert {tag: list(since.index) for tag, since in tagged.items()} == {
        "ill": [at(2 * DAY), at(3 * DAY)],
        "alcohol": [at(DAY)],
    }


def test_an_endless_note_tags_the_rest_of_the_record():
    endless = rows(Kind.NOTE, [3 * DAY], [NAN], detail="ill", duration_min=1e15)
    assert nights_of(np.full((6, 288), 100), endless).after("ill").tagged.nights == 2


def test_the_median_curves_run_from_evening_to_morning_and_keep_their_gaps():
    glucose = glucose_with_lows(12, [0, 2, 4])
    glucose[[0, 2, 4, 6, 8], 228:234] = [[150], [160], [170], [180], [300]]  # 19:00
    glucose[[1, 3, 5], 84:90] = NAN  # 07:00
    review = nights_of(glucose, notes=marks("<b>", range(0, 10, 2)))
    tagged, others = night_curves(review, "<b>", Look())["data"]
    curve = dict(zip(CURVE_MINUTES / 60, tagged["y"], strict=True))
    assert [curve[hour] for hour in (18.25, 19.25, 26.25, 31.75)] == [120, 170, 60, 120]
    assert np.isnan(curve[31.25])
    assert set(others["y"]) == {120}
    assert (tagged["name"], others["name"]) == ("After 5 days tagged “&lt;b&gt;”", "After 7 other days")


def test_fingersticks_cannot_show_a_night():
    with pytest.raises(Unavailable):
        NightReview(Person.of(record(rows(Kind.METER, [60, DAY], [60, 100])))).after("sport")


def test_a_clear_result_is_a_finding_of_the_last_fortnight_and_is_in_the_report():
    review = review_of(runner().record, days(71, 85))
    finding = review.findings.by_rule(Pattern.NIGHTS_AFTER)
    answer = findings.describe(finding, review, Notation())
    assert answer.title == "Night lows come more often after days tagged “sport”"
    assert answer.text.startswith("Nights with a low: 9 of 14 after “sport”, and 6 of 71 after other days.")
    assert list(finding.days) == [at(74 * DAY), at(80 * DAY)]
    document = report_document(review, Look(), ReportOptions((ReportPart.LOWS,)))
    assert document.count("Nights with a low: 9 of 14 after “sport”, and 6 of 71 after other days") >= 2
    assert "8 h earlier, for 45 min" in document


def test_a_finding_says_so_when_its_days_lie_before_the_period():
    finding = review_of(runner().record, days(82, 85)).findings.by_rule(Pattern.NIGHTS_AFTER)
    assert findings.outlined(finding) == "The days with this pattern are all before this period."


def test_the_lows_come_before_what_goes_with_them():
    glucose = np.full((21, 288), 120.0)
    glucose[1::2, 24:42] = 60
    found = review_of(trace(glucose.ravel()), notes=marks("sport", range(0, 20, 2))).findings.found
    assert [finding.rule for finding in found[:2]] == ["recurring-lows", "nights-after"]


def test_a_finding_uses_no_later_night():
    assert Pattern.NIGHTS_AFTER in review_of(runner().record, days(0, 14)).findings.untold


def test_a_tag_that_is_long_out_of_use_is_no_finding():
    glucose = glucose_with_lows(130, range(0, 20, 2))
    person = {"notes": marks("ill", range(0, 20, 2))}
    assert review_of(trace(glucose.ravel()), **person).findings.by_rule(Pattern.NIGHTS_AFTER)
    assert not review_of(trace(glucose.ravel()), days(116, 130), **person).findings.by_rule(Pattern.NIGHTS_AFTER)


def test_many_random_tags_seldom_give_a_finding():
    random = np.random.default_rng(5)
    lows_at_random = trace(glucose_with_lows(60, random.choice(59, 20)).ravel())
    found = 0
    for _ in range(30):
        notes = sum((marks(tag, random.choice(59, 15)) for tag in "abcdefgh"), ())
        found += bool(review_of(lows_at_random, notes=notes).findings.by_rule(Pattern.NIGHTS_AFTER))
    assert found <= 2


def test_each_low_has_the_last_exercise_before_it():
    glucose = glucose_with_lows(9, [0, 1, 4, 6])
    sessions = exercise([600, 1020, DAY + 180, 6 * DAY + 1200], duration_min=[20, 50, NAN, 0])
    latest_first = review_of(trace(glucose.ravel(), sessions)).episodes(Side.LOW).latest(4)
    assert [lows.exercise_before(low) for low in latest_first] == [
        "Exercise began 6 h earlier.",
        "",
        "Exercise began 23 h earlier.",
        "Exercise of 50 min began 9 h earlier.",
    ]
    assert lows.cells(latest_first[0])["exercise_ago_min"] == "6 h earlier"


def test_findings_begin_with_the_goals_that_were_missed():
    glucose = np.full((10, 288), 120.0)
    glucose[3] = 60
    glucose[5:8] = 200
    review = review_of(trace(glucose.ravel()))
    first = review.findings.found[0]
    answer = findings.describe(first, review, Notation())
    assert answer.title == "3 of 5 goals were not met"
    assert answer.text == (
        "Below range 10% (goal under 4%). In range 60% (goal over 70%). Above range 30% (goal under 25%). "
        "No pattern stands out."
    )
    assert list(first.days) == [at(day * DAY) for day in (3, 5, 6, 7)]
    older = review_of(review.record, target=TARGETS["older"])
    assert findings.describe(older.findings.found[0], older, Notation()).title == "1 of 4 goals was not met"


def test_no_goal_is_missed_without_goals_or_by_fingersticks_or_when_all_are_met():
    high = trace(np.full(2880, 200))
    assert not review_of(high, target=Target("Own", 70, 140)).findings.found
    assert not review_of(record(rows(Kind.METER, DAY * np.arange(10), [200] * 10))).findings.found
    assert not review_of(trace(np.full(2880, 120))).findings.found


def test_a_fingerstick_before_six_is_of_the_night():
    logbook = review_of(record(rows(Kind.METER, [359, 360], [100, 100]))).logbook
    assert logbook.tests.slot.tolist() == ["night", "breakfast"]


def test_exercise_counts_as_sport_among_the_tagged_days_after_the_persons_own():
    ill, sport = review_of(runner().record, notes=marks("ill", [3])).tags
    assert (ill.tag, sport.tag, sport.tagged.days, sport.others.days) == ("ill", "sport", 14, 71)
