"""All that the page shows live, gathered from the graph's topics as named parts."""

import asyncio
import json
import time
from collections.abc import Callable
from functools import partial
from typing import Any

from geometry_msgs.msg import PoseStamped
from nav_msgs.msg import OccupancyGrid, Path
from rclpy.node import Node
from seqwalker_interfaces import msg

from seqwalker.actions import Status
from seqwalker.config import Config
from seqwalker.geometry import Pose
from seqwalker_console.camera import CameraView
from seqwalker_console.graph_link import GraphLink
from seqwalker_console.health import HealthBoard
from seqwalker_console.json_messages import plain
from seqwalker_console.map_shapes import map_shapes
from seqwalker_ros import convert, qos
from seqwalker_ros.message_buffer import image_kind

WATCHED_POLL_S, IDLE_POLL_S = 0.2, 0.75
LINGER_S = 10.0
"""The map and the camera are subscribed to until this long after the last sign of a viewer."""
POSE_LIVE_S = 5.0
"""Mapping sends no pose while it is busy with a lookup or a save."""
NO_PLANNER = "the planner is not running"


def _points(path: Path) -> list[list[float]]:
    return [plain(one.pose.position)[:2] for one in path.poses]


WATCHED: dict[str, tuple[str, Any, Callable[[Any], Any]]] = {
    "map": ("map", OccupancyGrid, map_shapes),
    "labels": ("map_labels", msg.MapLabels, plain),
    "zones": ("zones", msg.Zones, lambda zones: plain(zones.zones)),
    "path": ("path", Path, _points),
    "plan": ("plan", Path, _points),
}
"""The parts that are simply a topic's last message: its name, its type, and how it is shown."""


class LiveState:
    """Keeps the newest value of each part. With no viewer, it follows only status and health."""

    def __init__(self, node: Node, link: GraphLink, config: Config) -> None:
        self.values: dict[str, Any] = {}
        self.texts: dict[str, str] = {}
        """The same as JSON, which is made once for all browsers."""
        self.camera, self.health = CameraView(config.camera), HealthBoard(node)
        self._node, self._link, self._refreshed = node, link, asyncio.Event()
        self._status = msg.Status(state=msg.Status.STARTING, message="waiting for planner")
        self._agenda = msg.Agenda(state=self._status.state, message=self._status.message)
        self._has_planner = self._is_lost = False
        self._pose: Pose | None = None
        self._pose_s = self._wanted_until_s = self._watched_since_s = 0.0
        self._watching: list[Any] = []
        node.create_subscription(msg.Status, "status", self._on_status, qos.LATEST)
        node.create_subscription(msg.Agenda, "agenda", self._on_agenda, qos.LATEST)
        node.create_subscription(msg.Status, "outcome", self._on_outcome, qos.RECENT)
        self._put("ended", {"latest": 0, "last_run": 0})
        name = node.get_namespace().removesuffix("/seqwalker").strip("/")
        self._put("robot", {"name": name, "radius_m": config.robot.radius_m})
        self._show_planner()

    @property
    def watched_s(self) -> float:
        """For how long the map and the camera have been subscribed to."""
        return time.monotonic() - self._watched_since_s if self._watching else 0.0

    async def run(self) -> None:
        while True:
            self.refresh()
            await asyncio.sleep(WATCHED_POLL_S if self._watching else IDLE_POLL_S)

    async def next_refresh(self) -> None:
        """Wait for it, as a viewer."""
        self._wanted_until_s = time.monotonic() + LINGER_S
        await self._refreshed.wait()

    def refresh(self) -> None:
        self._watch(time.monotonic() < self._wanted_until_s)
        self._link.poll()
        if self._is_lost != (self._link.planner.is_lost() and self._has_planner):
            self._is_lost = not self._is_lost
            self._show_planner()
        self._put("health", self.health.report())
        has_pose = time.monotonic() - self._pose_s < POSE_LIVE_S
        self._put("fresh", {"camera": self.camera.is_live, "pose": has_pose})
        self._put("camera", self.camera.picture(self._pose))
        self._refreshed.set()
        self._refreshed.clear()

    def _watch(self, is_wanted: bool) -> None:
        node = self._node
        if is_wanted and not self._watching:
            self._watched_since_s = time.monotonic()
            subscribe, colour = node.create_subscription, image_kind(node, "color")
            self._watching = [
                subscribe(colour, "color", self.camera.hear_image, qos.NEWEST),
                subscribe(msg.LabelledView, "labelled_view", self.camera.hear_labelled, qos.NEWEST),
                subscribe(PoseStamped, "pose", self._on_pose, qos.LATEST),
                *(
                    subscribe(kind, topic, partial(self._show, part, shown), qos.LATEST)
                    for part, (topic, kind, shown) in WATCHED.items()
                ),
            ]
        elif self._watching and not is_wanted:
            while self._watching:
                node.destroy_subscription(self._watching.pop())
            self.camera.forget()
            for part in (*WATCHED, "pose"):
                self._put(part, None)

    def _show(self, part: str, shown: Callable[[Any], Any], message: Any) -> None:
        self._put(part, shown(message))

    def _on_pose(self, stamped: PoseStamped) -> None:
        self._pose, self._pose_s = convert.pose_from_msg(stamped.pose), time.monotonic()
        self._put("pose", plain(stamped.pose))

    def _on_status(self, status: msg.Status) -> None:
        self._status, self._has_planner = status, True
        if not self._is_lost:
            self._put("status", plain(status))

    def _on_outcome(self, status: msg.Status) -> None:
        """Only the jobs' numbers: a page asks for the rest if it is to show them."""
        has_run = status.steps or status.state == Status.NODE_FAILED
        if status.job:
            last_run = status.job if has_run else self.values["ended"]["last_run"]
            self._put("ended", {"latest": status.job, "last_run": last_run})

    def _on_agenda(self, agenda: msg.Agenda) -> None:
        self._agenda = agenda
        self._show_planner()

    def _show_planner(self) -> None:
        """A dead planner's last word must not pass for the present."""
        lost = {"state": msg.Status.UNAVAILABLE, "message": NO_PLANNER} if self._is_lost else {}
        self._put("status", plain(msg.Status(**lost) if lost else self._status))
        self._put("agenda", plain(self._agenda) | (lost and lost | {"running": None}))

    def _put(self, part: str, value: Any) -> None:
        if part not in self.values or value != self.values[part]:
            self.values[part], self.texts[part] = value, json.dumps(value, separators=(",", ":"))
