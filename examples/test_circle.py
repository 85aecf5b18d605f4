"""The example skill, read from text and driven with the real model."""

import math

import pytest

from seqwalker.actions import Status, TaskStatus
from seqwalker.agent import make_agent
from seqwalker.config import load_config
from seqwalker.geometry import Pose
from seqwalker.planning.agents import parse_instruction
from seqwalker.sim.drive import drive
from seqwalker.sim.house.generate import generate_house
from seqwalker.sim.opening import open_simulator

CONFIG = load_config("default", ["planner.skills=[circle:Circle]"])


@pytest.mark.parametrize(
    ("text", "tasks"),
    [
        ("Could you circle the coffee table please?", ["circle: coffee table"]),
        (
            "Find the bed, then circle the desk and come back.",
            ["go to: bed", "circle: desk", "return: to the start"],
        ),
        ("Before you circle the desk, find the bed.", ["go to: bed", "circle: desk"]),
        ("Don't circle the desk. Find the bed.", ["go to: bed"]),
        ("Never circle the desk. Find the bed.", ["go to: bed"]),
    ],
)
def test_its_words_are_read_among_other_tasks(text, tasks):
    assert parse_instruction(text, CONFIG).task_lines == tasks


def test_the_robot_faces_the_thing_from_several_sides():
    simulator = open_simulator("house:0", CONFIG)
    (table,) = (one.rect.centre for one in generate_house(0).items if one.kind == "coffee table")
    simulator.reset(Pose(table[0] + 1.6, table[1] - 0.6, math.pi))
    record = drive(make_agent(CONFIG), simulator, "Circle the coffee table.")
    simulator.close()
    assert record.status is Status.SUCCEEDED and "sides" in record.message
    assert [result.status for result in record.results] == [TaskStatus.DONE]
    poses = [Pose(x, y, math.radians(yaw)) for x, y, yaw in (step.pose for step in record.steps)]
    facing = [p for p in poses if math.dist(p.xy, table) < 2 and abs(p.bearing_rad(table)) < 0.4]
    assert len({round(pose.yaw_rad / (math.pi / 2)) % 4 for pose in facing}) >= 3
