"""What the embedded parser does with prohibitions, conditions, times, repeats and questions.

Sentences of these kinds are in its training grammar. So these tests guard its behaviour, and say
nothing of how it does on new wordings: `benchmarks/commands.py` measures that.
"""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from num2words import num2words

from seqwalker.errors import InputError
from seqwalker.language.embedded import refusals
from seqwalker.language.embedded.clauses import Clause, Span
from seqwalker.language.embedded.tags import Act, Link, Role
from seqwalker.language.embedded.words import read_words
from seqwalker.language.instruction import parse_errand
from seqwalker.language.reader import cut_phrases, read_tasks
from seqwalker.language.schedule import Schedule
from seqwalker.language.tasks import Landmark, Verb


def read(text):
    return read_tasks(cut_phrases(text))


def brief(text):
    return "; ".join(str(task).removeprefix("go to: ") for task in read(text).tasks)


@pytest.mark.parametrize(
    ("text", "tasks"),
    [
        ("Never enter the nursery, and go to the desk.", "avoid: nursery; desk"),
        ("Go to the desk. From now on, keep off the rug.", "avoid: rug; desk"),
        ("Head to the desk while staying away from the sofa.", "desk, avoiding sofa"),
        ("Avoid the rug and go to the bed.", "bed, avoiding rug"),
        ("Don't go to the bed, go to the desk.", "desk, avoiding bed"),
        ("Go to the bed without crossing the rug or the mat.", "bed, avoiding rug and mat"),
        ("Don't enter the study until you have seen the sink.", "sink, avoiding study; study"),
        (
            "Stay out of the study until you reach the sink, then go to the bed.",
            "sink, avoiding study; bed",
        ),
        ("Go through a room that is not red to the blue room.", "blue room, avoiding red room"),
        ("Don't go into the bathroom.", "avoid: bathroom"),
        ("Watch out for the rug. Go to the desk.", "desk, avoiding rug"),
        ("Is the desk clear? Go and see.", "desk; ask: is the desk clear"),
        ("Go to the desk and see if my cup is empty.", "desk; ask: if my cup is empty"),
        (
            "Could you see if the sink is leaking, and then wait by the bed?",
            "sink; ask: if the sink is leaking; bed",
        ),
        (
            "See if my phone is by the sink and then if it's on the bed.",
            "sink; ask: if my phone is by the sink; bed; ask: if it's on the bed",
        ),
        ("This is a no-go zone.", "avoid: this room"),
        ("You can go in the nursery again.", "allow: nursery"),
        ("Go to the sofa and wait for 5 minutes.", "sofa; wait: 300 s"),
        ("Wait ten seconds at the sink.", "sink; wait: 10 s"),
        ("Patrol the kitchen and the study.", "kitchen; study; kitchen; study"),
        ("Go to the sink, then the bed. Do that three times.", "; ".join(["sink; bed"] * 3)),
        ("Visit each chair.", "each chair"),
        ("Go to the sofa or the armchair.", "sofa or armchair"),
        ("Go home.", "dock: go home"),
        ("Check the oven, then go and charge.", "oven; dock: go home"),
        ("This is home.", "name: home"),
        ("Go to x=2, y=3.", "reach: x = 2, y = 3"),
        ("Go to the ER.", "er"),
        ("Back up half a metre.", "turn: left 180 degrees; move: 0.5 m"),
        (
            "Go to the sofa, then tell me if the TV is on.",
            "sofa; television; ask: if the TV is on",
        ),
        (
            "If the door is open, go to the hall. Otherwise come back.",
            "door; ask: if the door is open; if so, go to: hallway; if not, return: to the start",
        ),
        (
            "Go to the desk if nobody is in the study.",
            "study; ask: if nobody is in the study; if not, go to: desk",
        ),
    ],
)
def test_what_people_ask_for(text, tasks):
    assert brief(text) == tasks
    assert read(text).declined == ()


@pytest.mark.parametrize(
    ("text", "visits", "kind", "subject"),
    [
        ("Where is the remote?", [], "where", "remote"),
        ("Is the vase still there?", [], "presence", "vase"),
        ("How many chairs?", [], "count", "chairs"),
        ("Is anyone in the kitchen?", ["kitchen"], "presence", "person, near kitchen"),
        ("Is my phone on the desk?", ["desk"], "presence", "phone, near desk"),
        ("Go to the desk and see if my phone is there.", ["desk"], "presence", "phone, near desk"),
        ("Take a photo of the stove.", ["stove"], "photo", "stove"),
        ("Is the door open?", ["door"], "open", "door"),
        ("What did you see?", [], "recap", "None"),
    ],
)
def test_a_question_follows_a_visit_to_what_must_be_looked_at(text, visits, kind, subject):
    *before, ask = read(text).tasks
    assert [task.landmark.text for task in before] == visits
    assert (ask.verb, ask.landmark) == (Verb.ASK, None)
    assert (ask.question.kind, str(ask.question.subject)) == (kind, subject)


@pytest.mark.parametrize(
    ("text", "schedule"),
    [
        ("At 6 pm go to the door.", Schedule(at_s=(18 * 3600,))),
        ("Go to the door in ten minutes.", Schedule(after_s=600)),
        ("Patrol the kitchen and the bedroom every hour", Schedule(every_s=3600)),
    ],
)
def test_a_time_is_a_schedule(text, schedule):
    assert read(text).tasks
    assert (read(text).schedule, read(text).declined) == (schedule, ())


def test_only_for_ever_is_endless():
    assert read("Keep patrolling the kitchen and the study.").endless
    assert not read("Patrol the kitchen and the study.").endless


@pytest.mark.parametrize(
    ("text", "tasks", "why"),
    [
        ("Bring me my scarf.", "scarf", 'cannot "bring me my scarf"'),
        ("Set the soda can on the desk.", "desk", 'cannot "set the soda can on the desk"'),
        ("Fahr nicht zum Sofa.", "", "English"),
        ("Anhalten.", "", "English"),
        ("Go to the bed. 不要去沙发", "", "English"),
        ("Go upstairs to the bed.", "", "upstairs"),
        ("The bathroom on the second floor.", "", "second floor"),
        ("Check the sink, then go upstairs and find the bed.", "sink", "upstairs"),
        ("Resume.", "", "resume"),
        ("When the doorbell rings, go to the door.", "", "doorbell"),
        ("Go to the window if it rains.", "", "if it rains"),
        ("Go to the window at sunset.", "", "sunset"),
        ("Go to the sink now, and at 6 pm go to the door.", "", "6 pm"),
        ("Go to the sink, move -2 metres, then turn left.", "sink", "-2 metres"),
        ("Turn 30 degrees.", "", "which way"),
        ("Visit the sink and the bed 500 times.", "", "at most 200"),
        ("Stop one metre from the wall.", "wall", "one metre from"),
    ],
)
def test_nothing_is_done_that_depends_on_what_is_declined(text, tasks, why):
    assert brief(text) == tasks
    assert why in " ".join(read(text).declined)


def test_a_route_is_carried_out_only_as_far_as_its_stairs():
    text = "Walk past the sofa, go up the stairs and stop at the bed."
    instruction = parse_errand(cut_phrases(text), (), {})
    assert instruction.task_lines == ["pass: sofa"]
    assert "stairs" in instruction.declined[0]
    for text in "Go up the stairs and stop at the bed.", "Go straight, go upstairs, pass the bed.":
        with pytest.raises(InputError, match="stairs"):
            parse_errand([text], (), {})


def test_a_prohibition_outlasts_a_route_that_is_cut_short():
    (task,) = read("Go to the sink, then go upstairs. Stay off the rug.").tasks
    assert task.avoid == (Landmark("rug"),)


@pytest.mark.parametrize(
    "text",
    [
        "go to the sofa and never cross the rug",
        "go to the sofa if the door is open",
        "go to the sofa at 6 pm",
        "go to the sofa and on 3 metres",
        "go to the sofa upstairs",
    ],
)
def test_words_that_matter_are_caught_even_if_the_tagger_passes_over_them(text):
    words = read_words([text], ())
    spans, loose = [Span(Role.GO, words[2:4])], words[:2] + words[4:]
    with pytest.raises(refusals.DeclinedError):
        refusals.check(Clause(Act.DO, Link.NEXT, words, 1.0, spans, loose))


UNITS_M = {"metres": 1, "m": 1, "cm": 0.01, "mm": 0.001, "feet": 0.3048, "inches": 0.0254}
WHOLE = st.integers(2, 359)
NUMBERS = st.one_of(
    WHOLE.map(lambda n: (str(n), n)),
    WHOLE.map(lambda n: (num2words(n), n)),
    WHOLE.map(lambda n: (num2words(n).replace("-", " "), n)),
    st.tuples(WHOLE, st.sampled_from(".,")).map(lambda n: (f"{n[0]}{n[1]}5", n[0] + 0.5)),
    st.integers(2, 9).map(lambda n: (f"1/{n}", 1 / n)),
    st.integers(1, 9).map(lambda n: (f"{num2words(n)} and a half", n + 0.5)),
)
FRAMES = st.sampled_from(["{}", "Please {}.", "Go to the sofa, then {}", "{} and stop there."])


@settings(max_examples=150, derandomize=True, deadline=None)
@given(NUMBERS, st.sampled_from(sorted(UNITS_M)), st.sampled_from(["go", "move forward"]), FRAMES)
def test_no_distance_is_misread(number, unit, verb, frame):
    last = read(frame.format(f"{verb} {number[0]} {unit}")).tasks[-1]
    assert last.distance_m == pytest.approx(number[1] * UNITS_M[unit])


@settings(max_examples=100, derandomize=True, deadline=None)
@given(NUMBERS, st.sampled_from(["turn right {} degrees", "rotate {} degrees clockwise"]), FRAMES)
def test_no_angle_is_misread(number, order, frame):
    assert read(frame.format(order.format(number[0]))).tasks[-1].turn_deg == pytest.approx(
        -number[1]
    )
