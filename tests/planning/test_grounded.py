"""The grounded agent, driven with the real model."""

import math
import re

import numpy as np
import pytest

from scenes import ROOM, facing_the_sofa, write_glb
from seqwalker.actions import POLICY_ACTIONS, Mode, Status
from seqwalker.agent import make_agent
from seqwalker.config import load_config
from seqwalker.geometry import Pose
from seqwalker.mapping.floor_plan import FloorPlan
from seqwalker.sim.drive import drive
from seqwalker.sim.house.generate import generate_house
from seqwalker.sim.mesh import MeshSimulator, load_scene

CONFIG = load_config()
WEST, DOCK = Pose(-3, 0, 0), (3.0, 0.0, 0.0)
PARTITION = {"south": ((0, -3, 0), (0.1, -0.5, 2.5)), "north": ((0, 0.5, 0), (0.1, 1.6, 2.5))}
"""Two ways lead east: a doorway in the middle, and a gap at the north end."""
DOOR = {"door": ((0, -0.5, 0), (0.1, 0.5, 2.5))}
GAP = {"gap": ((0, 1.6, 0), (0.1, 3, 2.5))}


@pytest.fixture(scope="module")
def loaded():
    return make_agent(CONFIG)


@pytest.fixture
def agent(loaded):
    loaded.forget_scene()
    loaded.mapper.map.names["dock"] = DOCK
    return loaded


@pytest.fixture
def room(tmp_path):
    def build(boxes, start=WEST):
        simulator = MeshSimulator(load_scene(write_glb(tmp_path / "r.glb", ROOM | boxes)), CONFIG)
        simulator.reset(start)
        return simulator

    return build


def safely(record):
    assert not any(step.collided for step in record.steps)
    assert {step.action for step in record.steps} <= set(POLICY_ACTIONS)
    return record


def test_it_finds_a_thing_behind_it_checks_it_and_comes_back(agent):
    pose, sofa = facing_the_sofa()
    simulator = MeshSimulator(load_scene("house:0"), CONFIG)
    simulator.reset(pose.turned(math.pi))
    record = safely(drive(agent, simulator, "Fluff the cushions on the couch and come back."))
    assert record.status is Status.SUCCEEDED and "cannot" in record.message
    assert Mode.VERIFY in {step.mode for step in record.steps}
    stop = record.results[0].pose.xy
    box = next(item.rect for item in generate_house(0).items if item.rect.centre == sofa)
    assert math.dist(stop, box.nearest(stop)) < CONFIG.grounded.pass_m
    assert math.dist(simulator.pose.xy, pose.xy) < 0.4


def test_turns_distances_and_a_named_place(agent, room):
    simulator = room({})
    text = "Go forward 2 metres. This is the cat's corner. Turn left and go forward 1 m."
    assert drive(agent, simulator, text).status is Status.SUCCEEDED
    assert simulator.pose.xy == pytest.approx((-1, 1), abs=0.05)
    assert drive(agent, simulator, "Go to the cat's corner.").status is Status.SUCCEEDED
    assert math.dist(simulator.pose.xy, (-1, 0)) < 0.4


def test_it_faces_a_doorway_and_does_not_wait_for_what_has_no_look(agent, room):
    simulator = room(PARTITION | GAP, Pose(-2, -1.5, 0))
    record = drive(agent, simulator, "Face the doorway.", max_steps=150)
    assert record.status is Status.SUCCEEDED
    assert abs(simulator.pose.bearing_rad((0, 0))) < math.radians(25) and simulator.pose.x < 0
    record = drive(agent, simulator, "Face the corner.", max_steps=150)
    assert record.status is Status.NOT_FOUND and len(record.steps) == 1


def test_a_named_place_keeps_its_heading(agent, room):
    simulator = room({}, there := Pose(1.03, -1.27, 2.0))
    drive(agent, simulator, "This is the cat's corner.")
    simulator.reset(Pose(-2, 1, 0.4))
    assert safely(drive(agent, simulator, "Go to the cat's corner.")).status is Status.SUCCEEDED
    off = there.relative(simulator.pose)
    assert math.hypot(*off.xy) < 0.1 and abs(off.yaw_rad) < math.radians(10)


def test_the_default_camera_sees_a_low_box_that_the_robot_starts_before(agent, room):
    simulator = room({"box": ((-2.2, -0.15, 0), (-1.9, 0.15, 0.3))})
    assert safely(drive(agent, simulator, "Go forward 2 metres.")).status is Status.BLOCKED


def test_a_stop_takes_one_step_and_no_vision_pass(agent, room):
    record = drive(agent, room({}), "Stop!")
    assert record.summary == "succeeded: stopped (1 steps)"
    assert not len(agent.mapper.map.things.keys)


def test_a_distance_through_a_wall_is_blocked(agent, room):
    record = safely(drive(agent, room({}, Pose(2, 0, 0)), "Go forward 5 metres."))
    assert record.status is Status.BLOCKED and "5 m" in record.message


@pytest.mark.slow
def test_it_goes_another_way_when_a_mapped_door_has_been_shut(agent, room):
    assert max(s.pose[1] for s in drive(agent, room(PARTITION), "Go to the dock.").steps) < 0.5
    simulator = room(PARTITION | DOOR)
    record = safely(drive(agent, simulator, "Go to the dock."))
    assert record.status is Status.SUCCEEDED and max(s.pose[1] for s in record.steps) > 1.6
    assert math.dist(simulator.pose.xy, DOCK[:2]) < 0.4


@pytest.mark.slow
@pytest.mark.parametrize("start", [Pose(-3, 0, math.pi), Pose(-2, -2.4, -2)])
def test_it_looks_again_at_a_door_that_was_shut_before_it_gives_up(agent, room, start):
    assert drive(agent, room(PARTITION | GAP), "Go to the dock.").status is Status.SUCCEEDED
    assert drive(agent, room(PARTITION | GAP | DOOR), "Go to the dock.").status is Status.BLOCKED
    simulator = room(PARTITION | GAP, start)
    assert safely(drive(agent, simulator, "Go to the dock.")).status is Status.SUCCEEDED
    assert math.dist(simulator.pose.xy, DOCK[:2]) < 0.4


def test_it_feels_its_way_round_what_is_too_low_to_see(agent, room):
    simulator = room({"shoe": ((-2.72, -0.2, 0), (-2.62, 0.2, 0.12))})
    record = drive(agent, simulator, "Go to the dock.")
    assert record.status is Status.SUCCEEDED and math.dist(simulator.pose.xy, DOCK[:2]) < 0.4
    assert 0 < sum(step.collided for step in record.steps) < 5


def test_a_place_that_is_walled_off_is_blocked_and_a_missing_thing_is_named(agent, room):
    simulator = room(PARTITION | DOOR | GAP)
    record = safely(drive(agent, simulator, "Go to the dock."))
    assert record.status is Status.BLOCKED and "dock" in record.message
    record = safely(drive(agent, simulator, "Go to the piano, then turn left."))
    assert record.status is Status.NOT_FOUND and "piano" in record.message
    assert record.steps[-1].task == 0


def test_it_leaves_a_room_by_its_doorway(agent, room):
    simulator = room(PARTITION | GAP, Pose(-2, -1.5, 1))
    assert safely(drive(agent, simulator, "Leave the room.")).status is Status.SUCCEEDED
    assert 0.2 < simulator.pose.x < 1.5


@pytest.mark.slow
def test_exploring_tells_how_much_it_saw_and_what_it_could_not_enter(agent, room):
    bars = {"south": ((-2, -3, 0), (-1.9, -0.1, 0.3)), "north": ((-2, 0.1, 0), (-1.9, 3, 0.3))}
    message = safely(drive(agent, room(bars), "Explore.")).message
    seen, shut, x = map(
        float, re.search(r"Saw (\d+) .* enter ([\d.]+) .* x=(\S+)", message).groups()
    )
    assert 35 < seen < 48 and 20 < shut < 36 and x > 0


@pytest.mark.slow
def test_a_large_house_is_explored_to_the_end_and_its_map_is_not_bent(agent):
    simulator = MeshSimulator(load_scene("house:7"), CONFIG)
    assert safely(drive(agent, simulator, "Explore.")).status is Status.SUCCEEDED
    assert math.dist(agent.localizer.pose.xy, simulator.pose.xy) < 0.1


@pytest.mark.slow
def test_exploring_sees_all_the_floor_of_both_rooms(agent, room):
    assert safely(drive(agent, room(PARTITION | GAP), "Explore.")).status is Status.SUCCEEDED
    plan = FloorPlan.of(agent.mapper.map)
    floor = np.stack(np.meshgrid(np.arange(-3.5, 4, 1), np.arange(-2.5, 3, 1)), axis=-1)
    assert (plan.nearness[plan.cells(floor)] > 1 / 4).mean() > 0.95
    assert plan.rooms[plan.cells((-2, 0))] != plan.rooms[plan.cells((2, 0))]
