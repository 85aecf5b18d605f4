"""Lets an idle node serve its timers and streams in a few batches a second.

rclpy builds its wait set anew for every message, which costs more than most callbacks do. Its
`EventsExecutor` does not, but can crash the process (rclpy issues 1641 and 1644).
"""

import math
import time
from collections.abc import Callable
from typing import Any

from rclpy.callback_groups import MutuallyExclusiveCallbackGroup
from rclpy.clock import Clock, ClockType
from rclpy.event_handler import EventHandler
from rclpy.node import Node
from rclpy.qos import QoSProfile
from rclpy.time_source import CLOCK_TOPIC
from rclpy.timer import Timer

BATCH_S = 0.3
AWAKE_S = 5.0
"""A node is idle this long after it was last woken."""


class IdleThrottle(MutuallyExclusiveCallbackGroup):  # type: ignore[misc]
    """A node's default callback group. While it is idle, what recurs runs once a batch.

    That is its timers, its streams and a simulation's clock. Its services and other topics, such as
    the emergency stop, never wait, and a batch follows each.
    """

    def __init__(self) -> None:
        super().__init__()
        self._woken_s = math.inf
        self.streams: set[object] = set()
        self._served: set[object] = set()

    def start(self, node: Node, batch_s: float = BATCH_S) -> None:
        """Until this is called, the node is never idle."""
        self._woken_s, clock = time.monotonic(), Clock(clock_type=ClockType.STEADY_TIME)
        node.create_timer(batch_s, self._served.clear, MutuallyExclusiveCallbackGroup(), clock)

    def wake(self) -> None:
        self._woken_s = max(self._woken_s, time.monotonic())
        self._served.clear()

    @property
    def is_idle(self) -> bool:
        return time.monotonic() - self._woken_s > AWAKE_S

    def can_execute(self, entity: object) -> bool:
        """With Fast DDS, a message that waits would wake its subscription's QoS events at once."""
        is_resting = self.is_idle if isinstance(entity, EventHandler) else entity in self._served
        return not is_resting and super().can_execute(entity)

    def ending_execution(self, entity: Any) -> None:
        is_stream = entity in self.streams or getattr(entity, "topic", None) == CLOCK_TOPIC
        if not (is_stream or isinstance(entity, Timer)):
            self._served.clear()
        elif self.is_idle:
            self._served.add(entity)
        super().ending_execution(entity)


def subscribe_to_stream(
    node: Node, kind: type, topic: str, on_batch: Callable[[list[Any]], None], profile: QoSProfile
) -> None:
    """The callback gets all the messages that have waited, oldest first."""

    def take(first: Any) -> None:
        batch = [first]
        while len(batch) < profile.depth and (taken := own.handle.take_message(kind, False)):
            batch.append(taken[0])
        on_batch(batch)

    own = node.create_subscription(kind, topic, take, profile)
    if isinstance(own.callback_group, IdleThrottle):
        own.callback_group.streams.add(own)
