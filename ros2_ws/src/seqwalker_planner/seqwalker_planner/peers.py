"""The planner's record of which nodes are alive and ready."""

from collections.abc import Callable

from seqwalker_interfaces import msg

from seqwalker.actions import Status
from seqwalker.errors import InputError
from seqwalker_ros import qos
from seqwalker_ros.heartbeat import HeartbeatMonitor
from seqwalker_ros.node import StageNode

STAGES = "perception", "mapping", "planner"


class Peers:
    """The latest health and the heartbeat of each node of the graph, the planner among them."""

    def __init__(self, node: StageNode, has_robot: Callable[[], bool]) -> None:
        self._node, self._has_robot = node, has_robot
        self.names: list[str] | None = None
        """Those of the map's places, once mapping has told them."""
        self._healths = {name: msg.Health() for name in STAGES}
        self._heartbeats: dict[str, HeartbeatMonitor] = {}
        node.create_subscription(msg.PlaceNames, "place_names", self._on_names, qos.LATEST)

    def hear(self, health: msg.Health) -> None:
        self._healths[health.node] = health
        if health.node not in (*self._heartbeats, self._node.get_name()):
            self._heartbeats[health.node] = HeartbeatMonitor(self._node, health.node)

    @property
    def readiness(self) -> tuple[str, str]:
        """Whether an instruction could start, as a state and a reason."""
        if fault := self._fault:
            return msg.Status.UNAVAILABLE, fault
        if self._node.heartbeat.is_catching_up:  # An instruction's caller may have given up.
            return msg.Status.STARTING, "the planner was frozen, and is catching up"
        waiting = self._missing + ["a robot to take motion_command"] * (not self._has_robot())
        if waiting or self.names is None:
            return msg.Status.STARTING, f"waiting for {', '.join(waiting) or 'the place names'}"
        return msg.Status.IDLE, ""

    def require_ready(self) -> None:
        if problem := self.readiness[1]:
            raise InputError(problem)

    @property
    def is_latched(self) -> bool:
        """Whether a base's latest word, even a lost one's, is of the emergency stop."""
        return any(one.state == Status.EMERGENCY_STOP for one in self._healths.values())

    def _on_names(self, places: msg.PlaceNames) -> None:
        self.names = places.names

    @property
    def _fault(self) -> str:
        """A node's problem that waiting will not mend, or an empty string."""
        for name, health in self._living.items():
            if health.problem and health.state != msg.Status.STARTING:
                lead = "" if health.active else f"{name} is not active: "
                return f"{lead}{health.problem}"
        return ""

    @property
    def _missing(self) -> list[str]:
        """The nodes that are starting, or whose process has gone."""
        living = self._living
        gone = [name for name in self._healths if name not in living or not living[name].active]
        return gone + [f"{name} ({one.problem})" for name, one in living.items() if one.problem]

    @property
    def _living(self) -> dict[str, msg.Health]:
        lost = {name for name, one in self._heartbeats.items() if one.is_lost()}
        return {name: health for name, health in self._healths.items() if name not in lost}
