"""When an instruction is to be carried out, if not at once."""

from dataclasses import dataclass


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
