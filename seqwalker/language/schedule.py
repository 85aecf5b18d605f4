"""When an instruction is to be carried out, if not at once."""

import calendar
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from itertools import count

DAY_S = 86400.0


@dataclass(frozen=True)
class Schedule:
    """A time as it was said, on the robot's local clock. With no repeat, it comes once."""

    at_s: tuple[float, ...] = ()
    """Times of day, in seconds after midnight: "at 6 pm"."""
    after_s: float = 0.0
    """From now: "in ten minutes"."""
    days_ahead: int = 0
    """1 for "tomorrow"."""
    weekdays: tuple[int, ...] = ()
    """The days on which it may come, from 0 for Monday. If empty, any."""
    every_s: float = 0.0
    """Between repeats: "every hour". "Every day at 6" and "on Mondays at 6" have a day's length."""

    def __post_init__(self) -> None:
        is_valid = (
            all(0 <= at_s < DAY_S for at_s in self.at_s)
            and all(0 <= day < 7 for day in self.weekdays)
            and all(0 <= s <= 366 * DAY_S for s in (self.after_s, self.every_s))
            and 0 <= self.days_ahead <= 366
        )
        if not is_valid:
            raise ValueError(
                "a schedule has times of day, weekdays from 0 to 6, and a year at most"
            )

    @property
    def repeats(self) -> bool:
        return self.every_s > 0

    def next_after(self, moment: datetime, made: datetime) -> datetime | None:
        """The first of its times that is later than a moment, if it was given at `made`.

        With no time of day or delay, as in "every hour", the first is `made` itself.
        """
        first = self._first(made)
        if first > moment or not self.repeats:
            return first if first > moment else None
        if self.at_s and self.every_s % DAY_S == 0:  # By the wall clock, whatever its shifts.
            days = 1 if self.weekdays else round(self.every_s / DAY_S)
            passed = (moment.astimezone().date() - first.date()).days // days * days
            times = self._times_of_day(first.date() + timedelta(passed), days)
            return next(one for one in times if one > moment)
        period = timedelta(seconds=self.every_s)
        due = first + ((moment - first) // period + 1) * period
        for _ in range(7):  # A period of whole weeks never comes to another weekday.
            if self._allows(day := due.astimezone().date()):
                return due.astimezone()
            due -= (due - _local(day + timedelta(1), 0)) // period * period
        return None

    def _first(self, made: datetime) -> datetime:
        start = (made + timedelta(seconds=self.after_s)).astimezone()
        day = start.date() + timedelta(self.days_ahead)
        if not self.at_s and not self.days_ahead and self._allows(day):
            return start
        return next(one for one in self._times_of_day(day, 1) if one >= start)

    def _times_of_day(self, first: date, step: int) -> Iterator[datetime]:
        days = filter(self._allows, (first + timedelta(n) for n in count(0, step)))
        return (_local(day, at_s) for day in days for at_s in sorted(self.at_s or [0]))

    def _allows(self, day: date) -> bool:
        return not self.weekdays or day.weekday() in self.weekdays

    def __str__(self) -> str:
        days = [calendar.day_name[day] for day in self.weekdays]
        clock = (f"{datetime.min + timedelta(seconds=at_s):%H:%M}" for at_s in self.at_s)
        is_daily = self.repeats and self.every_s % DAY_S == 0
        lead = "from" if self.repeats and not is_daily else "at"
        parts = {
            f"every {_span(self.every_s).removeprefix('1 ')}": self.repeats
            and not (is_daily and days),
            f"in {_span(self.after_s)}": self.after_s,
            "tomorrow" if self.days_ahead == 1 else f"in {self.days_ahead} days": self.days_ahead,
            f"on {', '.join(day + 's' * self.repeats for day in days)}": days,
            f"{lead} {(' and ' if is_daily else ' or ').join(clock)}": self.at_s,
        }
        return " ".join(part for part, applies in parts.items() if applies) or "now"


def _local(day: date, at_s: float) -> datetime:
    return (datetime.combine(day, time()) + timedelta(seconds=at_s)).astimezone()


def _span(seconds: float) -> str:
    units = ("day", DAY_S), ("hour", 3600), ("minute", 60)
    name, size = next((unit for unit in units if seconds % unit[1] == 0), ("second", 1))
    return f"{seconds / size:g} {name}{'s' * (seconds != size)}"
