"""The robot of `seqwalker eval --via ros`: the real nodes, each in its own process."""

import math
import signal
from collections.abc import Callable, Iterator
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

from seqwalker.actions import Action, Motion, Status
from seqwalker.config import Config
from seqwalker.errors import InputError
from seqwalker.geometry import Pose, Position
from seqwalker.record import RunRecord, StepRecord
from seqwalker.sim.protocol import Body, Simulator
from seqwalker_bringup.graph import sim_graph
from seqwalker_bringup.runner import running
from seqwalker_client.client import Client
from seqwalker_ros import convert, qos
from seqwalker_training.evaluation.plan import Plan

ANSWER_S = 300.0
"""Enough to load a large scene on a busy machine."""
RETRY_S = 3.0
"""What does no harm twice is sent again after this, since a frame or a subscriber may be late."""
FAULTS = Status.NODE_FAILED, Status.SENSOR_TIMEOUT, Status.CANCELLED
"""These say nothing of the agent, so they stop the evaluation and are not scored."""


class GraphRobot(Client):
    """A `Robot`, and its `Body`. Between instructions it takes the planner's place."""

    def __init__(self, namespace: str, config: Config) -> None:
        super().__init__(namespace)
        self._config, self._numbers = config, count()
        node = self.node
        self._reset = node.create_client(ResetSimulator, "bridge/reset")
        self._expert = node.create_client(ExpertAction, "bridge/expert_action")
        self._clear_map = node.create_client(Trigger, "clear_map")
        self._forget = node.create_client(Trigger, "planner/forget_scene")
        self._commands = node.create_publisher(msg.MotionCommand, "motion_command", qos.LIVE)
        self._requests = node.create_publisher(msg.StepRequest, "step_request", qos.LATEST)
        self._moved, self._mapped = msg.MotionResult(), msg.Surroundings()
        self._odometry = Odometry()
        node.create_subscription(msg.MotionResult, "motion_result", self._on_moved, qos.LATEST)
        node.create_subscription(msg.Surroundings, "surroundings", self._on_mapped, qos.LATEST)
        node.create_subscription(Odometry, "odom", self._on_odometry, qos.SENSOR)

    @classmethod
    @contextmanager
    def open(cls, plan: Plan, scene: str) -> Iterator[Self]:
        """Every topic is under a namespace of its own, so that no other robot hears or is heard."""
        namespace = f"/seqwalker_{uuid4().hex[:8]}"
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that the nodes end too.
        with ExitStack() as stack:
            config_file = Path(stack.enter_context(TemporaryDirectory()), "config.yaml")
            settings = plan.config.model_dump(mode="json")
            config_file.write_text(yaml.safe_dump(settings), encoding="utf-8")
            graph = [
                replace(spec, namespace=namespace, remappings={})
                for spec in sim_graph(
                    {"scene": scene, "config": str(config_file), "log_level": "warn"}
                )
                if plan.has_agent or spec.name == "bridge"
            ]
            stack.enter_context(running(graph))
            rclpy.init(args=[], signal_handler_options=SignalHandlerOptions.NO)
            stack.callback(rclpy.try_shutdown)
            robot = stack.enter_context(closing(cls(namespace, plan.config)))
            if plan.has_agent:
                robot.wait_until_ready()
            robot._reset.wait_for_service(ANSWER_S)
            yield robot

    def enter(self, scene: str, simulator: Simulator) -> Body:
        self._call_or_raise(self._reset, ResetSimulator.Request(scene=scene), ANSWER_S)
        return self

    def forget_scene(self) -> None:
        for service in (self._clear_map, self._forget):
            self._call_or_raise(service, Trigger.Request())

    def look(self) -> None:
        request = msg.StepRequest(id=self._next_id(), earliest_frame=self._moved.ended)
        self._insist(self._requests, request, lambda: self._mapped.id == request.id, "mapping")

    def follow(self, instruction: str, max_steps: int) -> RunRecord:
        steps: list[StepRecord] = []
        read = self.send(instruction, max_steps)
        outcome = self.wait(steps.append)
        if outcome.status in FAULTS:
            raise InputError(f"the ROS graph failed: {outcome.message}")
        self.move(Motion(Action.STOP))
        return RunRecord(
            instruction=instruction,
            agent=self._config.agent,
            phrases=read.phrases,
            tasks=read.tasks,
            labels=self._config.perception.labels,
            status=outcome.status,
            message=outcome.message,
            steps=steps,
        )

    @property
    def pose(self) -> Pose:
        ended_ns = convert.nanoseconds(self._moved.ended)
        if not self.spin_until(
            lambda: convert.nanoseconds(self._odometry.header.stamp) >= ended_ns, ANSWER_S
        ):
            raise TimeoutError("the bridge sent no odometry")
        return convert.pose_from_msg(self._odometry.pose.pose)

    def reset(self, start: Pose | None = None) -> None:
        numbers = (start.x, start.y, math.degrees(start.yaw_rad), start.z) if start else ()
        self._call_or_raise(self._reset, ResetSimulator.Request(start=",".join(map(str, numbers))))
        self.move(Motion(Action.STOP))

    def move(self, motion: Motion) -> bool:
        command = convert.motion_to_msg(motion, self._next_id())
        retry_s = RETRY_S if motion.action is Action.STOP else ANSWER_S
        self._insist(
            self._commands, command, lambda: self._moved.id == command.id, "the bridge", retry_s
        )
        return bool(self._moved.collided)

    def expert_action(self, goal: Position) -> Action:
        x, y, z = map(float, goal)
        request = ExpertAction.Request(goal_x=x, goal_y=y, goal_z=z)
        if (answer := self._call(self._expert, request, ANSWER_S)).problem:
            raise InputError(answer.problem)
        return Action(answer.action)

    def _next_id(self) -> msg.StepId:
        return msg.StepId(instruction=msg.StepId.NO_INSTRUCTION, step=1 + next(self._numbers))

    def _insist(
        self,
        publisher: Any,
        message: Any,
        answered: Callable[[], bool],
        who: str,
        retry_s: float = RETRY_S,
    ) -> None:
        for _ in range(round(ANSWER_S / retry_s)):
            publisher.publish(message)
            if self.spin_until(answered, retry_s):
                return
        raise TimeoutError(f"{who} did not answer for {ANSWER_S:g} s")

    def _on_moved(self, result: msg.MotionResult) -> None:
        if result.id.instruction == msg.StepId.NO_INSTRUCTION:
            self._moved = result

    def _on_mapped(self, surroundings: msg.Surroundings) -> None:
        self._mapped = surroundings

    def _on_odometry(self, odometry: Odometry) -> None:
        self._odometry = odometry
