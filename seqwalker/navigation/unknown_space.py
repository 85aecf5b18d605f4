"""Optimistic planning: the way toward a place that may lie beyond all that has been seen."""

import cv2
import numpy as np

from seqwalker.geometry import Array, Point
from seqwalker.navigation.costmap import Costmap
from seqwalker.navigation.paths import Paths, descend

GOAL_M = 0.2
PLANNED_M = 4.0
"""A way is sought no further than this outside the box of its two ends."""


def may_be_reached(costmap: Costmap) -> Array:
    """The cells that the robot could get to if nothing stood where it has not looked."""
    is_open = costmap.clearance_m >= costmap.radius_m
    for zone in costmap.zones:
        is_open &= ~costmap.plan.under(zone)
    parts = cv2.connectedComponents((costmap.reachable | is_open).view(np.uint8))[1]
    return np.asarray(parts == parts[costmap.reachable][0])


def toward(costmap: Costmap, start: Point, aim: Point) -> Array:
    """The cells round a place or, with no way there yet, round where the likeliest way is lost."""
    plan = costmap.plan
    if (there := plan.within(plan.mask(aim), GOAL_M) & costmap.reachable).any():
        return np.asarray(there)
    window = plan.window(np.array([start, aim]), PLANNED_M)
    costs = np.full(plan.tall.shape, np.inf)
    own = np.where(may_be_reached(costmap), costmap.inflation, np.inf)[window]
    costs[window] = Paths(own).cost_to(plan.mask(start)[window])
    end = np.where(np.isfinite(costs), plan.distance_m(plan.mask(aim)), np.inf).argmin()
    way = descend(costs, np.array(np.unravel_index(end, costs.shape)))
    row, column = way[costmap.reachable[tuple(way.T)].argmax()]
    edge = np.add(plan.origin, np.array([column, row]) * plan.cell_m)
    return np.asarray(plan.within(plan.mask(edge), GOAL_M) & costmap.reachable)
