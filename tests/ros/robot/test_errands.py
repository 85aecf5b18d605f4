"""robot.launch.py's graph runs an errand, with the bridge for a RealSense on a base."""

import math
from contextlib import closing
from dataclasses import replace

import pytest

from seqwalker.actions import Status
from seqwalker.sim.house.generate import generate_house
from seqwalker_bringup.graph import robot_graph
from seqwalker_client.client import Client

from .bench import STILL, Bench

pytestmark = pytest.mark.slow

ERRAND = "Check the sofa, then the fireplace, and then wait by the fridge."
STOPS = "sofa", "fireplace", "refrigerator"
CAMERA = {"camera.width": 640, "camera.height": 480, "camera.fov_deg": 69.0}
ROBOTS = {
    "low": {"camera.position_m": [0.1, 0.0, 0.3], "enable_stamped_cmd_vel": True},
    "tilted": {"camera.position_m": [0.0, 0.0, 1.2], "camera.pitch_deg": 20.0},
    "rolled": {"camera.roll_deg": 90.0, "camera.pitch_deg": 10.0},
}


def on_a_robot(graph):
    bridge = graph[0]
    arguments = {"robot": "realsense", "namespace": "rover", "use_sim_time": "true"}
    nodes = robot_graph(arguments | {"params_file": str(bridge.params_files[0])})
    return [replace(bridge, namespace=nodes[0].namespace, remappings=nodes[0].remappings), *nodes]


@pytest.mark.parametrize("robot", ROBOTS)
def test_three_tasks_on_cmd_vel_alone(start_graph, robot):
    arguments = {"mode": "velocity", "labels": "predicted", "start": "5.5,5.8,120"}
    with (
        start_graph(arguments, CAMERA | ROBOTS[robot], on_a_robot) as (_, processes),
        closing(Client("/rover/seqwalker")) as client,
    ):
        client.wait_until_ready()
        bench = Bench(client, processes, "/rover/cmd_vel", stamped=robot == "low")
        client.send(ERRAND, max_steps=600)
        outcome = client.wait()
        bench.wait(1)
    assert outcome.status is Status.SUCCEEDED, outcome.message
    assert not bench.bumps and bench.commands[-1][1] == STILL

    boxes = {item.kind: item.rect for item in generate_house(0).items}

    def near(kind, pose):
        return math.dist(boxes[kind].nearest(pose.xy), pose.xy) <= 1.5

    path = iter(bench.poses[::10])
    assert all(any(near(kind, pose) for pose in path) for kind in STOPS)
    assert near(STOPS[-1], bench.poses[-1])
    print(f"{robot}: {bench.now_s:.0f} simulated seconds")
