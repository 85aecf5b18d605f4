"""Tasks with several places, and a place given by its coordinates."""

import math

import pytest

from scenes import ROOM, facing_the_sofa, write_glb
from seqwalker.actions import Status
from seqwalker.agent import make_agent
from seqwalker.config import load_config
from seqwalker.geometry import Pose
from seqwalker.language.instruction import Instruction
from seqwalker.language.tasks import Landmark, Task, Verb
from seqwalker.sim.drive import drive
from seqwalker.sim.house.generate import generate_house
from seqwalker.sim.mesh import MeshSimulator, load_scene

CONFIG = load_config(overrides=["grounded.inspection_s=0"])


@pytest.fixture(scope="module")
def agent():
    return make_agent(CONFIG)


def run(agent, scene, start, task, **names):
    agent.forget_scene()
    agent.mapper.map.names.update(names)
    simulator = MeshSimulator(load_scene(scene), CONFIG)
    simulator.reset(start)
    agent.executor.begin(instruction := Instruction([str(task)], (task,)))
    return drive(agent, simulator, str(task), begun=instruction)


def test_coordinates_lead_to_that_point(agent, tmp_path):
    scene = write_glb(tmp_path / "r.glb", ROOM)
    record = run(agent, scene, Pose(0, 0, 0), Task(Verb.REACH, 0, point=(1.5, -1.0)))
    assert record.status is Status.SUCCEEDED
    assert math.dist(record.steps[-1].pose[:2], (1.5, -1)) < 0.25


def test_of_two_that_will_do_it_takes_the_one_that_it_knows(agent):
    pose, sofa = facing_the_sofa()
    task = Task(Verb.GO_TO, 0, Landmark("aquarium"), otherwise=(Landmark("sofa"),))
    record = run(agent, "house:0", pose, task)
    assert record.status is Status.SUCCEEDED and "Chose the sofa" in record.message
    assert math.dist(record.steps[-1].pose[:2], sofa) < 2 and len(record.steps) < 40


def test_the_other_is_tried_when_the_first_is_not_found(agent, tmp_path):
    scene = write_glb(tmp_path / "r.glb", ROOM | {"wall_east": ((-2, -3, 0), (-1.9, 3, 2.5))})
    task = Task(Verb.GO_TO, 0, Landmark("piano"), otherwise=(Landmark("bicycle"),))
    record = run(agent, scene, Pose(-3, 0, 0), task)
    assert record.status is Status.NOT_FOUND
    assert "piano" in record.message and "bicycle" in record.message


@pytest.mark.slow
@pytest.mark.parametrize("landmark", [Landmark("bed"), Landmark("bedroom", "room")], ids=str)
def test_each_is_visited_once(agent, landmark):
    beds = [item.rect for item in generate_house(0).items if item.kind == "bed"]
    record = run(agent, "house:0", facing_the_sofa()[0], Task(Verb.GO_TO, 0, landmark, each=True))
    assert record.status is Status.SUCCEEDED and f"found: {len(beds)}." in record.message
    path = [step.pose[:2] for step in record.steps]
    assert all(any(math.dist(bed.nearest(xy), xy) < 2 for xy in path) for bed in beds)
