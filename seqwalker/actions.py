"""Motions that the planner asks of the robot, and the results of tasks and instructions."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Annotated

from pydantic import Field

from seqwalker.geometry import Array, Pose


class Action(StrEnum):
    """VLN-CE's four discrete actions, the return to an earlier pose, a path, and Nav2's goals."""

    STOP = "stop"
    FORWARD = "forward"
    TURN_LEFT = "turn_left"
    TURN_RIGHT = "turn_right"
    TURN_BACK = "turn_back"
    FOLLOW = "follow"
    NAVIGATE = "navigate"
    SPIN = "spin"


POLICY_ACTIONS = (Action.STOP, Action.FORWARD, Action.TURN_LEFT, Action.TURN_RIGHT)
"""The policy's outputs, in order. Only verification turns back."""


@dataclass(frozen=True, eq=False)
class Path:
    """A path for a base to follow, in `odom`."""

    points: Array
    """N x (x, y, top speed). At a speed of 0 the base halts, and turns on the spot."""
    yaw_rad: float | None = None
    """The heading to turn to at its end."""


@dataclass(frozen=True)
class Motion:
    """One motion command for a base or a simulator."""

    action: Action
    return_to: Pose | None = None
    """Where `TURN_BACK` ends."""
    path: Path | None = None
    """What `FOLLOW` follows. `NAVIGATE` and `SPIN` give Nav2 only its end."""
    rest_s: float = 0.0
    """After a `STOP`, how long to stand before the next frame. A simulator in lockstep skips it."""

    def reframed(self, robot: Pose, other: Pose) -> "Motion":
        """The same motion, in a frame in which the robot has another pose."""
        if not self.return_to or robot == other:
            return self
        return replace(self, return_to=other.compose(robot.relative(self.return_to)))


class Mode(StrEnum):
    """Whether the robot is making its way, or checking a place or a step (the paper's modes)."""

    EXPLORE = "explore"
    VERIFY = "verify"


class Status(StrEnum):
    """How an instruction ended.

    `SUCCEEDED` is the agent's own belief that it is done; only an evaluation knows the goal.
    `UNSURE` has run every task, but for some of them found only something like what was asked for.
    """

    SUCCEEDED = "succeeded"
    UNSURE = "unsure"
    NOT_FOUND = "not_found"
    BLOCKED = "blocked"
    LOST = "lost"
    """It does not know where it is in its map."""
    NO_PROGRESS = "no_progress"
    STEP_LIMIT = "step_limit"
    SENSOR_TIMEOUT = "sensor_timeout"
    EMERGENCY_STOP = "emergency_stop"
    NODE_FAILED = "node_failed"
    CANCELLED = "cancelled"
    SCHEDULED = "scheduled"
    """It has been saved as a routine, and nothing has been done yet."""
    SKIPPED = "skipped"
    """It was a routine's time, or the battery's, and the job never began."""


class TaskStatus(StrEnum):
    """How one task ended."""

    DONE = "done"
    UNSURE = "unsure"
    NOT_FOUND = "not_found"
    BLOCKED = "blocked"
    UNFINISHED = "unfinished"
    """A limit, a fault or a request ended the instruction during this task."""
    SKIPPED = "skipped"
    """A route's waypoint that was left out, a task whose condition failed, or one never begun."""


@dataclass(frozen=True)
class TaskResult:
    """What became of one task, why, and where."""

    task: str
    status: TaskStatus
    reason: str = ""
    pose: Pose | None = None
    """Where in the map the robot stood when the task ended. None if it never began."""
    room: str = ""
    """The kind of room that its place seems to be in."""
    position: tuple[float, ...] = ()
    """The x, y and z of the thing, if the task had one."""
    confidence: float | None = None
    """From 0 to 1, that the thing is what was asked for. It is a half at `lookup.trusted`."""
    jpeg: Annotated[bytes, Field(exclude=True)] = field(default=b"", repr=False)
    """A photo from where the robot stopped, with the thing boxed."""
    answer: str = ""
    """To the task's question, if it had one, as a sentence."""


@dataclass(frozen=True)
class Outcome:
    """The end of an instruction: its status, a line for people, and each task's result."""

    status: Status
    message: str
    results: tuple[TaskResult, ...] = ()


def never_begun(task: object) -> TaskResult:
    return TaskResult(str(task), TaskStatus.SKIPPED, "never begun")


@dataclass(frozen=True)
class MotionResult:
    """A base's result for the latest motion command. All of it is in `odom`."""

    cause: str = ""
    """Why it fell short, if it did."""
    resting_at: Pose | None = None
    """Where the robot will come to rest, if it is still taking a step."""
    failure: Outcome | None = None
    """Set if the instruction cannot go on."""
    moving: bool = False
    """It is still following its path."""
    obstacles: Array | None = field(default=None, compare=False)
    """N x 2: what it stopped for."""


BUMPED = MotionResult("it ran into something that it had not seen")


@dataclass(frozen=True)
class Decision:
    """An agent's output for one frame: the next motion, and how far the instruction has got."""

    motion: Motion
    phrase: int | None = None
    """The phrase that applies. None for the whole instruction."""
    mode: Mode = Mode.EXPLORE
    outcome: Outcome | None = None
    """Set on the last step, whose action is a stop."""
    task: int | None = None
    """An index into the instruction's `task_lines`, if it has any."""

    def within(
        self, steps_taken: int, max_steps: int, abort: Callable[[Outcome], Outcome] = replace
    ) -> "Decision":
        """A stop in this one's place, if it is the last that a caller allows; 0 allows any."""
        if self.outcome or steps_taken + 1 != max_steps:
            return self
        outcome = abort(Outcome(Status.STEP_LIMIT, f"not done after {max_steps} steps"))
        return replace(self, motion=Motion(Action.STOP), outcome=outcome)
