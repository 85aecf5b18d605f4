import os
import time
from datetime import datetime, timedelta
from fractions import Fraction

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st
from num2words import num2words

from seqwalker.language.quantities import angle_deg, count, distance_m, duration_s, point
from seqwalker.language.schedule import Schedule
from seqwalker.language.times import parse_schedule


@pytest.mark.parametrize(
    ("read", "text", "value"),
    [
        *(
            (distance_m, text, value)
            for text, value in {
                "1,5 metres": 1.5,
                "1/2 metre": 0.5,
                "1 1/2 m": 1.5,
                "1-1/2 m": 1.5,
                "1½ m": 1.5,
                "-2 metres": -2,
                "\u22122m": -2,
                "minus two metres": -2,
                "500 mm": 0.5,
                "1,500 mm": 1.5,
                ".5m.": 0.5,
                "about thirteen metres": 13,
                "half a metre": 0.5,
                "a half-metre": 0.5,
                "three quarters of a metre": 0.75,
                "a metre and a half": 1.5,
                "two and a half metres": 2.5,
                "one point two five metres": 1.25,
                "one point twenty-five metres": 1.25,
                "5 feet 6 inches": 1.6764,
                "a couple of steps": 1.4,
                "two or three more steps": 1.4,
                "another step": 0.7,
                "2-3 m": 2,
            }.items()
        ),
        *(
            (distance_m, text, None)
            for text in (
                *("1,500 metres", "1 m 50", "2", "metres", "1/0 m", "1e3 m", "2 3 m", "2 miles"),
                *("1.2.3 m", "one fifty cm", "2 m 3 m", "two or three hundred cm", "2² m", "--2 m"),
                *("- 2 m", "1 000 mm", "9" * 5000 + " m"),
            )
        ),
        (angle_deg, "one hundred and twenty degrees", 120),
        (angle_deg, "a hundred and five degrees", 105),
        (angle_deg, "seventy degrees", 70),
        (angle_deg, "45°", 45),
        (angle_deg, "a 180", 180),
        (angle_deg, "a quarter turn", 90),
        (angle_deg, "a full circle", 360),
        (angle_deg, "one eighty", None),
        (duration_s, "for 5 minutes", 300),
        (duration_s, "an hour and a half", 5400),
        (duration_s, "1 hour and 30 mins", 5400),
        (duration_s, "1h30m", 5400),
        (duration_s, "a second", 1),
        (duration_s, "-5 s", None),
        (count, "twice", 2),
        (count, "three more times", 3),
        (count, "3x", 3),
        (count, "2.5 times", None),
        (point, "x=2, y=3", (2, 3)),
        (point, "y = -1.5 and x = 2,5", (2.5, -1.5)),
        (point, "(2,3)", (2, 3)),
        (point, "x=2, x=3", None),
        (point, "1,5,2", None),
    ],
)
def test_a_quantity_is_read_exactly_or_not_at_all(read, text, value):
    assert read(text) == (value and pytest.approx(value))


@st.composite
def numbers(draw):
    """A value, and one way of writing it."""
    whole, part = draw(st.integers(1, 999)), draw(st.sampled_from([0, 25, 50, 75]))
    value, share = whole + part / 100, Fraction(part, 100)
    ways = [f"{value:g}", f"{value:g}".replace(".", ","), num2words(value if part else whole)]
    if part:
        said = {25: "a quarter", 50: "a half", 75: "three quarters"}[part]
        ways += (
            f"{whole} {share}",
            f"{num2words(whole)} and {said}",
            f"{whole}{'¼½¾'[part // 25 - 1]}",
        )
    return value, draw(st.sampled_from([*ways, *map(str.upper, ways)]))


@seed(16)
@settings(max_examples=1000, deadline=None)
@given(numbers(), st.sampled_from(["", "-", "minus "]))
def test_no_number_is_misread(written, sign):
    value, text = written
    assert duration_s(f"{text} minutes") == pytest.approx(value * 60)
    assert angle_deg(f"{text} degrees") == pytest.approx(value)
    if sign != "-" or text[0].isdigit():
        assert distance_m(f"{sign}{text} cm") == pytest.approx(value / (-100 if sign else 100))


@pytest.mark.parametrize(
    ("text", "read"),
    {
        "At 6 pm": "at 18:00",
        "at 6": "at 06:00 or 18:00",
        "at six thirty p.m.": "at 18:30",
        "at a quarter to seven in the morning": "at 06:45",
        "tonight at 11 o'clock": "at 23:00",
        "at midnight": "at 00:00",
        "tomorrow at 07:05": "tomorrow at 07:05",
        "on Friday at noon": "on Friday at 12:00",
        "in ten minutes": "in 10 minutes",
        "in an hour and a half": "in 90 minutes",
        "every hour": "every hour",
        "once an hour": "every hour",
        "every half hour": "every 30 minutes",
        "every other day at 9am": "every 2 days at 09:00",
        "every 2 hours starting at 8 am": "every 2 hours from 08:00",
        "every morning at 7": "every day at 07:00",
        "daily at 8 am and 20:15": "every day at 08:00 and 20:15",
        "every Monday and Thursday at 7:30 am": "on Mondays, Thursdays at 07:30",
        "at weekends at 10 am": "on Saturdays, Sundays at 10:00",
        "every hour from 9 am to 11 am": "every day at 09:00 and 10:00 and 11:00",
        **dict.fromkeys(
            ("every day at 6", "every morning", "tomorrow", "later", "at 25:00"), "None"
        ),
        **dict.fromkeys(("at 13 am", "twice a day", "every hour except at noon", ""), "None"),
        **dict.fromkeys(
            ("at 6 am and 7 pm", "at 7 at 8", "every 0 minutes", "in 9999 weeks"), "None"
        ),
        **dict.fromkeys(("every hour until 6 pm", "until 6 pm", "before 6 pm", "by 5 pm"), "None"),
    }.items(),
)
def test_a_schedule_is_read_exactly_or_not_at_all(text, read):
    assert str(parse_schedule(text)) == read


@pytest.fixture
def in_london():
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(os.environ, "TZ", "GMT0BST,M3.5.0/1,M10.5.0")
        time.tzset()
        yield
    time.tzset()


@pytest.mark.parametrize(
    ("text", "times"),
    {
        "at 6": ["Sat 18:00"],
        "tomorrow at 9 am": ["Sun 09:00"],
        "every day at 9 am": ["Sun 09:00", "Mon 09:00", "Tue 09:00"],
        "every 12 hours": ["Sat 12:00", "Sun 00:00", "Sun 13:00"],
        "every 12 hours on weekdays": ["Mon 00:00", "Mon 12:00", "Tue 00:00"],
        "on Mondays and Fridays at 6 pm": ["Mon 18:00", "Fri 18:00", "Mon 18:00"],
    }.items(),
)
def test_times_of_day_keep_to_the_wall_clock_as_it_is_put_forward(in_london, text, times):
    made = datetime(2027, 3, 27, 12).astimezone()
    schedule, moment, found = parse_schedule(text), made - timedelta(seconds=1), []
    while len(found) < 3 and (moment := schedule.next_after(moment, made)):
        found.append(f"{moment:%a %H:%M}")
    assert found == times


def test_a_schedule_that_could_never_come_is_refused():
    with pytest.raises(ValueError, match="weekdays"):
        Schedule(weekdays=(7,))
