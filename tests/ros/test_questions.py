"""Questions through the real graph, with a model that is slower than a step may be."""

import math

import pytest
from graph_calls import as_start

from picture_server import picture_server
from scenes import facing_the_sofa
from seqwalker.actions import Status
from seqwalker.sensors.codec import from_jpeg

pytestmark = pytest.mark.slow

START, SOFA = facing_the_sofa()
STEP_TIMEOUT_S = 20.0


def test_answers_come_with_photos_and_outlast_the_step_timeout(start_graph):
    arguments = {"labels": "", "scene": "house:0", "start": as_start(START)}
    with (
        picture_server() as server,
        start_graph(arguments, server.settings | {"step_timeout_s": STEP_TIMEOUT_S}) as (client, _),
    ):
        client.wait_until_ready()
        client.send("Where is the sofa?")
        (where,) = client.wait().results
        assert "the sofa" in where.answer and math.dist(where.position[:2], SOFA) < 1.3
        assert from_jpeg(where.jpeg).shape == (224, 224, 3) and not server.asked

        server.says = "No, it is bare."
        server.may_answer.clear()
        client.send("Is the sofa tidy?")
        assert client.spin_until(lambda: server.asked, 120)
        client.spin_until(lambda: False, STEP_TIMEOUT_S + 2)
        server.may_answer.set()
        outcome = client.wait()
        assert outcome.status is Status.SUCCEEDED, outcome.message
        assert outcome.results[-1].answer == server.says and outcome.results[-1].jpeg
        assert len(server.asked) == 1
