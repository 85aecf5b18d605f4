"""Relocalization: gathers a lost robot's views until one place in the home alone explains them."""

import math
from collections.abc import Sequence

import numpy as np

from seqwalker.config import Config
from seqwalker.geometry import ORIGIN, SAME_FLOOR_M, Pose
from seqwalker.localization.agreement import Submap
from seqwalker.localization.recognition import Candidate, FloorIndex
from seqwalker.localization.tracker import Tracker
from seqwalker.localization.views import View, apart_m, error_m
from seqwalker.mapping.mapper import Mapper
from seqwalker.mapping.scene_map import HomeMap
from seqwalker.mapping.zones import Zone

VIEWS, VIEWS_M = 24, 0.35
"""It keeps so many of the latest views, this far apart by `apart_m`."""
STILL_M = 0.02
ROUND_SHARE, ROUND_M = 0.85, 5.0
"""The views are a look round once they cover this share of the horizon, or span this far."""
SEARCH_EVERY = 2
"""In new views."""
SURE, PLAIN = 0.24, 0.15
"""The most misfit of any pose after a look round, and of the expected one before that."""
POSSIBLE = 0.3
"""With less conflict, a pose is not ruled out. The expected one then stands."""
LEAD = 0.07
"""Any other place must have this much more misfit, or the robot cannot tell which it is in."""
LEAST_SURFELS, SAME_M = 150, 0.5


class Relocalizer:
    """Maps what a lost robot sees on a scratch map, and looks for that in the home's."""

    _views: list[View]
    _unsearched: int
    """How many of them have come since the last search."""
    _is_unmapped: bool
    """Whether the map has so far had too little at the expected pose to speak against it."""
    is_unknown: bool
    """Whether the last search found no place at all that fits. It may also find too many."""

    def __init__(self, config: Config, home: HomeMap, pose: Pose, before: Tracker | None) -> None:
        """The scratch map's frame is the one in which the robot is at `pose`."""
        self._config = config
        self.look_in(home)
        self._begin(pose, before)

    def look_in(self, home: HomeMap) -> None:
        self._home = home
        self._floors = [(one, FloorIndex(one)) for one in home.floors if len(one.keyframes)]

    def step(self, view: View, motion: Pose, expected: Pose | None) -> Pose | None:
        """The robot's pose in the home, once that is sure. `expected` is where it should be."""
        self.tracker.step(view.at(self.tracker.pose.compose(motion)), motion)
        if self.tracker.is_lost:  # It has been moved again.
            self._begin(self.tracker.pose, self.tracker)
            self.tracker.step(view.at(self.tracker.pose), ORIGIN)
        view = view.at(self.tracker.pose)
        moved_m = apart_m(self._views[-1].pose, view.pose) if self._views else math.inf
        if moved_m > VIEWS_M:
            self._views, self._unsearched = [*self._views[1 - VIEWS :], view], self._unsearched + 1
        elif moved_m < STILL_M:
            self._views[-1] = view
        if self._unsearched >= SEARCH_EVERY and self._is_a_round():
            return self.search(expected)
        hint = self._check(expected)
        return hint.pose if hint and _is_firm(hint) and hint.misfit < PLAIN else None

    def search(self, expected: Pose | None) -> Pose | None:
        """Search every floor for the views so far.

        The expected pose stands if they bear it out, or if the map has nothing there to say.
        """
        seen, self._unsearched = self._seen(), 0
        found = [one for _, index in self._floors for one in index.candidates(seen)]
        self._note_zones([one for one in found if one.conflict < POSSIBLE])
        self.is_unknown = not any(one.misfit < SURE for one in found)
        best, hint = _sure_of(found), self._check(expected)
        if hint and hint.shapes.agreeing >= LEAST_SURFELS and hint.conflict < POSSIBLE:
            return best.pose if best and best.misfit + LEAD < hint.misfit else hint.pose
        is_unmapped = self._is_unmapped and len(seen.surfels) >= LEAST_SURFELS
        return best.pose if best else expected if is_unmapped else None

    def _begin(self, pose: Pose, before: Tracker | None) -> None:
        self.mapper = Mapper(self._config)
        """Of the scratch map."""
        self.tracker = Tracker(self.mapper, pose, before, corrects=True)
        self._views, self._unsearched, self._is_unmapped, self.is_unknown = [], 0, True, False

    def _seen(self) -> Submap:
        return Submap([one.at(self.tracker.pose.relative(one.pose)) for one in self._views])

    def _check(self, pose: Pose | None) -> Candidate | None:
        """The evidence for the expected pose, unless registration leads away from it."""
        floor = pose and self._home.floor_at(pose.z)
        if not (pose and (index := next((i for one, i in self._floors if one is floor), None))):
            return None
        hint = index.check(self._seen(), pose)
        self._is_unmapped &= hint.shapes.conflicting < LEAST_SURFELS / 3
        return None if _is_elsewhere(hint.pose, pose) else hint

    def _is_a_round(self) -> bool:
        camera, poses = self._views[-1].depth.intrinsics, [one.camera for one in self._views]
        yaws_rad = np.sort([one.yaw_rad for one in poses])
        gaps_rad = np.diff(yaws_rad, append=yaws_rad[0] + math.tau)
        covered_rad = gaps_rad.clip(max=2 * math.atan2(camera.width / 2, camera.fx)).sum()
        return (
            covered_rad > ROUND_SHARE * math.tau or math.dist(poses[0].xy, poses[-1].xy) > ROUND_M
        )

    def _note_zones(self, possible: Sequence[Candidate]) -> None:
        """The robot keeps out of a zone wherever it would lie, for each place that this may be."""
        zones: list[Zone] = []
        for one in possible:
            shift = self.tracker.pose.compose(one.pose.inverse())
            zones += (zone.moved(shift) for zone in self._home.floor_at(one.pose.z).zones)
        self.mapper.map.zones = tuple(zones)


def _sure_of(candidates: Sequence[Candidate]) -> Candidate | None:
    """The best, if it fits, and no other place comes near it."""
    best = min(candidates, key=lambda one: one.misfit, default=None)
    if not (best and _is_firm(best) and best.misfit < SURE):
        return None
    rivals = (one for one in candidates if _is_elsewhere(one.pose, best.pose))
    return best if all(one.misfit > best.misfit + LEAD for one in rivals) else None


def _is_firm(candidate: Candidate) -> bool:
    return candidate.fixed == 3 and candidate.shapes.agreeing >= LEAST_SURFELS


def _is_elsewhere(one: Pose, other: Pose) -> bool:
    return error_m(one, other) > SAME_M or abs(one.z - other.z) > SAME_FLOOR_M
