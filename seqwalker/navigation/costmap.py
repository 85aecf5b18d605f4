"""The costmap: where the robot can drive on a floor plan, and at what cost."""

from collections.abc import Callable, Sequence
from functools import cached_property

import cv2
import numpy as np
from scipy.ndimage import map_coordinates

from seqwalker.config import Config
from seqwalker.geometry import Array, Point, Pose
from seqwalker.mapping.floor_plan import FloorPlan
from seqwalker.mapping.scene_map import FREE
from seqwalker.mapping.zones import Zone
from seqwalker.navigation.clearance import SPLIT, Clearance
from seqwalker.navigation.paths import Paths

LEAST_GAP_M = 0.025
"""The least room that a route leaves around the robot."""
UNSEEN_COST = 0.4
"""Added where the floor itself was not seen: under the camera, or behind furniture."""
SQUEEZE_COST = 3.0
TIGHT_COST = 200.0
"""Added for each metre by which a gap is under the margin, so that it is taken down its middle."""
BARRED_M = 0.15
FRINGE_M = 0.3
"""Paths may stray this far past what is known, which joins views that nearly meet."""
WALL_COST = 12.0
WINDOW_M = 3.0
GAP_SLACK_M, MAX_SHORT_M = 0.2, 0.9
SIGHT_M, THING_M = 4.0, 0.4
BY_M = 1.8
NO_WAY_M = 30.0
"""What a place counts as, until a way to it is known."""
FAR = 1e6
"""Stands for infinity, which cannot be interpolated."""
NOWHERE = np.empty((0, 2))


class Costmap:
    """Traversal costs over a floor plan, from the robot's position.

    A cell counts by its best point, so that no gap is lost between two cells' centres.
    """

    def __init__(
        self,
        plan: FloorPlan,
        pose: Pose,
        config: Config,
        avoided: Array = NOWHERE,
        barred: Array = NOWHERE,
        zones: Sequence[Zone] = (),
    ) -> None:
        """`avoided` are obstacles that the plan lacks, and `barred` places with no way on.

        Keep-out zones are fenced off, but for any that the robot is in, and so must cross to leave.
        """
        self.plan, self.body, self._config = plan, config.robot.body, config.grounded
        self._pose, self._here, self._barred = pose, plan.mask(pose.xy), barred
        self.zones = [zone for zone in zones if not zone.is_touched(self.body, pose)]
        self.obstacles = np.vstack([plan.obstacles, avoided])
        self.fences = np.vstack([NOWHERE, *(zone.fence for zone in self.zones)])
        """These two are the points to keep clear of."""
        on_plan = self.fences[plan.holds(self.fences)]
        self.clearance = Clearance(plan, np.vstack([self.obstacles, on_plan]), self.body)
        self.radius_m = self.body.inner_m + self._config.margin_m

    def is_kept_out(self, point: Point) -> bool:
        """Whether a point lies in a keep-out zone."""
        return any(zone.holds(point) for zone in self.zones)

    @cached_property
    def clearance_m(self) -> Array:
        """From each cell to the nearest obstacle."""
        return _best(self.clearance.field_m)

    @cached_property
    def _fits(self) -> Array:
        """On the fine grid, whose rounding is in the robot's favour."""
        plan, clearance = self.plan, self.clearance
        fits = clearance.field_m >= self.body.inner_m + LEAST_GAP_M - 0.6 * clearance.cell_m
        allowed = plan.within(plan.known, FRINGE_M)
        allowed &= ~plan.within(plan.mask(self._barred), BARRED_M)
        for zone in self.zones:
            allowed &= ~plan.under(zone)
        fits &= allowed.repeat(SPLIT, axis=0).repeat(SPLIT, axis=1)
        # A robot that finds itself too near something must still have a way out.
        row, column = clearance.cells(*self._pose.xy)
        near = np.s_[
            max(0, row - SPLIT) : row + SPLIT + 1, max(0, column - SPLIT) : column + SPLIT + 1
        ]
        fits[near] |= clearance.field_m[near] >= clearance.field_m[row, column]
        return np.asarray(fits)

    @cached_property
    def passable(self) -> Array:
        return _best(self._fits.view(np.uint8)).view(bool)

    @cached_property
    def reachable(self) -> Array:
        """The cells that the robot can get to."""
        parts = cv2.connectedComponents(self._fits.view(np.uint8))[1]
        return np.asarray(
            _best((parts == parts[self.clearance.cells(*self._pose.xy)]).view(np.uint8)).view(bool)
            | self._here
        )

    def gaps_m(self, x: Array, y: Array, yaw_rad: Array) -> Array:
        """The room around the robot at each pose, as far as `cost_of` needs to know it."""
        return self.clearance.gaps_m(x, y, yaw_rad, max(self._config.margin_m, LEAST_GAP_M))

    def cost_of(self, gaps_m: Array, is_seen: Array) -> Array:
        """Of a metre with so much room to spare: 1 on open floor that has been seen."""
        spare_m = gaps_m - self._config.margin_m
        squeeze = (1 - spare_m / self._config.inflation_m).clip(0, 1)
        return np.asarray(
            1 + SQUEEZE_COST * squeeze**2 + TIGHT_COST * (-spare_m).clip(0) + UNSEEN_COST * ~is_seen
        )

    def interpolator(self, costs: Array) -> Callable[[Array], Array]:
        """Reads a cost-to-go field between its cells' centres, but not across a wall."""
        plan, finite = self.plan, costs.clip(max=FAR).astype(np.float32)
        beside = cv2.erode(finite, np.ones((3, 3), np.uint8)) + np.float32(2 * plan.cell_m)
        filled = np.where(np.isfinite(costs), finite, beside)

        def read(points: Array) -> Array:
            own = costs[plan.cells(points)]
            cells = ((points - plan.origin) / plan.cell_m).T[::-1]
            smooth = map_coordinates(filled, cells, order=1, mode="nearest")
            return np.where((own > 0) & (abs(smooth - own) < 1), smooth, own)

        return read

    @cached_property
    def from_robot(self) -> Array:
        """The cost of reaching each cell: metres, on open floor."""
        return self.cost_to(self._here)

    def cost_to(self, goal: Array) -> Array:
        """Each cell's cost to the nearest cell of a mask."""
        return self._paths.cost_to(goal) * self.plan.cell_m

    def way_m(self, point: Point) -> float:
        """About how far the robot would have to drive to be by a point, on its side of a wall."""
        window = self.plan.window(point, BY_M)
        if not (reached := self.reachable[window]).any():
            return NO_WAY_M
        same_room = reached & self.plan.room_at(point)[window]
        return float(np.median(self.from_robot[window][same_room if same_room.any() else reached]))

    def around(self, points: Array, reach_m: float) -> Array:
        """The cells within reach of some points and on their side of any wall, or the nearest.

        It is empty if the robot can get nowhere near them.
        """
        plan, window = self.plan, self.plan.window(points, WINDOW_M)
        paths = Paths(np.where(plan.tall[window], WALL_COST, 1.0))
        gap_m = paths.cost_to(plan.mask(points)[window]) * plan.cell_m
        gap_m[~self.reachable[window]] = np.inf
        near = np.zeros_like(plan.tall)
        near[window] = gap_m <= min(max(reach_m, gap_m.min() + GAP_SLACK_M), reach_m + MAX_SHORT_M)
        inside = near & plan.room_at(points[0])
        return np.asarray(inside if inside.any() else near)

    def viewpoints(self, point: Point) -> Array:
        """The nearest cells from which a point can be seen, however far off. There may be none."""
        plan = self.plan
        near = self.reachable & plan.within(plan.mask(point), SIGHT_M)
        cells = plan.centres(near)
        away_m = np.linalg.norm(cells - point, axis=1)
        # The thing may itself be tall, or stand against a wall.
        short = cells + (point - cells) * (1 - THING_M / away_m.clip(THING_M))[:, None]
        away_m[~plan.in_sight(cells, short)] = np.inf
        near[near] = np.isfinite(away_m) & (away_m <= away_m.min(initial=np.inf) + GAP_SLACK_M)
        return np.asarray(near)

    @cached_property
    def inflation(self) -> Array:
        """The cost of crossing each cell: 1 on open floor, and more near obstacles."""
        return self.cost_of(self.clearance_m - self.body.inner_m, self.plan.occupancy == FREE)

    @cached_property
    def costs(self) -> Array:
        """As `inflation`, but infinite out of reach."""
        return np.where(self.reachable, self.inflation, np.inf)

    @cached_property
    def _paths(self) -> Paths:
        return Paths(self.costs)


def _best(fine: Array) -> Array:
    """The most of each cell's part of the fine grid."""
    pooled = cv2.dilate(fine, np.ones((SPLIT, SPLIT), np.uint8), anchor=(0, 0))
    return np.ascontiguousarray(pooled[::SPLIT, ::SPLIT])
