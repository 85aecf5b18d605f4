"""Generate `open-plan:SEED`: a house in which many rooms run into one another."""

from dataclasses import replace
from itertools import permutations
from random import Random

from seqwalker.sim.house.furnish import CONTENTS, furnish
from seqwalker.sim.house.generate import doorway_between, lay_out
from seqwalker.sim.house.plan import HALLWAY, Doorway, House, Room

OPEN_CHANCE = 0.75
STUB_M = 0.14, 0.6
"""How much of a wall that is taken out may be left at each end."""
DOOR_M = 0.7, 1.0
ANYWHERE = {"coffee table": 0.3, "cardboard box": 0.4, "chair": 0.4, "bench": 0.2}


def generate_open_plan(seed: int) -> House:
    """The house of a seed. It must never change: stored episodes name it by its seed.

    Walls go after the rooms are furnished, so what stood against one then stands in the open.
    """
    rng = Random(f"open plan {seed}")
    rooms, doorways = lay_out(rng)
    living = [n for n, room in enumerate(rooms) if room.kind not in (HALLWAY, "bathroom")]
    unjoined = [pair for pair in permutations(living, 2) if all(pair != d.rooms for d in doorways)]
    doorways += filter(None, (doorway_between(rng, rooms, *pair) for pair in unjoined))
    items = [
        item
        for n, room in enumerate(rooms)
        for item in furnish(rng, n, room, doorways, {**CONTENTS[room.kind], **ANYWHERE})
    ]
    ways = tuple(_opened(rng, doorway, rooms) for doorway in doorways)
    return House(seed, tuple(rooms), ways, tuple(items))


def _opened(rng: Random, doorway: Doorway, rooms: list[Room]) -> Doorway:
    """With most of its wall taken out, or else as a narrow door."""
    joined, across = [rooms[n] for n in doorway.rooms], 1 - doorway.axis
    if rng.random() >= OPEN_CHANCE or any(room.kind == "bathroom" for room in joined):
        return replace(doorway, width_m=min(doorway.width_m, rng.uniform(*DOOR_M)))
    lows, highs = zip(*(room.rect.span(across) for room in joined), strict=True)
    first, last = doorway.rect(0).span(across)
    low = min(first, max(lows) + rng.uniform(*STUB_M))
    high = max(last, min(highs) - rng.uniform(*STUB_M))
    x, y = doorway.centre
    middle = (low + high) / 2
    return replace(doorway, centre=(x, middle) if across else (middle, y), width_m=high - low)
