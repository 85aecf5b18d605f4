"""Plans routes over the newest map, and round what the robot has met that the map lacks."""

import math
from typing import NamedTuple

import numpy as np

from seqwalker.config import Config
from seqwalker.geometry import Array, Point, Pose
from seqwalker.mapping.floor_plan import FloorPlan
from seqwalker.mapping.zones import Zone
from seqwalker.navigation.costmap import LEAST_GAP_M, Costmap
from seqwalker.navigation.lattice import NOISE_M, Lattice, Route
from seqwalker.navigation.paths import descend

TRIES = 6
ARRIVED_M = 0.4
"""A goal that hugs the furniture may be too tight to step onto."""
HORIZON_STEPS, HORIZON_M = 6, 1.5
"""A part of the way is at least so long, and gains at least so much."""
BEYOND_CELLS = 2
BARRED_S, AVOIDED_S = 120.0, 20.0
NUDGE_M = 0.02
EXPLAINED_M, SAME_BUMP_M = 0.06, 0.15


class Gait(NamedTuple):
    """The moves that a navigator plans with."""

    step_m: float
    turn_rad: float
    tolerance_m: float
    """How near to a point its steps must end."""
    plans_it_all: bool


class Pathfinder:
    """Finds a way by the costmap, and then steps along it that the true footprint can take.

    Where the steps fail, the way is barred for a while, and another is sought.
    """

    costmap: Costmap
    pose: Pose
    zones: tuple[Zone, ...] = ()

    def __init__(self, config: Config, gait: Gait) -> None:
        self._config, self._gait, self._body = config, gait, config.robot.body
        self._barred, self._avoided = np.empty((0, 3)), np.empty((0, 3))
        """Each point's x and y, and the time until which it counts."""
        self._now_s, self._touched = 0.0, list[Point]()
        self.cost_to_go: Array | None = None

    def sense(self, plan: FloorPlan, pose: Pose, now_s: float) -> None:
        self.pose, self._now_s = pose, now_s
        self._barred, self._avoided = (
            one[one[:, 2] > now_s] for one in (self._barred, self._avoided)
        )
        met = self._avoided[:, :2], self._barred[:, :2]
        self.costmap = Costmap(plan, pose, self._config, *met, self.zones)

    def avoid(self, points: Array) -> None:
        """Keep a little further from some points than the route that came too near them."""
        away = points - self.pose.xy
        nearer = points - NUDGE_M * away / np.linalg.norm(away, axis=1, keepdims=True).clip(1e-6)
        self._avoided = np.vstack([self._avoided, np.insert(nearer, 2, self._now_s + AVOIDED_S, 1)])
        self.sense(self.costmap.plan, self.pose, self._now_s)

    def bump(self) -> bool:
        """The robot has run into something. Returns whether that is missing from the map.

        It is not if a mapped obstacle is close by, unless the robot has been stopped here before.
        """
        pose = self.pose
        points = self._near(self.costmap.obstacles, self._body.outer_m + EXPLAINED_M)
        points = points[(points - pose.xy) @ (math.cos(pose.yaw_rad), math.sin(pose.yaw_rad)) > 0]
        close = self._body.gaps_at_m(pose, points) < EXPLAINED_M
        is_again = any(math.dist(pose.xy, at) < SAME_BUMP_M for at in self._touched)
        self._touched.append(pose.xy)
        is_new = is_again or not close.any()
        nose = pose.advanced(self._body.nose_m() + 2 * NUDGE_M)
        self.avoid(np.array([nose.xy]) if is_new else points[close])
        return is_new

    def gaps_m(self, poses: Array) -> Array:
        """At each of some poses near the robot. It needs no distance field, and so is quick."""
        reach_m = np.abs(poses[:, :2] - self.pose.xy).max(initial=0) + self._body.outer_m + 0.1
        points = [self._near(one, reach_m) for one in (self.costmap.obstacles, self.costmap.fences)]
        gaps_m = self._body.gaps_m(poses, np.vstack(points))
        return np.asarray(gaps_m.min(axis=1, initial=0.1))

    def is_clear(self, poses: Array, least_m: float = LEAST_GAP_M / 2) -> Array:
        """Whether the robot can get to each of some poses, by those before it.

        By default it asks less than a search does, or noise would spoil every tight route.
        """
        gaps_m = self.gaps_m(np.vstack([(*self.pose.xy, self.pose.yaw_rad), poses]))
        return np.logical_and.accumulate(gaps_m[1:] >= min(least_m, gaps_m[0] - 2 * NOISE_M))

    def route(self, region: Array, point: Point | None = None) -> Route | None:
        """To a region or, if given, a point in it. None if there is no way; empty on arrival."""
        plan = self.costmap.plan
        for _ in range(TRIES):
            if not (region & self.costmap.reachable).any():
                return None
            self.cost_to_go = costs = self.costmap.cost_to(region)
            route = self._search(costs, point)
            end = route.poses[-1, :2] if len(route.poses) else np.array(self.pose.xy)
            if route.is_whole or plan.within(costs == 0, ARRIVED_M)[plan.cells(end)]:
                return route
            row, column = descend(costs, np.array(plan.cells(end)))[: BEYOND_CELLS + 1][-1]
            x, y = np.add(plan.origin, (column * plan.cell_m, row * plan.cell_m))
            self._barred = np.vstack([self._barred, (x, y, self._now_s + BARRED_S)])
            self.sense(plan, self.pose, self._now_s)
        return None

    def _search(self, costs: Array, point: Point | None) -> Route:
        gait, on_grid = self._gait, self.costmap.interpolator(costs)

        def cost_to_go(points: Array) -> Array:
            short_m = np.linalg.norm(points - point, axis=1) - gait.tolerance_m if point else 0
            return np.asarray(on_grid(points) + np.maximum(short_m, 0))

        first = cost_to_go(np.array([self.pose.xy]))[0]

        def is_end(to_go: Array, steps: Array) -> Array:
            is_far = (steps >= HORIZON_STEPS) & (to_go < first - HORIZON_M)
            return np.asarray((to_go == 0) | (is_far & (not gait.plans_it_all)))

        return Lattice(self.costmap, gait.step_m, gait.turn_rad).search(
            self.pose, cost_to_go, is_end
        )

    def _near(self, points: Array, reach_m: float) -> Array:
        """Those of some points that are near the robot."""
        (x, y), centre = points.T, self.pose.xy
        return points.compress(
            (abs(x - centre[0]) < reach_m) & (abs(y - centre[1]) < reach_m), axis=0
        )
