"""The mapping node's localizer: how it starts, what it hears while idle, and what it tells."""

import time
from dataclasses import dataclass, replace

from geometry_msgs.msg import PoseWithCovarianceStamped
from seqwalker_interfaces import msg

from seqwalker.errors import InputError
from seqwalker.geometry import ORIGIN, Pose
from seqwalker.localization.localizer import Localizer, is_on
from seqwalker.mapping.map_file import restarts
from seqwalker.mapping.mapper import Mapper
from seqwalker.mapping.scene_map import HomeMap
from seqwalker.mapping.snapshot import Fix, Localization
from seqwalker.sensors.transforms import numbers
from seqwalker_mapping.correction_broadcaster import CorrectionBroadcaster
from seqwalker_mapping.frame_assembler import FrameAssembler
from seqwalker_ros import convert, qos
from seqwalker_ros.node import StageNode
from seqwalker_ros.pose_source import map_frame
from seqwalker_ros.typed import to_msg

TICK_S, STILL_S = 0.25, 3.0
"""Between instructions it tracks at each tick, but less often a robot that stands and is sure."""
IDLE_S = 2.0
"""With no step for this long, no instruction is under way."""
NEWS = {
    Localization.TRACKING: "the robot knows where it is in its map",
    Localization.SEARCHING: "the robot does not know where it is, and writes nothing in its map",
    Localization.UNKNOWN_PLACE: "the robot does not know this place",
}


@dataclass(frozen=True)
class MapAnchor:
    """What is known of where the robot is in a map. With neither, it must find that out."""

    standing_at: Pose | None = None
    """Where it is now. The next odometry turns this into `origin`."""
    origin: Pose | None = None
    """Where the origin of its poses lies."""


AS_GIVEN = MapAnchor(origin=ORIGIN)


class Locator:
    """Wraps `Localizer`: tracks between instructions, and takes `/initialpose`."""

    localizer: Localizer

    def __init__(self, node: StageNode, frames: FrameAssembler, frame_id: str) -> None:
        self._node, self._frames, self._frame_id = node, frames, frame_id
        self._standing_at: Pose | None = None
        self._stepped_s = self._tracked_s = 0.0
        self._tracked_ns, self._tracked_at = 0, ORIGIN
        self._shown: Fix | None = None
        self._fixes = node.create_publisher(msg.Fix, "localization", qos.LATEST)
        self._broadcaster = CorrectionBroadcaster.of(node, frame_id)
        topic = f"{node.get_namespace().removesuffix('/seqwalker')}/initialpose"
        hear = node.while_active(self._on_initial_pose)
        node.create_subscription(PoseWithCovarianceStamped, topic, hear, qos.LIVE)
        node.create_timer(TICK_S, node.while_active(self._tick), clock=node.wall_clock)

    def take_up(self, home: HomeMap | None, anchor: MapAnchor) -> None:
        config, follows = self._node.config, not restarts(self._frame_id)
        self.localizer = Localizer(config, Mapper(config, home), follows=follows)
        self._standing_at = anchor.standing_at
        if anchor.origin:
            self.localizer.place(anchor.origin)
        elif not anchor.standing_at:
            self.localizer.doubt(expecting=follows)

    @property
    def anchor(self) -> MapAnchor:
        is_known = not (self._standing_at or self.localizer.fix.is_lost)
        return MapAnchor(self._standing_at, self.localizer.offset if is_known else None)

    @property
    def pose(self) -> Pose | None:
        """The robot in the map, by the latest odometry. None while that is not known."""
        origin, given = self.anchor.origin, self._frames.newest_pose(self._frame_id)
        return origin.compose(given) if origin and given else None

    def is_ready(self) -> bool:
        """Whether frames can be placed. A stated pose waits for the odometry of its time."""
        if self._standing_at and (given := self._frames.newest_pose(self._frame_id)):
            self.localizer.place(self._standing_at.compose(given.inverse()))
            self._standing_at = None
        return not self._standing_at

    def note_step(self) -> None:
        self._stepped_s = time.monotonic()
        self._show()

    def _tick(self) -> None:
        now_s, pose = time.monotonic(), self._frames.newest_pose(self._frame_id)
        is_still = pose and pose.is_about(self._tracked_at) and not self.localizer.may_take_back
        is_due = not is_still or now_s - self._tracked_s >= STILL_S
        is_idle = self.is_ready() and now_s - self._stepped_s > IDLE_S and is_on(self._node.config)
        if is_idle and is_due and (found := self._frames.newest(self._frame_id, self._tracked_ns)):
            self._tracked_ns, self._tracked_at, self._tracked_s = found[0], found[1].pose, now_s
            self.localizer.track(found[1])
        if self.localizer.may_take_back:
            self._node.throttle.stir()
        self._show()
        if self._broadcaster and (pose := self.pose) and (odometry := self._frames.reported()):
            self._broadcaster.send(pose, *odometry)

    def _show(self) -> None:
        fix = replace(self.localizer.fix, confidence=round(self.localizer.fix.confidence, 2))
        if fix.state is not (self._shown or Fix()).state:
            self._node.get_logger().warning(NEWS[fix.state])
        if fix != self._shown:
            self._shown = fix
            self._fixes.publish(to_msg(msg.Fix, fix))

    def _on_initial_pose(self, stated: PoseWithCovarianceStamped) -> None:
        """A localiser takes this message too, and its poses are then checked anew."""
        localizer, pose = self.localizer, stated.pose.pose
        if stated.header.frame_id not in ("", "map", frame := map_frame(self._node)):
            raise InputError(f"the initial pose is in {stated.header.frame_id!r}, not {frame}")
        numbers(pose.position, pose.orientation)
        if restarts(self._frame_id):
            floor = localizer.mapper.home.floor_at(pose.position.z or None)
            self._standing_at = replace(convert.pose_from_msg(pose), z=floor.floor_m)
            self.is_ready()
        else:
            localizer.place(ORIGIN)
            localizer.doubt(expecting=True)
        self._show()
