"""Requests to stop, and instructions that only have the word in them. All are model-written."""

import pytest

from seqwalker.config import load_config
from seqwalker.errors import InputError
from seqwalker.language.stop import Control, control_word, stops_first
from seqwalker.planning.agents import parse_instruction

CONFIGS = [load_config("default", [f"agent={agent}"]) for agent in ("grounded", "learned")]
STOPS = [
    *("Stop!", "stop", "STOP STOP STOP", "Stooop!!", "halt", "Freeze.", "abort", "Cancel"),
    *("Robot, stop right now, please", "Could you please stop?", "I said stop", "stop it"),
    *("cancel that", "Cancel the errand.", "Abort the mission", "never mind", "Forget it"),
    *("Don\u2019t move", "do not go any further", "Stay where you are.", "Stand still", "e-stop"),
    *("wait", "Wait a second!", "Hold on", "whoa whoa whoa", "That's enough", "No!", "Pause"),
    *("Stop moving", "stop going to the kitchen", "cancel the trip to the bedroom"),
    *("Stop what you're doing", "Stop! The table!", "Stop, you're going to hit the sofa"),
    *("Watch out for the table, stop!", "Don't go in there, stop", "There's a cat, wait"),
    *("Stop and pick up the cup", "Stop, then go upstairs", "stop before you hit the vase"),
    *("Go to the sofa. Actually no, stop.", "Find the bed... never mind", "\ufeffStop\r\n"),
    *("\uff33\uff34\uff2f\uff30", "🛑 stop", "Stop! " * 300, "STOP " * 5000, "Halt! Wer da?"),
]
OTHERS = [
    *("Stop by the sofa.", "Stop at the second door", "Wait by the couch", "Stay in the kitchen"),
    *("Turn left, then stop.", "Go forward. Stop.", "Go to the bed and wait", "Kitchen, then stop"),
    *("Stop. Go to the kitchen.", "Stop and come back", "Wait, no, the bed", "No, the sofa"),
    *("Go to the bus stop", "Don't stop until you reach the door", "Find the freezer"),
    *("Stop just before the sofa.", "Stop and wait by the sofa"),
    *("Stop facing the window.", "Walk past the sofa. Wait there.", "Cancel that, go to the bed"),
]


@pytest.mark.parametrize("text", STOPS, ids=lambda text: ascii(text[:40]))
def test_a_request_to_stop_is_never_refused_and_has_no_task(text):
    assert parse_instruction(text, CONFIGS[0]).tasks == ()
    assert parse_instruction(text, CONFIGS[1]).tasks == () or "upstairs" in text


@pytest.mark.parametrize("config", CONFIGS, ids=["grounded", "learned"])
@pytest.mark.parametrize("text", OTHERS)
def test_an_instruction_with_the_word_in_it_is_carried_out(text, config):
    assert parse_instruction(text, config).tasks


def test_what_follows_a_stop_and_cannot_be_done_is_declined_by_name():
    assert "stairs" in parse_instruction("Stop, then go upstairs", CONFIGS[0]).declined[0]
    with pytest.raises(InputError, match="nothing to do"):
        parse_instruction("Go upstairs", CONFIGS[0])


CONTROLS = {
    Control.PAUSE: [
        *("Pause", "wait", "Wait a second!", "Hold on, please", "Robot, pause the patrol."),
        *("Stay where you are.", "stop for a moment", "Pause for 5 minutes", "Hang on"),
    ],
    Control.STOP: [
        *("Stop", "Wait, stop!", "whoa", "No, wait", "Don't continue", "Cancel the patrol"),
        "Stop! The table!",
    ],
    Control.RESUME: [
        *("Resume.", "carry on", "OK, continue", "Keep going!", "You can go on now, thanks"),
        *("unpause", "Resume the patrol", "Carry on with what you were doing", "No, carry on"),
        "Pick up where you left off",
    ],
    None: [
        *("Wait 5 minutes", "wait for ten seconds", "Continue to the kitchen", "Go on 2 metres"),
        *("Pause by the sofa", "Find my resume", "Pick up the cup", "Wait, no, the bed", "Thanks"),
        *("Go to the sofa, pause for 5 minutes, then come back", "Keep going straight", ""),
        *("Continue right", "Go on patrol"),
    ],
}


@pytest.mark.parametrize(("text", "word"), [(t, w) for w, texts in CONTROLS.items() for t in texts])
def test_control_words_are_exact(text, word):
    assert control_word(text) is word


def test_a_text_that_may_be_a_warning_halts_the_robot_before_it_is_read():
    assert all(map(stops_first, ["Stop. Go to the bed.", "There's a cat, wait", "No, the sofa"]))
    assert not any(map(stops_first, ["Go forward. Stop.", "Wait 5 minutes", "Stop by the sofa"]))
