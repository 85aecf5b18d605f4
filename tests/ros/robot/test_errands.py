"""robot.launch.py's graph runs an errand, with the bridge for a RealSense on a base."""

import math
from contextlib import closing

import pytest

from seqwalker.actions import Status
from seqwalker.sim.house.generate import generate_house
from seqwalker_client.client import Client

from .bench import STILL, Bench, on_a_robot

pytestmark = pytest.mark.slow

ERRAND = "Check the sofa, then the fireplace, and then wait by the potted plant."
STOPS = "sofa", "fireplace", "potted plant"
HALLWAY = "7.9,6.3,170"
"""Outside the living room's door. A search of the whole house would take each test half an hour."""
CAMERA = {"camera.width": 640, "camera.height": 480, "camera.fov_deg": 69.0}
ROBOTS = {
    "low": {"camera.position_m": [0.1, 0.0, 0.3], "enable_stamped_cmd_vel": True},
    "tilted": {"camera.position_m": [0.0, 0.0, 1.2], "camera.pitch_deg": 20.0},
    "rolled": {"camera.roll_deg": 90.0, "camera.pitch_deg": 10.0},
}


@pytest.mark.parametrize("robot", ROBOTS)
def test_three_tasks_on_cmd_vel_alone(start_graph, robot):
    arguments = {"mode": "velocity", "labels": "predicted", "start": HALLWAY}
    with (
        start_graph(arguments, CAMERA | ROBOTS[robot], on_a_robot("realsense")) as (_, processes),
        closing(Client("/rover/seqwalker")) as client,
    ):
        client.wait_until_ready()
        bench = Bench(client, processes, "/rover/cmd_vel", stamped=robot == "low")
        client.send(ERRAND, max_steps=300)
        outcome = client.wait()
        bench.wait(1)
    assert outcome.status is Status.SUCCEEDED, outcome.message
    assert not bench.bumps and bench.commands[-1][1] == STILL

    items = generate_house(0).items

    def near(kind, pose):
        nearest = (item.rect.nearest(pose.xy) for item in items if item.kind == kind)
        return any(math.dist(point, pose.xy) <= 1.5 for point in nearest)

    path = iter(bench.poses[::10])
    assert all(any(near(kind, pose) for pose in path) for kind in STOPS)
    assert near(STOPS[-1], bench.poses[-1])
