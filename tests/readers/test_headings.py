"""What a table's headings and row types say is believed, and what is no reading or dose does not become one."""

import pytest

from glucoscope.readers.answers import Answers
from tests.readers.exports import CLARITY, LIBREVIEW, SIDIARY
from tests.readers.looking import asked, taken, timed

TRACE = [("sensor", 110), ("sensor", 120)]
RATES = {
    "Basal Rate (U/5min)": 0.06,
    "Basal (U/5 min)": 0.06,
    "basal_u_per_5min": 0.06,
    "Basal rate [units per 30 minutes]": 0.36,
    "Basal (U/min)": 0.012,
    "Basal rate (U/day)": 17.28,
    "Basalrate (I.E./Std)": 0.72,
    "basal_rate_uh": 0.72,
    "Basal rate (scheduled)": 0.72,
}


@pytest.mark.parametrize("title", RATES)
def test_a_rate_is_in_its_headings_unit(read, title):
    assert taken(read(timed(title, RATES[title]))) == [("basal_rate", 0.72)]


def test_or_in_its_rows_unit(read):
    rows = ["glucose,110,mg/dL", "basal rate,0.06,U/5min", "basal rate,0.9,U/h", "basal rate,700,mU/h"]
    contents = read(timed("type,value,unit", *rows))
    assert taken(contents) == [("meter", 110), ("basal_rate", 0.72), ("basal_rate", 0.9)]
    assert contents.left_out.faults[0].lines.tolist() == [5]


NOT_UNDERSTOOD = {
    "basal_rate": [
        "Basal rate (mU/min)",
        "Basal rate (U/kg/h)",
        "Basal rate (U)",
        "basal_rate_5min",
        "Basal rate (x/h)",
    ],
    "bolus": ["Bolus (mL)", "Bolus (U/h)", "Bolus (U/kg)", "bolus_mU", "Bolus (0.1 U)", "Bolus (g)", "Bolus (qq)"],
    "carbs": ["Carbs (oz)", "Carbs (g/h)", "Carbs (10 g)", "Carbs (CP)"],
}


@pytest.mark.parametrize(("role", "title"), [(role, one) for role, titles in NOT_UNDERSTOOD.items() for one in titles])
def test_a_unit_that_is_not_understood_is_a_question(read, role, title):
    content = timed(f"glucose,{title}", "110,3", "120,")
    assert asked(read, content).option == f"--column {role}=NAME or --column ignore=NAME (one of: {title})"
    assert taken(read(content, **vars(Answers.of(columns={"ignore": title})))) == TRACE
    assert (role, 3) in taken(read(content, **vars(Answers.of(columns={role: title}))))


@pytest.mark.parametrize(
    "title",
    [
        *("Bolus (meal)", "Insulin (Humalog/Novolog)", "Humalog (U-100)", "NovoMix insulin", "Bolus (s.c.)"),
        *("Bolus (I.E.)", "Lantus (U/day)", "Carbs (total)", "Kohlenhydrate (g KH)", "Glucides (grammes)"),
    ],
)
def test_other_words_in_brackets_are_no_unit(read, title):
    assert [value for _, value in taken(read(timed(title, 3)))] == [3]


def test_a_percentage_is_no_rate(read):
    contents = read(timed("glucose,Temp basal rate (%)", "110,150", "120,"))
    assert (taken(contents), contents.left_out.columns) == (TRACE, {"export.csv": ["Temp basal rate (%)"]})


@pytest.mark.parametrize(
    "flag",
    [
        *("Non-numeric Rapid-Acting Insulin", "Insuline à action rapide sans valeur numérique", "is_bolus"),
        *("Nicht numerisches schnellwirkendes Insulin", "Insulina de acción rápida no numérica", "Lantus taken?"),
        "carbs",
    ],
)
def test_a_flag_is_no_amount(read, flag):
    contents = read(timed(f"glucose,{flag}", "110,1", "120,0"))
    assert (taken(contents), contents.left_out.columns) == (TRACE, {"export.csv": [flag]})


def test_ones_are_flags_beside_the_amounts_doses_under_a_unit_and_otherwise_a_question(read):
    assert taken(read(timed("bolus,bolus (U)", "1,4", "1,"))) == [("bolus", 4)]
    assert taken(read(timed("bolus (U)", 1, 1))) == [("bolus", 1), ("bolus", 1)]
    assert "marks" in asked(read, timed("bolus", 1, 0, 1)).text


CODED = {
    "a table": lambda code: timed("glucose (mg/dL)", 110, code, 120),
    "no unit": lambda code: timed("sgv", 110, code, 120),
    "mmol/L": lambda code: timed("glucose (mmol/L)", 6, round(code / 18, 2), 7),
    "the plain table": lambda code: timed("kind,value,unit", "sensor,110,mg/dL", f"sensor,{code},mg/dL"),
    "Clarity": lambda code: CLARITY.replace(",104,", f",{code},"),
    "LibreView": lambda code: LIBREVIEW.replace(",10.0,", f",{code / 18:.2f},").replace(",1.1,", ",5,"),
    "SiDiary": lambda code: SIDIARY.replace(";99;", f";{code};"),
}


@pytest.mark.parametrize("code", [2, 10, 12])
@pytest.mark.parametrize("name", CODED)
def test_a_status_code_is_reported_and_is_no_low(read, name, code):
    contents = read(CODED[name](code))
    assert [value for kind, value in taken(contents) if kind == "sensor" and value < 40] == []
    assert [(len(fault.lines), "status code" in fault.reason) for fault in contents.left_out.faults] == [(1, True)]


def test_the_lowest_readings_are_kept(read):
    assert taken(read(timed("CGM,fingerstick", "110,", "13,12", "120,")))[1:3] == [("sensor", 13), ("meter", 12)]


@pytest.mark.parametrize(
    ("header", "rows"),
    [
        ("glucose,Type of Reading", ["110,timeseries", "120,timeseries", "98,directRead"]),
        ("glucose,Source", ["110,auto", "120,auto", "98,Scan"]),
        ("glucose,type", ["110,XQ", "120,XQ", "98,scanned"]),
        ("Historic Glucose mg/dL,Scan Glucose mg/dL", ["110,", "120,", ",98"]),
        ("Glukosewert-Verlauf mg/dL,Glukose-Scan mg/dL", ["110,", "120,", ",98"]),
    ],
)
def test_scans_are_no_readings(read, header, rows):
    assert taken(read(timed(header, *rows))) == [*TRACE, ("scan", 98)]


@pytest.mark.parametrize("row", ["Kohlenhydrate,48,g KH", "Carbs,48,g carbs", "Glucides,48,grammes", "CHO,48,"])
def test_a_row_type_for_carbs_is_read(read, row):
    assert taken(read(timed("Ereignis,Wert,Einheit", "Blutzucker,110,mg/dL", row))) == [("meter", 110), ("carbs", 48)]
