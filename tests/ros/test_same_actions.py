"""One instruction through the real graph and in one process."""

import os
from pathlib import Path

import pytest
from graph_calls import as_start

from scenes import facing_the_sofa
from seqwalker.actions import Action, Status
from seqwalker.agent import make_agent
from seqwalker.config import load_config
from seqwalker.geometry import parse_start
from seqwalker.sim.drive import drive
from seqwalker.sim.mesh import MeshSimulator, load_scene
from seqwalker_training.generation.splits import generate_episodes

SHIPPED = {"agent": "learned", "perception.labels": "predicted"}
VERIFYING = {
    "camera.pitch_deg": 0.0,
    "perception.labels": "simulator",
    "perception.entropy_threshold_bits": 10.0,
    "verification.similarity_term": True,
    "verification.initial": 0.9,
}
"""The gate is always open and the bar too high, so a change of phrase turns the robot back."""


def driven_alike(start_graph, settings, scene, pose, instruction):
    """The run in one process, once the graph's has been checked against it."""
    config = load_config(overrides=[f"{key}={value}" for key, value in settings.items()])
    simulator, start = MeshSimulator(load_scene(scene), config), as_start(pose)
    simulator.reset(parse_start(start))
    direct = drive(make_agent(config), simulator, instruction)

    steps = []
    with start_graph({"scene": scene, "start": start, "labels": ""}, settings) as (client, _):
        client.wait_until_ready()
        read = client.send(instruction)
        outcome = client.wait(steps.append)

    assert (read.phrases, read.tasks) == (direct.phrases, direct.tasks)
    assert [step.model_dump(exclude={"seconds"}) for step in steps] == [
        step.model_dump(exclude={"seconds"}) for step in direct.steps
    ]
    assert (outcome.status, outcome.message) == (direct.status, direct.message)
    assert [(one.task, one.status, one.pose.xy) for one in outcome.results] == [
        (one.task, one.status, one.pose.xy) for one in direct.results
    ]
    return direct


@pytest.mark.slow
def test_the_learned_agent_takes_the_same_actions(start_graph):
    episode = min(generate_episodes("val", 5, (1, 1), seed=0), key=lambda e: len(e.reference_path))
    run = driven_alike(start_graph, SHIPPED, episode.scene, episode.start, episode.instruction)
    assert run.agent == "learned"
    assert len(run.steps) > 20 and len({step.phrase for step in run.steps}) > 1


@pytest.mark.slow
def test_verification_turns_the_robot_back_at_the_same_step(start_graph):
    route = "Stop by the sofa. Turn left and stop by the fireplace."
    run = driven_alike(start_graph, VERIFYING, "house:0", facing_the_sofa()[0], route)
    assert run.agent == "learned"
    assert len(run.steps) > 20 and len({step.phrase for step in run.steps}) > 1
    assert Action.TURN_BACK in {step.action for step in run.steps}


@pytest.mark.slow
def test_the_default_agent_takes_the_same_actions(start_graph):
    errand = "Turn around, go to the sofa, turn around, then go forward 0.5 m."
    run = driven_alike(start_graph, {}, "house:0", facing_the_sofa()[0].turned(1.5), errand)
    assert (run.agent, run.status) == ("hybrid", Status.SUCCEEDED)
    assert len(run.steps) > 20 and {step.task for step in run.steps} == {0, 1, 2, 3}


@pytest.mark.slow
def test_a_users_skill_needs_no_change_to_a_node(start_graph, monkeypatch):
    examples = Path(__file__).parents[2] / "examples"
    monkeypatch.syspath_prepend(examples)
    monkeypatch.setenv("PYTHONPATH", str(examples), prepend=os.pathsep)
    settings, text = {"planner.skills": ["circle:Circle"]}, "Circle the sofa."
    run = driven_alike(start_graph, settings, "house:0", facing_the_sofa()[0], text)
    assert run.tasks == ["circle: sofa"] and len(run.steps) > 20
