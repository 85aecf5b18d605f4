"""The navigator for a robot that has Nav2, which keeps its own planner and controller."""

import math

import numpy as np

from seqwalker.actions import Action, Motion, Path
from seqwalker.config.base import BaseConfig
from seqwalker.geometry import Array, Pose
from seqwalker.navigation.continuous import REVIEW_S, ContinuousNavigator
from seqwalker.navigation.controller import Velocity
from seqwalker.navigation.goals import Reach
from seqwalker.navigation.navigator import Motions
from seqwalker.navigation.paths import descend

TRIES = 3
"""How often Nav2 may give up on one goal, or be stopped by the base."""
HEADING_CELLS = 5
HANDOVER_S = 2.0
"""Once the robot is this near to a keep-out zone, at top speed, our own controller takes over.
Nav2 may lack the keep-out filter, and with it keeps only the robot's centre out by default."""


class Nav2Navigator(ContinuousNavigator):
    """A `Navigator` that only says where to go, and leaves the way there to Nav2."""

    turning = Action.SPIN

    def reach(self, goal: Reach) -> Motions[bool]:
        end, reviewed_s, failures = None, -math.inf, 0
        while failures < TRIES:
            if self.zones_at(self.pose, HANDOVER_S * self.config.base.speed_m_s):
                yield from self._halt()
                return (yield from super().reach(goal))
            if end is None or self.wants_look or self.elapsed_s - reviewed_s > REVIEW_S:
                if (mask := goal.region()) is None:
                    return True
                reviewed_s = self.elapsed_s
                if end is None or not (goal.point or mask[self.costmap.plan.cells(end.xy)]):
                    if not goal.point and mask[self.costmap.plan.cells(self.pose.xy)]:
                        return True
                    if (end := self._end_pose(mask, goal)) is None:
                        return False
                    seen = self.correction.relative(end)
                    path = Path(np.array([[*seen.xy, self.config.base.speed_m_s]]), seen.yaw_rad)
            if not (yield from self.send(Motion(Action.NAVIGATE, path=path))):
                if not self.result.cause:
                    if goal.point:  # Nav2's tolerance is 25 cm by default.
                        yield from super().reach(goal)
                    return True
                end, failures = None, failures + 1
        return False

    def _end_pose(self, mask: Array, goal: Reach) -> Pose | None:
        """The region's nearest cell, facing the way there. To a point, Nav2 may know a way."""
        plan, pose = self.costmap.plan, self.pose
        if goal.point:
            if self.costmap.is_kept_out(goal.point):
                return None
            yaw_rad = pose.yaw_rad + pose.bearing_rad(goal.point)
            return Pose(*goal.point, yaw_rad if goal.yaw_rad is None else goal.yaw_rad)
        if not (mask & self.costmap.reachable).any():
            return None
        cells = descend(self.costmap.cost_to(mask), np.array(plan.cells(pose.xy)))
        before, end = plan.origin + cells[-HEADING_CELLS:][[0, -1], ::-1] * plan.cell_m
        return Pose(float(end[0]), float(end[1]), math.atan2(*(end - before)[::-1]))


class Relay:
    """A manoeuvre whose velocities come from outside, and pass the base's limits and stops."""

    def __init__(self) -> None:
        self.command = Velocity()
        self.is_done = False

    def left_m(self, pose: Pose) -> float:
        return math.inf

    def wanted(self, pose: Pose, now: Velocity, config: BaseConfig) -> Velocity | None:
        """Scaled as a whole, so that the arc stays the same."""
        if self.is_done:
            return None
        forward, left = self.command
        excess = max(1, abs(forward) / config.speed_m_s, abs(left) / config.turn_rad_s)
        return Velocity(forward / excess, left / excess)
