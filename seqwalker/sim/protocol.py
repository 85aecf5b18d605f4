"""What the run loop, evaluation and the ROS bridge need of a simulator."""

from typing import Protocol

from seqwalker.actions import Action, Motion
from seqwalker.geometry import Frame, Point, Pose


class Simulator(Protocol):
    @property
    def pose(self) -> Pose:
        """Where the robot stands."""

    def reset(self, start: Pose | None = None) -> None:
        """Place the robot, in open space by default. Raises `InputError` where it cannot stand."""

    def observe(self) -> Frame:
        """What the robot senses now."""

    def move(self, motion: Motion) -> bool:
        """Carry out a motion, and say whether the robot collided."""

    def geodesic_m(self, start: Point, goal: Point) -> float:
        """The length of the robot's shortest path; infinite if there is none."""

    def expert_action(self, goal: Point) -> Action:
        """The next action on a short, safe path to the goal."""
