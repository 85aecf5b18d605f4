"""Exploration and verification on the map: find one landmark, and stand by it."""

import math
from dataclasses import dataclass, field

import numpy as np

from seqwalker.config import Config
from seqwalker.geometry import Array, Point, Pose
from seqwalker.language.tasks import Landmark
from seqwalker.messages import Place
from seqwalker.planning.grounded.pilot import Moves, Pilot
from seqwalker.planning.grounded.search import Search

SIDES_RAD = {"ahead": 0.0, "left": math.pi / 2, "right": -math.pi / 2, "behind": math.pi}
SAME_M = 1.0
"""Places this near to one another are one."""
OTHER_M = 1.8
VIEW_M = 1.8
"""From here a level camera still shows the foot of a thing."""
LOGITS_A_METRE = 0.2
DIRECTION_LOGITS = 1.2
PLENTY = 1.5
"""Past `sure` by this much, a better match is no reason to go further."""
MAX_DOUBTS = 3
"""How many faint matches get a closer look."""


@dataclass
class Quest:
    """One landmark's search."""

    landmark: Landmark
    origin: Pose
    way_rad: float | None
    """The direction in which the instruction says that it lies."""
    began: int
    examined: list[Point] = field(default_factory=list)
    unreachable: list[Point] = field(default_factory=list)
    doubts: int = 0


class Seeker:
    def __init__(self, pilot: Pilot, search: Search, config: Config) -> None:
        self._pilot, self._search = pilot, search
        self._scores, self._config = config.lookup, config.grounded
        self._found: list[Point] = []
        self.verifying = False

    def quest(self, landmark: Landmark, *, ahead: bool) -> Quest:
        """`ahead` says that the robot has just been told which way to face."""
        pose, turn_rad = self._pilot.pose, 0.0 if ahead else None
        if landmark.side:
            # What is "on your left" as you go is mostly still ahead.
            turn_rad = SIDES_RAD[landmark.side] / (1 if landmark.side == "behind" else 2)
        way_rad = None if turn_rad is None else pose.yaw_rad + turn_rad
        return Quest(landmark, pose, way_rad, self._pilot.steps)

    def find(
        self, quest: Quest, *, steps: float = math.inf, verify: bool = True
    ) -> Moves[Place | None]:
        """Search until a place is good enough, and has stayed so under a closer look."""
        pilot, scores = self._pilot, self._scores
        while quest.landmark not in pilot.survey.matches:
            yield from pilot.glance()
        while True:
            spent = pilot.steps - quest.began
            patience = max(0, 1 - spent / min(steps, self._config.patience_steps))
            bar = scores.enough + patience * (scores.sure - scores.enough)
            places = self._ranked(quest)
            place = next((one for one in places if one.score - one.misfit >= bar), None)
            if place is None or place is not places[0]:
                hunches = pilot.survey.matches[quest.landmark].hunches
                if spent < steps and (frontier := self._search.frontier(hunches, quest.way_rad)):
                    # A glimpse from afar scores low, so it is followed up before the search goes on.
                    place = place or self._glimpse(quest, places)
                    if place is None:
                        yield from self._search.look_into(frontier)
                        continue
                    if place.score - place.misfit < bar:
                        yield from self._examine(quest, place)
                        continue
                else:
                    place = next((one for one in places if one.score >= scores.enough), None)
            if place is None:
                fresh = [one for one in places if not _among(one.xy, quest.examined)]
                if not (verify and fresh) or quest.doubts >= MAX_DOUBTS or spent >= steps:
                    return None
                quest.doubts += 1
                yield from self._examine(quest, fresh[0])
            elif verify and not place.named and not _among(place.xy, quest.examined):
                yield from self._examine(quest, place)
            else:
                self._found.append(place.xy)
                return place

    def _glimpse(self, quest: Quest, places: list[Place]) -> Place | None:
        return next(
            (
                place
                for place in places
                if place.score - place.misfit >= self._scores.enough
                and not _among(place.xy, quest.examined)
            ),
            None,
        )

    def _examine(self, quest: Quest, place: Place) -> Moves[None]:
        """Go and look from near. The new views change the map, and so the place's score."""
        pilot = self._pilot

        def viewpoints() -> Array | None:
            best = next(iter(self._ranked(quest)), None)
            if best and best.score - best.misfit >= self._scores.sure > place.score - place.misfit:
                if not _among(best.xy, [place.xy, *quest.examined]):
                    return None
            self.verifying = pilot.keen = math.dist(pilot.pose.xy, place.xy) < 1.6 * VIEW_M
            return pilot.terrain.around(place.points[:1], VIEW_M)

        arrived = yield from pilot.drive(viewpoints)
        if not arrived:
            quest.unreachable.append(place.xy)
        elif viewpoints() is not None:
            self.verifying = True
            yield from pilot.look_at(place.xy)
            quest.examined.append(place.xy)
        self.verifying = pilot.keen = False

    def _ranked(self, quest: Quest) -> list[Place]:
        """The candidates that the instruction allows, the most promising first."""
        pilot, landmark = self._pilot, quest.landmark
        places = [
            place
            for place in pilot.survey.matches[landmark].places
            if not _among(place.xy, quest.unreachable)
            and not (landmark.other and _among(place.xy, self._found, OTHER_M))
        ]
        places.sort(key=lambda place: -self._promise(quest, place))
        if landmark.ordinal not in (None, 1):
            return self._counted(quest, places)
        return places

    def _promise(self, quest: Quest, place: Place) -> float:
        dx, dy = np.subtract(place.xy, quest.origin.xy)
        promise = min(place.score, self._scores.sure + PLENTY) - place.misfit
        promise -= LOGITS_A_METRE * self._way_m(place) * (3 if quest.landmark.ordinal else 1)
        if quest.way_rad is not None:
            promise += DIRECTION_LOGITS * math.cos(math.atan2(dy, dx) - quest.way_rad)
        return promise

    def _way_m(self, place: Place) -> float:
        """About how far the robot would have to drive."""
        terrain = self._pilot.terrain
        cells = round(VIEW_M / terrain.plan.cell_m)
        window = tuple(slice(max(0, n - cells), n + cells) for n in terrain.plan.cells(place.xy))
        costs = terrain.from_robot[window]
        reached = costs[np.isfinite(costs)]
        return float(np.median(reached)) if len(reached) else 30.0

    def _counted(self, quest: Quest, places: list[Place]) -> list[Place]:
        """Put the second or the last first, counting the sure ones from where the task began."""
        distinct: list[Place] = []
        for place in places:
            apart = not _among(place.xy, [one.xy for one in distinct], OTHER_M)
            if apart and place.score - place.misfit >= self._scores.sure:
                distinct.append(place)
        distinct.sort(key=lambda place: math.dist(place.xy, quest.origin.xy))
        ordinal = quest.landmark.ordinal or 1
        chosen = distinct[-1:] if ordinal < 0 else distinct[:ordinal][-1:]
        return chosen + [place for place in places if all(place is not one for one in chosen)]


def _among(point: Point, others: list[Point], within_m: float = SAME_M) -> bool:
    return any(math.dist(point, other) < within_m for other in others)
