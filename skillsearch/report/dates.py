"""The months of a column of dates, or the finding that it holds something else."""

import re
from collections.abc import Sequence
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache

from skillsearch.errors import SkillsearchError

_YEARS = range(1980, 2100)
_EVIDENT = (
    "%Y %m %d", "%Y %m", "%m %Y", "%d %b %Y", "%b %d %Y", "%Y %b %d", "%d %b %y", "%b %d %y",
    "%b %Y",
)  # fmt: skip
_BY_ORDER = {"dmy": ("%d %m %Y", "%d %m %y"), "mdy": ("%m %d %Y", "%m %d %y"), "ymd": ("%y %m %d",)}
_TIME = re.compile(r"(?:t|,? (?:at )?)\d{1,2}:\d\d.*")
_FILLER = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=\d)(?:st|nd|rd|th)\b")
_MONTH = re.compile(r"\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*")
_NUMBER = re.compile(r"\d+(?:\.\d+)?(?:e\+?\d+)?")
_NAME_OF_DATES = re.compile(r"date|time|posted|created|published|listed|month|[_ ]at$", re.I)
_EXCEL_EPOCH = date(1899, 12, 30)


def months(column: str, values: Sequence[str], order: str | None) -> list[date | None] | None:
    """The first day of each value's month. None unless at least half of the values are dates.

    Without `order`, 01/02/2024 is read in the one order that fits the rest of the column.
    """
    numbers = bool(_NAME_OF_DATES.search(column))  # Else 45000 is more likely a salary.
    days = [_TIME.sub("", value.strip().lower()) for value in values]
    readings = {
        each: [_month(day, each, numbers) for day in days]
        for each in ([order] if order else _BY_ORDER)
    }
    # Nobody writes the year 2024 first as 24/05/30, though some write 24-05-30.
    if not order and not any("-" in day for day in days):
        del readings["ymd"]
    is_date = [any(candidates) for candidates in zip(*readings.values(), strict=True)]
    if not values or 2 * sum(is_date) < len(values):
        return None
    fitting = [read for read in readings.values() if sum(map(bool, read)) == sum(is_date)]
    for value, *candidates in zip(values, *(fitting or readings.values()), strict=True):
        if len(set(candidates)) > 1:
            cause = f"has dates such as {value} that can be read in two ways"
            raise SkillsearchError(
                f"The column '{column}' {cause if fitting else 'writes dates in several orders'}. "
                "Say which is meant with --date-order dmy, mdy or ymd."
            )
    return fitting[0]


@lru_cache(maxsize=10_000)
def _month(text: str, order: str, numbers: bool) -> date | None:
    if _NUMBER.fullmatch(text):
        day = _from_number(float(text)) if numbers else None
    else:
        words = re.findall(r"[^\s,./-]+", _MONTH.sub(r"\1", _FILLER.sub("", text)))
        day = _parse(" ".join(words), (*_EVIDENT, *_BY_ORDER[order]))
    return day.replace(day=1) if day and day.year in _YEARS else None


def _parse(text: str, formats: Sequence[str]) -> date | None:
    if len(text) <= len("30 may 2024") and re.search(r"\d\d", text):
        for form in formats:
            try:
                return datetime.strptime(text, form).date()
            except ValueError:
                continue
    return None


def _from_number(number: float) -> date | None:
    """A spreadsheet's day count, 20240530, or seconds or milliseconds since 1970."""
    if 3e4 < number < 7e4:
        return _EXCEL_EPOCH + timedelta(days=number)
    if 1e7 < number < 1e8:
        return _parse(f"{number:.0f}", ["%Y%m%d"])
    seconds = number / 1000 if number > 1e11 else number
    return datetime.fromtimestamp(seconds, UTC).date() if 1e8 < seconds < 1e10 else None
