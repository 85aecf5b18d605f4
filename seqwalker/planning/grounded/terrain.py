"""Where the robot can drive on a floor plan, and at what cost."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from scipy.ndimage import map_coordinates
from skimage.graph import MCP_Geometric

from seqwalker.config import Config
from seqwalker.geometry import Array, Point, Pose
from seqwalker.mapping.floor_plan import FloorPlan
from seqwalker.mapping.scene_map import FREE, OCCUPIED

UNSEEN_COST = 0.4
"""Added where the floor itself was not seen: under the camera, or behind furniture."""
SQUEEZE_COST = 3.0
FRINGE_M = 0.3
"""Paths may stray this far past what is known, which joins views that nearly meet."""
WALL_COST = 12.0
WINDOW_M = 3.0
GAP_SLACK_M, MAX_SHORT_M = 0.2, 0.9
BY_M = 1.8
NO_WAY_M = 30.0
"""What a place counts as, until a way to it is known."""


class Terrain:
    """For one plan and one position of the robot."""

    def __init__(self, plan: FloorPlan, pose: Pose, bumps: Sequence[Point], config: Config) -> None:
        self.plan, self._pose, self._config = plan, pose, config.grounded
        self.radius_m = config.robot.radius_m + config.grounded.margin_m
        self._solid = (plan.occupancy == OCCUPIED) | plan.mask(np.reshape(bumps, (-1, 2)))
        self.clearance_m = plan.distance_m(self._solid)

    def read(self, grid: Array, points: Array) -> Array:
        """A grid's values between its cells' centres."""
        cells = ((points - self.plan.origin) / self.plan.cell_m).T[::-1]
        return np.asarray(map_coordinates(grid, cells, order=1, mode="nearest").T)

    @cached_property
    def passable(self) -> Array:
        plan = self.plan
        known = (plan.occupancy == FREE) | (plan.nearness > 0)
        # A robot that finds itself too near something must still have a way out.
        here = plan.distance_m(plan.mask(self._pose.xy)) <= self.radius_m
        fits = (self.clearance_m >= self.radius_m) | (here & ~self._solid)
        return np.asarray(fits & (plan.distance_m(known) <= FRINGE_M))

    @cached_property
    def from_robot(self) -> Array:
        """The cost of reaching each cell: metres, on open floor."""
        return self.cost_to(self.plan.mask(self._pose.xy))

    def cost_to(self, goal: Array) -> Array:
        """Each cell's cost to the nearest cell of a mask."""
        costs, _ = self._paths.find_costs(np.argwhere(goal))
        return np.asarray(costs * self.plan.cell_m)

    def way_m(self, point: Point) -> float:
        """About how far the robot would have to drive to be by a point, on its side of a wall."""
        plan, cells = self.plan, round(BY_M / self.plan.cell_m)
        window = tuple(slice(max(0, n - cells), n + cells) for n in plan.cells(point))
        costs = self.from_robot[window]
        reached = np.isfinite(costs)
        same_room = reached & (plan.rooms[window] == plan.rooms[plan.cells(point)])
        costs = costs[same_room if same_room.any() else reached]
        return float(np.median(costs)) if len(costs) else NO_WAY_M

    def around(self, points: Array, reach_m: float) -> Array:
        """The cells within reach of some points and on their side of any wall, or the nearest.

        It is empty if the robot can get nowhere near them.
        """
        plan, cells = self.plan, round(WINDOW_M / self.plan.cell_m)
        rows, columns = plan.cells(points)
        window = tuple(slice(max(0, a.min() - cells), a.max() + cells) for a in (rows, columns))
        paths = MCP_Geometric(np.where(plan.tall[window], WALL_COST, 1.0))
        gap_m = np.full(plan.tall.shape, np.inf)
        gap_m[window] = paths.find_costs(np.argwhere(plan.mask(points)[window]))[0] * plan.cell_m
        gap_m[np.isinf(self.from_robot)] = np.inf
        near = gap_m <= min(max(reach_m, gap_m.min() + GAP_SLACK_M), reach_m + MAX_SHORT_M)
        inside = near & (plan.rooms == plan.rooms[rows[0], columns[0]])
        return np.asarray(inside if inside.any() else near)

    @cached_property
    def _paths(self) -> MCP_Geometric:
        squeeze = (1 - (self.clearance_m - self.radius_m) / self._config.comfort_m).clip(0)
        costs = 1 + SQUEEZE_COST * squeeze**2 + UNSEEN_COST * (self.plan.occupancy != FREE)
        return MCP_Geometric(np.where(self.passable, costs, np.inf))
