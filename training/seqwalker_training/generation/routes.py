"""Generate episodes in a house: random routes that can be described and the expert can drive."""

import math
from dataclasses import dataclass, replace
from itertools import islice
from random import Random

import numpy as np

from seqwalker.actions import Motion
from seqwalker.config import Config
from seqwalker.geometry import Point, Pose
from seqwalker.sim.house.build import build_scene
from seqwalker.sim.house.plan import HALLWAY, Doorway, Item
from seqwalker.sim.mesh import HOUSES, MeshSimulator
from seqwalker_training.episodes import Episode, Leg
from seqwalker_training.expert import expert_actions, is_done
from seqwalker_training.generation.facts import Direction, door_facts, landmarks, passed
from seqwalker_training.generation.speaker import Passed, Speaker

TASK_M = (4.0, 15.0)
MAX_DETOUR = 1.25
PAST_DOORWAY_M = 0.85
FROM_ITEM_M = 0.6
DOORWAYS_A_TASK = (0, 1, 1, 1, 1, 2, 2, 2, 2, 2, 2, 3)
MAX_LEG_STEPS = 100
TASK_ATTEMPTS = 12


@dataclass(frozen=True)
class Walk:
    """A route under construction."""

    pose: Pose
    """The expert's."""
    told_from: Pose
    """What the next left or right is relative to. After a doorway, it faces straight in."""
    opener: str | None = None
    legs: tuple[Leg, ...] = ()
    steps: tuple[tuple[Point, int], ...] = ()
    goals: tuple[Point, ...] = ()
    shortest_m: float = 0.0


class DeadEndError(Exception):
    """Raised when a random route cannot be extended by a task, so that it is sampled again."""


class EpisodeGenerator:
    """Generates random episodes, with instructions and reference paths, in one house."""

    def __init__(self, house_seed: int, rng: Random, split: str, kind: str = "house") -> None:
        self.house, self._scene = HOUSES[kind](house_seed), f"{kind}:{house_seed}"
        self.simulator = MeshSimulator(build_scene(self.house), Config(), colour=False)
        self.rng = rng
        self.speaker = Speaker(rng, split)

    def episode(self, episode_id: str, tasks: int) -> Episode:
        while True:
            start = self._start()
            walk = Walk(start, start)
            try:
                for task in range(tasks):
                    walk = self._any_task(replace(walk, opener=self._opener(task, tasks)))
            except DeadEndError:
                continue
            if self.rng.random() < 0.08:
                walk = self.drive(walk, [self.speaker.say("stay")], walk.legs[-1].end)
            path, phrases = zip(*walk.steps, (walk.pose.xy, len(walk.legs) - 1), strict=True)
            return Episode(
                id=episode_id,
                trajectory_id=episode_id,
                scene=self._scene,
                start=start,
                instruction=" ".join(leg.text for leg in walk.legs),
                goals=tuple((x, y, start.z) for x, y in walk.goals),
                shortest_m=walk.shortest_m,
                reference_path=tuple((x, y, start.z) for x, y in path),
                legs=walk.legs,
                reference_phrases=phrases,
            )

    def _start(self) -> Pose:
        grid, rng = self.simulator.grid, self.rng
        while True:
            rect = rng.choice(self.house.rooms).rect.grown(-0.6)
            point = round(rng.uniform(*rect.span(0)), 2), round(rng.uniform(*rect.span(1)), 2)
            if grid.clearance_m(point) >= 0.4 and grid.area_around_m2(point) > 20:
                return Pose(*point, rng.uniform(-math.pi, math.pi))

    def _opener(self, task: int, tasks: int) -> str | None:
        if task == 0:
            return "first" if self.rng.random() < 0.15 else None
        return None if self.rng.random() < 0.25 else "last" if task == tasks - 1 else "next"

    def _any_task(self, walk: Walk) -> Walk:
        for _ in range(TASK_ATTEMPTS):
            try:
                return self.task(walk)
            except DeadEndError:
                continue
        raise DeadEndError

    def task(self, walk: Walk) -> Walk:
        """Through some doorways, never into the same room twice, and up to a piece of furniture."""
        house, origin = self.house, walk.goals[-1] if walk.goals else walk.pose.xy
        rooms, doors = [house.room_at(origin)], []
        for _ in range(self.rng.choice(DOORWAYS_A_TASK)):
            onward = [
                d for d in house.doorways_of(rooms[-1]) if d.other_room(rooms[-1]) not in rooms
            ]
            if not onward:
                raise DeadEndError
            doors.append(self.rng.choice(onward))
            rooms.append(doors[-1].other_room(rooms[-1]))
        if house.rooms[rooms[-1]].kind == HALLWAY or not landmarks(house, rooms[-1]):
            raise DeadEndError
        item = self.rng.choice(landmarks(house, rooms[-1]))
        ends = [
            door.inside(room, PAST_DOORWAY_M) for door, room in zip(doors, rooms[1:], strict=True)
        ]
        goal = self.spot_by(item, [origin, *ends][-1])
        shortest_m = self.simulator.geodesic_m((*goal, 0.0), (*origin, 0.0))
        by_doors_m = np.linalg.norm(
            np.diff([origin, *(d.centre for d in doors), goal], axis=0), axis=1
        )
        if not TASK_M[0] <= shortest_m <= TASK_M[1] or by_doors_m.sum() > MAX_DETOUR * shortest_m:
            raise DeadEndError

        for door, room in zip(doors, rooms, strict=False):
            walk = self._through(walk, room, door)
        walk = self._up_to(walk, item, goal)
        return replace(walk, goals=(*walk.goals, goal), shortest_m=walk.shortest_m + shortest_m)

    def _through(self, walk: Walk, room: int, door: Doorway) -> Walk:
        facts = door_facts(self.house, room, walk.told_from, door)
        if facts:
            walk = self._maybe_turn_first(walk, facts.direction)
            facts = door_facts(self.house, room, walk.told_from, door)
        if not facts:
            raise DeadEndError
        entered = door.other_room(room)
        x, y = door.inside(entered, PAST_DOORWAY_M)
        end = Pose(x, y, math.atan2(y - door.centre[1], x - door.centre[0]))
        clauses = self.speaker.to_door(facts, self._passed(walk, end.xy, {room, entered}, room))
        return replace(self.drive(walk, clauses, end), told_from=end)

    def _up_to(self, walk: Walk, item: Item, goal: Point) -> Walk:
        def direction() -> Direction:
            return Direction.of(walk.told_from.bearing_rad(item.rect.centre))

        walk = self._maybe_turn_first(walk, direction())
        others = [p for p in self._passed(walk, goal, {item.room}, item.room) if p[0] is not item]
        clauses = self.speaker.to_item(direction(), others, item)
        return self.drive(
            walk, clauses, Pose(*goal, 0).turned(Pose(*goal, 0).bearing_rad(item.rect.centre))
        )

    def _maybe_turn_first(self, walk: Walk, direction: Direction) -> Walk:
        """Now and then a turn gets a sentence of its own, as in real instructions."""
        if direction.turn not in ("turn", "around") or self.rng.random() > 0.1:
            return walk
        quarters = 2 if direction.turn == "around" else 1 if direction.side == "left" else -1
        end = walk.told_from.turned(quarters * math.pi / 2)
        turned = self.drive(walk, self.speaker.turn(direction), end, turn_only=True)
        return replace(turned, told_from=end)

    def _passed(self, walk: Walk, end: Point, allowed: set[int], room: int) -> Passed:
        route = self.simulator.grid.route(walk.pose.xy, end)
        if not len(route) or not {self.house.room_at(point) for point in route[::4]} <= allowed:
            raise DeadEndError
        return passed(landmarks(self.house, room), route)

    def spot_by(self, item: Item, coming_from: Point) -> Point:
        """The first place beside a piece of furniture that someone walking up to it would reach."""
        room, spots = self.house.rooms[item.room].rect, []
        for angle_rad in np.linspace(0, math.tau, 32, endpoint=False):
            far = Pose(*item.rect.centre, angle_rad).advanced(max(item.rect.size)).xy
            x, y = item.rect.nearest(far)
            spot = Pose(x, y, math.atan2(far[1] - y, far[0] - x)).advanced(FROM_ITEM_M)
            if room.contains(spot.xy) and self.simulator.grid.clearance_m(spot.xy) >= 0.45:
                spots.append((round(spot.x, 2), round(spot.y, 2)))
        if not spots:
            raise DeadEndError
        return min(spots, key=lambda spot: math.dist(spot, coming_from))

    def drive(self, walk: Walk, clauses: list[str], end: Pose, turn_only: bool = False) -> Walk:
        """Add a leg, with the expert's steps along it."""
        leg = Leg(self.speaker.sentence(clauses, walk.opener), end, turn_only)
        simulator, steps = self.simulator, list(walk.steps)
        simulator.pose = walk.pose
        for action in islice(expert_actions(simulator, leg), MAX_LEG_STEPS):
            steps.append((simulator.pose.xy, len(walk.legs)))
            simulator.move(Motion(action))
        if not is_done(simulator, leg):
            raise DeadEndError
        pose = simulator.pose
        return Walk(pose, pose, None, (*walk.legs, leg), (*steps,), walk.goals, walk.shortest_m)
