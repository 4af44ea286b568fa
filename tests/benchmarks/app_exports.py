"""Simulated exports of Nightscout, Tidepool and Apple Health, with real ones' keys, and with treatments."""

import json
import zipfile
from datetime import UTC, timedelta
from itertools import count, islice

from tests.benchmarks.trace import readings

# Every so many readings: 96 basal rates, 6 boluses and 3 meals a day.
BASAL_EVERY, BOLUS_EVERY, MEAL_EVERY = 3, 48, 96
BASAL_DELAY, MEAL_DELAY = timedelta(seconds=20), timedelta(seconds=130)  # after the reading
MGDL_PER_MMOL = 18.01559


def nightscout(file, years):
    with zipfile.ZipFile(file.buffer, "w") as archive:
        for name, records in (("entries", _nightscout_entries), ("treatments", _nightscout_treatments)):
            with archive.open(f"{name}.json", "w") as member:
                member.writelines(text.encode() for text in _json_list(records(years)))


def tidepool(file, years):
    file.writelines(_json_list(_tidepool_records(years)))


def apple_health(file, years):
    """As in a real export, the records of one type stand together. A watch adds as many as the sensor does."""

    def write(name, unit, every, value, minutes=0, **metadata):
        entries = "".join(f'  <MetadataEntry key="{key}" value="{text}"/>\n' for key, text in metadata.items())
        kind = f'type="HKQuantityTypeIdentifier{name}" sourceName="App" sourceVersion="14.2" unit="{unit}"'
        for at, mgdl in islice(readings(years), 0, None, every):
            end = at + timedelta(minutes=minutes)
            dates = f'creationDate="{end} +0100" startDate="{at} +0100" endDate="{end} +0100"'
            file.write(f' <Record {kind} {dates} value="{value(mgdl)}">\n{entries} </Record>\n')

    file.write('<HealthData locale="en_GB">\n <ExportDate value="2025-06-01 10:00:00 +0100"/>\n')
    trend = {"Trend Arrow": "Flat", "Status": "IN_RANGE"}
    write("BloodGlucose", "mg/dL", 1, int, HKTimeZone="Europe/London", **trend)
    write("HeartRate", "count/min", 1, lambda mgdl: mgdl // 2, HKMetadataKeyHeartRateMotionContext=0)
    write("InsulinDelivery", "IU", BASAL_EVERY, lambda mgdl: _rate(mgdl) / 4, 15, HKInsulinDeliveryReason=1)
    write("InsulinDelivery", "IU", BOLUS_EVERY, _bolus, HKInsulinDeliveryReason=2)
    write("DietaryCarbohydrates", "g", MEAL_EVERY, _carbs, HKFoodType="Pasta")
    file.write("</HealthData>\n")


def _nightscout_entries(years):
    for at, mgdl in readings(years):
        time = f"{at.isoformat()}.000Z"
        yield {
            "_id": _id(at, 24),
            "type": "sgv",
            "sgv": mgdl,
            "date": 1000 * _unix_s(at),
            "dateString": time,
            "trend": 4,
            "direction": "Flat",
            "device": "share2",
            "utcOffset": 0,
            "sysTime": time,
        }


def _nightscout_treatments(years):
    def treatment(at, name, **fields):
        time = f"{at.isoformat()}Z"
        shared = {"_id": _id(at, 24), "created_at": time, "timestamp": time, "enteredBy": "loop://iPhone"}
        return shared | {"eventType": name, "utcOffset": 0, "carbs": None, "insulin": None, **fields}

    for number, (at, mgdl) in enumerate(readings(years)):
        if number % BASAL_EVERY == 0:
            rate = {"rate": _rate(mgdl), "absolute": _rate(mgdl), "temp": "absolute"}
            yield treatment(at + BASAL_DELAY, "Temp Basal", automatic=True, duration=15, **rate)
        if number % BOLUS_EVERY == 0:
            yield treatment(at + MEAL_DELAY, "Correction Bolus", insulin=_bolus(mgdl), programmed=_bolus(mgdl))
        if number % MEAL_EVERY == 0:
            yield treatment(at + MEAL_DELAY, "Carb Correction", carbs=_carbs(mgdl), absorptionTime=180)


def _tidepool_records(years):
    log_index = count()

    def record(at, name, **fields):
        return {
            "clockDriftOffset": 0,
            "conversionOffset": 0,
            "deviceId": "pump1000096000001",
            "deviceTime": at.isoformat(),
            "id": _id(at, 32),
            "payload": {"logIndices": [next(log_index)]},
            "time": f"{at.isoformat()}.000Z",
            "timezoneOffset": 0,
            "type": name,
            "uploadId": f"upid_{at:%Y%m}000000",
            **fields,
        }

    for number, (at, mgdl) in enumerate(readings(years)):
        yield record(at, "cbg", units="mmol/L", value=mgdl / MGDL_PER_MMOL)
        if number % BASAL_EVERY == 0:
            yield record(at + BASAL_DELAY, "basal", deliveryType="automated", rate=_rate(mgdl), duration=900_000)
        if number % BOLUS_EVERY == 0:
            yield record(at + MEAL_DELAY, "bolus", subType="normal", normal=_bolus(mgdl))
        if number % MEAL_EVERY == 0:
            yield record(at + MEAL_DELAY, "wizard", carbInput=_carbs(mgdl), insulinCarbRatio=10, units="mmol/L")


def _json_list(records):
    yield "["
    for number, record in enumerate(records):
        yield ("," if number else "") + json.dumps(record, separators=(",", ":"))
    yield "]"


def _id(at, digits):
    return f"{_unix_s(at):0{digits}x}"


def _unix_s(at):
    return int(at.replace(tzinfo=UTC).timestamp())


def _rate(mgdl):
    return mgdl // 8 / 20


def _bolus(mgdl):
    return mgdl // 4 / 10


def _carbs(mgdl):
    return mgdl // 3
