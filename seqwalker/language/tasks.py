"""What an instruction asks for, as ordered tasks."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

Side = Literal["left", "right", "ahead", "behind"]


class Verb(StrEnum):
    GO_TO = "go to"
    PASS = "pass"
    GO_THROUGH = "go through"
    ENTER = "enter"
    LEAVE = "leave"
    TURN = "turn"
    MOVE = "move"
    RETURN = "return"
    """To where the instruction began."""
    NAME = "name"
    """Give the landmark's text to the place where the robot stands."""


@dataclass(frozen=True)
class Landmark:
    text: str
    """Free text for the image-text model, with its colour and without its article."""
    kind: Literal["thing", "room", "opening", "purpose"] = "thing"
    """An opening is a way through, as a doorway is. A purpose is as in "where I sleep"."""
    side: Side | None = None
    near: tuple["Landmark", ...] = ()
    """What it is by, in, on or under. "Between X and Y" is near both."""
    not_near: tuple["Landmark", ...] = ()
    ordinal: int | None = None
    """1 for the first or nearest, 2 for the second, and -1 for the last or farthest."""
    other: bool = False
    """Not one that the instruction has already led to."""


@dataclass(frozen=True)
class Task:
    verb: Verb
    phrase: int
    """Which of the instruction's phrases asked for it."""
    landmark: Landmark | None = None
    """Only `TURN` (to face it) and `LEAVE` may go with or without one."""
    between: Landmark | None = None
    """With `GO_TO` or `PASS`: the place is the gap between the landmark and this."""
    turn_deg: float = 0.0
    """Of `TURN`. Positive is to the left."""
    distance_m: float | None = None
    """Of `MOVE`. If unset, on as far as the next task needs."""


@dataclass(frozen=True)
class Itinerary:
    tasks: tuple[Task, ...]
    declined: tuple[str, ...] = ()
    """What was asked and cannot be done, each as a short sentence for the user."""
