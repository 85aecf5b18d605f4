"""The whole agent, with a stand-in for its vision model."""

import math
from dataclasses import replace

import pytest
from test_localizer import ELSEWHERE, START
from walks import DRIFT, SMALL, boxes_scene, off

from scenes import FURNITURE, OTHER_FURNITURE, ROOM
from seqwalker.actions import Action, Status
from seqwalker.agent import make_agent
from seqwalker.config import load_config
from seqwalker.geometry import ORIGIN, Pose
from seqwalker.language.instruction import LOCATE
from seqwalker.planning.agents import parse_instruction
from seqwalker.sim.drive import drive
from seqwalker.sim.mesh import MeshSimulator
from stand_ins import save_stand_ins

THERE_AND_BACK = "Turn around. Turn around. Go forward 3 metres. Turn around. Turn around."


@pytest.fixture(scope="module")
def agent(tmp_path_factory):
    model = save_stand_ins(tmp_path_factory.mktemp("models"))["perception.image_text_model"]
    settings = "agent=grounded", f"perception.image_text_model={model}", *SMALL, *DRIFT
    return make_agent(load_config(overrides=settings))


@pytest.fixture(scope="module")
def floors(agent, tmp_path_factory):
    scenes = (
        boxes_scene(tmp_path_factory.mktemp("floor"), ROOM | one)
        for one in (FURNITURE, OTHER_FURNITURE)
    )
    return [MeshSimulator(scene, agent.config, faults=True) for scene in scenes]


@pytest.fixture(scope="module")
def home(agent, floors):
    floors[0].reset(START)
    run = drive(agent, floors[0], f"This is the dock. This is downstairs. {THERE_AND_BACK}")
    assert run.status is Status.SUCCEEDED, run.message
    return agent.mapper.home


def switch_on(agent, home, simulator, at):
    agent.forget_scene()
    agent.mapper.home = home.copy()
    agent.localizer.doubt()
    simulator.reset(at)
    simulator.odometry = ORIGIN


def test_it_looks_round_before_an_errand_but_not_before_a_plain_move(agent, floors, home):
    switch_on(agent, home, floors[0], ELSEWHERE)
    assert len(drive(agent, floors[0], "Turn left.").steps) < 9 and agent.localizer.fix.is_lost
    assert drive(agent, floors[0], "Go home.").status is Status.SUCCEEDED
    metres, degrees = off(floors[0].pose, START)
    assert metres < 0.3 and degrees < 10


def test_carried_on_its_way_it_stops_finds_itself_and_goes_on(agent, floors, home):
    simulator = floors[0]
    switch_on(agent, home, simulator, Pose(2.5, -0.5, math.pi))
    agent.localizer.place(simulator.pose)

    def carry(number, frame, step):
        if number == 3:
            simulator.pose = Pose(-2.5, 1.2, 1)

    run = drive(agent, simulator, "Go home.", carry)
    assert run.steps[4].action is Action.STOP and run.status is Status.SUCCEEDED
    assert off(simulator.pose, START)[0] < 0.3


def test_a_pose_that_is_stated_in_a_pause_ends_the_look_round_where_it_is(agent, floors, home):
    simulator = floors[0]
    switch_on(agent, home, simulator, ELSEWHERE)

    def state(number, frame, step):
        if number == 2:
            cursor = agent.executor.pause()
            agent.localizer.place(simulator.pose.compose(simulator.odometry.inverse()))
            agent.executor.resume(cursor)

    agent.executor.begin(LOCATE)
    run = drive(agent, simulator, "", state, begun=LOCATE)
    assert run.status is Status.SUCCEEDED and simulator.pose.xy == ELSEWHERE.xy


@pytest.mark.slow
def test_on_an_unknown_floor_it_takes_no_errand_until_that_is_named(agent, floors, home):
    downstairs, upstairs = floors
    switch_on(agent, home, upstairs, Pose(1, 1, 0))
    run = drive(agent, upstairs, "Go to the dock.")
    assert run.status is Status.LOST and "I do not know this place" in run.message
    assert sum(step.action is Action.FORWARD for step in run.steps) <= 12
    assert agent.mapper.map.frames == home.here.frames

    assert drive(agent, upstairs, "This is the first floor.").status is Status.SUCCEEDED
    assert agent.localizer.fix.floor == "first floor" and len(agent.mapper.home.floors) == 2
    assert drive(agent, upstairs, "Go to the first floor.").status is Status.SUCCEEDED
    for order in "Go home.", "Go to the dock.", "Go downstairs and find the sofa.":
        run = drive(agent, upstairs, order)
        assert run.status is Status.BLOCKED and "(downstairs): please carry me" in run.message

    downstairs.reset(ELSEWHERE)
    downstairs.odometry = replace(upstairs.odometry)
    assert drive(agent, downstairs, "Go home.").status is Status.SUCCEEDED
    assert agent.localizer.fix.floor == "downstairs" and off(downstairs.pose, START)[0] < 0.3


@pytest.mark.parametrize(
    ("text", "tasks"),
    [
        ("This is the attic.", ["name: attic"]),
        ("Go upstairs to the bed.", ["be on floor: upstairs", "go to: bed"]),
        ("Find the upstairs toilet.", ["be on floor: upstairs", "go to: toilet"]),
        ("Explore the basement.", ["be on floor: basement", "explore: the home"]),
        (
            "Go to the sofa, then go to the desk in the basement.",
            ["go to: sofa", "be on floor: basement", "go to: desk"],
        ),
        ("Go to the basement.", ["go to: basement"]),
        ("Go to the sofa but not upstairs.", ["go to: sofa"]),
        ("Go to the floor lamp.", ["go to: floor lamp"]),
    ],
)
def test_a_named_floor_is_read_as_where_the_robot_must_be(text, tasks):
    assert parse_instruction(text, load_config(), ["upstairs", "basement"]).task_lines == tasks
