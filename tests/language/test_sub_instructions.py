import pytest

from seqwalker.config import load_config
from seqwalker.errors import InputError
from seqwalker.language.reader import cut_phrases, read_tasks
from seqwalker.language.sub_instructions import first_sub_instruction, is_route
from seqwalker.planning.agents import parse_instruction


def tasks_of(text, names=()):
    return read_tasks(cut_phrases(text), names).tasks


def pieces(text, names=()):
    """What the policy reads of each sub-instruction. A task for another skill is in brackets."""
    tasks, found = tasks_of(text, names), []
    while tasks:
        step = first_sub_instruction(tasks)
        found.append(step.text if step else f"[{tasks[0]}]")
        tasks = tasks[len(step.tasks) if step else 1 :]
    return found


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Hang a left and wait by the aquarium.", ["turn left and go to the landmark"]),
        (
            "Go up to the fridge, turn left and leave the kitchen.",
            ["go to the landmark", "turn left and go through the door"],
        ),
        (
            "Turn right down the hall and take the second opening on your left into the study.",
            ["turn right, go straight and go through the second door on your left into the room"],
        ),
        (
            "Leave the office through the door by the desk.",
            ["go through the door next to the landmark"],
        ),
        ("Take the door at the far end.", ["go through the door at the end"]),
        (
            "Turn left at the fridge and stop at the stove.",
            ["pass the landmark", "turn left and go to the landmark"],
        ),
        (
            "Go straight and turn left. Enter the bedroom.",
            ["go straight, turn left and enter the room"],
        ),
        ("Turn left. Go to the sofa.", ["[turn: left 90 degrees]", "go to the landmark"]),
        (
            "Turn right 30 degrees and go forward 2 metres.",
            ["[turn: right 30 degrees]", "[move: 2 m]"],
        ),
        ("Turn left and find my keys.", ["[turn: left 90 degrees]", "[go to: keys]"]),
    ],
)
def test_a_route_is_cut_where_it_reaches_a_thing_or_a_doorway(text, expected):
    assert pieces(text) == expected


def test_a_named_place_is_never_left_to_the_policy():
    assert pieces("Turn left and go to the den.", ["den"])[-1] == "[go to: den]"


def test_each_landmark_has_its_part():
    step = first_sub_instruction(
        tasks_of("Pass the harp and go through the door next to the clock into the kitchen.")
    )
    assert [one.text for one in (*step.passed, *step.beside, step.room)] == [
        *("harp", "clock", "kitchen")
    ]
    assert step.changes_room and not step.destination


def test_an_errand_is_no_route():
    assert not is_route(tasks_of("Go into the kitchen and check the stove. Then find the sofa."))
    assert is_route(tasks_of("Leave the kitchen. Then find the sofa."))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Go to the sofa a little to the left.", ["go to: sofa, on the left"]),
        ("Stop by the bin ahead and to the right.", ["go to: trash can, on the right"]),
        ("Take the door on your left-hand side.", ["go through: door, on the left"]),
        ("Go to the sofa back behind you.", ["go to: sofa, behind"]),
        ("Go to the sofa, then a little to the left.", ["go to: sofa", "turn: left 45 degrees"]),
        ("Turn half left.", ["turn: left 45 degrees"]),
        ("Face the other way.", ["turn: left 180 degrees"]),
        ("Leave the sofa to your left.", ["pass: sofa, on the left"]),
        ("Go to the sofa and stay where you are.", ["go to: sofa"]),
    ],
)
def test_where_a_thing_lies_is_told_from_which_way_to_turn(text, expected):
    assert list(map(str, tasks_of(text))) == expected


@pytest.mark.parametrize("reads", ["tasks", "sentences"])
@pytest.mark.parametrize(
    "text", ["Stay where you are.", "What time is it?", "a " * 300, "z" * 2000]
)
def test_the_policy_is_given_no_text_that_is_no_route(text, reads):
    config = load_config(overrides=["agent=learned", f"policy.reads={reads}"])
    try:
        tasks = parse_instruction(text, config).tasks
    except InputError as error:
        assert "nothing to do" in str(error) or "no route to follow" in str(error)
    else:
        assert tasks == ()
