"""The seam between skills, which ask for goals, and whatever moves the robot."""

from collections.abc import Callable, Generator, Hashable

import numpy as np

from seqwalker.actions import Motion, MotionResult
from seqwalker.config import Config
from seqwalker.geometry import Array, Pose, wrap
from seqwalker.mapping.snapshot import MapSnapshot
from seqwalker.mapping.zones import Zone
from seqwalker.navigation.costmap import Costmap
from seqwalker.navigation.goals import Goal, Result
from seqwalker.navigation.pathfinder import Gait, Pathfinder
from seqwalker.navigation.views import has_changed, is_new

Motions = Generator[Motion, None, Result]
"""Yields a motion, and is resumed once the navigator has sensed the frame that follows it."""


class Navigator:
    """Moves the robot to a skill's goals, and says which frames on the way need a vision pass."""

    pose: Pose
    """In the map."""
    odometry: Pose
    result: MotionResult
    """Of the latest motion."""

    def __init__(self, config: Config, gait: Gait) -> None:
        self.config, self.pathfinder = config, Pathfinder(config, gait)
        self.elapsed_s = 0.0
        """Time spent on goals so far, which is what a skill's patience is measured in."""
        self.turned_rad = 0.0
        """The sum of the robot's turns so far."""
        self.look_again = False
        """Set by a skill that wants vision passes even of what is well mapped."""
        self.wants_look = True
        """Whether the frame after the latest motion needs a vision pass."""
        self.bump: Pose | None = None
        """Where the robot has just run into something that the map should remember."""
        self.trails: dict[Hashable, list[Pose]] = {}
        """Each list that is put here is given every pose from then on."""

    @property
    def zones(self) -> tuple[Zone, ...]:
        """The keep-out zones of the robot's floor."""
        return self.pathfinder.zones

    def zones_at(self, pose: Pose, margin_m: float = 0.0) -> list[Zone]:
        """Those that the robot would be in at a pose, or within a margin of."""
        body = self.config.robot.body
        return [zone for zone in self.zones if zone.is_touched(body, pose, margin_m)]

    @property
    def costmap(self) -> Costmap:
        """Only while the skill needs the floor plan."""
        return self.pathfinder.costmap

    def sense(self, snapshot: MapSnapshot, result: MotionResult) -> None:
        """Take the newest pose and floor plan, and what became of the latest motion."""
        if self.elapsed_s:
            self.turned_rad += wrap(snapshot.odometry.yaw_rad - self.odometry.yaw_rad)
        self.pose, self.odometry, self.result = snapshot.pose, snapshot.odometry, result
        self.bump, self.pathfinder.zones = None, snapshot.zones
        for trail in self.trails.values():
            trail.append(self.pose)
        if self.wants_look:
            self._last_look = self.pose
        if snapshot.plan:
            self.pathfinder.sense(snapshot.plan, self.pose, self.elapsed_s)
            if result.obstacles is not None:
                self.pathfinder.avoid(self.correction.place(result.obstacles))

    @property
    def correction(self) -> Pose:
        """Where odometry's origin lies in the map."""
        return self.pose.compose(self.odometry.inverse())

    def pursue(self, goal: Goal) -> Motions[bool]:
        """Move until the goal is met, or return False if it cannot be."""
        raise NotImplementedError

    def planned_path(self) -> Array:
        """N x 2 in the map, from the robot to its goal. Empty unless it is driving to a region."""
        return np.empty((0, 2))

    def is_worth_a_look(self, pose: Pose) -> bool:
        changed = has_changed(pose, self._last_look, self.config)
        return changed and (self.look_again or is_new(pose, self.costmap.plan, self.config))


NavigatorFactory = Callable[[Config], Navigator]
