"""Where the robot and its sensors were at some time: by odometry and a stated mount, or by TF."""

from bisect import bisect_left
from collections.abc import Callable
from importlib.util import find_spec
from typing import Any

import numpy as np
from nav_msgs.msg import Odometry
from rclpy.serialization import deserialize_message
from rclpy.time import Time

from seqwalker.errors import InputError, cause
from seqwalker.geometry import ORIGIN, Array, Pose, parse_start
from seqwalker.mapping.map_file import restarts
from seqwalker.sensors.mount import camera_to_base
from seqwalker.sensors.transforms import PoseHistory, matrix, numbers
from seqwalker_ros import convert, qos
from seqwalker_ros.message_buffer import stamp_ns
from seqwalker_ros.node import StageNode
from seqwalker_ros.throttle import subscribe_to_stream

KEPT_NS = 15_000_000_000
LATE_NS = 2_000_000_000
"""Odometry that is further behind the newest was not overtaken: its clock was set back."""
LATEST = 0
"""The stamp that asks TF for the newest that it has."""
CONTINUOUS_ODOMETRY = "base/odom"
STANDING_GAP_S = 0.35
"""An idle node thins a standing robot's odometry to this, since decoding it costs most."""


def uses_tf(node: StageNode) -> bool:
    if (source := node.setting("pose_source", "odometry")) not in ("odometry", "tf"):
        raise InputError(f"pose_source is {source!r}, not odometry or tf")
    return source == "tf"


def map_frame(node: StageNode) -> str:
    """The frame that the map is published in. With TF, one that was made by odometry is `map`."""
    frame = node.setting("frame", "map")
    has_tf = find_spec("tf2_msgs") is not None
    return f"{frame.removesuffix('odom')}map" if restarts(frame) and has_tf else frame


def laser_mount(node: StageNode) -> Array:
    """From the laser to the base, as it is stated for use without TF."""
    return (parse_start(node.setting("laser_pose", "")) or ORIGIN).matrix()


def has_stood(before: Odometry, last: Odometry) -> bool:
    return convert.pose_from_msg(before.pose.pose).is_about(convert.pose_from_msg(last.pose.pose))


def thinned(before: Odometry, raw: list[bytes], after: Odometry, gap_s: float) -> list[Odometry]:
    """Enough of the messages between two to leave no longer gap. Only those are decoded."""
    if not raw or 0 <= stamp_ns(after) - stamp_ns(before) <= 1e9 * gap_s:
        return []
    half = len(raw) // 2
    middle = _decoded(raw[half])
    earlier = thinned(before, raw[:half], middle, gap_s)
    return [*earlier, middle, *thinned(middle, raw[half + 1 :], after, gap_s)]


def _decoded(raw: bytes) -> Odometry:
    return deserialize_message(raw, Odometry)


class OdometryHistory:
    """The recent poses of one odometry topic."""

    def __init__(self) -> None:
        self.newest: Any = None
        """The message with the latest stamp."""
        self._poses = PoseHistory("")

    def add(self, odometry: Odometry) -> None:
        pose = odometry.pose.pose
        self._poses.add(stamp_ns(odometry), numbers(pose.position, pose.orientation))
        self._poses.keep_around(stamp_ns(odometry), KEPT_NS)
        if not (self.newest and 0 < stamp_ns(self.newest) - stamp_ns(odometry) < LATE_NS):
            self.newest = odometry

    def at(self, at_ns: int, silence_s: float) -> Pose | None:
        """None within a longer silence, in which the robot may have been anywhere."""
        if (transform := self._poses.at(at_ns)) is None:
            return None
        stamps_ns = self._poses.stamps_ns
        after = bisect_left(stamps_ns, at_ns)
        gap_ns = 0 if stamps_ns[after] == at_ns else stamps_ns[after] - stamps_ns[after - 1]
        return Pose.of(transform) if gap_ns <= 1e9 * silence_s else None


class PoseSource:
    """Looks up the robot's and its sensors' poses at a time. Each is None until it has come."""

    def __init__(self, node: StageNode, on_odometry: Callable[[], None]) -> None:
        self.given, self.continuous = OdometryHistory(), OdometryHistory()
        """The driver's odometry, and the same without its jumps. Only a base makes the second."""
        self._node, self._on_odometry = node, on_odometry
        self._tf: Any = _listen(node) if uses_tf(node) else None
        self.subscribe("odom", self.given)

    def subscribe(self, topic: str, history: OdometryHistory) -> None:
        node = self._node

        def add(batch: list[bytes]) -> None:
            last = _decoded(batch[-1])
            if node.throttle.is_idle and history.newest and has_stood(history.newest, last):
                gap_s = min(STANDING_GAP_S, node.config.base.hold_after_s)
                earlier = thinned(history.newest, batch[:-1], last, gap_s)
            else:
                node.throttle.stir()
                earlier = [*map(_decoded, batch[:-1])]
            for odometry in (*earlier, last):
                history.add(odometry)
                self._on_odometry()

        on_batch = node.while_active(add)
        subscribe_to_stream(node, Odometry, topic, on_batch, qos.FAST_SENSOR, raw=True)

    def odometry(self, at_ns: int) -> Pose | None:
        history = self.continuous if self.continuous.newest else self.given
        return history.at(at_ns, self._node.config.base.hold_after_s)

    def in_frame(self, frame: str, at_ns: int) -> Pose | None:
        """In a localiser's frame a jump is a correction, and is followed."""
        is_odometry = self.given.newest and self.given.newest.header.frame_id == frame
        if self._tf and not (is_odometry and restarts(frame)):
            transform = self._look_up(frame, self._base_frame, at_ns)
            return None if transform is None else Pose.of(transform)
        if self.given.newest and (given := self.given.newest.header.frame_id) != frame:
            raise InputError(f"odometry is in {given}, not {frame}: set the frame parameter")
        if restarts(frame):
            return self.odometry(at_ns)
        return self.given.at(at_ns, self._node.config.base.hold_after_s)

    def mount(self, frame: str, at_ns: int, stated: Array | None = None) -> Array | None:
        """From a sensor's frame to the base. Without TF, the camera's unless another is stated."""
        if self._tf:
            return self._look_up(self._base_frame, frame, at_ns)
        return camera_to_base(self._node.config.camera) if stated is None else stated

    def between(self, parent: str, child: str, at_ns: int, stated: Array) -> Array | None:
        """From one sensor's frame to another's. Without TF, as it is stated."""
        if parent == child:
            return np.eye(4)
        return self._look_up(parent, child, at_ns) if self._tf else stated

    @property
    def _base_frame(self) -> str:
        return self._node.setting("base_frame", "base_link")

    def _look_up(self, parent: str, child: str, at_ns: int) -> Array | None:
        import tf2_ros

        try:
            found = self._tf.buffer.lookup_transform(parent, child, Time(nanoseconds=at_ns))
        except tf2_ros.ExtrapolationException:
            return None
        except tf2_ros.TransformException as error:
            problem = f"TF does not lead from {parent} to {child}: {cause(error)}"
            raise InputError(problem) from error
        return matrix(numbers(found.transform.translation, found.transform.rotation))


def _listen(node: StageNode) -> Any:
    try:
        import tf2_ros  # Only now: the ROS wheels have none.
    except ImportError as error:
        raise InputError("pose_source is tf, which needs tf2_ros: source ROS 2") from error
    return tf2_ros.TransformListener(tf2_ros.Buffer(), node)
