"""Opening hours, by the computer's local time."""

import re
from datetime import date, datetime, timedelta
from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict

_DAY = 24 * 60
_SPAN = re.compile(r"\s*(\d\d?)(?:[:.]([0-5]\d))?\s*[-–—]\s*(\d\d?)(?:[:.]([0-5]\d))?\s*")
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")


def _spans(text: str) -> list[tuple[int, int]]:
    """In minutes from midnight. A span that runs into the next day ends after `_DAY`."""
    spans = []
    for part in [] if text.strip().lower() == "closed" else text.split(","):
        numbers = [int(digits or 0) for digits in match.groups()] if (match := _SPAN.fullmatch(part)) else [0] * 4
        start, end = numbers[0] * 60 + numbers[1], numbers[2] * 60 + numbers[3]
        if start == end or start >= _DAY or end > _DAY:
            raise ValueError('write hours like "10:00-18:00", "10:00-13:00, 14:00-21:00" or "closed"')
        spans.append((start, end if end > start else end + _DAY))
    return spans


def _are_spans(text: str) -> str:
    _spans(text)
    return text


Spans = Annotated[str, AfterValidator(_are_spans)]


class Hours(BaseModel):
    """A date's own hours come first, then its weekday's, then the daily ones."""

    model_config = ConfigDict(frozen=True, extra="forbid", use_attribute_docstrings=True)

    daily: Spans = "00:00-24:00"
    """When the screen is on, such as 10:00-18:00. At other times it is black."""
    monday: Spans | None = None
    """The hours on Mondays, or closed."""
    tuesday: Spans | None = None
    """The hours on Tuesdays, or closed."""
    wednesday: Spans | None = None
    """The hours on Wednesdays, or closed."""
    thursday: Spans | None = None
    """The hours on Thursdays, or closed."""
    friday: Spans | None = None
    """The hours on Fridays, or closed."""
    saturday: Spans | None = None
    """The hours on Saturdays, or closed."""
    sunday: Spans | None = None
    """The hours on Sundays, or closed."""
    dates: dict[date, Spans] = {}
    """The hours on particular dates, such as holidays."""

    def on(self, day: date) -> str:
        """That day's hours, as they were written."""
        return self.dates.get(day) or getattr(self, _WEEKDAYS[day.weekday()]) or self.daily

    def open_at(self, moment: datetime) -> bool:
        """Whether it is open then, by that day's hours or by the previous day's that run past midnight."""
        minute = moment.hour * 60 + moment.minute
        return any(
            start <= minute + days_ago * _DAY < end
            for days_ago in (0, 1)
            for start, end in _spans(self.on(moment.date() - timedelta(days_ago)))
        )
