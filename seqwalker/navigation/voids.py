"""A second look at voids: places that block the way, though nothing was seen to stand there.

Glossy floor gives no reading from afar or from one side, and a stairwell gives none from anywhere.
"""

import math
from dataclasses import replace
from functools import partial
from itertools import product

import numpy as np

from seqwalker.geometry import Array, Point
from seqwalker.mapping.scene_map import OCCUPIED
from seqwalker.navigation.costmap import Costmap
from seqwalker.navigation.goals import Goals, LookAt, Reach
from seqwalker.navigation.navigator import Navigator

FRINGE_M = 0.1
"""An obstacle point this near to a thing or a drop is a part of it."""
SAME_M = 0.6
"""Points this near to one another are of one void."""
BEYOND_M = 0.6
"""A void matters if it shuts off floor this far from any that the robot can reach."""
RINGS_M = (1.2, 1.9), (0.5, 0.9)
"""A high camera sees the floor only from the first, and a low one best from the second."""


class VoidInspector:
    """Finds the voids that shut off floor, and gives the goals to see each from other sides."""

    def __init__(self, navigator: Navigator) -> None:
        self._navigator = navigator
        self.chosen: list[Point] = []

    def choose(self) -> Point | None:
        """The nearest such void that has not had its turn."""
        navigator, costmap = self._navigator, self._navigator.costmap
        plan, points, is_void = costmap.plan, costmap.obstacles, _are_voids(costmap)
        if not is_void.any():
            return None
        filled = replace(plan, obstacles=points[~is_void])
        opened = Costmap(filled, navigator.pose, navigator.config, zones=costmap.zones)
        shut_off = opened.reachable & ~plan.within(costmap.reachable, BEYOND_M)
        between = plan.within(shut_off, 2 * BEYOND_M) & plan.within(costmap.reachable, BEYOND_M)
        between &= ~plan.within(plan.mask(np.reshape(self.chosen, (-1, 2))), SAME_M)
        if not len(voids := points[is_void & between[plan.cells(points)]]):
            return None
        x, y = voids[opened.from_robot[plan.cells(voids)].argmin()].tolist()
        self.chosen.append((x, y))
        return x, y

    def inspect(self, void: Point) -> Goals[None]:
        """Look from the far left and the far right of each ring around it, until it has gone."""
        for ring_m, side in product(RINGS_M, (1, -1)):
            if (spot := self._viewpoint(void, ring_m, side)) is None:
                continue
            region = partial(self._region, void, spot)
            if (yield Reach(region)) and region() is not None:
                yield LookAt(void)

    def _viewpoint(self, void: Point, ring_m: tuple[float, float], side: int) -> Array | None:
        costmap, plan = self._navigator.costmap, self._navigator.costmap.plan
        spots = plan.centres(costmap.reachable & (costmap.clearance_m >= costmap.radius_m))
        spots = spots[np.digitize(np.linalg.norm(spots - void, axis=1), ring_m) == 1]
        spots = spots[replace(plan, tall=plan.occupancy == OCCUPIED).in_sight(void, spots)]
        if not len(spots):
            return None
        offsets = (spots - void) @ (1, 1j)
        nearest = offsets[costmap.from_robot[plan.cells(spots)].argmin()]
        return np.asarray(spots[(side * np.angle(offsets / nearest)).argmax()])

    def _region(self, void: Point, spot: Array) -> Array | None:
        costmap = self._navigator.costmap
        voids = costmap.obstacles[_are_voids(costmap)]
        if np.linalg.norm(voids - void, axis=1).min(initial=math.inf) > SAME_M:
            return None
        return costmap.plan.within(costmap.plan.mask(spot), costmap.plan.cell_m)


def _are_voids(costmap: Costmap) -> Array:
    """Of each obstacle point."""
    plan = costmap.plan
    solid = plan.within(plan.occupancy == OCCUPIED, FRINGE_M + plan.cell_m / 2)
    return np.asarray(~solid[plan.cells(costmap.obstacles)])
