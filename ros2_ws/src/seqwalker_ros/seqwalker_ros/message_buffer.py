"""Buffers for sensors' messages, since each sensor has its own rate and its own stamps."""

from collections import deque
from collections.abc import Callable
from typing import Any

from rclpy.node import Node
from rclpy.qos import QoSProfile
from sensor_msgs.msg import CompressedImage, Image

from seqwalker.sensors.topics import is_compressed
from seqwalker.sensors.transforms import nanoseconds
from seqwalker_ros import qos
from seqwalker_ros.throttle import subscribe_to_stream


def stamp_ns(message: Any) -> int:
    return nanoseconds(message.header.stamp)


def image_kind(node: Node, topic: str) -> type:
    """The message type of an image topic, by its name after remapping."""
    compressed = is_compressed(node.resolve_topic_name(topic))
    return CompressedImage if compressed else Image  # type: ignore[no-any-return]


class MessageBuffer:
    """Subscribes to a sensor's topic, and keeps its most recent messages."""

    def __init__(
        self,
        node: Node,
        topic: str,
        kind: type,
        kept: int,
        on_message: Callable[[], None] = lambda: None,
        profile: QoSProfile = qos.SENSOR,
    ) -> None:
        self.messages: deque[Any] = deque(maxlen=kept)
        """In the order of arrival."""
        self._on_message = on_message
        subscribe_to_stream(node, kind, topic, self._add, profile if kept > 1 else qos.NEWEST)

    @property
    def newest(self) -> Any:
        """None if there is none, as below."""
        return self.messages[-1] if self.messages else None

    def first_within(self, earliest_ns: int, span_ns: int = 0) -> Any:
        fitting = (one for one in self.messages if 0 <= stamp_ns(one) - earliest_ns <= span_ns)
        return min(fitting, key=stamp_ns, default=None)

    def _add(self, batch: list[Any]) -> None:
        self.messages.extend(batch)
        self._on_message()
