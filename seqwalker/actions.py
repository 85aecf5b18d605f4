"""What the planner asks of the robot, and how an instruction can end."""

from dataclasses import dataclass
from enum import StrEnum

from seqwalker.geometry import Pose


class Action(StrEnum):
    STOP = "stop"
    FORWARD = "forward"
    TURN_LEFT = "turn_left"
    TURN_RIGHT = "turn_right"
    TURN_BACK = "turn_back"


POLICY_ACTIONS = (Action.STOP, Action.FORWARD, Action.TURN_LEFT, Action.TURN_RIGHT)
"""The policy's outputs, in order. Only verification turns back."""


@dataclass(frozen=True)
class Motion:
    action: Action
    return_to: Pose | None = None
    """Where `TURN_BACK` ends."""


class Mode(StrEnum):
    """The paper's two navigation modes."""

    EXPLORE = "explore"
    VERIFY = "verify"


class Status(StrEnum):
    """`SUCCEEDED` is the agent's own belief that it is done; only an evaluation knows the goal."""

    SUCCEEDED = "succeeded"
    NOT_FOUND = "not_found"
    BLOCKED = "blocked"
    NO_PROGRESS = "no_progress"
    STEP_LIMIT = "step_limit"
    SENSOR_TIMEOUT = "sensor_timeout"
    EMERGENCY_STOP = "emergency_stop"
    NODE_FAILED = "node_failed"
    CANCELLED = "cancelled"


@dataclass(frozen=True)
class Outcome:
    status: Status
    message: str
