"""Generate the plan of `house:SEED`: cut a rectangle into rooms, join them, and furnish them."""

import itertools
import math
from random import Random

from seqwalker.sim.house.furnish import CONTENTS, furnish
from seqwalker.sim.house.plan import HALLWAY, Doorway, House, Rect, Room

MIN_ROOM_M = 2.7
ROOM_KINDS = (
    *("living room", "bedroom", "kitchen", "bathroom", "dining room", "office"),
    *("bedroom", "laundry room", "music room", "bathroom", "bedroom", "library"),
)
"""A house of n rooms has the first n."""
BY_SIZE = ("living room", "dining room", "bedroom", "kitchen", "music room", "library", "office")
"""Largest first. Any other kind takes what is left."""


def generate_house(seed: int) -> House:
    """The house of a seed. It must never change: stored episodes and maps name it by its seed."""
    rng = Random(f"house {seed}")
    rooms, doorways = lay_out(rng)
    items = [
        item
        for n, room in enumerate(rooms)
        for item in furnish(rng, n, room, doorways, CONTENTS[room.kind])
    ]
    return House(seed, tuple(rooms), tuple(doorways), tuple(items))


def lay_out(rng: Random) -> tuple[list[Room], list[Doorway]]:
    """A random floor plan of 4 to 12 rooms and at least one hallway, all connected."""
    count = rng.randint(4, 12)
    while True:
        area_m2, aspect = count * rng.uniform(17, 22), rng.uniform(0.65, 1.55)
        outline = Rect(0, 0, math.sqrt(area_m2 * aspect), math.sqrt(area_m2 / aspect))
        hallways: list[Rect] = []
        rects = _divide(rng, outline, count, hallways)
        if any(min(r.size) < MIN_ROOM_M or max(r.size) > 2 * min(r.size) for r in rects):
            continue
        rects.sort(key=lambda rect: -rect.area * rng.uniform(0.9, 1.1))
        kinds = sorted(ROOM_KINDS[:count], key=lambda kind: (*BY_SIZE, kind).index(kind))
        rooms = [*map(Room, kinds, rects), *(Room(HALLWAY, rect) for rect in hallways)]
        if doorways := _connect(rng, rooms):
            return rooms, doorways


def _divide(rng: Random, rect: Rect, count: int, hallways: list[Rect]) -> list[Rect]:
    """Split a rectangle into `count` rooms by recursive cuts, adding any hallways to the list."""
    if count == 1:
        return [rect]
    with_hallway = not hallways or (count >= 5 and rng.random() < 0.5)
    axis = rng.randrange(2) if with_hallway else rect.long_axis
    gap_m = rng.uniform(1.5, 1.9) if with_hallway else 0.0
    first = (count + rng.randrange(2)) // 2
    low, high = rect.span(axis)
    cut = low + (high - low - gap_m) * (first / count + rng.uniform(-0.1, 0.1))
    if with_hallway:
        hallways.append(rect.with_span(axis, cut, cut + gap_m))
    return [
        *_divide(rng, rect.with_span(axis, low, cut), first, hallways),
        *_divide(rng, rect.with_span(axis, cut + gap_m, high), count - first, hallways),
    ]


def _connect(rng: Random, rooms: list[Room]) -> list[Doorway]:
    """A spanning tree that prefers hallways, with a few loops; empty if the rooms cannot join."""

    def kinds(doorway: Doorway) -> list[str]:
        return [rooms[n].kind for n in doorway.rooms]

    def cost(doorway: Doorway) -> float:
        return ("bathroom" in kinds(doorway)) - 0.6 * kinds(doorway).count(HALLWAY) + rng.random()

    pairs = itertools.permutations(range(len(rooms)), 2)
    options = [doorway for a, b in pairs if (doorway := doorway_between(rng, rooms, a, b))]
    options.sort(key=cost)
    group = list(range(len(rooms)))
    doorways = []
    for doorway in options:
        a, b = (group[n] for n in doorway.rooms)
        if a != b or ("bathroom" not in kinds(doorway) and rng.random() < 0.2):
            doorways.append(doorway)
            group = [a if member == b else member for member in group]
    return doorways if len(set(group)) == 1 else []


def doorway_between(rng: Random, rooms: list[Room], a: int, b: int) -> Doorway | None:
    """An opening in the wall that has room `a` on its low side and `b` on its high one."""
    first, second = rooms[a].rect, rooms[b].rect
    for axis in (0, 1):
        wall = first.span(axis)[1]
        low = max(first.span(1 - axis)[0], second.span(1 - axis)[0])
        high = min(first.span(1 - axis)[1], second.span(1 - axis)[1])
        if wall != second.span(axis)[0] or high - low < 1.49:
            continue
        width_m = min(rng.uniform(0.95, 1.3), high - low - 0.45)
        along = rng.uniform(low + 0.22 + width_m / 2, high - 0.22 - width_m / 2)
        return Doorway((a, b), axis, (along, wall) if axis else (wall, along), width_m)
    return None
