"""One episode through the real graph and in one process."""

import math

import pytest

from seqwalker.actions import Action
from seqwalker.agent import Agent
from seqwalker.config import load_config
from seqwalker.options import parse_start
from seqwalker.sim.drive import drive
from seqwalker.sim.mesh import MeshSimulator, load_scene
from seqwalker_training.generation.splits import generate_episodes

SHIPPED = {"perception.labels": "predicted"}
VERIFYING = {
    "perception.labels": "simulator",
    "verification.order_term": True,
    "verification.similarity_term": True,
    "verification.initial": 0.9,
}


@pytest.mark.parametrize("settings", [SHIPPED, VERIFYING], ids=["shipped", "verifying"])
def test_the_graph_takes_the_same_actions(start_graph, settings):
    episode = min(generate_episodes("val", 5, (1, 1), seed=0), key=lambda e: len(e.reference_path))
    start = f"{episode.start.x},{episode.start.y},{math.degrees(episode.start.yaw_rad)}"
    config = load_config(overrides=[f"{key}={value}" for key, value in settings.items()])
    simulator = MeshSimulator(load_scene(episode.scene), config)
    simulator.reset(parse_start(start))
    direct = drive(Agent(config), simulator, episode.instruction)

    steps = []
    with start_graph({"scene": episode.scene, "start": start, "labels": ""}, settings) as (
        client,
        _,
    ):
        client.wait_until_ready()
        assert client.send(episode.instruction) == direct.phrases
        outcome = client.wait(steps.append)

    assert outcome.status is direct.status
    assert [step.model_dump(exclude={"seconds"}) for step in steps] == [
        step.model_dump(exclude={"seconds"}) for step in direct.steps
    ]
    assert len(steps) > 20 and len({step.phrase for step in steps}) > 1
    assert any(step.action is Action.TURN_BACK for step in steps) == (settings is VERIFYING)
