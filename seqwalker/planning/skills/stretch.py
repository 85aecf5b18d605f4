"""A stretch of a route that the policy has driven: what verification checks, and may undo."""

from dataclasses import dataclass

import numpy as np

from seqwalker.geometry import Array, Point, Pose
from seqwalker.language.sub_instructions import SubInstruction


@dataclass(frozen=True)
class Stretch:
    """One sub-instruction, as the policy drove it."""

    step: SubInstruction
    poses: tuple[Pose, ...]
    """One for each frame."""
    aim: Point
    """Where the policy last took the sub-instruction to end."""
    is_finished: bool
    """If not, the robot never got there."""

    @property
    def start(self) -> Pose:
        return self.poses[0]

    @property
    def end(self) -> Pose:
        return self.poses[-1]

    @property
    def path(self) -> Array:
        return np.array([pose.xy for pose in self.poses])
