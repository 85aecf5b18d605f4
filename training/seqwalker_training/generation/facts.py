"""The geometric facts that identify the end of one leg of a route, for the speaker to word."""

import math
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from seqwalker.geometry import Array, Point, Pose
from seqwalker.sim.house.furniture import KINDS
from seqwalker.sim.house.plan import HALLWAY, Doorway, House, Item

Side = Literal["left", "right"]
Turn = Literal["ahead", "bear", "turn", "around"]

SECTORS_DEG: dict[Turn, tuple[float, float]] = {
    "ahead": (0, 20),
    "bear": (20, 60),
    "turn": (60, 135),
    "around": (135, 180),
}
AMBIGUITY_DEG = 25
"""Another doorway this close to the stated sector could be taken for the one that is meant."""
NEAR_M = 1.3
ALONG_HALLWAY_M = 1.2
"""A doorway less far along a hallway than this is across it."""
ABREAST_M = 0.3
MAX_ORDINAL = 3


@dataclass(frozen=True)
class Direction:
    """A bearing as an instruction gives it: a sector and a side."""

    turn: Turn
    side: Side

    @classmethod
    def of(cls, bearing_rad: float) -> "Direction":
        degrees = abs(math.degrees(bearing_rad))
        turn = next(turn for turn, (_, high) in SECTORS_DEG.items() if degrees <= high)
        return cls(turn, _side(bearing_rad))

    def could_mean(self, bearing_rad: float) -> bool:
        low, high = SECTORS_DEG[self.turn]
        degrees = math.degrees(bearing_rad) * (1 if self.side == "left" else -1)
        if self.turn in ("ahead", "around"):
            degrees = abs(degrees)
        return low - AMBIGUITY_DEG <= degrees <= high + AMBIGUITY_DEG


@dataclass(frozen=True)
class DoorFacts:
    """The cues that identify a doorway in an instruction: direction, rooms, landmark, ordinal."""

    direction: Direction
    leaving: str
    entering: str
    beside: Item | None = None
    ambiguous: bool = False
    """Only `beside` tells it from another doorway."""
    wall: Side | Literal["end"] | None = None
    """Where it is, for someone who walks down the hallway."""
    ordinal: int = 1


def landmarks(house: House, room: int) -> list[Item]:
    """A room's furniture that a name singles out. A dining table has chairs of its own."""
    items = [item for item in house.items_in(room) if item.kind in KINDS]
    has_table = any(item.kind == "dining table" for item in items)
    return [item for item in items if not (has_table and item.kind == "chair")]


def door_facts(house: House, room: int, pose: Pose, door: Doorway) -> DoorFacts | None:
    """None if no description would single this doorway out."""
    others = [other for other in house.doorways_of(room) if other is not door]
    facts = DoorFacts(
        Direction.of(pose.bearing_rad(door.centre)),
        leaving=house.rooms[room].kind,
        entering=house.rooms[door.other_room(room)].kind,
        beside=_beside(landmarks(house, room), door, others),
    )
    axis = house.rooms[room].rect.long_axis
    along_m = door.centre[axis] - pose.xy[axis]
    if facts.leaving == HALLWAY and abs(along_m) > ALONG_HALLWAY_M:
        middle = list(pose.xy)
        middle[1 - axis] = house.rooms[room].rect.centre[1 - axis]
        walker = Pose(middle[0], middle[1], axis * math.pi / 2).turned(math.pi * (along_m < 0))
        direction = Direction.of(walker.turned(-pose.yaw_rad).yaw_rad)
        facts = replace(facts, direction=direction)
        if door.axis == axis:
            return replace(facts, wall="end")
        return _count_along(facts, walker, door, [r for r in others if r.axis != axis])
    ambiguous = any(facts.direction.could_mean(pose.bearing_rad(r.centre)) for r in others)
    return None if ambiguous and not facts.beside else replace(facts, ambiguous=ambiguous)


def passed(items: list[Item], route: Array) -> list[tuple[Item, Side]]:
    """The furniture that the middle of a route goes close by, and on which side."""
    found = []
    for item in items:
        nearest = int(np.linalg.norm(route - item.rect.centre, axis=1).argmin())
        here = (route[nearest, 0], route[nearest, 1])
        from_ends_m = min(math.dist(here, route[0]), math.dist(here, route[-1]))
        if from_ends_m > 0.8 and _gap_m(item, here) < NEAR_M:
            dx, dy = route[min(nearest + 4, len(route) - 1)] - route[max(nearest - 4, 0)]
            walker = Pose(*here, math.atan2(dy, dx))
            found.append((item, _side(walker.bearing_rad(item.rect.centre))))
    return found


def _count_along(
    facts: DoorFacts, walker: Pose, door: Doorway, others: list[Doorway]
) -> DoorFacts | None:
    ahead_m, left_m = walker.to_local(door.centre)
    places = [walker.to_local(other.centre) for other in others]
    before = [a for a, left in places if left * left_m > 0 and ABREAST_M < a < ahead_m]
    # People would not agree on whether to count a doorway that is almost abreast.
    if len(before) >= MAX_ORDINAL or any(a < ALONG_HALLWAY_M for a in before):
        return None
    return replace(facts, wall=_side(left_m), ordinal=len(before) + 1)


def _beside(items: list[Item], door: Doorway, others: list[Doorway]) -> Item | None:
    for item in sorted(items, key=lambda item: _gap_m(item, door.centre)):
        gap_m = _gap_m(item, door.centre)
        if gap_m < NEAR_M and all(_gap_m(item, other.centre) > gap_m + 1 for other in others):
            return item
    return None


def _gap_m(item: Item, point: Point) -> float:
    return math.dist(item.rect.nearest(point), point)


def _side(leftward: float) -> Side:
    return "left" if leftward > 0 else "right"
