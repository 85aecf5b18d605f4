"""Routes, driven by the shipped policy."""

import math

import numpy as np
import pytest

from scenes import ROOM, room, write_glb
from seqwalker.actions import Action, Mode, Status, TaskStatus
from seqwalker.agent import SeqWalkerAgent, make_agent
from seqwalker.config import load_config
from seqwalker.errors import InputError
from seqwalker.geometry import Pose
from seqwalker.language.reader import read_tasks
from seqwalker.language.sub_instructions import first_sub_instruction
from seqwalker.mapping.mapper import Mapper
from seqwalker.navigation.continuous import ContinuousNavigator
from seqwalker.planning.policy.marks import Mark, label_marks, mark_points, marked
from seqwalker.planning.skills.follow_route import FollowRoute
from seqwalker.sim.drive import drive
from seqwalker.sim.house.generate import generate_house
from seqwalker.sim.mesh import MeshSimulator, load_scene
from seqwalker.sim.rig import Rig, drive_on_wheels
from seqwalker.sim.wheeled import WheeledRobot

TWO_ROOMS = {
    "west": ((-4, -1.3, 0), (-1.6, -1.2, 2.5)),
    "middle": ((-0.6, -1.3, 0), (1.6, -1.2, 2.5)),
    "east": ((2.6, -1.3, 0), (4, -1.2, 2.5)),
    "divider": ((0.45, -1.2, 0), (0.55, 3, 2.5)),
}
"""A hallway along the south wall, with a room behind each of its two doors."""
EAST_SOFA, WEST_SOFA = ((1.3, 2.2, 0), (3.1, 3, 0.8)), ((-2.2, 2.2, 0), (-0.4, 3, 0.8))
HALL = Pose(-3.4, -2.1, 0)


def through(ordinal):
    return f"Go through the {ordinal} door on your left. Stop by the sofa."


@pytest.fixture(scope="module")
def learned(labelled):
    return make_agent(labelled)


def in_two_rooms(agent, folder, text, **boxes):
    scene = load_scene(write_glb(folder / "rooms.glb", ROOM | TWO_ROOMS | boxes))
    (simulator := MeshSimulator(scene, agent.config)).reset(HALL)
    agent.forget_scene()
    record = drive(agent, simulator, text)
    assert not any(step.collided for step in record.steps)
    return record, simulator.pose


@pytest.mark.parametrize(("ordinal", "side"), [("first", -1), ("second", 1)])
def test_the_words_choose_between_like_things(learned, tmp_path, ordinal, side):
    record, end = in_two_rooms(learned, tmp_path, through(ordinal), Sofa=EAST_SOFA, Sofa2=WEST_SOFA)
    assert record.status is Status.SUCCEEDED
    assert end.y > 0.5 and (end.x - 0.5) * side > 0


def test_a_landmark_that_is_nowhere_in_sight_sends_it_back_to_the_next_best_way(learned, tmp_path):
    record, end = in_two_rooms(learned, tmp_path, through("first"), Sofa=EAST_SOFA)
    assert record.status is Status.SUCCEEDED and end.y > 0.5 and end.x > 0.5
    assert any(step.pose[0] < 0 and step.pose[1] > -1 for step in record.steps)
    assert any(step.mode is Mode.VERIFY and step.action is Action.FORWARD for step in record.steps)


def test_a_landmark_that_no_way_leads_to_is_no_success(learned, tmp_path):
    record, _ = in_two_rooms(learned, tmp_path, through("first"))
    assert record.status is Status.NOT_FOUND and "sofa" in record.message
    assert [one.status for one in record.results] == [TaskStatus.DONE, TaskStatus.NOT_FOUND]


def test_a_room_with_no_way_out_is_not_said_to_have_been_left(learned, tmp_path):
    simulator, _ = room(tmp_path)
    learned.forget_scene()
    assert drive(learned, simulator, "Leave the room.").status is not Status.SUCCEEDED


def test_a_thing_that_was_to_be_passed_and_was_not_seen_shows_in_the_result(learned, tmp_path):
    text = "Pass the piano and go through the first door on your left. Stop by the sofa."
    record, _ = in_two_rooms(learned, tmp_path, text, Sofa=WEST_SOFA)
    assert record.results[0].status is TaskStatus.SKIPPED and "no piano" in record.message


def test_a_lookup_marks_the_cells_that_a_label_does(tmp_path):
    simulator, config = room(tmp_path, Sofa=((0.5, 1, 0), (1.5, 2, 0.8)))
    simulator.reset(pose := Pose(-1.5, -0.5, 0.3))
    mapper, frame = Mapper(config), simulator.observe()
    mapper.add_exact(frame, frame.true_labels)
    crops, step = mapper.local_map(pose).crops, first_sub_instruction(tasks("Go to the couch."))
    by_label = marked(crops, label_marks(step, config.map.labels, things=True))
    by_lookup = marked(crops, label_marks(step, config.map.labels, things=False))
    voxels = np.mgrid[0.5:1.6:0.25, 1:2.1:0.25].reshape(2, -1).T
    mark_points(by_lookup, pose, [(voxels, Mark.DESTINATION)], config.map)
    assert (by_label[:, 1] == Mark.DESTINATION).sum(axis=(1, 2)).min() > 5
    assert (by_label == by_lookup).all()


def tasks(text):
    return read_tasks([text]).tasks


def test_the_agent_and_the_policy_follow_from_the_other_settings():
    def chosen(*overrides):
        config = load_config(overrides=overrides)
        return config.agent, config.policy.reads

    assert chosen() == ("hybrid", "tasks")
    assert chosen("perception.labels=simulator") == ("learned", "tasks")
    assert chosen("agent=learned", "verification.order_term=true") == ("learned", "sentences")
    assert chosen("perception.selector=entropy") == ("grounded", "sentences")
    with pytest.raises(InputError, match="reads tasks"):
        chosen("agent=hybrid", "policy.reads=sentences")
    with pytest.raises(InputError, match="reads sentences"):
        chosen("perception.selector=entropy", "policy.reads=tasks")


@pytest.fixture(scope="module")
def hybrid():
    return make_agent(load_config())


def test_the_default_agent_leaves_an_errand_to_the_map(hybrid, monkeypatch):
    skill = next(one for one in hybrid.executor.skills.values() if isinstance(one, FollowRoute))
    monkeypatch.setattr(skill.policy, "step", lambda _: pytest.fail("the policy was asked"))
    sofa = next(item for item in generate_house(0).items if item.kind == "sofa")
    simulator = MeshSimulator(load_scene("house:0"), hybrid.config)
    simulator.reset(Pose(*sofa.rect.centre, sofa.facing * math.pi / 2).advanced(2).turned(math.pi))
    assert drive(hybrid, simulator, "Go to the sofa.").status is Status.SUCCEEDED


@pytest.mark.slow
def test_on_wheels_a_route_is_driven_along_paths(labelled, tmp_path):
    scene = load_scene(write_glb(tmp_path / "rooms.glb", ROOM | TWO_ROOMS | {"Sofa": EAST_SOFA}))
    (simulator := MeshSimulator(scene, labelled)).reset(HALL)
    rig = Rig(WheeledRobot(simulator), labelled)
    record = drive_on_wheels(SeqWalkerAgent(labelled, ContinuousNavigator), rig, through("second"))
    assert (record.status, rig.collisions) == (Status.SUCCEEDED, 0)
    assert simulator.pose.x > 0.5 and simulator.pose.y > 0.5
    assert {step.action for step in record.steps} == {Action.FOLLOW, Action.STOP}
