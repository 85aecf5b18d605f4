"""The executor of SeqWalker's nodes.

rclpy builds its wait set anew for every message, which costs more than most callbacks do. Its
`EventsExecutor` does not, but can crash the process (rclpy issues 1641 and 1644).
"""

import time
from typing import Any

from rclpy.event_handler import EventHandler
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node

EVENTS_S = 5.0
"""QoS events only log a mismatch, but are most of a wait set. They join one this often."""


class LeanExecutor(SingleThreadedExecutor):  # type: ignore[misc]
    """Builds half as many wait sets as rclpy's own, and smaller ones. No callback comes later."""

    def __init__(self) -> None:
        super().__init__()
        self._has_worked = self._is_empty = self._takes_events = False
        self._events_due_s = 0.0

    def wait_for_ready_callbacks(self, *arguments: Any, **options: Any) -> Any:
        ready = super().wait_for_ready_callbacks(*arguments, **options)
        self._has_worked = True
        return ready

    def get_nodes(self) -> list[Node]:
        """rclpy asks once for each wait set.

        Every callback wakes the executor, so the wait after it ends at once, and is left empty.
        But never two in a row: a task that is waiting is resumed before each, and passes for work.
        """
        self._is_empty, self._has_worked = self._has_worked and not self._is_empty, False
        if self._is_empty:
            self.wake()  # An empty wait must never block, whatever a later rclpy does.
            return []
        self._takes_events = time.monotonic() >= self._events_due_s
        if self._takes_events:
            self._events_due_s = time.monotonic() + EVENTS_S
        return list(super().get_nodes())

    def can_execute(self, entity: object) -> bool:
        is_wanted = self._takes_events or not isinstance(entity, EventHandler)
        return is_wanted and bool(super().can_execute(entity))
