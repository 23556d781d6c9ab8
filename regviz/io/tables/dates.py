"""Dates, as days from EPOCH."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from regviz.io.tables.grid import Cell, fold_text, format_cell
from regviz.io.tables.options import DateOrder
from regviz.model.arrays import Vector
from regviz.model.progress import report_progress

EPOCH = datetime(1970, 1, 1)

_DAY = timedelta(days=1)
_MAX_DATE_LENGTH = 60
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_YEAR_DIGITS = re.compile(r"\d\d")
_TIME_SUFFIX = re.compile(
    r"(?:,? |t)(\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[ap]m)?(?: ?(?:z|utc|gmt|[+-]\d\d:?\d\d))?)$"
)
_YEAR_LAST = re.compile(r"(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d)")
_YEAR = r"(?P<year>[12]\d{3})"
_UNAMBIGUOUS_FORMATS = [
    re.compile(pattern)
    for pattern in (
        rf"{_YEAR}([-/.])(?P<month>\d\d?)\2(?P<day>\d\d?)",
        rf"{_YEAR}(?P<month>\d\d)(?P<day>\d\d)",
        rf"{_YEAR}[-/m](?P<month>\d\d?)",
        rf"(?:tháng |thg |t)?(?P<month>\d\d?)(?:[-/]|,? năm |,? ){_YEAR}",
        rf"(?:ngày )?(?P<day>\d\d?) (?:tháng|thg) (?P<month>\d\d?),? (?:năm )?{_YEAR}",
        rf"{_YEAR}[- ]?q(?P<quarter>[1-4])",
        rf"(?:q|quý )(?P<quarter>[1-4])(?:[-/ ]| năm ){_YEAR}",
    )
]
# dateutil finds a date in nearly any text, so it only gets these shapes.
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_ORDINAL = r"\d\d?(?:st|nd|rd|th)?"
_NAMED_MONTH = re.compile(
    rf"(?:[a-z]{{3,9}},? )?(?:{_ORDINAL}[-/ ]?{_MONTH}|{_MONTH}[-/ ]{_ORDINAL}(?=\D))"
    rf",?[-/ ]?(?:\d\d){{1,2}}|{_MONTH},?[-/ ]\d{{4}}|\d{{4}}[-/ ]{_MONTH}(?:[-/ ]\d\d?)?"
)
_SHORT_MONTH_YEAR = re.compile(rf"({_MONTH})-(\d\d)")  # Excel's mmm-yy


class Dates(NamedTuple):
    days: Vector  # NaN where a cell is not a date
    ambiguous_example: str | None  # set if the column does not decide the date order


def parse_dates(cells: Sequence[Cell], order: DateOrder | None) -> Dates:
    """Parse `cells` in `order`, or else in the only order under which they are valid."""
    readings: dict[Cell, tuple[float, float]] = {}
    for index, cell in enumerate(dict.fromkeys(cells)):
        if index % 2048 == 0:
            report_progress()
        readings[cell] = _parse_in_both_orders(cell)
    day_first, month_first = np.array([readings[cell] for cell in cells]).reshape(-1, 2).T
    if order:
        return Dates(day_first if order == "dmy" else month_first, None)
    needs_day_first = (np.isnan(month_first) & ~np.isnan(day_first)).any()
    needs_month_first = (np.isnan(day_first) & ~np.isnan(month_first)).any()
    if needs_day_first != needs_month_first:
        return Dates(day_first if needs_day_first else month_first, None)
    ambiguous = np.flatnonzero(np.abs(day_first - month_first) > 0)
    example = format_cell(cells[int(ambiguous[0])]) if len(ambiguous) else None
    return Dates(np.where(np.isnan(day_first), month_first, day_first), example)


def is_date(text: str) -> bool:
    return not all(map(math.isnan, _parse_in_both_orders(text)))


def format_day(day: float) -> str:
    """Return days from EPOCH in ISO format, with the time unless it is midnight."""
    moment = np.datetime64(EPOCH, "s") + np.timedelta64(round(day * _DAY.total_seconds()), "s")
    return str(moment).replace("T", " ").removesuffix(" 00:00:00")


def _parse_in_both_orders(cell: Cell) -> tuple[float, float]:
    """Return `cell` read day first and month first; NaN where it is invalid."""
    if isinstance(cell, str) and _ISO_DATE.match(cell):
        with suppress(ValueError):
            cell = datetime.fromisoformat(cell)
    with suppress(ValueError, OverflowError):
        if isinstance(cell, datetime):
            return (_count_days(cell),) * 2
        text = cell if isinstance(cell, str) else format_cell(cell)
        if len(text) <= _MAX_DATE_LENGTH and _YEAR_DIGITS.search(text):
            text = " ".join(fold_text(text).split())
            time = _TIME_SUFFIX.search(text)
            day_first, month_first = _parse_day(text[: time.start()] if time else text)
            fraction = _parse_time(time[1]) if time else 0.0
            return day_first + fraction, month_first + fraction
    return math.nan, math.nan


@lru_cache(maxsize=4096)
def _parse_day(text: str) -> tuple[float, float]:
    if match := _YEAR_LAST.fullmatch(text):
        first, second, year = int(match[1]), int(match[3]), _expand_year(match[4])
        return _count_days_to(year, second, first), _count_days_to(year, first, second)
    for pattern in _UNAMBIGUOUS_FORMATS:
        if match := pattern.fullmatch(text):
            fields = {name: int(digits) for name, digits in match.groupdict().items()}
            month = 3 * fields["quarter"] - 2 if "quarter" in fields else fields["month"]
            return (_count_days_to(fields["year"], month, fields.get("day", 1)),) * 2
    if match := _SHORT_MONTH_YEAR.fullmatch(text):
        text = f"{match[1]} {_expand_year(match[2])}"
    if _NAMED_MONTH.fullmatch(text):
        return (_parse_with_dateutil(text),) * 2
    return math.nan, math.nan


@lru_cache(maxsize=4096)
def _parse_time(text: str) -> float:
    """Return a time of day as a fraction of a day, in UTC if it has an offset."""
    try:
        return _count_days(datetime.fromisoformat(f"{EPOCH.date()}T{text}"))
    except ValueError:
        return _parse_with_dateutil(text.upper())


def _parse_with_dateutil(text: str) -> float:
    from dateutil.parser import parse

    return _count_days(parse(text, default=EPOCH))


def _expand_year(digits: str) -> int:
    """Expand a two-digit year as POSIX does: 69 is 1969, and 68 is 2068."""
    year = int(digits)
    return year if len(digits) == 4 else year + (1900 if year >= 69 else 2000)


def _count_days_to(year: int, month: int, day: int) -> float:
    try:
        return _count_days(datetime(year, month, day))
    except ValueError:
        return math.nan


def _count_days(moment: datetime) -> float:
    naive = moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment
    return (naive - EPOCH) / _DAY
