"""Prohibitions and lasting zones of rooms and things, with the real models."""

import math

import numpy as np
import pytest

from scenes import facing_the_sofa, room
from seqwalker.actions import Status, TaskStatus
from seqwalker.agent import make_agent
from seqwalker.config import load_config
from seqwalker.geometry import Pose
from seqwalker.language.instruction import Instruction
from seqwalker.language.tasks import Landmark, Task, Verb
from seqwalker.sim.drive import drive
from seqwalker.sim.mesh import MeshSimulator, load_scene

CONFIG = load_config()
SOFA, RUG, BEDROOM = Landmark("sofa"), Landmark("rug"), Landmark("bedroom", "room")


@pytest.fixture(scope="module")
def loaded():
    return make_agent(CONFIG)


@pytest.fixture
def agent(loaded):
    loaded.forget_scene()
    return loaded


def placed(scene, pose):
    simulator = MeshSimulator(load_scene(str(scene)), CONFIG)
    simulator.reset(pose)
    return simulator


def do(agent, simulator, *tasks, max_steps=600):
    agent.executor.begin(instruction := Instruction(["text"], tasks))
    return drive(agent, simulator, "text", max_steps=max_steps, begun=instruction)


def to(x, y, *avoid):
    return Task(Verb.REACH, 0, point=(x, y), avoid=avoid)


def enters(record, left, bottom, right, top):
    return any(left < x < right and bottom < y < top for x, y, _ in (s.pose for s in record.steps))


@pytest.mark.slow
def test_a_thing_gets_a_lasting_zone_until_it_is_allowed(agent):
    pose, sofa = facing_the_sofa()
    simulator, home = placed("house:0", pose), agent.mapper.home
    record = do(agent, simulator, Task(Verb.AVOID, 0, SOFA))
    assert record.status is Status.SUCCEEDED and 'Made the keep-out zone "sofa"' in record.message
    (zone,) = home.zones
    assert zone.lasting and zone.holds(sofa) and 1 < zone.area_m2 < 7
    assert "already" in do(agent, simulator, Task(Verb.AVOID, 0, SOFA)).message
    assert 'zone "sofa"' in do(agent, simulator, to(*sofa)).message
    assert 'zone "sofa"' in do(agent, simulator, Task(Verb.GO_TO, 0, SOFA)).message
    record = do(agent, simulator, Task(Verb.ALLOW, 0, RUG))
    assert record.status is Status.NOT_FOUND and home.zones == (zone,)
    assert do(agent, simulator, Task(Verb.ALLOW, 0, SOFA)).status is Status.SUCCEEDED
    assert not home.zones


def test_a_named_spot_is_avoided_only_by_the_task_that_says_so(agent, tmp_path):
    simulator, bowl = room(tmp_path)[0], Landmark("cat's bowl", named=True)
    simulator.reset(Pose(-2.5, 0, 0))
    agent.mapper.map.names[bowl.text] = 0, 0, 0
    tasks = to(-2, 0), to(2, 0, bowl, Landmark("piano")), to(0, 0)
    record = do(agent, simulator, *tasks)
    assert record.status is Status.SUCCEEDED and not agent.mapper.zones
    assert min(math.hypot(*step.pose[:2]) for step in record.steps if step.task == 1) > 0.75
    said = record.results[1].reason
    assert "Kept clear of the cat's bowl" in said and "Saw no piano" in said


def test_a_place_that_was_entered_before_it_was_recognised_is_owned_to(agent, tmp_path):
    simulator, spill = room(tmp_path)[0], Landmark("spill", named=True)
    simulator.reset(Pose(-2.5, 0, 0))

    def recognise_late(number, frame, step):
        if frame.pose.x > 0:
            agent.mapper.map.names["spill"] = -1, 0, 0

    agent.executor.begin(asked := Instruction(["text"], (to(2, 0, spill),)))
    record = drive(agent, simulator, "text", recognise_late, begun=asked)
    assert record.status is Status.UNSURE and "entered the spill before" in record.message


@pytest.mark.slow
def test_with_no_zone_for_what_cannot_be_found_the_rest_is_not_done(agent, tmp_path):
    simulator = room(tmp_path)[0]
    record = do(agent, simulator, Task(Verb.AVOID, 0, Landmark("nursery", "room")), to(2, 0))
    assert record.status is Status.NOT_FOUND and "cannot keep out of it" in record.message
    assert record.results[1].status is TaskStatus.SKIPPED and not agent.mapper.home.zones


@pytest.mark.slow
def test_a_rug_that_the_map_lacks_is_seen_and_driven_round(agent, data):
    scene, rug = data / "small_house/small_house.glb", (-0.95, -3.11, 2.52, 0.9)
    start = Pose(4.5, 0.2, math.pi)
    assert enters(do(agent, placed(scene, start), to(-3.5, -0.2)), *rug)
    agent.forget_scene()
    record = do(agent, placed(scene, start), to(-3.5, -0.2, RUG))
    assert record.status is Status.SUCCEEDED and "Kept clear of the rug" in record.message
    assert not enters(record, *rug) and not agent.mapper.home.zones


@pytest.mark.slow
def test_a_room_is_found_shut_off_and_left_out_of_exploring(agent, data):
    simulator = placed(data / "homes/round_flat/home.glb", Pose(0.7, -5.5, math.pi / 2))
    bedroom = 0.12, -2.9, 4.75, -0.09
    record = do(agent, simulator, Task(Verb.AVOID, 0, BEDROOM))
    assert record.status is Status.SUCCEEDED, record.message
    assert any(zone.holds((0.9, -2.3)) for zone in agent.mapper.home.zones)
    record = do(agent, simulator, Task(Verb.GO_TO, 0, BEDROOM))
    assert record.summary == 'blocked: the bedroom is the keep-out zone "bedroom" (1 steps)'
    record = do(agent, simulator, Task(Verb.EXPLORE, 0), max_steps=0)
    assert record.status is Status.SUCCEEDED and 'zone "bedroom"' in record.message
    assert not enters(record, *bedroom) and enters(record, 0, -10.5, 6.4, -7.5)
    record = do(agent, simulator, Task(Verb.GO_TO, 0, Landmark("bed")))
    assert record.status is Status.BLOCKED and 'zone "bedroom"' in record.message
    assert not enters(record, *bedroom)


@pytest.mark.slow
def test_the_room_that_the_robot_is_in_is_outlined_and_left(agent):
    pose, sofa = facing_the_sofa()
    simulator = placed("house:0", pose)
    record = do(agent, simulator, Task(Verb.AVOID, 0))
    assert record.status is Status.SUCCEEDED, record.message
    (zone,) = agent.mapper.home.zones
    assert zone.name == "living room" and zone.holds(pose.xy) and zone.holds(sofa)
    assert not zone.is_touched(CONFIG.robot.body, simulator.pose)


@pytest.mark.slow
def test_the_learned_agent_stops_short_of_a_zone_on_its_route():
    config = load_config(overrides=["agent=learned", "perception.labels=simulator"])
    agent, simulator = make_agent(config), MeshSimulator(load_scene("house:0"), config)
    start, text = simulator.pose, "Walk forward to the sofa and stop."
    points = np.array([step.pose[:2] for step in drive(agent, simulator, text).steps])
    far = points[np.linalg.norm(points - start.xy, axis=1).argmax()]
    agent.forget_scene()
    simulator.reset(start)
    agent.mapper.home.add_zone("spill", far + 0.3 * np.array([(1, 0), (0, 1), (-1, 0), (0, -1)]))
    record = drive(agent, simulator, text)
    assert record.status is Status.BLOCKED and 'zone "spill"' in record.message
    (zone,) = agent.mapper.home.zones
    assert min(zone.gaps_m(step.pose[:2]) for step in record.steps) > config.robot.radius_m
