"""Publishes localization's correction on TF, as REP 105's `map` to `odom`."""

import time
from collections import deque
from importlib import import_module
from typing import Any, Self

from geometry_msgs.msg import TransformStamped
from rclpy.time import Time

from seqwalker.geometry import Pose
from seqwalker_ros import convert, qos
from seqwalker_ros.node import StageNode
from seqwalker_ros.pose_source import map_frame
from seqwalker_ros.throttle import BATCH_S, subscribe_to_stream

LISTEN_S = 3.0
"""It sends only once nobody else has for this long."""
AHEAD_S = 1.0
"""As AMCL does, it dates a transform ahead, so that it holds until the next.

An idle node adds two batches: its odometry has waited one in the base, and it rests for another.
"""


class CorrectionBroadcaster:
    """Sends `map` to `odom`, unless another node gives `odom` a parent: it can have only one."""

    def __init__(self, node: StageNode, frame_id: str) -> None:
        self._node, self._frame_id = node, frame_id
        self._kind = import_module("tf2_msgs.msg").TFMessage  # The ROS wheels have none.
        self._heard_s, self._sent = time.monotonic(), deque[Any](maxlen=20)
        self._transforms = node.create_publisher(self._kind, "/tf", 100)
        subscribe_to_stream(node, self._kind, "/tf", self._hear, qos.FAST_SENSOR)
        node.create_subscription(self._kind, "/tf_static", self._hear_static, qos.RECENT)

    @classmethod
    def of(cls, node: StageNode, frame_id: str) -> Self | None:
        """None where there is no TF, or the poses are a localiser's."""
        return cls(node, frame_id) if map_frame(node) != frame_id else None

    def send(self, pose: Pose, odometry: Pose, at_ns: int) -> None:
        """The robot's pose in the map, and the driver's odometry, at one time."""
        if time.monotonic() - self._heard_s < LISTEN_S:
            return
        origin = convert.pose_to_msg(pose.compose(odometry.inverse()))
        sent = TransformStamped(child_frame_id=self._frame_id)
        sent.header.frame_id = map_frame(self._node)
        throttle = self._node.throttle
        ahead_s = AHEAD_S + (BATCH_S + throttle.batch_s if throttle.is_idle else 0)
        sent.header.stamp = Time(nanoseconds=at_ns + round(ahead_s * 1e9)).to_msg()
        shift, sent.transform.rotation = sent.transform.translation, origin.orientation
        shift.x, shift.y, shift.z = origin.position.x, origin.position.y, origin.position.z
        self._sent.append(sent)
        self._transforms.publish(self._kind(transforms=[sent]))

    def _hear(self, batch: list[Any], until_s: float = 0.0) -> None:
        for one in (one for message in batch for one in message.transforms):
            if one.child_frame_id == self._frame_id and one not in self._sent:
                self._heard_s = max(self._heard_s, time.monotonic(), until_s)
                parent = one.header.frame_id
                self._node.get_logger().warning(
                    f"another node publishes {parent} to {self._frame_id}, so this one does not. "
                    f"To go by it, set pose_source to tf and frame to {parent}",
                    once=True,
                )

    def _hear_static(self, message: Any) -> None:
        self._hear([message], float("inf"))
