"""The planner node's synchronous sense-plan-act loop, over topics."""

import time
from collections.abc import Callable
from typing import Any

from rclpy.time import Time
from seqwalker_interfaces import msg
from std_msgs.msg import Header

from seqwalker.actions import Action, Motion, Outcome, Status
from seqwalker.mapping.snapshot import MapSnapshot
from seqwalker.perception.features import PhraseSelection, Reply
from seqwalker.planning.executor import STOPPED, TaskExecutor
from seqwalker_planner.job import Job
from seqwalker_planner.plan_publisher import PlanPublisher
from seqwalker_ros import convert, qos
from seqwalker_ros.message_buffer import stamp_ns
from seqwalker_ros.motions import motion_to_msg, result_from_msg
from seqwalker_ros.node import StageNode
from seqwalker_ros.step_order import CLOSING, OPENING
from seqwalker_ros.typed import from_msg, to_msg

RETRY_S = 3.0
"""After this long with no answer, a message has probably been lost."""
TIMEOUT = "step_timeout_s", 60.0
"""The parameter, and its default."""
SHOW_PLAN_S = 0.5
"""The plan is published this often at most, so that it costs a fast run little."""
FROZEN = Outcome(Status.NODE_FAILED, "the planner was frozen")
"""Its caller may have been told so already, and what has been reported as ended stays ended."""


class StepLoop:
    """The planner's step loop: it asks perception and mapping, decides, and commands the robot.

    It runs one job at a time, and calls `on_change` after each step and at the end.
    """

    executor: TaskExecutor

    def __init__(self, node: StageNode, on_change: Callable[[Job], None]) -> None:
        self.job: Job | None = None
        self.last_id = 0
        """The highest instruction id that any node has shown, even to an earlier planner."""
        self._node, self._on_change = node, on_change
        self._timeout_s = node.setting(*TIMEOUT)
        self._plans, self._shown_s, self._header = PlanPublisher(node), 0.0, Header()
        self._requests = node.create_publisher(msg.StepRequest, "step_request", qos.LATEST)
        self._commands = node.create_publisher(msg.MotionCommand, "motion_command", qos.LIVE)
        self._steps = node.create_publisher(msg.Step, "step", qos.RECENT)
        handlers = self._on_seen, self._on_mapped, self._on_moved
        on_seen, on_mapped, on_moved = map(self._hear, handlers)
        node.create_subscription(msg.PerceptionResult, "perception_result", on_seen, qos.LATEST)
        node.create_subscription(msg.MapSnapshot, "map_snapshot", on_mapped, qos.LATEST)
        node.create_subscription(msg.MotionResult, "motion_result", on_moved, qos.LATEST)
        node.create_timer(0.5, self._watch, clock=node.wall_clock)

    @property
    def has_robot(self) -> bool:
        return bool(self._commands.get_subscription_count())

    def start(self, job: Job) -> None:
        """A job opens with a stop, so that its first frame shows a robot at rest."""
        if not job.instruction.tasks:
            self.end(Outcome(Status.CANCELLED, "told to stop"))
            return self._close(job, STOPPED)
        self.end(Outcome(Status.CANCELLED, "a new instruction took its place"))
        self.job, self._timeout_s = job, self._node.setting(*TIMEOUT)
        self._began_s = time.monotonic()
        self.executor.begin(job.instruction)
        job.results = self.executor.results
        self._id = msg.StepId(instruction=job.id, step=OPENING)
        self._command(Motion(Action.STOP), None)
        return self._on_change(job)

    def end(self, outcome: Outcome) -> None:
        """Stop the robot, if there is a job, and leave no request for a restarted node to find."""
        job, self.job = self.job, None
        if job:
            closing = msg.StepId(instruction=job.id, step=CLOSING)
            self._send(Motion(Action.STOP), closing)
            self._requests.publish(msg.StepRequest(id=closing))
            self._plans.clear(self._header)
            self._close(job, self.executor.abort(outcome))

    def _close(self, job: Job, outcome: Outcome) -> None:
        job.outcome = outcome
        self._on_change(job)
        job.ended.set_result(None)

    def _hear(self, handle: Callable[[Any], None]) -> Callable[[Any], None]:
        def callback(message: Any) -> None:
            self.last_id = max(self.last_id, message.id.instruction)
            self._node.while_active(handle)(message)

        return callback

    def _command(self, motion: Motion, step: msg.Step | None) -> None:
        self._moving, self._step = True, step
        self._since_s = self._active_s = time.monotonic()
        self._send(motion, self._id, step)

    def _send(self, motion: Motion, step_id: msg.StepId, step: msg.Step | None = None) -> None:
        command = motion_to_msg(motion, step_id)
        command.header.stamp = self._node.get_clock().now().to_msg()
        if step:
            command.header.frame_id, command.decided_at = step.header.frame_id, step.pose
        self._commands.publish(command)

    def _on_moved(self, result: msg.MotionResult) -> None:
        if not (self.job and self._moving and result.id == self._id):
            return None
        if self._step:
            self._step.collided, self._step.cause = result.collided, result.cause
            self._record(self.job, self._step)
        if result.failure:
            return self.end(Outcome(Status(result.failure), result.cause))
        self.executor.hear(result_from_msg(result))
        self._id = msg.StepId(instruction=self.job.id, step=len(self.job.steps))
        self._moving, self._since_s = False, time.monotonic()
        self._request = msg.StepRequest(header=result.header, id=self._id)
        self._request.needs = to_msg(msg.Needs, self.executor.needs)
        self._request.resting_at, self._perceived = result.resting_at, False
        return self._ask()

    def _ask(self) -> None:
        self._seen: msg.PerceptionResult | None = None
        self._snapshot: msg.MapSnapshot | None = None
        self._active_s = time.monotonic()
        self._requests.publish(self._request)

    def _on_seen(self, seen: msg.PerceptionResult) -> None:
        if self.job and not self._moving and seen.id == self._id:
            self._seen, self._perceived, self._active_s = seen, True, time.monotonic()
            self._decide(self.job)

    def _on_mapped(self, snapshot: msg.MapSnapshot) -> None:
        if self.job and not self._moving and snapshot.id == self._id:
            self._snapshot = snapshot
            self._decide(self.job)

    def _decide(self, job: Job) -> None:
        seen, snapshot = self._seen, self._snapshot
        if seen is None or snapshot is None or stamp_ns(seen) != stamp_ns(snapshot):
            return
        selection = next((from_msg(PhraseSelection, one) for one in seen.selection), None)
        reply = next((from_msg(Reply, one) for one in seen.reply), None)
        decision = self.executor.step(from_msg(MapSnapshot, snapshot), selection, reply)
        decision, self._header = decision.within(len(job.steps), job.max_steps), snapshot.header
        step = msg.Step(
            header=self._header,
            id=self._id,
            pose=snapshot.pose,
            action=decision.motion.action.value,
            phrase=convert.index_to_msg(decision.phrase),
            task=convert.index_to_msg(decision.task),
            mode=decision.mode.value,
            seconds=time.monotonic() - self._since_s,
        )
        if self._node.heartbeat.lapsed_since(self._began_s):
            self.end(FROZEN)
        elif decision.outcome:
            self._record(job, step)
            self.end(decision.outcome)
        else:
            self._command(decision.motion, step)
            if time.monotonic() - self._shown_s > SHOW_PLAN_S:
                self._shown_s = time.monotonic()
                self._plans.show(self.executor.context, self._header)

    def _record(self, job: Job, step: msg.Step) -> None:
        job.steps.append(step)
        self._steps.publish(step)
        self._on_change(job)

    def _watch(self) -> None:
        if not self.job:
            return
        now_s = time.monotonic()
        if self._node.heartbeat.lapsed_since(self._began_s):
            self.end(FROZEN)
        elif now_s - self._since_s > self._timeout_s:
            self.end(self._timed_out())
        elif now_s - self._active_s > RETRY_S:
            self._retry()

    def _retry(self) -> None:
        """Only what does no harm twice: a motion whose answer was lost may have been made."""
        if not self._moving:
            if self._seen:  # Mapping may never have got that frame.
                self._request.header.stamp = Time(nanoseconds=stamp_ns(self._seen) + 1).to_msg()
            self._ask()
        elif self._id.step == OPENING:
            self._active_s = time.monotonic()
            self._send(Motion(Action.STOP), self._id)

    def _timed_out(self) -> Outcome:
        waited = f"for {self._timeout_s:g} s"
        if self._moving:
            return Outcome(Status.NODE_FAILED, f"the robot did not answer a motion {waited}")
        name, needs = ("mapping", "depth or pose") if self._perceived else ("perception", "image")
        silence = f"{name} gave no answer {waited}; it may have no {needs}"
        return Outcome(Status.SENSOR_TIMEOUT, silence)
