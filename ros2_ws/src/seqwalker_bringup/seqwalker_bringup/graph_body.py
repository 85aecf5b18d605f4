"""Starts a simulated ROS graph, and moves its robot from outside, for evaluation and training."""

import math
import signal
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self
from uuid import uuid4

import rclpy
import yaml
from nav_msgs.msg import Odometry
from rclpy.signals import SignalHandlerOptions
from seqwalker_interfaces import msg
from seqwalker_interfaces.srv import ExpertAction, ResetSimulator
from std_srvs.srv import Trigger

from seqwalker.actions import Action, Motion
from seqwalker.config import Config
from seqwalker.errors import InputError
from seqwalker.geometry import Pose, Position
from seqwalker.sim.protocol import Simulator
from seqwalker_bringup.graph import sim_graph
from seqwalker_bringup.runner import running
from seqwalker_client.client import Client
from seqwalker_ros import convert, qos
from seqwalker_ros.message_buffer import stamp_ns
from seqwalker_ros.motions import motion_to_msg
from seqwalker_training.processes import own_gpu_only

ANSWER_S = 300.0
"""Enough to load a large scene on a busy machine."""
RETRY_S = 3.0
"""What does no harm twice is sent again after this, since a frame or a subscriber may be late."""


class GraphBody(Client):
    """A ROS client that starts the simulation's nodes and moves their robot, as a `Body`."""

    def __init__(self, namespace: str, config: Config) -> None:
        super().__init__(namespace)
        self._config, self._numbers, node = config, count(1), self.node
        self._reset = node.create_client(ResetSimulator, "bridge/reset")
        self._expert = node.create_client(ExpertAction, "bridge/expert_action")
        self._clear_map = node.create_client(Trigger, "clear_map")
        self._commands = node.create_publisher(msg.MotionCommand, "motion_command", qos.LIVE)
        self._moved, self._mapped = msg.MotionResult(), msg.MapSnapshot()
        self._odometry = Odometry()
        node.create_subscription(msg.MotionResult, "motion_result", self._on_moved, qos.LATEST)
        node.create_subscription(msg.MapSnapshot, "map_snapshot", self._on_mapped, qos.LATEST)
        node.create_subscription(Odometry, "odom", self._on_odometry, qos.SENSOR)

    @classmethod
    @contextmanager
    def started(cls, nodes: Collection[str], config: Config, scene: str) -> Iterator[Self]:
        """Every topic is under a namespace of its own, so that no other robot hears or is heard."""
        namespace = f"/seqwalker_{uuid4().hex[:8]}"
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that the nodes end too.
        with ExitStack() as stack:
            config_file = Path(stack.enter_context(TemporaryDirectory()), "config.yaml")
            config_file.write_text(yaml.safe_dump(config.model_dump(mode="json")), encoding="utf-8")
            given = {"scene": scene, "config": str(config_file), "log_level": "warn"}
            graph = sim_graph(given | {"console": "false"})
            apart = [replace(spec, namespace=namespace, remappings={}) for spec in graph]
            # The bridge sees every GPU, since `habitat.gpu` gives its own by number.
            own_gpu = own_gpu_only() if config.device == "cuda" else {}
            variables = {name: own_gpu for name in nodes if name != "bridge"}
            stack.enter_context(running([spec for spec in apart if spec.name in nodes], variables))
            rclpy.init(args=[], signal_handler_options=SignalHandlerOptions.NO)
            stack.callback(rclpy.try_shutdown)
            body = stack.enter_context(closing(cls(namespace, config)))
            if "planner" in nodes:
                body.wait_until_ready()
            body._reset.wait_for_service(ANSWER_S)
            yield body

    def enter(self, scene: str, simulator: Simulator) -> Self:
        """`simulator` has the same scene open, and only measures distances."""
        self._call_or_raise(self._reset, ResetSimulator.Request(scene=scene), ANSWER_S)
        self._simulator = simulator
        return self

    @property
    def pose(self) -> Pose:
        self._await_newer(lambda: self._odometry, "odometry")
        return convert.pose_from_msg(self._odometry.pose.pose)

    def reset(self, start: Pose | None = None) -> None:
        numbers = (start.x, start.y, math.degrees(start.yaw_rad), start.z) if start else ()
        self._call_or_raise(self._reset, ResetSimulator.Request(start=",".join(map(str, numbers))))
        self.move(Motion(Action.STOP))

    def move(self, motion: Motion) -> bool:
        command = motion_to_msg(motion, self._next_id())
        retry_s = RETRY_S if motion.action is Action.STOP else ANSWER_S
        self._insist(
            lambda: self._commands.publish(command),
            lambda: self._moved.id == command.id,
            "the bridge",
            retry_s,
        )
        return bool(self._moved.collided)

    def geodesic_m(self, start: Position, goal: Position) -> float:
        return self._simulator.geodesic_m(start, goal)

    def expert_action(self, goal: Position) -> Action:
        x, y, z = map(float, goal)
        request = ExpertAction.Request(goal_x=x, goal_y=y, goal_z=z)
        if (answer := self._call(self._expert, request, ANSWER_S)).problem:
            raise InputError(answer.problem)
        return Action(answer.action)

    def _next_id(self) -> msg.StepId:
        return msg.StepId(instruction=msg.StepId.NO_INSTRUCTION, step=next(self._numbers))

    def _await_newer(self, latest: Callable[[], Any], what: str) -> None:
        """Until a sensor's latest message shows the robot at rest after its last motion."""
        if not self.spin_until(lambda: stamp_ns(latest()) >= stamp_ns(self._moved), ANSWER_S):
            raise TimeoutError(f"the bridge sent no {what} for {ANSWER_S:g} s")

    def _insist(
        self,
        send: Callable[[], None],
        answered: Callable[[], bool],
        who: str,
        retry_s: float = RETRY_S,
    ) -> None:
        for _ in range(round(ANSWER_S / retry_s)):
            send()
            if self.spin_until(answered, retry_s):
                return
        raise TimeoutError(f"{who} did not answer for {ANSWER_S:g} s")

    def _on_moved(self, result: msg.MotionResult) -> None:
        if result.id.instruction == msg.StepId.NO_INSTRUCTION:
            self._moved = result

    def _on_mapped(self, snapshot: msg.MapSnapshot) -> None:
        self._mapped = snapshot

    def _on_odometry(self, odometry: Odometry) -> None:
        self._odometry = odometry
