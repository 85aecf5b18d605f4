"""What the three stages hand to one another, in one process or over ROS."""

from dataclasses import dataclass

from seqwalker.actions import Mode, Motion, Outcome
from seqwalker.geometry import Array


@dataclass(frozen=True)
class StepRequest:
    """From the planner to perception."""

    done_probability: float = 0.0
    """How sure the policy was, at the last step, that its phrase is finished."""
    rewind: bool = False
    """The last step was undone."""


@dataclass(frozen=True)
class Percept:
    """From perception to the planner."""

    phrase: int | None
    """The selected phrase; None for the whole instruction."""
    tokens: Array
    """The selected text's embedding: tokens x width."""
    gated_phrase: int | None = None
    """The paper's entropy-gated choice, whichever selector made `phrase`."""
    similarities: Array | None = None
    """Each phrase's cosine with the image. Only verification asks for this and `gated_phrase`."""


@dataclass(frozen=True)
class LocalMap:
    """From mapping to the planner."""

    crops: Array
    """Crops x (occupancy, label) x cells x cells, uint8. The robot is in the middle, facing up."""
    blocked_ahead: bool
    """A forward step would touch a mapped obstacle."""


@dataclass(frozen=True)
class Decision:
    """From the planner to the robot, and to whoever watches."""

    motion: Motion
    phrase: int | None
    mode: Mode
    outcome: Outcome | None = None
    """Set on the last step, whose action is a stop."""
