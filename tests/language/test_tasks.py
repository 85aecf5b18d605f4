"""Errands and routes. Sentences of these kinds are in the parser's training grammar."""

import subprocess
import sys
import time
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from seqwalker.language import grammar
from seqwalker.language.phrases import MAX_CHARACTERS
from seqwalker.language.reader import cut_phrases, read_tasks
from seqwalker.language.tasks import Itinerary, Landmark, Task, Verb


def read(text, names=()):
    return read_tasks(cut_phrases(text), names)


def brief(text):
    """The tasks on one line, less the commonest verb and what is looked for at each."""
    tasks = (replace(task, sought=None) for task in read(text).tasks)
    return "; ".join(str(task).removeprefix("go to: ") for task in tasks)


@pytest.mark.parametrize(
    "text",
    [
        "Go to the sink, then the bed.",
        "sink, bed",
        "sink -> bed",
        "1. Sink 2. Bed",
        "a) sink b) bed",
        "Step 1: the sink. Step 2: the bed.",
        "the sink and the bed",
        "go to the sink go to the bed",
        "Hi! Could you have a look at the sink, and then wait by the bed? Thanks!",
        "Would you mind popping over to the sink? After that I need you at the bed.",
        "Mosey on over to the sink and then park next to the bed.",
        "Your first stop is the sink, and the bed is your last stop.",
        "Sorry to bother you, but go to the sink and sidle up to the bed.",
        "At your leisure, have a wander to the sink, then the bed.",
        "sink bed",
        "#1 sink #2 bed",
        "go to the sink the bed",
        "first the sink last the bed",
        "Rosie, sink then bed",
        "Your stops today are the sink and the bed.",
        "Sink: check for leaks. Bed: wait there.",
        "I'm going to shave, floss and then crash. So: sink, bed.",
        "Give the sink a quick check, then go chill by the bed buddy.",
        "Check the sink for dishes and the bed for the cat.",
        "Check the sink, then come and tell me, I'll be on the bed.",
        "Go to the sink, where I wash, and then the bed where the dog is.",
        "og to teh sinkk adn then wiat by the bedd",
    ],
)
def test_an_errand_is_read_in_any_voice(text):
    assert brief(text) == "sink; bed"
    assert read(text).declined == ()


@pytest.mark.parametrize(
    "text",
    [
        "Before you go to the bed, swing by the sink.",
        "Check the sink before going to the bed.",
        "Go to the bed after you've checked the sink.",
        "After the sink, go to the bed.",
        "Go to the bed, but first look at the sink.",
        "Go to the bed. Before that, visit the sink.",
        "Go to the bed, but before you go there, check the sink.",
        "On your way to the bed, stop at the sink.",
        "Head to the bed, stopping at the sink on the way.",
        "Go to the sink, and on your way back check the bed.",
        "Go to the bed via the sink.",
        "Finish at the bed. Go to the sink.",
        "Save the bed for last and do the sink.",
        "Don't go to the bed until you've seen the sink.",
        "Before you settle by the bed, do have a peek at the sink.",
        "Only after you have visited the sink should you go to the bed.",
        "End at the bed, having gone to the sink first.",
        "Go to the bed with a stop at the sink.",
        "The bed comes after the sink.",
        "Once the sink has been checked, go to the bed.",
        "Visit the bed and the sink in reverse order.",
    ],
)
def test_tasks_come_in_the_order_meant(text):
    assert brief(text) == "sink; bed"


@pytest.mark.parametrize(
    "text",
    [
        "The kettle's boiling, go to the desk",
        "Movie night! Wait by the desk.",
        "Go to the desk, the doorbell rang.",
        "Go to the desk to do some work.",
        "Go to the desk to watch TV.",
        "Go to the desk while I check the oven.",
        "Go to the desk and I'll go to the fridge",
        "Go to the desk and look for my keys.",
        "Go to the desk, I left a pan on the stove. Wait there.",
        "Going to bed soon, so check the desk. Off you go!",
        "I need to cook and clean the kitchen, so wait by the desk.",
        "I left my keys on the desk. Can you go and have a look?",
        "I'm at the desk, come find me.",
        "I want to go to the desk.",
        "Don't go to the bed, go to the desk instead.",
        "The desk, not the bed.",
        "Go to the desk rather than the bed.",
        "Go to the bed, actually no, the desk.",
        "Go to the bed. Never mind, go to the desk.",
        "Visit the bed and the desk. Actually, skip the bed.",
        "There's no point going to the bed. Go to the desk.",
        "I was going to send you to the bed, but go to the desk.",
        "Leave the fridge alone and go to the desk.",
        "The remote's probably on the desk, go take a look.",
        "Look for my phone on the desk.",
        "Find my glasses, they're on the desk.",
        "My son spilled juice near the desk, take a look.",
        "Wait for the courier at the desk.",
        "Walk until you reach the desk.",
        "Walk past the desk and stop next to it.",
        "Go back to the desk and wait there.",
    ],
)
def test_asides_refusals_and_pronouns_add_no_place(text):
    assert brief(text) == "desk"


@pytest.mark.parametrize(
    ("text", "tasks"),
    [
        ("Turn left before the sofa.", "pass: sofa; turn: left 90 degrees"),
        ("Bear right at the piano.", "pass: piano; turn: right 45 degrees"),
        ("Turn left when you reach the piano.", "piano; turn: left 90 degrees"),
        ("Make a U-turn, then face the window.", "turn: left 180 degrees; turn: to face window"),
        ("Rotate 30 degrees clockwise.", "turn: right 30 degrees"),
        ("Go right up to the oven.", "oven"),
        ("Move 1.5m, go ten feet, take two steps.", "move: 1.5 m; move: 3.05 m; move: 1.4 m"),
        ("Go seventeen feet, move zero point five metres.", "move: 5.18 m; move: 0.5 m"),
        ("Turn right a hundred and twenty-five degrees.", "turn: right 125 degrees"),
        ("Do a one eighty.", "turn: left 180 degrees"),
        ("Go straight and turn right.", "move: ahead; turn: right 90 degrees"),
        ("Leave the room and enter the study.", "leave: this room; enter: study"),
        ("Walk on with the bed on your left.", "pass: bed, on the left"),
        ("Pass the rug, the lamp and the vase.", "pass: rug; pass: lamp; pass: vase"),
        ("Stop between the bed and the wardrobe.", "between bed and wardrobe"),
        ("Check the oven and come back here.", "oven; return: to the start"),
        ("Go back to where you started.", "return: to the start"),
        ("Go to the chair, then the other one.", "chair; other chair"),
        ("Take the second door on the left.", "go through: second door, on the left"),
        ("Go to the stool between the two tall, green plants.", "stool, near tall green plants"),
        ("Go to the lamp, not the one in the bedroom.", "lamp, not near bedroom"),
        ("Go to the lamp (the one by the piano).", "lamp, near piano"),
        ("Wait in the study by the printer.", "printer, near study"),
        ("Go to the pull-up bar, then the washing machine.", "pull-up bar; washing machine"),
        ("the refridgerator, the kitchn, the telly", "refrigerator; kitchen; television"),
        ("Go to the pouffe, the etagere and the roomba.", "pouffe; etagere; roomba"),
        ("Go to the window and call this spot Bedd corner.", "window; name: bedd corner"),
        ("This is the charging corner.", "name: charging corner"),
        ("Pass the bin, keeping it on your left.", "pass: trash can"),
        ("With the fridge at your back, walk to the bed.", "bed"),
        ("Head for the desk, passing the bed.", "pass: bed; desk"),
        ("Turn left to go into the study.", "turn: left 90 degrees; enter: study"),
        ("Go to the sink and back.", "sink; return: to the start"),
        ("Check the oven, then come find me.", "oven; return: to the start"),
        ("I'm at the desk. Go to the oven and come back.", "oven; return: to the start"),
        ("Go to one of the chairs around the table.", "chairs, near table"),
        ("Go to the sofa bed, then the dog's bed.", "sofa bed; dog's bed"),
        ("kitchen sink dining table front door", "kitchen sink; dining table; front door"),
        ("Before the bed, the sink. Before the sink, the oven.", "oven; sink; bed"),
        ("Go to the oven, then the sofa, easy peasy.", "oven; sofa"),
        ("Go to the oven, dartboard, sofa.", "oven; dartboard; sofa"),
        ("This is urgent: go to the oven.", "oven"),
    ],
)
def test_tasks_and_their_landmarks(text, tasks):
    assert brief(text) == tasks


@pytest.mark.parametrize(
    ("text", "landmark"),
    [
        ("go through the kitchen", Landmark("kitchen", "room")),
        ("go through the door", Landmark("door", "opening")),
        ("go to the front door", Landmark("front door")),
        ("go to the kitchen sink", Landmark("kitchen sink")),
        ("the desk in the bedroom", Landmark("desk", near=(Landmark("bedroom", "room"),))),
        ("wait where I sleep", Landmark("sleep", "purpose")),
        ("go where we keep the milk", Landmark("keep the milk", "purpose")),
        ("go to where the milk is kept", Landmark("keep the milk", "purpose")),
        ("go where the washing-up gets done", Landmark("do the washing-up", "purpose")),
        ("I need to wash my hands, take me there", Landmark("wash my hands", "purpose")),
        ("go to sleep", Landmark("sleep", "purpose")),
        ("the table where we eat", Landmark("table", near=(Landmark("eat", "purpose"),))),
        ("the study doorway", Landmark("doorway", "opening", near=(Landmark("study", "room"),))),
        ("find me somewhere to sit", Landmark("sit", "purpose")),
    ],
)
def test_kinds_of_landmark(text, landmark):
    assert [task.landmark for task in read(text).tasks] == [landmark]


@pytest.mark.parametrize(
    "text",
    [
        "Explore.",
        "explore the flat",
        "Please map the house.",
        "Go and explore!",
        "Have a look around the whole place.",
        "Could you build a map of my home?",
    ],
)
def test_exploring_needs_no_landmark(text):
    assert read(text) == Itinerary((Task(Verb.EXPLORE, 0),))


@pytest.mark.parametrize("text", ["Explore the kitchen.", "Go to the kitchen and explore."])
def test_exploring_a_room_is_a_visit(text):
    assert brief(text) == "kitchen"


def test_a_users_own_name_is_taken_as_written():
    names = ["Sofaa by the sea", "time out"]
    tasks = read("Go to sofaa by the sea, then time out.", names).tasks
    assert [task.landmark for task in tasks] == [Landmark(n.lower(), named=True) for n in names]


@pytest.mark.parametrize(
    ("text", "tasks", "why"),
    [
        ("Pick up the cup from the table.", "table", "pick up the cup"),
        ("Clear the plates off the table.", "table", "clear the plates"),
        ("Fetch my glasses, they're on the desk.", "desk", "fetch my glasses"),
        ("Turn on the lamp.", "lamp", "turn on the lamp"),
        ("Go upstairs and find the bed.", "", "stairs"),
        ("Walk down the stairs on the left.", "", "stairs"),
        ("Juggle the oranges, then go to the bed.", "bed", "juggle the oranges"),
        ("Do the usual, then go to the bed.", "bed", "did not understand"),
        ("Hello, how are you?", "", "no place"),
    ],
)
def test_what_cannot_be_done_is_said(text, tasks, why):
    assert brief(text) == tasks
    assert why in " ".join(read(text).declined)


def test_a_task_knows_its_phrase():
    tasks = read("Hello! Go to the bed. But first, the sink.").tasks
    assert [task.phrase for task in tasks] == [2, 1]


WORDS = sorted(grammar.VERBS | grammar.FUNCTION_WORDS)
COMMON = ["go to", "the", "bed", "kitchen", "door", "one", ",", "2", "steps", "no wait", "this is"]
PHRASES = st.lists(st.sampled_from(WORDS) | st.sampled_from(COMMON), max_size=14).map(" ".join)


@settings(max_examples=300, deadline=None)
@given(st.lists(PHRASES | st.text(max_size=40), max_size=4))
def test_any_text_gives_sound_tasks_or_a_reason(phrases):
    itinerary = read_tasks(phrases)
    assert itinerary.tasks or itinerary.declined
    for task in itinerary.tasks:
        assert 0 <= task.phrase < len(phrases)
        assert task.landmark or task.verb not in (Verb.GO_TO, Verb.PASS, Verb.ENTER, Verb.NAME)
        assert task.landmark is None or task.landmark.text.strip()
        assert "\n" not in str(task)


@pytest.mark.parametrize(
    "unit", ["bed, ", "bed ", "the ", "a", "end of the ", "not the bed, the sofa, "]
)
def test_the_longest_text_is_read_quickly(unit):
    started = time.process_time()
    read_tasks([unit * (MAX_CHARACTERS // len(unit))])
    assert time.process_time() - started < 3


def test_reading_loads_nothing_but_the_parser():
    code = (
        "import sys; from seqwalker.language.reader import read_tasks;"
        "assert read_tasks(['go to the sofa']).tasks;"
        "assert not {'torch', 'transformers', 'huggingface_hub'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Look for my phone on the desk.", "go to: desk, to look for phone"),
        ("Go to the kitchen and find the cup.", "go to: kitchen, to look for cup"),
        ("Check the table with the cup on it.", "go to: table, near cup"),
        ("Find my keys.", "go to: keys"),
    ],
)
def test_a_small_thing_is_looked_for_at_its_place(text, expected):
    assert [*map(str, read(text).tasks)] == [expected]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("That is not the fridge.", "not here: refrigerator"),
        ("No, that's not the fridge", "not here: refrigerator"),
        ("This isn't a sofa. Find the sofa.", "not here: sofa; sofa"),
        ("This is not a drill! Go to the door.", "door"),
    ],
)
def test_a_belief_is_corrected_only_about_a_thing(text, expected):
    assert brief(text) == expected
