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
from seqwalker.planning.executor import TaskExecutor
from seqwalker.planning.missions.job import Job
from seqwalker.planning.missions.missions import Missions
from seqwalker_planner.local_clock import LocalClock
from seqwalker_planner.plan_publisher import PlanPublisher
from seqwalker_planner.run import Run
from seqwalker_planner.status_publisher import StatusPublisher
from seqwalker_ros import convert, qos
from seqwalker_ros.message_buffer import stamp_ns
from seqwalker_ros.motions import motion_to_msg, result_from_msg
from seqwalker_ros.node import StageNode
from seqwalker_ros.step_order import CLOSING, OPENING
from seqwalker_ros.typed import from_msg, to_msg

WATCH_S = 0.1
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

    It is the `Driver` of the missions, and tells them of each task's result and each job's end.
    """

    executor: TaskExecutor

    def __init__(
        self,
        node: StageNode,
        clock: LocalClock,
        statuses: StatusPublisher,
        missions: Callable[[], Missions],
    ) -> None:
        self.run: Run | None = None
        """Of the running job."""
        self._runs: dict[int, Run] = {}
        self._last_id = 0
        """The highest instruction id that any node has shown, even to an earlier planner."""
        self._node, self._clock, self._statuses, self._missions = node, clock, statuses, missions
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
        node.create_timer(WATCH_S, self._watch, clock=node.wall_clock)

    @property
    def has_robot(self) -> bool:
        return bool(self._commands.get_subscription_count())

    def run_of(self, job: Job) -> Run:
        return self._runs.setdefault(job.id, Run(job))

    def start(self, job: Job) -> None:
        """A job opens with a stop, so that its first frame shows a robot at rest."""
        self._node.throttle.wake()
        if (run := self.run_of(job)).cursor:
            self.executor.resume(run.cursor)
        else:
            self.executor.begin(job.instruction)
        self.run, run.cursor, self._noted = run, self.executor.cursor, (0, 0)
        self._timeout_s, self._began_s = self._node.setting(*TIMEOUT), time.monotonic()
        # Nodes ignore an id that does not rise, and a job that has waited has an old one.
        self._last_id = max(job.id, self._last_id + 1)
        self._id = msg.StepId(instruction=self._last_id, step=OPENING)
        self._command(Motion(Action.STOP), None)
        self._statuses.show(run)

    def pause(self, job: Job) -> None:
        run = self.run_of(job)
        self._halt()
        if self._moving and self._step:  # It may have been made, so it counts.
            self._record(run, self._step)
        self.executor.pause(0.0 if self._moving else self._clock.steady_s() - self._moved_s)
        self._statuses.show_paused(run)

    def end(self, job: Job, outcome: Outcome) -> Outcome:
        if (run := self._runs.pop(job.id, Run(job))) is self.run:
            self._halt()
        run.outcome = run.cursor.close(outcome) if run.cursor else outcome
        self._statuses.show(run)
        run.ended.set_result(None)
        if run.steps:
            path = [(step.pose.position.x, step.pose.position.y) for step in run.steps]
            self._missions().history.put_path(job.number, path)
        return run.outcome

    def _halt(self) -> None:
        """Stop the robot, and leave no request for a restarted node to find."""
        self.run, closing = None, msg.StepId(instruction=self._id.instruction, step=CLOSING)
        self._send(Motion(Action.STOP), closing)
        self._requests.publish(msg.StepRequest(id=closing))
        self._plans.clear(self._header)

    def _hear(self, handle: Callable[[Any], None]) -> Callable[[Any], None]:
        def callback(message: Any) -> None:
            self._last_id = max(self._last_id, message.id.instruction)
            self._node.while_active(handle)(message)

        return callback

    def _command(self, motion: Motion, step: msg.Step | None) -> None:
        self._moving, self._resting, self._step = True, False, step
        self._since_s = self._active_s = time.monotonic()
        self._send(motion, self._id, step)

    def _send(self, motion: Motion, step_id: msg.StepId, step: msg.Step | None = None) -> None:
        command = motion_to_msg(motion, step_id)
        command.header.stamp = self._node.get_clock().now().to_msg()
        if step:
            command.header.frame_id, command.decided_at = step.header.frame_id, step.pose
        self._commands.publish(command)

    def _on_moved(self, result: msg.MotionResult) -> None:
        if not (self.run and self._moving and result.id == self._id):
            return None
        if self._step:
            self._step.collided, self._step.cause = result.collided, result.cause
            self._record(self.run, self._step)
        if result.failure:
            return self._missions().finish(Outcome(Status(result.failure), result.cause))
        self.executor.hear(result_from_msg(result))
        self._id = msg.StepId(instruction=self._id.instruction, step=self.run.step_count)
        self._moving, self._resting, self._moved_s = False, True, self._clock.steady_s()
        self._request = msg.StepRequest(header=result.header, id=self._id)
        self._request.needs = to_msg(msg.Needs, self.executor.needs)
        self._request.resting_at, self._perceived = result.resting_at, False
        return self._ask_if_rested()

    def _ask_if_rested(self) -> None:
        """While the robot waits, no node is asked for anything."""
        rest_s = self._step.rest_s if self._step else 0.0
        if not rest_s or self._clock.steady_s() - self._moved_s >= rest_s:
            self._resting, self._since_s = False, time.monotonic()
            self._ask()

    def _ask(self) -> None:
        self._seen: msg.PerceptionResult | None = None
        self._snapshot: msg.MapSnapshot | None = None
        self._active_s = time.monotonic()
        self._requests.publish(self._request)

    def _on_seen(self, seen: msg.PerceptionResult) -> None:
        if self.run and not self._moving and seen.id == self._id:
            self._seen, self._perceived, self._active_s = seen, True, time.monotonic()
            self._decide(self.run)

    def _on_mapped(self, snapshot: msg.MapSnapshot) -> None:
        if self.run and not self._moving and snapshot.id == self._id:
            self._snapshot = snapshot
            self._decide(self.run)

    def _decide(self, run: Run) -> None:
        seen, snapshot = self._seen, self._snapshot
        if seen is None or snapshot is None or stamp_ns(seen) != stamp_ns(snapshot):
            return
        selection = next((from_msg(PhraseSelection, one) for one in seen.selection), None)
        reply = next((from_msg(Reply, one) for one in seen.reply), None)
        decision = self.executor.step(from_msg(MapSnapshot, snapshot), selection, reply)
        decision, self._header = decision.within(run.step_count, run.job.max_steps), snapshot.header
        step = msg.Step(
            header=self._header,
            id=self._id,
            pose=snapshot.pose,
            action=decision.motion.action.value,
            phrase=convert.index_to_msg(decision.phrase),
            task=convert.index_to_msg(decision.task),
            mode=decision.mode.value,
            seconds=time.monotonic() - self._since_s,
            rest_s=float(decision.motion.rest_s),
            instruction_id=run.job.id,
        )
        if self._node.heartbeat.lapsed_since(self._began_s):
            self._missions().finish(FROZEN)
        elif decision.outcome:
            self._record(run, step)
            self._missions().finish(decision.outcome)
        else:
            self._command(decision.motion, step)
            if time.monotonic() - self._shown_s > SHOW_PLAN_S:
                self._shown_s = time.monotonic()
                self._plans.show(self.executor.context, self._header)

    def _record(self, run: Run, step: msg.Step) -> None:
        run.steps.append(step)
        run.step_count += 1
        self._steps.publish(step)
        self._statuses.show(run)
        if (noted := (run.rounds, len(run.results))) != self._noted:
            self._noted = noted
            self._missions().note(run.results)

    def _watch(self) -> None:
        if not self.run:
            return
        self._node.throttle.wake()
        now_s = time.monotonic()
        if self._node.heartbeat.lapsed_since(self._began_s):
            self._missions().finish(FROZEN)
        elif self._resting:
            self._ask_if_rested()
        elif now_s - self._since_s > self._timeout_s:
            self._missions().finish(self._timed_out())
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
