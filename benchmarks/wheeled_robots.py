"""A simulated robot on wheels that takes one instruction, in this process or through ROS."""

import math
from collections.abc import Sequence
from contextlib import closing
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml
from pydantic import BaseModel

from seqwalker.actions import Status
from seqwalker.agent import SeqWalkerAgent
from seqwalker.config import Config, load_config
from seqwalker.geometry import Point, Pose
from seqwalker.mapping.map_file import has_map, load_map, save_map, scene_name
from seqwalker.navigation.continuous import ContinuousNavigator
from seqwalker.record import StepRecord
from seqwalker.sim.mesh import MeshSimulator, load_scene
from seqwalker.sim.rig import Rig, drive_on_wheels
from seqwalker.sim.wheeled import WheeledRobot


class Trip(BaseModel):
    """What truly happened in one instruction."""

    status: Status
    message: str
    path: list[Point]
    end: Pose
    seconds: float
    """Of simulated time."""
    collisions: int
    causes: list[str]
    """Of the base's stops."""


class Home(BaseModel):
    """A scene, and the folder of its map, whose origin is where the robot first stood."""

    scene: str
    origin: Pose
    map_folder: Path
    settings: Sequence[str]

    @property
    def config(self) -> Config:
        return load_config(overrides=self.settings)


@cache
def _agent(config: Config) -> SeqWalkerAgent:
    return SeqWalkerAgent(config, ContinuousNavigator)


def in_process(home: Home, start: Pose, instruction: str, *, save: bool) -> Trip:
    config, agent = home.config, _agent(home.config)
    simulator = MeshSimulator(load_scene(home.scene), config)
    simulator.reset(start)
    rig, path = Rig(WheeledRobot(simulator), config), [start.xy]
    rig.robot.odometry = home.origin.relative(start)
    agent.forget_scene()
    if has_map(home.map_folder):
        agent.mapper.home = load_map(home.map_folder, config)
    run = drive_on_wheels(agent, rig, instruction, lambda *_: path.append(simulator.pose.xy))
    if save:
        save_map(agent.mapper.home, home.map_folder, config, scene_name(home.scene), "odom")
    return Trip(
        status=run.status,
        message=run.message,
        path=path,
        end=simulator.pose,
        seconds=rig.now_s,
        collisions=rig.collisions,
        causes=[step.cause for step in run.steps if step.cause],
    )


def through_ros(home: Home, start: Pose, instruction: str, *, save: bool) -> Trip:
    """The graph is launched anew, and told where in the map the robot stands, as a user would."""
    from geometry_msgs.msg import PoseStamped
    from std_msgs.msg import Header

    from seqwalker_bringup.graph import sim_graph
    from seqwalker_bringup.runner import running
    from seqwalker_client.client import Client
    from seqwalker_ros import convert, qos
    from seqwalker_ros.network import ros_context

    given = {"mode": "velocity", "scene": home.scene, "start": _text(start), "log_level": "warn"}
    given["save_under"] = str(home.map_folder.resolve())
    given["initial_pose"] = _text(home.origin.relative(start))
    values = {key: home.config.flat()[key] for key in (one.split("=")[0] for one in home.settings)}
    truth, touches, steps = list[PoseStamped](), list[Header](), list[StepRecord]()
    with TemporaryDirectory() as scratch, ros_context():
        given["params_file"] = str(file := Path(scratch, "robot.yaml"))
        file.write_text(yaml.safe_dump({"/**": {"ros__parameters": values}}))
        with running(sim_graph(given | {"console": "false"})), closing(Client()) as client:
            client.wait_until_ready()
            if has_map(home.map_folder):
                client.load_map(home.map_folder.resolve())
            client.node.create_subscription(PoseStamped, "bridge/true_pose", truth.append, qos.LIVE)
            client.node.create_subscription(Header, "bridge/bump", touches.append, qos.RECENT)
            client.spin_until(lambda: truth, 10)
            client.send(instruction)
            outcome = client.wait(steps.append)
            if save:
                client.save_map(home.map_folder.resolve())
    first_s, last_s, *touches_s = (
        one.stamp.sec + one.stamp.nanosec / 1e9
        for one in (truth[0].header, truth[-1].header, *touches)
    )
    return Trip(
        status=outcome.status,
        message=outcome.message,
        path=[convert.pose_from_msg(one.pose).xy for one in (*truth[::10], truth[-1])],
        end=convert.pose_from_msg(truth[-1].pose),
        seconds=last_s - first_s,
        collisions=sum(
            b - a > 0.5 for a, b in zip([-math.inf, *touches_s], touches_s, strict=False)
        ),
        causes=[step.cause for step in steps if step.cause],
    )


def _text(pose: Pose) -> str:
    return f"{pose.x},{pose.y},{math.degrees(pose.yaw_rad)}"
