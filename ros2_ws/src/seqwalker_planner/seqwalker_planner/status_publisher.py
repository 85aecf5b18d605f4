"""Publishes the planner's status, and each job's outcome."""

import time

from rclpy.action.server import ServerGoalHandle
from seqwalker_interfaces import msg
from seqwalker_interfaces.action import FollowInstruction

from seqwalker_planner.run import Run
from seqwalker_planner.run_log import RunLog
from seqwalker_ros import qos
from seqwalker_ros.node import StageNode

REFRESH_S = 1.0
"""A status holds the whole instruction, so it is sent on a change and this often, not each step."""


class StatusPublisher:
    """Tells of runs on `status` and `outcome`, in the log, and as their action goals' feedback."""

    def __init__(self, node: StageNode) -> None:
        self.goals: dict[int, ServerGoalHandle] = {}
        """By their jobs' numbers."""
        self._log = RunLog(node)
        self._running: Run | None = None
        self._shown: tuple[object, ...] = ()
        self._shown_s = 0.0
        self._standing: tuple[str, str] | None = None
        self._statuses = node.create_publisher(msg.Status, "status", qos.RECENT)
        self._outcomes = node.create_publisher(msg.Status, "outcome", qos.RECENT)
        self.fix, self._last = msg.Fix(), msg.Status()
        node.create_subscription(msg.Fix, "localization", self._on_fix, qos.LATEST)
        self.show_standing(msg.Status.STARTING, "waiting for planner")

    def show(self, run: Run) -> None:
        """Call it whenever a run has changed. While one runs, `status` keeps to that one."""
        self._log.note(run)
        if run.outcome:
            self._outcomes.publish(self._with_fix(run.status(photos=True)))
            if self._running not in (None, run):
                return
        self._running = None if run.outcome else run
        if run.progress != self._shown or time.monotonic() - self._shown_s > REFRESH_S:
            self._shown, self._shown_s = run.progress, time.monotonic()
            self._publish(run.status())
            if self._standing != (msg.Status.IDLE, ""):  # Only that needs no telling afterwards.
                self._standing = None

    def show_paused(self, run: Run) -> None:
        self._running, self._shown, status = None, (), run.status()
        status.state = msg.Status.PAUSED
        self._publish(status)

    def show_standing(self, state: str, message: str) -> None:
        """The state of a planner that runs no job, if it has changed."""
        if (state, message) != self._standing:
            self._standing = state, message
            self._publish(msg.Status(state=state, message=message))

    def _on_fix(self, fix: msg.Fix) -> None:
        """Another confidence alone is no news."""
        before, self.fix = self.fix, fix
        if (fix.state, fix.floor) != (before.state, before.floor):
            self._statuses.publish(self._with_fix(self._last))

    def _with_fix(self, status: msg.Status) -> msg.Status:
        fix = self.fix
        status.localization, status.pose_confidence, status.floor = (
            fix.state,
            fix.confidence,
            fix.floor,
        )
        return status

    def _publish(self, status: msg.Status) -> None:
        self._last = self._with_fix(status)
        self._statuses.publish(status)
        if goal := self.goals.get(status.job):
            goal.publish_feedback(FollowInstruction.Feedback(status=status))
