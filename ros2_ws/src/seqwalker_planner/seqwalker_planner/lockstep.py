"""The step loop over topics: request a frame, decide on the matching answers, move, and again."""

import time
from collections.abc import Callable

from rclpy.time import Time
from seqwalker_interfaces import msg

from seqwalker.actions import Action, Motion, Outcome, Status
from seqwalker.sensors.transforms import nanoseconds
from seqwalker_planner.job import Job
from seqwalker_planner.stages import Stage
from seqwalker_ros import convert, qos
from seqwalker_ros.node import StageNode
from seqwalker_ros.order import CLOSING, OPENING

RETRY_S = 3.0
"""After this long with no answer, a message has probably been lost."""
TIMEOUT = "step_timeout_s", 60.0
"""The parameter, and its default."""


class Lockstep:
    """Runs one job at a time, and calls `on_change` after each step and at the end."""

    stage: Stage

    def __init__(self, node: StageNode, on_change: Callable[[Job], None]) -> None:
        self.job: Job | None = None
        self._node, self._on_change = node, on_change
        self._timeout_s = node.setting(*TIMEOUT)
        self._instructions = node.create_publisher(msg.Instruction, "instruction", qos.LATEST)
        self._requests = node.create_publisher(msg.StepRequest, "step_request", qos.LATEST)
        self._commands = node.create_publisher(msg.MotionCommand, "motion_command", qos.LIVE)
        self._steps = node.create_publisher(msg.Step, "step", qos.RECENT)
        on_percept, on_mapped = map(node.while_active, (self._on_percept, self._on_mapped))
        node.create_subscription(msg.Percept, "percept", on_percept, qos.LATEST)
        node.create_subscription(msg.Surroundings, "surroundings", on_mapped, qos.LATEST)
        node.create_subscription(msg.MotionResult, "motion_result", self._on_moved, qos.LATEST)
        node.create_timer(0.5, self._watch, clock=node.wall_clock)

    @property
    def has_robot(self) -> bool:
        return bool(self._commands.get_subscription_count())

    def start(self, job: Job) -> None:
        """A job opens with a stop, so that its first frame shows a robot at rest."""
        self.end(Outcome(Status.CANCELLED, "a new instruction took its place"))
        self.job, self._timeout_s = job, self._node.setting(*TIMEOUT)
        self.stage.begin(job.reading)
        self._announce(job)
        self._id = msg.StepId(instruction=job.id, step=OPENING)
        self._command(Motion(Action.STOP), None)
        self._on_change(job)

    def end(self, outcome: Outcome) -> None:
        """Stop the robot, if there is a job, and leave no request for a restarted node to find."""
        job, self.job = self.job, None
        if job:
            closing = msg.StepId(instruction=job.id, step=CLOSING)
            self._commands.publish(convert.motion_to_msg(Motion(Action.STOP), closing))
            self._requests.publish(msg.StepRequest(id=closing))
            job.outcome = outcome
            self._on_change(job)
            job.ended.set_result(None)

    def _announce(self, job: Job) -> None:
        self._instructions.publish(
            msg.Instruction(id=job.id, phrases=job.reading.phrases, tasks=job.reading.task_lines)
        )

    def _command(self, motion: Motion, step: msg.Step | None) -> None:
        self._moving, self._step = True, step
        self._since_s = self._active_s = time.monotonic()
        command = convert.motion_to_msg(motion, self._id)
        if step:
            command.decided_at = step.pose
        self._commands.publish(command)

    def _on_moved(self, result: msg.MotionResult) -> None:
        if not (self.job and self._moving and result.id == self._id):
            return None
        if self._step:
            self._step.collided, self._step.cause = result.collided, result.cause
            self._record(self.job, self._step)
        if result.failure:
            return self.end(Outcome(Status(result.failure), result.cause))
        self._id = msg.StepId(instruction=self.job.id, step=len(self.job.steps))
        self._moving, self._since_s = False, time.monotonic()
        self._request = msg.StepRequest(
            id=self._id,
            earliest_frame=result.ended,
            request=self.stage.request,
            resting_at=result.resting_at,
        )
        self._perceived = False
        return self._ask()

    def _ask(self) -> None:
        self._percept: msg.Percept | None = None
        self._surroundings: msg.Surroundings | None = None
        self._active_s = time.monotonic()
        self._requests.publish(self._request)

    def _on_percept(self, percept: msg.Percept) -> None:
        if self.job and not self._moving and percept.id == self._id:
            self._percept, self._perceived, self._active_s = percept, True, time.monotonic()
            self._decide(self.job)

    def _on_mapped(self, surroundings: msg.Surroundings) -> None:
        if self.job and not self._moving and surroundings.id == self._id:
            self._surroundings = surroundings
            self._decide(self.job)

    def _decide(self, job: Job) -> None:
        percept, surroundings = self._percept, self._surroundings
        if percept is None or surroundings is None or percept.frame != surroundings.frame:
            return
        decision = self.stage.step(percept, surroundings).within(len(job.steps), job.max_steps)
        step = msg.Step(
            id=self._id,
            pose=surroundings.pose,
            action=decision.motion.action.value,
            phrase=convert.index_to_msg(decision.phrase),
            task=convert.index_to_msg(decision.task),
            mode=decision.mode.value,
            seconds=time.monotonic() - self._since_s,
        )
        if decision.outcome:
            self._record(job, step)
            self.end(decision.outcome)
        else:
            self._command(decision.motion, step)

    def _record(self, job: Job, step: msg.Step) -> None:
        job.steps.append(step)
        self._steps.publish(step)
        self._on_change(job)

    def _watch(self) -> None:
        if not self.job:
            return
        now_s = time.monotonic()
        if now_s - self._since_s > self._timeout_s:
            self.end(self._timed_out())
        elif now_s - self._active_s > RETRY_S:
            self._retry(self.job)

    def _retry(self, job: Job) -> None:
        """Only what does no harm twice: a motion whose answer was lost may have been made."""
        if not self._moving:
            if self._percept:  # Mapping may never have got that frame.
                later = Time(nanoseconds=nanoseconds(self._percept.frame) + 1)
                self._request.earliest_frame = later.to_msg()
            elif not job.steps:
                self._announce(job)
            self._ask()
        elif self._id.step == OPENING:
            self._active_s = time.monotonic()
            self._commands.publish(convert.motion_to_msg(Motion(Action.STOP), self._id))

    def _timed_out(self) -> Outcome:
        waited = f"for {self._timeout_s:g} s"
        if self._moving:
            return Outcome(Status.NODE_FAILED, f"the robot did not answer a motion {waited}")
        name, needs = ("mapping", "depth or pose") if self._perceived else ("perception", "image")
        silence = f"{name} gave no answer {waited}; it may have no {needs}"
        return Outcome(Status.SENSOR_TIMEOUT, silence)
