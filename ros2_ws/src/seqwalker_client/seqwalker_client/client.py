"""Send an instruction and follow it to its end, or ask the map where something is."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import rclpy
from rclpy.node import Node
from seqwalker_interfaces import msg
from seqwalker_interfaces.srv import Find, LoadMap, SaveMap, SendInstruction
from std_msgs.msg import Header
from std_srvs.srv import Trigger

from seqwalker.actions import Outcome, Status
from seqwalker.errors import InputError
from seqwalker.record import StepRecord
from seqwalker_ros import convert, qos

SILENCE_S = 15.0
"""A planner with no heartbeat for this long is gone."""
REPLAY_S = 0.3
"""A new client is sent the recent statuses in a burst, and only the last one still holds."""
MAP_S = 90.0
"""Mapping may have to wait for perception, or to write a large file."""


@dataclass(frozen=True)
class Accepted:
    """How an instruction was read."""

    phrases: list[str]
    tasks: list[str]
    """The learned agent has none."""
    declined: list[str]
    """What was asked and cannot be done."""


@dataclass(frozen=True)
class Found:
    """Somewhere that matches a text, as in `Place.msg`."""

    position: tuple[float, float, float]
    score: float
    misfit: float
    named: bool


class Client:
    """Blocks, and spins `node` while it waits. Call `rclpy.init()` first."""

    def __init__(self, namespace: str = "/seqwalker") -> None:
        self.node = Node("client", namespace=namespace)
        self._send = self.node.create_client(SendInstruction, "send_instruction")
        self._cancel = self.node.create_client(Trigger, "cancel")
        self._find = self.node.create_client(Find, "find")
        self._save_map = self.node.create_client(SaveMap, "save_map")
        self._load_map = self.node.create_client(LoadMap, "load_map")
        self._latest = msg.Status(state=msg.Status.STARTING, message="no planner has answered")
        self._id: int | None = None
        self._statuses: dict[int, msg.Status] = {}
        self._steps: list[msg.Step] = []
        self._heard_s = self._latest_s = time.monotonic()
        self.node.create_subscription(msg.Status, "status", self._on_status, qos.RECENT)
        self.node.create_subscription(msg.Step, "step", self._steps.append, qos.RECENT)
        self.node.create_subscription(Header, "heartbeat", self._on_heartbeat, qos.LIVE)

    def wait_until_ready(self, timeout_s: float = 300) -> None:
        """Raises `InputError` with the reason if a node could not start."""

        def settled() -> bool:
            quiet = time.monotonic() - self._latest_s > REPLAY_S
            return bool(self._latest.state != msg.Status.STARTING) and (
                quiet or self._latest.state == msg.Status.RUNNING
            )

        if not self.spin_until(settled, timeout_s):
            raise TimeoutError(f"SeqWalker is not ready: {self._latest.message}")
        if self._latest.state == msg.Status.UNAVAILABLE:
            raise InputError(self._latest.message)

    def send(self, instruction: str, max_steps: int = 0) -> Accepted:
        """Start an instruction, with any `max_steps`. Raises `InputError` if it is rejected."""
        self._steps.clear()
        request = SendInstruction.Request(instruction=instruction, max_steps=max_steps)
        answer = self._call(self._send, request)
        if not answer.accepted:
            raise InputError(answer.message)
        self._id, self._seen = answer.instruction_id, 0
        return Accepted(list(answer.phrases), list(answer.tasks), list(answer.declined))

    def wait(self, on_step: Callable[[StepRecord], None] | None = None) -> Outcome:
        """Wait for the last instruction sent to end."""
        if self._id is None:
            raise RuntimeError("no instruction has been sent")
        self._heard_s = time.monotonic()
        while time.monotonic() - self._heard_s < SILENCE_S:
            rclpy.spin_once(self.node, timeout_sec=0.1)
            while self._steps:
                step = self._steps.pop(0)
                if step.id.instruction == self._id:
                    self._seen = step.id.step + 1
                    if on_step:
                        on_step(convert.step_record(step))
            status = self._statuses.get(self._id)
            if status and status.state != msg.Status.RUNNING and self._seen >= status.steps:
                return Outcome(Status(status.state), status.message)
        return Outcome(Status.NODE_FAILED, "the planner's heartbeat stopped")

    def cancel(self) -> bool:
        """Stop the robot. False if it had no instruction."""
        return bool(self._call(self._cancel, Trigger.Request()).success)

    def find(self, text: str) -> list[Found]:
        """The places that match, the best first. Raises `InputError` if it cannot be looked up."""
        answer = self._call(self._find, Find.Request(text=text), MAP_S)
        if not answer.searched:
            raise InputError(answer.message)
        return [
            Found((p.position.x, p.position.y, p.position.z), p.score, p.misfit, p.named)
            for p in answer.places
        ]

    def save_map(self, folder: Path | str = "") -> None:
        """The folder is on the mapping node's machine. By default, that node's own."""
        self._call_or_raise(self._save_map, SaveMap.Request(folder=str(folder)))

    def load_map(self, folder: Path | str = "") -> None:
        self._call_or_raise(self._load_map, LoadMap.Request(folder=str(folder)))

    def spin_until(self, condition: Callable[[], object], timeout_s: float) -> bool:
        deadline_s = time.monotonic() + timeout_s
        while not condition() and time.monotonic() < deadline_s:
            rclpy.spin_once(self.node, timeout_sec=0.05)
        return bool(condition())

    def close(self) -> None:
        self.node.destroy_node()

    def _call_or_raise(self, service: Any, request: Any, timeout_s: float = MAP_S) -> None:
        answer = self._call(service, request, timeout_s)
        if not answer.success:
            raise InputError(answer.message)

    def _call(self, service: Any, request: Any, timeout_s: float = SILENCE_S) -> Any:
        if service.wait_for_service(SILENCE_S):
            answer = service.call_async(request)
            if self.spin_until(answer.done, timeout_s):
                return answer.result()
        raise TimeoutError(f"{service.srv_name} did not answer")

    def _on_status(self, status: msg.Status) -> None:
        self._latest = self._statuses[status.instruction_id] = status
        self._latest_s = time.monotonic()

    def _on_heartbeat(self, heartbeat: Header) -> None:
        self._heard_s = time.monotonic()
