"""Gather a frame's messages, which come on several topics with one stamp."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from rclpy.node import Node

from seqwalker.sensors.transforms import nanoseconds
from seqwalker_ros import qos

KEPT_FRAMES = 64


class FrameBuffer:
    """The recent frames of some topics, which are given with their message types."""

    def __init__(self, node: Node, topics: dict[str, type], on_message: Callable[[], None]) -> None:
        self._on_message = on_message
        self._frames: dict[int, dict[str, Any]] = {}
        for topic, kind in topics.items():
            node.create_subscription(kind, topic, partial(self._add, topic), qos.SENSOR)

    def at(self, stamp_ns: int, needed: Iterable[str]) -> dict[str, Any] | None:
        """Each topic's message, if the needed ones have all come."""
        frame = self._frames.get(stamp_ns, {})
        return frame if frame.keys() >= set(needed) else None

    def newest(self, earliest_ns: int, needed: Iterable[str]) -> dict[str, Any] | None:
        stamps = sorted((stamp for stamp in self._frames if stamp >= earliest_ns), reverse=True)
        return next(filter(None, (self.at(stamp, needed) for stamp in stamps)), None)

    def _add(self, topic: str, message: Any) -> None:
        stamp_ns = nanoseconds(message.header.stamp)
        self._frames.setdefault(stamp_ns, {})[topic] = message
        if len(self._frames) > KEPT_FRAMES:
            del self._frames[next(iter(self._frames))]
        self._on_message()
