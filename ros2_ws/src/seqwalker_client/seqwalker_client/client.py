"""The Python client: it sends instructions and follows them, and keeps missions and the map."""

import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from posixpath import join
from typing import Any

import rclpy
from geometry_msgs.msg import Point as PointMsg
from rclpy.exceptions import InvalidNamespaceException
from rclpy.node import Node
from seqwalker_interfaces import msg, srv
from std_msgs.msg import Header
from std_srvs.srv import Trigger

from seqwalker.actions import Outcome, Status, TaskResult
from seqwalker.errors import InputError, refusing
from seqwalker.geometry import Point, Pose
from seqwalker.language.instruction import Instruction
from seqwalker.language.schedule import Schedule
from seqwalker.mapping.zones import Zone
from seqwalker.planning.missions.job import Agenda, Job, Routine
from seqwalker.record import StepRecord
from seqwalker_ros import convert, mission_messages, qos
from seqwalker_ros.heartbeat import HUNG_S, LOST_S, HeartbeatMonitor
from seqwalker_ros.network import confine_traffic, ros_context
from seqwalker_ros.typed import from_msg, to_msg

REPLAY_S = 0.3
"""A new client is sent the recent statuses in a burst, and only the last one still holds."""
MAP_S = 90.0
"""Mapping may have to wait for perception, or to write a large file."""
READ_S = 600.0
"""A language model may be slow to read a text, and have others to read first."""
KEPT_STEPS = 4096
"""Until `wait` takes them. Other clients' come too, and nobody may ever wait."""
LOST = Outcome(Status.NODE_FAILED, "the planner stopped, or no longer knows this instruction")
SERVICES = {
    "planner": {
        "send_instruction": srv.SendInstruction,
        "read_instruction": srv.ReadInstruction,
        **dict.fromkeys(("cancel", "pause", "resume"), Trigger),
        "get_agenda": srv.GetAgenda,
        "get_history": srv.GetHistory,
        "cancel_job": srv.CancelJob,
        "move_job": srv.MoveJob,
        "add_routine": srv.AddRoutine,
        "delete_routine": srv.DeleteRoutine,
    },
    "mapping": {
        "find": srv.Find,
        "name_place": srv.NamePlace,
        "deny_place": srv.DenyPlace,
        "save_map": srv.SaveMap,
        "load_map": srv.LoadMap,
        "add_zone": srv.AddZone,
        "remove_zone": srv.RemoveZone,
        "list_zones": srv.ListZones,
    },
}
"""By the node that serves them."""


@dataclass(frozen=True)
class Accepted:
    """An instruction that the planner has accepted, as it was read."""

    phrases: list[str]
    tasks: list[str]
    """The learned agent has none."""
    declined: list[str]
    """What was asked and cannot be done."""
    instruction: Instruction = field(default_factory=lambda: Instruction([]))
    """The same, with typed tasks and any schedule."""
    message: str = ""
    """What has become of it, if it has not started at once."""
    job: int = 0
    routine: int = 0
    """The number of the job or the routine that it became."""


@dataclass(frozen=True)
class Found:
    """A place in the map that matches a text, with the fields of `Place.msg`."""

    position: tuple[float, float, float]
    score: float
    misfit: float
    named: bool
    room: str = ""
    seen_s: float | None = None
    jpeg: bytes = field(default=b"", repr=False)


class Client:
    """A blocking client of a running graph. Call `rclpy.init()` first; it spins `node` itself.

    If it is its process's first node, that process's Fast DDS traffic stays on this machine.
    """

    def __init__(self, namespace: str = "/seqwalker") -> None:
        confine_traffic()
        self.node = Node("client", namespace=namespace)
        self._latest = msg.Status(state=msg.Status.STARTING, message="no planner has answered")
        self._id: int | None = None
        self._outcomes: deque[msg.Status] = deque(maxlen=qos.RECENT.depth)
        self._steps: deque[msg.Step] = deque(maxlen=KEPT_STEPS)
        self._heard_s = self._latest_s = time.monotonic()
        self._planner = HeartbeatMonitor(self.node, "planner")
        self._listed: set[int] = set()
        """The ids of the jobs that run or wait."""
        peers = {"planner": self._planner, "mapping": HeartbeatMonitor(self.node, "mapping")}
        self._services, self._servers = dict[str, Any](), dict[Any, HeartbeatMonitor]()
        for server, kinds in SERVICES.items():
            for name, kind in kinds.items():
                self._services[name] = self.node.create_client(kind, name)
                self._servers[self._services[name]] = peers[server]
        self.node.create_subscription(msg.Agenda, "agenda", self._on_agenda, qos.LATEST)
        self.node.create_subscription(msg.Status, "status", self._on_status, qos.RECENT)
        self.node.create_subscription(msg.Status, "outcome", self._on_outcome, qos.RECENT)
        self.node.create_subscription(msg.Step, "step", self._on_step, qos.RECENT)
        self.node.create_subscription(Header, "heartbeat", self._on_heartbeat, qos.LIVE)

    def wait_until_ready(self, timeout_s: float = 300) -> None:
        """Raises `InputError` with the reason if a node could not start."""
        began_s = time.monotonic()

        def settled() -> bool:
            state, quiet_s = self._latest.state, time.monotonic() - max(self._latest_s, began_s)
            if state == msg.Status.STARTING or not self._planner.alive:
                return False
            if state == msg.Status.UNAVAILABLE:
                return quiet_s > REPLAY_S
            # The status may be a dead planner's, but the heartbeat is not.
            return self._heard_s > began_s and (quiet_s > REPLAY_S or state == msg.Status.RUNNING)

        def is_settling() -> bool:
            return self._latest.state != msg.Status.STARTING and self._planner.alive

        is_settled = self.spin_until(settled, timeout_s)
        if not (is_settled or (is_settling() and self.spin_until(settled, 2 * REPLAY_S))):
            starting = self._latest.state == msg.Status.STARTING
            reason = self._latest.message if starting else "the planner does not answer"
            raise TimeoutError(f"SeqWalker is not ready: {reason}")
        if self._latest.state == msg.Status.UNAVAILABLE:
            raise InputError(self._latest.message)

    def send(self, instruction: str, max_steps: int = 0, *, queue: bool = False) -> Accepted:
        """Start an instruction, or `queue` it. Raises `InputError` if it is rejected.

        One with a schedule is saved as a routine.
        """
        fields = {"instruction": instruction, "max_steps": max_steps, "queue": queue}
        if not (answer := self._ask("send_instruction", READ_S, **fields)).accepted:
            raise InputError(answer.message)
        self._id, self._seen = answer.instruction_id, 0
        lines = list(answer.phrases), list(answer.tasks), list(answer.declined)
        read = mission_messages.instruction_from_msg(answer.read)
        return Accepted(*lines, read, answer.message, answer.job, answer.routine)

    def read(self, instruction: str) -> Instruction:
        """How `send` would read a text. A word to stop, pause or resume has no tasks."""
        answer = self._order("read_instruction", READ_S, instruction=instruction)
        return mission_messages.instruction_from_msg(answer.read)

    def wait(self, on_step: Callable[[StepRecord], None] | None = None) -> Outcome:
        """Wait for the last instruction sent to end, or for the planner to be lost with it.

        It waits on while the job is queued, held or paused.
        """
        if self._id is None:
            raise RuntimeError("no instruction has been sent")
        self._heard_s = confirmed_s = time.monotonic()
        while True:
            rclpy.spin_once(self.node, timeout_sec=0.1)
            while self._steps:
                step = self._steps.popleft()
                if step.instruction_id == self._id:
                    self._seen = step.id.step + 1
                    if on_step:
                        on_step(convert.step_record(step))
                    self._heard_s = confirmed_s = time.monotonic()
            now_s = time.monotonic()
            ended = next((one for one in self._outcomes if one.instruction_id == self._id), None)
            is_known = self._id == self._latest.instruction_id or self._id in self._listed
            if not ended and self._planner.alive and is_known:
                confirmed_s = now_s
            given_up = now_s - confirmed_s > LOST_S or now_s - self._heard_s > HUNG_S
            if ended and (self._seen >= ended.steps or given_up):
                results = tuple(from_msg(TaskResult, one) for one in ended.results)
                return Outcome(Status(ended.state), ended.message, results)
            if given_up:
                return LOST

    def cancel(self) -> bool:
        """Stop the robot, and hold the queue. False if it had nothing to do."""
        return bool(self._ask("cancel").success)

    def pause(self) -> None:
        """Halt the robot, and keep its job. Nothing starts until `resume`, or a new instruction."""
        self._order("pause")

    def resume(self) -> None:
        """Go on with the paused job, and then with the held ones."""
        self._order("resume")

    def agenda(self) -> Agenda:
        """The robot's state, its running job, the queue and the routines."""
        return mission_messages.agenda_from_msg(self._ask("get_agenda").agenda)

    def cancel_job(self, number: int) -> None:
        self._order("cancel_job", number=_unsigned(number))

    def move_job(self, number: int, position: int) -> None:
        """Give a waiting job another place in the queue, where 1 is the next."""
        self._order("move_job", number=_unsigned(number), position=_unsigned(position))

    def add_routine(self, instruction: str, schedule: Schedule | None = None) -> Routine:
        """With no `schedule`, the instruction must say when."""
        given = [to_msg(msg.Schedule, schedule)] if schedule else []
        answer = self._order("add_routine", READ_S, instruction=instruction, schedule=given)
        return mission_messages.routine_from_msg(answer.routine)

    def delete_routine(self, number: int) -> None:
        self._order("delete_routine", number=_unsigned(number))

    def history(self, count: int = 20) -> list[Job]:
        """The latest jobs that have ended, the oldest first, without their photos."""
        answer = self._order("get_history", count=_unsigned(count))
        return [*map(mission_messages.job_from_msg, answer.jobs)]

    def job(self, number: int) -> Job:
        """Any job, with its photos and its path."""
        answer = self._order("get_history", number=_unsigned(number), count=0)
        if not answer.jobs:
            raise InputError(f"the history has no job {number}")
        return mission_messages.job_from_msg(answer.jobs[0])

    def find(self, text: str) -> list[Found]:
        """The places that match, the best first. Raises `InputError` if it cannot be looked up."""
        if not (answer := self._ask("find", MAP_S, text=text)).searched:
            raise InputError(answer.message)
        return [*map(_found, answer.places)]

    def name_place(self, name: str, pose: Pose) -> None:
        """Give a pose on the robot's floor a name, such as "the dock"."""
        self._order("name_place", MAP_S, name=name, pose=convert.pose_to_msg(pose))

    def deny(self, text: str, found: Found) -> None:
        """Say that a place that `find` gave for a text is not it."""
        x, y, z = map(float, found.position)
        self._order("deny_place", MAP_S, text=text, position=PointMsg(x=x, y=y, z=z))

    def save_map(self, folder: Path | str = "") -> None:
        """The folder is on the mapping node's machine. By default, that node's own."""
        self._order("save_map", MAP_S, folder=str(folder))

    def load_map(self, folder: Path | str = "") -> None:
        self._order("load_map", MAP_S, folder=str(folder))

    def add_zone(self, name: str, corners: Sequence[Point], floor_m: float | None = None) -> None:
        """Make a keep-out zone of a polygon in the map, by default on the robot's floor."""
        points = [PointMsg(x=float(x), y=float(y)) for x, y in corners]
        floor = [] if floor_m is None else [float(floor_m)]
        self._order("add_zone", MAP_S, name=name, corners=points, floor_m=floor)

    def remove_zone(self, name: str) -> None:
        self._order("remove_zone", MAP_S, name=name)

    def zones(self) -> list[Zone]:
        return [from_msg(Zone, one) for one in self._ask("list_zones", MAP_S).zones]

    def spin_until(self, condition: Callable[[], object], timeout_s: float) -> bool:
        deadline_s = time.monotonic() + timeout_s
        while not condition() and time.monotonic() < deadline_s:
            rclpy.spin_once(self.node, timeout_sec=0.05)
        return bool(condition())

    def close(self) -> None:
        self.node.destroy_node()

    def _ask(self, name: str, timeout_s: float = HUNG_S, /, **fields: object) -> Any:
        service = self._services[name]
        return self._call(service, service.srv_type.Request(**fields), timeout_s)

    def _order(self, name: str, timeout_s: float = HUNG_S, /, **fields: object) -> Any:
        service = self._services[name]
        return self._call_or_raise(service, service.srv_type.Request(**fields), timeout_s)

    def _call_or_raise(self, service: Any, request: Any, timeout_s: float = MAP_S) -> Any:
        if not (answer := self._call(service, request, timeout_s)).success:
            raise InputError(answer.message)
        return answer

    def _call(self, service: Any, request: Any, timeout_s: float = HUNG_S) -> Any:
        """It gives up early if the node that serves it is lost, or is the planner and hangs."""
        peer = self._servers.get(service)
        if service.wait_for_service(HUNG_S):
            answer, since_s = service.call_async(request), time.monotonic()

            def is_over() -> bool:
                silence_s = time.monotonic() - max(since_s, self._heard_s)
                hangs = peer is self._planner and silence_s > HUNG_S
                return bool(answer.done() or hangs or (peer and peer.is_lost(since_s)))

            self.spin_until(is_over, timeout_s)
            if answer.done():
                return answer.result()
            answer.cancel()
        raise TimeoutError(f"{service.srv_name} did not answer")

    def _on_agenda(self, agenda: msg.Agenda) -> None:
        self._listed = {job.id for job in (*agenda.running, *agenda.queue)}

    def _on_outcome(self, status: msg.Status) -> None:
        self._outcomes.append(status)

    def _on_step(self, step: msg.Step) -> None:
        self._steps.append(step)

    def _on_status(self, status: msg.Status) -> None:
        self._latest = status
        self._latest_s = time.monotonic()

    def _on_heartbeat(self, heartbeat: Header) -> None:
        self._heard_s = time.monotonic()


def _unsigned(number: int) -> int:
    """rclpy would let a number that does not fit wrap round to another."""
    if not 0 <= number < 2**32:
        raise InputError(f"{number} is out of range")
    return number


def _found(place: msg.Place) -> Found:
    position = place.position.x, place.position.y, place.position.z
    seen = place.room, next(iter(place.seen_s), None), bytes(place.jpeg)
    return Found(position, place.score, place.misfit, place.named, *seen)


@contextmanager
def open_client(robot_namespace: str) -> Iterator[Client]:
    """A client for one program, with ROS started before the block and shut down after it."""
    namespace = join("/", robot_namespace.strip("/"), "seqwalker")
    checked = refusing(f"{robot_namespace!r} is no ROS namespace", InvalidNamespaceException)
    with ros_context(), checked, closing(Client(namespace)) as client:
        yield client
