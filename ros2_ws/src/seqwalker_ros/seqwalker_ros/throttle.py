"""Lets an idle node serve its timers and streams in batches."""

import math
import time
from collections.abc import Callable
from typing import Any

from rclpy.callback_groups import MutuallyExclusiveCallbackGroup
from rclpy.clock import Clock, ClockType
from rclpy.node import Node
from rclpy.qos import QoSProfile
from rclpy.time_source import CLOCK_TOPIC
from rclpy.timer import Timer

BATCH_S, STIRRED_BATCH_S = 1.0, 0.3
AWAKE_S = 5.0
"""A node is idle this long after it was last woken, and stirred for as long."""


class IdleThrottle(MutuallyExclusiveCallbackGroup):  # type: ignore[misc]
    """A node's default callback group. While it is idle, what recurs runs once a batch.

    That is its streams and a simulation's clock, and then its timers, which so work on fresh data.
    Its services and other topics, such as the emergency stop, never wait, and a batch follows each.
    """

    def __init__(self) -> None:
        super().__init__()
        self._woken_s, self._stirred_s, self._longest_s = math.inf, -math.inf, BATCH_S
        self.streams: set[object] = set()
        self._resting_streams: set[object] = set()
        self._resting_timers: set[object] = set()

    def start(self, node: Node, batch_s: float = BATCH_S) -> None:
        """Until this is called, the node is never idle."""
        self._woken_s, self._longest_s = time.monotonic(), batch_s
        group, clock = MutuallyExclusiveCallbackGroup(), Clock(clock_type=ClockType.STEADY_TIME)
        self._timer = node.create_timer(batch_s, self._on_timer, group, clock)
        # Of what is ready, rclpy serves guard conditions after subscriptions.
        self._after_streams = node.create_guard_condition(self._resting_timers.clear, group)

    def wake(self) -> None:
        self._woken_s = max(self._woken_s, time.monotonic())
        self._begin_batch()

    def stir(self) -> None:
        """An idle node's batches come more often for a while, as when a joystick drives."""
        if self.is_idle:
            self._stirred_s = time.monotonic()
            self._set_period()

    @property
    def is_idle(self) -> bool:
        return time.monotonic() - self._woken_s > AWAKE_S

    @property
    def batch_s(self) -> float:
        """The time between an idle node's batches."""
        is_stirred = time.monotonic() - self._stirred_s < AWAKE_S
        return min(self._longest_s, STIRRED_BATCH_S) if is_stirred else self._longest_s

    def can_execute(self, entity: object) -> bool:
        is_resting = entity in self._resting_streams or entity in self._resting_timers
        return not is_resting and super().can_execute(entity)

    def ending_execution(self, entity: Any) -> None:
        is_stream = entity in self.streams or getattr(entity, "topic", None) == CLOCK_TOPIC
        if not (is_stream or isinstance(entity, Timer)):
            self._begin_batch()
        elif self.is_idle:
            (self._resting_streams if is_stream else self._resting_timers).add(entity)
        super().ending_execution(entity)

    def _on_timer(self) -> None:
        self._begin_batch()
        self._set_period()

    def _begin_batch(self) -> None:
        self._resting_streams.clear()
        if self._resting_timers:
            self._after_streams.trigger()

    def _set_period(self) -> None:
        if self._timer.timer_period_ns != (period_ns := round(self.batch_s * 1e9)):
            self._timer.timer_period_ns = period_ns
            self._timer.reset()


def subscribe_to_stream(
    node: Node,
    kind: type,
    topic: str,
    on_batch: Callable[[list[Any]], None],
    profile: QoSProfile,
    *,
    raw: bool = False,
) -> None:
    """The callback gets all the messages that have waited, oldest first. If `raw`, as bytes."""

    def take(first: Any) -> None:
        batch = [first]
        while len(batch) < profile.depth and (taken := own.handle.take_message(kind, raw)):
            batch.append(taken[0])
        on_batch(batch)

    own = node.create_subscription(kind, topic, take, profile, raw=raw)
    if isinstance(own.callback_group, IdleThrottle):
        own.callback_group.streams.add(own)
