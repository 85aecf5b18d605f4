"""The base node's sensor topics."""

import math
from collections.abc import Callable
from typing import Any

from nav_msgs.msg import Odometry
from sensor_msgs.msg import LaserScan

from seqwalker.errors import InputError
from seqwalker.geometry import ORIGIN, Array, Frame, Pose
from seqwalker.navigation.base import Base
from seqwalker.sensors import images
from seqwalker.sensors.odometry import JumpFilter, lag_problem
from seqwalker.sensors.scan import returns
from seqwalker_ros import convert, qos
from seqwalker_ros.calibration import Calibration
from seqwalker_ros.message_buffer import MessageBuffer, image_kind, stamp_ns
from seqwalker_ros.node import StageNode
from seqwalker_ros.pose_source import CONTINUOUS_ODOMETRY, LATEST, PoseSource, laser_mount
from seqwalker_ros.restart_state import RestartState

WAITING = 64
"""So many messages may wait for the odometry of their time: two seconds of a fast camera's."""
STANDING_S = 5.0
"""An idle robot that stands still looks for obstacles this seldom."""


class SensorFeed:
    """Hands the base its odometry, depth and laser scan, placed by odometry without its jumps."""

    def __init__(
        self, node: StageNode, base: Callable[[], Base], now_s: Callable[[], float]
    ) -> None:
        self._node, self._base, self._now_s = node, base, now_s
        kind, self._depth_ns, self._lag_s = image_kind(node, "depth"), 0, 0.0
        # Before odometry, so that of one batch it is heard first, and odometry's lag shows.
        self._depths = MessageBuffer(node, "depth", kind, WAITING, self._note_depth)
        self.poses, self._restart = PoseSource(node, self._feed_odometry), RestartState(node, Pose)
        self._jumps = JumpFilter(self._restart.inherited or ORIGIN)
        self._continuous = node.create_publisher(Odometry, CONTINUOUS_ODOMETRY, qos.LIVE)
        self._calibration = Calibration(node, self.poses)
        self.frame: Frame | None = None
        """The newest depth that could be placed."""
        self._seen_from, self._seen_s = ORIGIN, -math.inf
        self._scans = None
        self._laser = laser_mount(node)
        if node.setting("use_scan", False):
            self._scans = MessageBuffer(node, "scan", LaserScan, WAITING)
        self.names = ("odometry", "depth", *(["the laser scan"] if self._scans else []))

    def _feed_odometry(self) -> None:
        """Mapping takes the continuous odometry from here, so that both have the same."""
        base, given, offset = self._base(), self.poses.given.newest, self._jumps.offset
        at_ns, last = stamp_ns(given), self.poses.continuous.newest
        if last and stamp_ns(last) == at_ns:
            return
        self._lag_s = (self._depth_ns - at_ns) / 1e9
        reported = convert.pose_from_msg(given.pose.pose)
        base.pose = self._jumps.add(at_ns / 1e9, reported, driving=base.is_driving)
        base.watchdog.hear("odometry", at_ns, self._now_s())
        odometry = convert.odometry_to_msg(base.pose, given.header.stamp, given.header.frame_id)
        self.poses.continuous.add(odometry)
        self._continuous.publish(odometry)
        if self._jumps.offset != offset:
            self._restart.keep(self._jumps.offset)
            self._node.get_logger().warning("odometry jumped, which is not taken for motion")

    def feed_ranges(self) -> None:
        """Only the newest of each that can be placed. Raises `InputError` if that is not safe."""
        base, now_s = self._base(), self._now_s()
        if self._lag_s > self._node.config.base.hold_after_s:
            raise InputError(lag_problem(self._lag_s))
        camera = self._calibration.camera(LATEST)
        if camera and (placed := self._placed(self._depths, self._calibration.mount)):
            depth, pose, camera_to_world = placed
            self.frame = camera.depth_frame(images.depth_m(depth), camera_to_world, pose)
            is_same_view = pose.is_about(self._seen_from) and abs(now_s - self._seen_s) < STANDING_S
            if not (is_same_view and self._node.throttle.is_idle):
                base.collision_monitor.see(self.frame)
                self._seen_from, self._seen_s = pose, now_s
            base.watchdog.hear("depth", stamp_ns(depth), now_s)
        if self._scans and (placed := self._placed(self._scans, self._laser_mount)):
            scan, _, laser_to_world = placed
            base.collision_monitor.scan(returns(scan, laser_to_world)[:, :2])
            base.watchdog.hear("the laser scan", stamp_ns(scan), now_s)

    def as_reported(self, pose: Pose) -> tuple[str, Pose]:
        """The driver's frame, and in it a pose of the continuous odometry."""
        return self.poses.given.newest.header.frame_id, self._jumps.offset.relative(pose)

    def _note_depth(self) -> None:
        self._depth_ns = stamp_ns(self._depths.newest)

    def _laser_mount(self, at_ns: int) -> Array | None:
        assert self._scans
        return self.poses.mount(self._scans.newest.header.frame_id, at_ns, self._laser)

    def _placed(
        self, recent: MessageBuffer, mount_at: Callable[[int], Array | None]
    ) -> tuple[Any, Pose, Array] | None:
        """A message, the robot's pose then, and the sensor's. It and all before it are used up."""
        for number in reversed(range(len(recent.messages))):
            at_ns = stamp_ns(message := recent.messages[number])
            pose = self.poses.odometry(at_ns)
            mount = mount_at(at_ns) if pose else None
            if pose and mount is not None:
                for _ in range(number + 1):
                    recent.messages.popleft()
                return message, pose, pose.matrix() @ mount
        return None
