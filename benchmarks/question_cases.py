"""Seeded questions about the outside homes, and the rule by which an answer is right.

Their things are drawn at random from a split's words in `home_things.yaml`.
"""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Literal

import numpy as np
import yaml
from home_cases import Home, Move

from seqwalker.actions import TaskResult, TaskStatus
from seqwalker.geometry import Array, Pose

ROOMS = Path(__file__).parent / "data" / "home_rooms.yaml"
PLACED_M = 1.0
"""A thing's position is right within this of its box."""
ELSEWHERE_M = 2.0
"""A thing is plainly not in a room if it is this far outside it. Some rooms have no wall."""
OUTDOORS = 25.0, 0.0
COUNTED = {
    "small_house": {"beds": "Bed_", "chairs": "Chair", "nightstands": "NightStand", "TVs": "TV_"},
    "bow_flat": {"beds": "Bed_|Bed90", "sofas": "Sofa", "toilets": "Toilet", "chairs": "Chair"},
    "round_flat": {"pianos": "Piano", "armchairs": "Armchair", "stools": "Stool", "beds": "Bed1"},
    "replicacad_flat": {"sofas": "Sofa", "beanbags": "Beanbag", "chairs": "Chair"},
}

Box = tuple[Array, Array]
Mark = Literal["right", "unsure", "wrong"]


@dataclass(frozen=True)
class QuestionCase:
    kind: str
    text: str
    start: Pose
    boxes: list[Box]
    """Those of the things that it asks about. With none, the answer is no."""
    taken_away: Move | None = None
    """Since the map was made."""

    def mark(self, result: TaskResult) -> Mark:
        """A yes must also give a right position. A run that gave no sure answer is `unsure`.

        A count is always given as an estimate, and is right if it is exact.
        """
        if estimate := re.search(r"I count about (\d+)", result.answer):
            return "right" if int(estimate[1]) == len(self.boxes) else "wrong"
        if result.status is not TaskStatus.DONE or not result.answer:
            return "unsure"
        if not result.position:
            return "wrong" if self.boxes else "right"
        is_placed = any(_apart_m(result.position, box) <= PLACED_M for box in self.boxes)
        return "right" if is_placed else "wrong"


def questions(home: Home, split: str) -> Iterator[QuestionCase]:
    """Ten about presence and place."""
    rng = Random(f"questions {home.name} {split}")
    starts = [case.start for case, _ in home.cases(split)]
    large, portable = home.words["large"], home.words.get("portable", {})
    rooms = yaml.safe_load(ROOMS.read_bytes())[home.name]
    boxes = {word: home.boxes(pattern) for word, pattern in (large | portable).items()}

    def case(kind: str, text: str, found: list[Box], move: Move | None = None) -> QuestionCase:
        return QuestionCase(kind, text, rng.choice(starts), found, move)

    def within(word: str, room: str, reach_m: float) -> list[Box]:
        area = np.reshape(rooms[room], (2, 2))
        return [box for box in boxes[word] if _apart_m(np.mean(box, axis=0), area) <= reach_m]

    *sought, present = rng.sample(sorted(large), 4)
    for word in sought:
        is_small = portable and word == sought[-1]
        word = rng.choice(sorted(portable)) if is_small else word
        yield case("portable" if is_small else "where", f"Where is the {word}?", boxes[word])
    yield case("present", f"Is there {_a(present)}?", boxes[present])
    one, other = rng.sample(home.absent, 2)
    yield case("absent", f"Is there {_a(one)}?", [])
    yield case("absent", f"Where is the {other}?", [])
    pairs = [(word, room) for word in large for room in rooms]
    word, room = rng.choice([pair for pair in pairs if within(*pair, 0)])
    yield case("in a room", f"Is there {_a(word)} in the {room}?", within(word, room, ELSEWHERE_M))
    word, room = rng.choice([pair for pair in pairs if not within(*pair, ELSEWHERE_M)])
    yield case("not in a room", f"Is there {_a(word)} in the {room}?", [])
    word = rng.choice([word for word in large if len(boxes[word]) == 1])
    if (home.name in ("small_house", "round_flat")) == (split == "report"):
        move = Move(_parts(home, *boxes[word][0]), OUTDOORS)
        yield case("gone", f"Is the {word} still there?", [], move)
    else:
        yield case("still there", f"Is the {word} still there?", boxes[word])
    yield case("nobody", f"Is anyone in the {rng.choice(sorted(rooms))}?", [])


def counts(home: Home) -> Iterator[QuestionCase]:
    rng = Random(f"counts {home.name}")
    starts = [case.start for case, _ in home.cases("report")]
    for word, pattern in COUNTED[home.name].items():
        text = f"How many {word} are there?"
        yield QuestionCase("count", text, rng.choice(starts), home.boxes(pattern))


def _parts(home: Home, low: Array, high: Array) -> tuple[int, ...]:
    """The scene's parts that lie wholly in a box."""
    scene = home.scene
    inside = ((scene.triangles > low - 0.05) & (scene.triangles < high + 0.05)).all(axis=(1, 2))
    return tuple(np.setdiff1d(scene.part[inside], scene.part[~inside]).tolist())


def _apart_m(point: Array | tuple[float, ...], box: Box | Array) -> float:
    """Over the floor."""
    return math.dist(point[:2], np.clip(point[:2], box[0][:2], box[1][:2]))


def _a(word: str) -> str:
    return f"{'an' if word[0] in 'aeiou' else 'a'} {word}"
