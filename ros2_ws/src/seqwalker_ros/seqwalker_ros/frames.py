"""Gather a frame's messages, which come on several topics with one stamp."""

from collections.abc import Callable
from functools import partial
from typing import Any

from rclpy.node import Node

from seqwalker_ros import qos
from seqwalker_ros.convert import nanoseconds

KEPT_FRAMES = 64


class FrameBuffer:
    """The recent frames of some topics, which are given with their message types."""

    def __init__(self, node: Node, topics: dict[str, type], on_frame: Callable[[], None]) -> None:
        self._count, self._on_frame = len(topics), on_frame
        self._frames: dict[int, dict[str, Any]] = {}
        for topic, kind in topics.items():
            node.create_subscription(kind, topic, partial(self._add, topic), qos.SENSOR)

    def at(self, stamp_ns: int) -> dict[str, Any] | None:
        """Each topic's message, if they have all come."""
        frame = self._frames.get(stamp_ns, {})
        return frame if len(frame) == self._count else None

    def newest(self, earliest_ns: int) -> dict[str, Any] | None:
        stamps = sorted((stamp for stamp in self._frames if stamp >= earliest_ns), reverse=True)
        return next(filter(None, map(self.at, stamps)), None)

    def _add(self, topic: str, message: Any) -> None:
        stamp_ns = nanoseconds(message.header.stamp)
        self._frames.setdefault(stamp_ns, {})[topic] = message
        if len(self._frames) > KEPT_FRAMES:
            del self._frames[next(iter(self._frames))]
        if self.at(stamp_ns):
            self._on_frame()
