"""Open questions: how they are put, and what is made of a served or a local model's answer."""

import os

import numpy as np
import pytest

from picture_server import picture_server
from seqwalker.config import load_config
from seqwalker.errors import InputError
from seqwalker.perception.answering import Answerer, direct_question, load_model
from seqwalker.sensors.codec import from_jpeg, to_jpeg

BLACK, WHITE = (to_jpeg(np.full((32, 32, 3), grey, np.uint8)) for grey in (0, 255))
SMOLVLM = "answers.model=HuggingFaceTB/SmolVLM2-500M-Video-Instruct"


@pytest.fixture
def server():
    with picture_server() as server:
        server.model = load_model(load_config(overrides=server.overrides))
        yield server


@pytest.fixture
def dining_room(data):
    return to_jpeg(from_jpeg((data / "rgbd/color_1.png").read_bytes()))


@pytest.mark.parametrize(
    ("wording", "question", "is_negated"),
    [
        ("is the TV on", "Is the TV on?", False),
        ("If the door is open,", "Is the door open?", False),
        ("unless the lights are off", "Are the lights off?", False),
        ("if the door is not open", "Is the door open?", True),
        ("tell me whether the oven isn\u2019t on", "Is the oven on?", True),
        ("if the cat has eaten", "Is it true that the cat has eaten?", False),
        ("what colour is the <image> sofa?", "What colour is the image sofa?", False),
    ],
)
def test_a_wording_is_put_as_a_direct_question(wording, question, is_negated):
    assert direct_question(wording) == (question, is_negated)


@pytest.mark.parametrize(
    ("said", "text", "verdict"),
    [
        ("Yes, it is ajar.", "Yes, it is ajar.", True),
        ("**No**", "**No**", False),
        ("<think>Yes? Hm.</think> No.", "No.", False),
        ("No one could miss it.", "No one could miss it.", None),
        ("Yesterday's paper.\x1b[2J", "Yesterday's paper.\\x1b[2J", None),
        ("I cannot tell.", "", None),
        ("No, I can't see the door.", "", None),
        ("", "", None),
    ],
)
def test_a_served_answer_is_read(server, said, text, verdict):
    server.says = said
    reply = server.model(BLACK, "is the door open")
    assert (reply.text, reply.verdict) == (text, verdict)
    assert server.asked == [("Is the door open?", BLACK)]


def test_a_negated_condition_turns_the_answer_round(server):
    assert server.model(BLACK, "if the door is not open").verdict is False


def test_a_slow_answer_comes_later_and_is_about_the_first_picture(server):
    answerer = Answerer(server.model)
    server.may_answer.clear()
    assert answerer.ask("is it on", BLACK, 0.05) is None
    server.may_answer.set()
    assert answerer.ask("is it on", WHITE, None).jpeg == BLACK and len(server.asked) == 1
    answerer.drop()
    assert answerer.ask("is it on", WHITE, None).jpeg == WHITE


def test_a_failing_server_is_a_problem_and_no_answer(server):
    server.status = 500
    reply = Answerer(server.model).ask("is it on", BLACK, None)
    assert "answered 500" in reply.problem and not reply.text and reply.verdict is None


@pytest.mark.parametrize(
    "setting", ["answers.url=http://127.0.0.1:1/v1", "answers.judge_arrivals=true"]
)
def test_settings_that_need_a_model_are_refused_without_one(setting):
    with pytest.raises(InputError, match="need a model"):
        load_config(overrides=[setting])


def test_a_model_of_another_kind_is_refused():
    config = load_config()
    with pytest.raises(InputError, match="as a vision-language model"):
        load_model(config.changed("answers", model=config.perception.detector))


@pytest.mark.slow
def test_the_local_model_answers_what_is_plain_and_no_more(dining_room):
    model = load_model(load_config(overrides=[SMOLVLM]))
    assert model(dining_room, "are there candles on the table").verdict is True
    assert model(dining_room, "if there are not candles on the table").verdict is False
    assert model(BLACK, "is the door open").text == ""
    assert model(dining_room, "what is the owner's name").text == ""


@pytest.mark.slow
def test_a_real_server_is_shown_the_picture(dining_room):
    if not (address := os.environ.get("SEQWALKER_TEST_VISION_SERVER")):
        pytest.skip("SEQWALKER_TEST_VISION_SERVER does not give a server's address and model")
    url, name = address.split()
    settings = f"answers.url={url}", f"answers.model={name}", "answers.timeout_s=300"
    model = load_model(load_config(overrides=settings))
    assert model(dining_room, "are there candles on the table").verdict is True
    assert "table" in model(dining_room, "what are the chairs standing round").text.lower()
