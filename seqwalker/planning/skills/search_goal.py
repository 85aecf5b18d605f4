"""The state of a search for one landmark, and the ranking of its candidate places."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
from scipy.spatial.distance import cdist

from seqwalker.geometry import Point, Pose
from seqwalker.language.tasks import SIDES_RAD, Landmark
from seqwalker.mapping.snapshot import Matches, Place
from seqwalker.navigation.costmap import Costmap

SAME_M = 1.0
"""Places this near to one another are one."""
OTHER_M = 1.8
LOGITS_A_METRE = 0.17
LOCAL_SHARE = 2.5
"""Distance counts this many times more in a route, which names only what lies along it."""
DIRECTION_LOGITS = 1.2
TIE, ROUTE_TIE = 1.5, 3.5
"""Only within this of the best match may a place win by where it lies."""


@dataclass
class SearchGoal:
    """A landmark to find, what the instruction implies about where it is, and what was tried."""

    landmark: Landmark
    origin: Pose
    """Where the robot stood when the task began."""
    en_route: bool = False
    """The task is a step of a route, so its landmark is near, and likely ahead."""
    onward: Landmark | None = None
    """Where the robot goes next. Of two like things, it takes the one that is on the way."""
    limit_s: float = math.inf
    """How long the search may take."""
    visited: list[Point] = field(default_factory=list)
    """Where earlier tasks led."""
    examined: list[Point] = field(default_factory=list)
    unreachable: list[Point] = field(default_factory=list)
    refuted: list[Point] = field(default_factory=list)
    """Where the robot arrived, and did not see the thing."""
    set_aside: list[Point] = field(default_factory=list)
    """Look-alikes, which count again once the floor is searched."""

    @property
    def way_rad(self) -> float | None:
        """The direction in which the instruction says that it lies."""
        side, yaw_rad = self.landmark.side, self.origin.yaw_rad
        if side:
            # What is "on your left" as you go is mostly still ahead.
            return yaw_rad + SIDES_RAD[side] / (1 if side == "behind" else 2)
        return yaw_rad if self.en_route else None

    def is_examined(self, place: Place) -> bool:
        return place.named or among(place.xy, self.examined)

    def now_at(self, place: Place, matches: Mapping[Landmark, Matches]) -> Place | None:
        """A place as the map has it now, which views since may have moved or removed."""
        return next(
            (one for one in matches[self.landmark].places if among(one.xy, [place.xy])), None
        )

    def allowed(self, matches: Mapping[Landmark, Matches]) -> list[Place]:
        """The places that the instruction allows, but for those ruled out or set aside."""
        return [
            place
            for place in matches[self.landmark].places
            if not among(place.xy, self.unreachable + self.refuted + self.set_aside)
            and not (self.landmark.other and self._is_visited(place))
        ]

    def candidates(
        self, matches: Mapping[Landmark, Matches], costmap: Costmap, sure: float
    ) -> list[Place]:
        """The allowed places, the most promising first. It takes a search for the way to each."""
        if len(places := self.allowed(matches)) < 2:
            return places
        onward = matches[self.onward].places if self.onward and self.onward in matches else ()
        next_stops = [place.xy for place in onward if place.ranking_score >= sure]
        tie = ROUTE_TIE if self.en_route or self.landmark.side or self.landmark.ordinal else TIE
        least = max((place.ranking_score for place in places), default=0) - tie
        places.sort(
            key=lambda one: (one.ranking_score < least, -self._utility(one, costmap, next_stops))
        )
        if any(one.score >= sure and not costmap.is_kept_out(one.xy) for one in places):
            places = [one for one in places if not costmap.is_kept_out(one.xy)]
        return places if self.landmark.ordinal in (None, 1) else self._counted(places, sure)

    def _is_visited(self, place: Place) -> bool:
        """A room's or a long sofa's best point shifts from view to view, so any point counts."""
        holds = (cdist([one], place.points[:, :2]).min() < SAME_M / 2 for one in self.visited)
        return among(place.xy, self.visited, OTHER_M) or any(holds)

    def _utility(self, place: Place, costmap: Costmap, next_stops: list[Point]) -> float:
        way_m = costmap.way_m(place.xy)
        if self.en_route or self.landmark.ordinal:
            way_m *= LOCAL_SHARE
        else:
            way_m += min((math.dist(place.xy, stop) for stop in next_stops), default=0)
        utility = place.ranking_score - LOGITS_A_METRE * way_m
        if self.way_rad is not None:
            dx, dy = np.subtract(place.xy, self.origin.xy)
            utility += DIRECTION_LOGITS * math.cos(math.atan2(dy, dx) - self.way_rad)
        return utility

    def _counted(self, places: list[Place], sure: float) -> list[Place]:
        """Put the second or the last first, counting the sure ones from where the task began."""
        distinct: list[Place] = []
        for place in places:
            is_new = not among(place.xy, [one.xy for one in distinct], OTHER_M)
            if place.ranking_score >= sure and is_new:
                distinct.append(place)
        distinct.sort(key=lambda place: math.dist(place.xy, self.origin.xy))
        ordinal = self.landmark.ordinal or 1
        chosen = distinct[-1:] if ordinal < 0 else distinct[:ordinal][-1:]
        return chosen + [place for place in places if all(place is not one for one in chosen)]


def among(point: Point, others: list[Point], within_m: float = SAME_M) -> bool:
    return any(math.dist(point, other) < within_m for other in others)
