"""Generate routes as people give them: by the things along the way, with rough directions.

A task follows a shortest path, and is cut where that goes through a doorway or by a thing.
"""

import math
from dataclasses import replace
from itertools import pairwise

import numpy as np
from skimage.measure import approximate_polygon

from seqwalker.geometry import Array, Point, Pose, wrap
from seqwalker.sim.house.plan import Doorway, Item
from seqwalker_training.generation.facts import Direction, landmarks, passed
from seqwalker_training.generation.routes import (
    PAST_DOORWAY_M,
    DeadEndError,
    EpisodeGenerator,
    Walk,
)
from seqwalker_training.generation.speaker import Passed

TASK_M = 2.5, 12.0
DOOR_M = 1.4
"""A wider opening is mostly crossed without a word."""
MOST_DETOUR = 1.4
"""A sentence does not describe a way that is longer than this, over the straight line."""
STRAIGHT_M, STRETCH_M, BEND_RAD = 0.6, 1.2, math.radians(50)
"""A way has a bend if it strays the first from its chord, between two stretches of the second."""
ERROR_RAD = math.radians(12)
"""The spread of people's sense of a bearing."""
PAST_M = 0.4


class LandmarkEpisodeGenerator(EpisodeGenerator):
    """An `EpisodeGenerator` whose legs may cross several rooms, or end in passing something."""

    def task(self, walk: Walk) -> Walk:
        house, origin = self.house, walk.pose.xy
        things = [one for n in range(len(house.rooms)) for one in landmarks(house, n)]
        near = [one for one in things if math.dist(one.rect.centre, origin) < TASK_M[1]]
        item = self.rng.choice(near or things)
        goal = self.spot_by(item, origin)
        shortest_m = self.simulator.geodesic_m((*origin, 0.0), (*goal, 0.0))
        if not TASK_M[0] <= shortest_m <= TASK_M[1]:
            raise DeadEndError
        for door, room in self._doorways(self._route(walk, goal)):
            if door.width_m < DOOR_M or self._chance(0.2):
                walk = self._maybe_pass(walk, things, door.inside(room, PAST_DOORWAY_M))
                walk = self._into(walk, things, door, room)
        others = [one for one in things if one is not item]
        walk = self._to_item(self._maybe_pass(walk, others, goal), others, item, goal)
        return replace(walk, goals=(*walk.goals, goal), shortest_m=walk.shortest_m + shortest_m)

    def _doorways(self, route: Array) -> list[tuple[Doorway, int]]:
        """Each that a route goes through, with the room that it leads into."""
        rooms = [self.house.room_at(point) for point in route]
        return [
            (door, after)
            for before, after in pairwise(rooms)
            for door in self.house.doorways
            if {before, after} == set(door.rooms)
        ]

    def _maybe_pass(self, walk: Walk, things: list[Item], toward: Point) -> Walk:
        route = self._route(walk, toward)
        if not ((by := self._by(things, route)) and self._chance(0.35)):
            return walk
        item, side = self.rng.choice(by)
        abreast = np.linalg.norm(route - item.rect.centre, axis=1).argmin()
        beyond = np.linalg.norm(route[abreast:] - route[abreast], axis=1) >= PAST_M
        x, y = route[abreast + beyond.argmax()].round(2).tolist()
        clauses = [*self._directions(walk, (x, y)), self.speaker.to_pass(item, side)]
        return self.drive(walk, clauses, Pose(x, y, 0))

    def _into(self, walk: Walk, things: list[Item], door: Doorway, room: int) -> Walk:
        house, here = self.house, self.house.room_at(walk.pose.xy)
        x, y = door.inside(room, PAST_DOORWAY_M)
        end = Pose(x, y, math.atan2(y - door.centre[1], x - door.centre[0]))
        doors = {*house.doorways_of(here), *house.doorways_of(door.other_room(room))} - {door}
        self._require_distinct(walk, door.centre, [d.centre for d in doors if d.width_m < DOOR_M])
        is_only = house.doorways_of(here) == [door] and self._chance(0.6)
        way = [] if is_only else self._directions(walk, end.xy)
        kinds = house.rooms[here].kind, house.rooms[room].kind
        by = self._by(things, self._route(walk, end.xy))
        clauses = self.speaker.into(by, *kinds, by_door=door.width_m < DOOR_M)
        return replace(self.drive(walk, [*way, *clauses], end), told_from=end)

    def _to_item(self, walk: Walk, others: list[Item], item: Item, goal: Point) -> Walk:
        alike = [one.rect.centre for one in others if one.kind == item.kind]
        self._require_distinct(walk, item.rect.centre, alike)
        way = [] if self._chance(0.12) else self._directions(walk, goal)
        passing = self.speaker.passing(self._by(others, self._route(walk, goal)))
        end = Pose(*goal, 0).turned(Pose(*goal, 0).bearing_rad(item.rect.centre))
        return self.drive(walk, [*way, *passing, self.speaker.to_goal(item)], end)

    def _by(self, things: list[Item], route: Array) -> Passed:
        """Those that a route goes close by, and not behind a wall."""

        def room_by(item: Item) -> int:
            return self.house.room_at(
                route[np.linalg.norm(route - item.rect.centre, axis=1).argmin()]
            )

        return [(item, side) for item, side in passed(things, route) if room_by(item) == item.room]

    def _require_distinct(self, walk: Walk, meant: Point, others: list[Point]) -> None:
        """No other may be as near, in what could be the same direction."""
        pose = walk.told_from
        direction, away_m = Direction.of(pose.bearing_rad(meant)), math.dist(pose.xy, meant)
        nearer = (one for one in others if math.dist(pose.xy, one) < away_m + 1)
        if any(direction.could_mean(pose.bearing_rad(one)) for one in nearer):
            raise DeadEndError

    def _directions(self, walk: Walk, end: Point) -> list[str]:
        """One turn for the whole way, or one for its start and one for its bend."""
        route, pose = self._route(walk, end), walk.told_from
        length_m = np.linalg.norm(np.diff(route, axis=0), axis=1).sum()
        if length_m > MOST_DETOUR * math.dist(walk.pose.xy, end) + 0.5:
            raise DeadEndError
        x, y = approximate_polygon(route, STRAIGHT_M)[1].tolist()
        there = Pose(x, y, pose.yaw_rad + pose.bearing_rad((x, y)))
        is_long = min(math.dist(there.xy, pose.xy), math.dist(there.xy, end)) > STRETCH_M
        if is_long and abs(there.bearing_rad(end)) > BEND_RAD and self._chance(0.7):
            first, then = self._turn(pose.bearing_rad(there.xy)), self._turn(there.bearing_rad(end))
            return [*first, self.speaker.say("ahead"), *then]
        return self._turn(pose.bearing_rad(end))

    def _turn(self, bearing_rad: float) -> list[str]:
        """People often call a slight turn a turn, or leave it out."""
        direction = Direction.of(wrap(bearing_rad + self.rng.gauss(0, ERROR_RAD)))
        if direction.turn == "bear":
            direction = replace(direction, turn=self.rng.choice(("bear", "turn", "ahead")))
        return [] if direction.turn == "ahead" else self.speaker.turn(direction)

    def _route(self, walk: Walk, end: Point) -> Array:
        route = self.simulator.grid.route(walk.pose.xy, end)
        if len(route) < 2:
            raise DeadEndError
        return route

    def _chance(self, probability: float) -> bool:
        return self.rng.random() < probability
