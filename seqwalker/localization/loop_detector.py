"""Loop detection: whether a view shows a place that was mapped before the pose had drifted."""

from collections import deque

from seqwalker.geometry import Pose
from seqwalker.localization.agreement import CONFIRMS, Submap, agreement
from seqwalker.localization.neighbours import Neighbours
from seqwalker.localization.pose_filter import OUTLIER, difference
from seqwalker.localization.registration import Registration, register
from seqwalker.localization.views import View, error_m

LOOP_M = 0.07
"""A larger error against older keyframes has been built into the newer ones."""
LEAST_REACH_M, DRIFT, MOST_REACH_M = 0.12, 0.03, 0.9
"""The pose is taken to stray by up to `DRIFT` for each metre away from some keyframes."""
LEAST_SURFELS, LEAST_SHARE = 100, 0.5
ASKING = 3
STRAY_CONFLICTS = 8
"""So many surfels may conflict by noise alone."""


def departs(found: Registration, pose: Pose) -> bool:
    """Whether a registration is far from a pose, and too precise for that to be its own error."""
    apart = difference(found.pose, pose)
    return error_m(found.pose, pose) > LOOP_M and apart @ found.information @ apart > OUTLIER


class LoopDetector:
    """Takes a correction only if drift could explain it, and several frames ask for it."""

    def __init__(self) -> None:
        self._asked: deque[Pose] = deque(maxlen=ASKING)

    def detect(self, view: View, trail: Submap, neighbours: Neighbours) -> Pose | None:
        """The view's pose by some keyframes, which is its own if that fits. None if unsure."""
        known = neighbours.submap
        reach_m = min(LEAST_REACH_M + DRIFT * neighbours.apart_m, MOST_REACH_M)
        found = register(view.surfels, known.surfels, view.pose, LEAST_REACH_M)
        if not (_is_good(found, view) and found.fixed == 3):
            wide = register(view.surfels, known.surfels, view.pose, reach_m)
            found = wide if wide.fixed >= found.fixed and wide.share > found.share else found
        if not _is_good(found, view) or error_m(found.pose, view.pose) > 2 * reach_m:
            return None
        if not departs(found, view.pose):
            if found.fixed < 3:
                return None
            self._asked.clear()
            return view.pose
        if agreement(Submap([view.at(found.pose)]), known).share < CONFIRMS:
            return None
        correction = found.pose.compose(view.pose.inverse())
        if not _is_borne_out(correction, Submap([view, *trail.views]), known):
            return None
        self._asked.append(correction)
        alike = [error_m(one.compose(view.pose), found.pose) < LOOP_M for one in self._asked]
        if sum(alike) < ASKING:
            return None
        self._asked.clear()
        return found.pose


def _is_borne_out(correction: Pose, latest: Submap, known: Submap) -> bool:
    """One view of a corner also fits the corner next door, where the latest views together do not.

    Nor may they conflict more than they did, as they would if their own place was only unmapped.
    """
    before, after = (agreement(one, known) for one in (latest, latest.moved(correction)))
    return after.share >= CONFIRMS and after.conflicting <= before.conflicting + STRAY_CONFLICTS


def _is_good(found: Registration, view: View) -> bool:
    least = max(LEAST_SHARE, LEAST_SURFELS / max(1, len(view.surfels)))
    return found.fixed > 1 and found.share > least
