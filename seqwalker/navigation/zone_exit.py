"""The way out of a keep-out zone that the robot finds itself in."""

import cv2
import numpy as np

from seqwalker.geometry import Array
from seqwalker.mapping.zones import MARGIN_M, Zone
from seqwalker.navigation.costmap import Costmap
from seqwalker.navigation.frontiers import FrontierExplorer
from seqwalker.navigation.goals import Goals, LookAt, Reach
from seqwalker.navigation.navigator import Navigator

ROOMY_SHARE = 0.2
"""Of the largest stretch of floor outside. A smaller one is a pocket, where it would be shut in."""


def leave_zones(navigator: Navigator) -> Goals[bool]:
    """Leave every zone that the robot is in, by the shortest way. False if it finds none."""

    def outside() -> Array | None:
        zones = navigator.zones_at(navigator.pose)
        return _clear_of(zones, navigator.costmap) if zones else None

    if zones := navigator.zones_at(navigator.pose):  # That way may be behind it, and unmapped.
        fence, pose = np.vstack([zone.fence for zone in zones]), navigator.pose
        x, y = fence[np.linalg.norm(fence - pose.xy, axis=1).argmin()].tolist()
        if not navigator.costmap.plan.known[navigator.costmap.plan.cells((x, y))]:
            yield LookAt((x, y))
    explorer = FrontierExplorer(navigator, navigator.config.grounded)
    while navigator.zones_at(navigator.pose):
        yield Reach(outside)
        if navigator.zones_at(navigator.pose):
            if not (frontier := explorer.frontier()):
                return False
            yield from explorer.look_into(frontier)
    return True


def _clear_of(zones: list[Zone], costmap: Costmap) -> Array:
    """The cells that the robot can reach, and where it can turn without touching some zones."""
    plan = costmap.plan
    inside = np.logical_or.reduce([plan.under(zone) for zone in zones])
    clear = costmap.reachable & ~plan.within(inside, costmap.body.outer_m + MARGIN_M + plan.cell_m)
    parts = np.asarray(cv2.connectedComponents(clear.view(np.uint8))[1], np.intp)
    sizes = np.bincount(parts[clear & plan.known], minlength=parts.max() + 1)
    return np.asarray(clear & (sizes >= max(1, ROOMY_SHARE * sizes.max()))[parts])
