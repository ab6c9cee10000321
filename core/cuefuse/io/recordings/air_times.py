"""Dates and times as people and recorders write them."""

import re
from collections.abc import Iterable
from datetime import date, datetime, time

from cuefuse.base.errors import CuefuseError

_YEAR_FIRST = re.compile(r"(\d{4})[-/.:](\d\d?)[-/.:](\d\d?)(?!\d)(.*)", re.DOTALL)
_OF_NO_DAY = datetime(1904, 1, 1), datetime(1908, 3, 2, 1)
"""Two fillings for what a text leaves out. A part that differs between the two readings was not given."""


def air_time(text: str, *, day_first: bool | None = None) -> date:
    """A datetime, or a date where no hour is given. Raises CuefuseError for a text that could be two days."""
    try:
        return date.fromisoformat(text) if len(text) <= len("2016-01-31") else datetime.fromisoformat(text)
    except ValueError:
        return _freely_written(text, day_first)


def puts_day_first(texts: Iterable[str]) -> bool | None:
    """Which way a column writes dates such as 1/2/2016, if some of them can be read in one way only."""
    pairs = [(int(found[1]), int(found[2])) for text in texts if (found := re.match(r"(\d\d?)[-/](\d\d?)[-/]", text))]
    orders = {first > 12 for first, second in pairs if max(first, second) > 12}
    return orders.pop() if len(orders) == 1 else None


def _freely_written(text: str, day_first: bool | None) -> date:
    from dateutil import parser

    if found := _YEAR_FIRST.fullmatch(text):
        text, day_first = "{}-{}-{}{}".format(*found.groups()), False
    elif re.match(r"\d\d?\.\d\d?\.", text):  # only day first has dots
        day_first = True
    orders = [True, False] if day_first is None else [day_first]
    readings: list[datetime]
    try:
        readings = [parser.parse(text, dayfirst=order, default=fill) for order in orders for fill in _OF_NO_DAY]
    except (ValueError, OverflowError):
        readings = []
    if not readings or readings[0].date() != readings[1].date():
        raise CuefuseError(f"{text[:40]!r} is not a date. Write it as 2016-01-31 or 2016-01-31 18:30.")
    if (one := readings[0].date()) != (other := readings[-1].date()):
        raise CuefuseError(f"{text!r} could be {one} or {other}. Write it as one of these.")
    return readings[0] if readings[0].hour == readings[1].hour else one


def on_the_clock(aired: date) -> datetime:
    """The time as it was written, without its zone. A date stands for its first moment."""
    return aired.replace(tzinfo=None) if isinstance(aired, datetime) else datetime.combine(aired, time())
