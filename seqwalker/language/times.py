"""Reads a schedule exactly from its words, as in "every weekday at 7:30 am"."""

import re

from seqwalker.language.quantities import MOST_CHARACTERS, duration_s, number
from seqwalker.language.schedule import DAY_S, Schedule

HOUR_S = 3600.0
_NAMES = "monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"
_DAYS = {name: (n,) for n, name in enumerate(_NAMES)} | {
    "weekday": (0, 1, 2, 3, 4),
    "weekend": (5, 6),
}
_DAY = "|".join(_DAYS)
_PART = "morning|afternoon|evening|night"
_SPAN = r"(?:(?!at |on )[\w.,/]+ ){0,5}?\d*(?:s|sec|second|min|minute|h|hr|hour|day|week)s?"
_SPAN += r"(?: and a half| (?:and )?\w+ min(?:ute)?s)?"
_PERIODS = {"hourly": HOUR_S, "daily": DAY_S, "nightly": DAY_S, "weekly": 7 * DAY_S}


def parse_schedule(text: str) -> Schedule | None:
    """None unless every word is read, and only one time can be meant.

    A lone "at 6" is the next six o'clock. With a day or a repeat, it needs "am" or "pm".
    """
    try:
        return _read(text) if len(text) <= 2 * MOST_CHARACTERS else None
    except ValueError:
        return None


def _read(text: str) -> Schedule:
    rest = re.sub(r"\b([ap])\.m\b\.?", r"\1m", re.sub(r"(?<=\d)(?=[ap]\.?m)", " ", text.casefold()))
    rest = re.sub(r"o.?clock|(?<=[a-z])-(?=[a-z])", " ", rest).replace("everyday", "every day")
    rest = " ".join(rest.replace("each", "every").rstrip(".,;!? ").split())

    def take(pattern: str) -> list[str]:
        nonlocal rest
        found = [match[match.lastindex or 0] for match in re.finditer(rf"\b(?:{pattern})\b", rest)]
        rest = " ".join(re.sub(rf"\b(?:{pattern})\b", " ", rest).split())
        return found

    parts = set(re.findall(_PART, rest))
    is_daily = re.search(rf"every (?:{_DAY}|{_PART})|(?:{_DAY}|{_PART})s\b", rest)
    days = {
        day for run in take(rf"(?:{_DAY})s? (?:to|through) (?:{_DAY})s?") for day in _range(run)
    }
    days |= {day for name in take(rf"({_DAY})s?") for day in _DAYS[name]}
    take(rf"tonight|(?:(?:in the|this) )?(?:{_PART})s?|today")
    days_ahead = len(take("tomorrow"))
    periods = [_PERIODS[word] for word in take("|".join(_PERIODS))]
    periods += [_period_s(span) for span in take(rf"(?:(?:once )?every|once per|once) ({_SPAN})")]
    delays = [_period_s(span) for span in take(rf"(?:in|after) ({_SPAN})|({_SPAN}) from now")]
    is_range = re.search(r"between|from .+ (?:to|until|till) ", rest)
    take(r"(?:starting|beginning)(?: now)?|every|on(?: the)?|at the|sharp")
    breaks = "and|at|from|between" + "|to|until|till" * bool(is_range)
    clocks = re.split(rf",|\b(?:{breaks})\b", rest)
    clocks = [one.strip() for one in clocks if one.strip()]
    if len(periods) > 1 or len(delays) > 1 or len(parts) > 1 or (delays and (clocks or days)):
        raise ValueError("more than one time")
    every_s = periods[0] if periods else DAY_S * bool(is_daily)
    readings = [_clock_s(one, *parts) for one in clocks]
    at_s = [one for reading in readings for one in reading]
    if (len(at_s) > len(clocks) and (every_s or days or days_ahead)) or (parts and not clocks):
        raise ValueError("no sure time of day")
    if is_range and len(at_s) == 2 and 60 <= every_s <= at_s[1] - at_s[0]:
        at_s, every_s = [*range(int(at_s[0]), int(at_s[1]) + 1, int(every_s))], DAY_S
    elif is_range or (len(clocks) > 1 and not (every_s and every_s % DAY_S == 0)):
        raise ValueError("times that no one schedule holds")
    if not (at_s or delays or every_s) or (not at_s and (days_ahead or (days and not periods))):
        raise ValueError("no time")
    if days and every_s >= DAY_S:
        if every_s not in (DAY_S, 7 * DAY_S) or not at_s:
            raise ValueError("weekdays come round each week")
        every_s = DAY_S
    return Schedule(tuple(sorted(at_s)), sum(delays), days_ahead, tuple(sorted(days)), every_s)


def _range(text: str) -> range:
    first, last = (_DAYS[name][0] for name in re.findall(_DAY, text))
    if first >= last:
        raise ValueError("the days are out of order")
    return range(first, last + 1)


def _period_s(words: str) -> float:
    if seconds := duration_s(words.replace("other", "2")) or duration_s(f"1 {words}"):
        return seconds
    raise ValueError("no length of time")


def _clock_s(words: str, part: str = "") -> tuple[float, ...]:
    """The times of day that the words may mean: two, where they leave am and pm open."""
    words = re.sub(r"(?:12 )?(?:noon|midday)", "12 pm", re.sub("(?:12 )?midnight", "12 am", words))
    found = re.fullmatch(
        r"(?:(?:a )?(?P<off>.+?)(?: minutes)? (?P<way>past|to) )?"
        r"(?P<hour>\d\d?|[a-z]+)(?:[:.](?P<digits>[0-5]\d)| (?:oh )?(?P<said>.+?))??(?: ([ap])m)?",
        words,
    )
    if not found:
        raise ValueError("no time of day")
    named = {"half": 30, "quarter": 15}
    hour, minute = number(found["hour"]), number(found["digits"] or found["said"] or "0")
    off = named.get(found["off"]) or number(found["off"] or "0")
    if hour not in range(24) or minute not in range(60) or off not in range(60):
        raise ValueError("no time of day")
    assert hour is not None and minute is not None and off is not None
    is_early = part == "morning" or (part == "night" and hour % 12 < 5)
    half = found[6] or (part and "pa"[is_early])
    if hour > 12 or hour == 0 or (found["hour"][0] == "0" and not half):
        if half and (half == "p") != (hour > 12):
            raise ValueError("am and pm disagree")
        hours = [hour]
    else:
        hours = [hour % 12 + 12 * (one == "p") for one in half or "ap"]
    minute += -off if found["way"] == "to" else off
    return tuple((one * HOUR_S + minute * 60) % DAY_S for one in hours)
