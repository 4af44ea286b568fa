"""Tidepool's basal segments, and the unit of its durations."""

import numpy as np

from glucoscope.core.arrays import DAY_MIN, Array, epoch_minutes, first_after
from glucoscope.core.kinds import Delivery, Kind
from glucoscope.core.language.message import Message
from glucoscope.readers.draft import Collector
from glucoscope.readers.formats.pump_rows import MS_PER_MIN, first_number, labelled
from glucoscope.readers.tables.stamps import parse_stamps
from glucoscope.readers.tables.table import Table

UTC_TIME = "time|zulutime"

_LONGEST_MIN = 5 * DAY_MIN  # the platform's limit for one basal; as milliseconds, 7 seconds
_DECIMALS = 4


def durations_min(table: Table) -> Array:
    """The platform counts milliseconds, and what users download counts minutes. Only their size tells which."""
    duration = table["duration"].numbers
    lengths = duration[duration > 0]
    is_download = table["localtime"].filled | (len(lengths) > 0 and np.median(lengths) <= _LONGEST_MIN)
    in_minutes = is_download & (duration <= _LONGEST_MIN)
    return first_number(table["durationmins?"].numbers, np.where(in_minutes, duration, duration / MS_PER_MIN))


def read(rows: Collector, table: Table, is_basal: Array, duration_min: Array) -> None:
    if not is_basal.any():
        return
    # The uploader runs the last rate on to the schedule's next step, hours after the upload.
    duration_min = np.where(table["annotations"].matches("final-basal/fabricated"), np.nan, duration_min)
    payload = table["payload"]
    is_copy = is_basal & payload.matches("HKInsulinDeliveryReason")
    says_units = is_basal & payload.matches("deliveredUnits")  # most payloads are a reading's, and each is different
    delivered = np.full(len(table), np.nan)
    delivered[says_units] = payload.take(says_units).extract(r"deliveredUnits['\"]: *['\"]?([\d.]+)").numbers
    rate = np.full(len(table), np.nan)
    is_delivered = is_basal & (delivered >= 0) & (duration_min > 0)
    if is_copy.any() or is_delivered.any():
        start_min = epoch_minutes(parse_stamps(table[UTC_TIME]).day_first)
        is_own = is_basal & ~is_copy
        is_covered = _is_covered(start_min + duration_min / 2, start_min[is_own], duration_min[is_own])
        rows.skip(is_copy & is_covered, Message("Apple Health's copy of a pump's basal"))
        # Loop's rate is what it asked for. A pump gives whole pulses, and the next segment may cut this one short.
        ran_min = np.minimum(duration_min, first_after(np.sort(start_min[is_own]), start_min) - start_min)
        duration_min = np.where(is_delivered, ran_min, duration_min)
        rate = np.round(60 * delivered / np.where(is_delivered, ran_min, np.nan), _DECIMALS)

    delivery = table["deliverytype"]
    suppressed = table["suppresseddeliverytype"].or_else(table["suppressed"])
    is_automated = delivery.matches("^automated$") | suppressed.matches("automated")
    is_stopped = is_basal & delivery.matches("^suspend$")
    detail = labelled(len(table), {Delivery.AUTOMATIC: is_automated, Delivery.TEMPORARY: delivery.matches("^temp$")})
    fields = {"duration_min": duration_min, "detail": detail}
    rows.amount(Kind.BASAL_RATE, table["rate"], is_basal & ~is_stopped & ~is_delivered, **fields)
    rows.event(Kind.BASAL_RATE, is_delivered & ~is_stopped, value=rate, **fields)
    rows.event(Kind.BASAL_RATE, is_stopped & is_automated, value=0.0, **fields)
    rows.event(Kind.BASAL_RATE, is_stopped, value=0.0, duration_min=duration_min, detail=Delivery.SUSPENDED)


def _is_covered(moments_min: Array, start_min: Array, duration_min: Array) -> Array:
    order = np.argsort(start_min)
    covered_until_min = np.fmax.accumulate(np.r_[-np.inf, (start_min + duration_min)[order]])
    return moments_min < covered_until_min[np.searchsorted(start_min[order], moments_min, "right")]
