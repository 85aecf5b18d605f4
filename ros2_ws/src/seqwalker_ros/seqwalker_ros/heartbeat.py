"""Heartbeats that tell whether a node's process is alive, on any middleware.

Discovery takes 20 s to miss a process that was killed, and rmw_zenoh has no liveliness QoS.
"""

import math
import os
import subprocess
import sys
import time
from contextlib import suppress
from threading import Thread

from rclpy.context import Context
from rclpy.exceptions import InvalidHandle
from rclpy.node import Node
from std_msgs.msg import Empty

from seqwalker_ros import freeze_watchdog, qos
from seqwalker_ros.throttle import subscribe_to_stream

PERIOD_S = 0.2
LATE_S = 1.0
"""With no heartbeat for this long, a node is no longer known to be alive."""
LOST_S = 4.0
"""A busy machine may send a heartbeat late, but not this late."""
CATCH_UP_S = 5.0
"""What a frozen node missed is sent again within this. Fast DDS asks after it every 3 s."""
HUNG_S = 15.0
"""A planner that runs no callback for this long hangs, though its process may live."""


class Heartbeat:
    """Publishes `~/pulse` from a thread, and tells its node when others may have given it up.

    The thread lets a node that is in a long callback still be heard.
    """

    def __init__(self, node: Node) -> None:
        self._beat_s, self._spun_s, self._lapsed_s = time.monotonic(), math.inf, -math.inf
        self._watchdog: subprocess.Popen[bytes] | None = None
        self._publisher = node.create_publisher(Empty, "~/pulse", qos.NEWEST)
        Thread(target=self._beat, args=[node.context], daemon=True).start()

    def begin_watching(self) -> None:
        """Call it once the node has loaded. From then on, it is killed if it freezes for good."""
        self._lapsed_s = -math.inf
        command = [sys.executable, "-I", "-S", freeze_watchdog.__file__, str(os.getpid())]
        self._watchdog = subprocess.Popen(
            command, stdin=subprocess.PIPE, bufsize=0, start_new_session=True
        )

    def note_spin(self) -> None:
        """Call it between callbacks."""
        self._note_lapse()
        self._spun_s = time.monotonic()

    def lapsed_since(self, since_s: float) -> bool:
        """Whether the node has been frozen, or held up by one callback, since a monotonic time."""
        self._note_lapse()
        return self._lapsed_s > since_s

    @property
    def is_catching_up(self) -> bool:
        """Whether the messages that come now may have waited through such a lapse."""
        return self.lapsed_since(time.monotonic() - CATCH_UP_S)

    def _note_lapse(self) -> None:
        now_s = time.monotonic()
        if now_s - self._beat_s > LOST_S - 2 * PERIOD_S or now_s - self._spun_s > HUNG_S - LATE_S:
            self._lapsed_s = now_s

    def _beat(self, context: Context) -> None:
        with suppress(InvalidHandle, RuntimeError):  # The node, or ROS, has been shut down.
            while context.ok():
                self._note_lapse()
                self._beat_s = time.monotonic()
                self._publisher.publish(Empty())
                if self._watchdog and self._watchdog.stdin:
                    with suppress(BrokenPipeError):
                        self._watchdog.stdin.write(b".")
                time.sleep(PERIOD_S)


class HeartbeatMonitor:
    """Watches the heartbeat of the node called `name`, while `node` spins."""

    def __init__(self, node: Node, name: str) -> None:
        self._last_s = self._before_last_s = -math.inf
        self._silence_s, self._counted_s = 0.0, time.monotonic()
        subscribe_to_stream(node, Empty, f"{name}/pulse", self._on_heartbeat, qos.NEWEST)

    @property
    def alive(self) -> bool:
        """It takes two heartbeats, since one may have waited in the queue since before a crash."""
        return time.monotonic() - self._before_last_s < LATE_S

    def is_lost(self, since_s: float = -math.inf) -> bool:
        """Whether the node has been silent for `LOST_S`, leaving out any time before `since_s`.

        Ask at least once a second. In a longer gap the caller was busy, and could not have heard.
        """
        now_s = time.monotonic()
        self._silence_s += min(now_s - self._counted_s, LATE_S)
        self._counted_s = now_s
        return min(self._silence_s, now_s - since_s) > LOST_S

    def _on_heartbeat(self, _: list[Empty]) -> None:
        self._before_last_s, self._last_s = self._last_s, time.monotonic()
        self._silence_s, self._counted_s = 0.0, self._last_s
