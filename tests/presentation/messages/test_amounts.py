import flask
import pytest

from dashboard.server import language
from glucoscope.core.kinds import Kind
from glucoscope.presentation.messages.amounts import CarbUnit, amount_of_kind, carbs, in_carb_unit, insulin
from glucoscope.presentation.messages.details import detail_name
from glucoscope.readers.formats.uci import CODES
from tests.pseudo_language import in_pseudo_language, unmarked


@pytest.mark.parametrize(
    ("unit", "meal", "rounded", "ratio"),
    [("g", "45 g", "50 g", "8 g/U"), ("KE", "4.5 KE", "5 KE", "1.25 U/KE"), ("BE", "3.75 BE", "4.2 BE", "1.5 U/BE")],
)
def test_carbs_and_their_ratio_in_each_unit(unit, meal, rounded, ratio):
    """At 8 g a unit, 45 g take 5.625 U, as do 4.5 KE at 1.25 and 3.75 BE at 1.5."""
    with in_carb_unit(CarbUnit(unit)):
        assert carbs(45) == amount_of_kind(Kind.CARBS, 45) == meal
        assert carbs(50.2, 0) == rounded
        assert amount_of_kind(Kind.CARB_RATIO, 8) == ratio
    assert carbs(45) == "45 g"


def test_a_small_dose_keeps_two_decimals():
    assert [insulin(0.05), insulin(4.54), insulin(12), insulin(12, ".1f")] == ["0.05 U", "4.5 U", "12 U", "12.0 U"]


def test_units_and_our_own_details_are_translated_and_a_brand_is_not():
    kinds = (Kind.BOLUS, Kind.BASAL_RATE, Kind.CARBS, Kind.CARB_RATIO)
    with in_pseudo_language():
        assert not unmarked([amount_of_kind(kind, 2) for kind in kinds])
        assert not unmarked([detail_name(detail) for details in CODES.values() for detail in details.values()])
        assert detail_name("Tresiba") == "Tresiba"


def test_the_unit_of_carbs_is_each_browsers_own():
    server = flask.Flask(__name__)
    language.install(server)
    server.get("/meals")(lambda: carbs(60))
    mine, other = server.test_client(), server.test_client()
    answer = mine.get("/meals?carbs-in=BE", headers={"Referer": "http://localhost/meals?days=7"})
    assert answer.location == "/meals?days=7"
    assert [mine.get("/meals").text, other.get("/meals?carbs-in=cups").text] == ["5 BE", "60 g"]
    other.set_cookie("glucoscope-carbs", "cups")
    assert other.get("/meals").text == "60 g"
