"""Tasks and landmarks: what an instruction asks for, in the form that skills carry out."""

import math
from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

from seqwalker.geometry import Point, Pose
from seqwalker.language import nouns
from seqwalker.language.household import FEATURELESS
from seqwalker.language.schedule import Schedule

Side = Literal["left", "right", "ahead", "behind"]
SIDES_RAD = {"ahead": 0.0, "left": math.pi / 2, "right": -math.pi / 2, "behind": math.pi}


class Verb(StrEnum):
    """The built-in kinds of task."""

    GO_TO = "go to"
    PASS = "pass"
    GO_THROUGH = "go through"
    ENTER = "enter"
    LEAVE = "leave"
    TURN = "turn"
    MOVE = "move"
    RETURN = "return"
    """To where the instruction began."""
    EXPLORE = "explore"
    """Search the whole home, to map it."""
    NAME = "name"
    """Give the landmark's text to the place where the robot stands."""
    DENY = "not here"
    """Remember that what the robot is by, and takes for the landmark, is not it."""
    FOLLOW = "follow"
    """A route, phrase by phrase, as it was worded."""
    REACH = "reach"
    """A pose or a point in the map."""
    DOCK = "dock"
    """Go to where the robot charges."""
    WAIT = "wait"
    ASK = "ask"
    """Answer a question, from the map or from where the robot stands."""
    AVOID = "avoid"
    """Make a lasting keep-out zone of the landmark or, with none, of the room the robot is in."""
    ALLOW = "allow"
    """Lift the landmark's keep-out zone."""
    LOCATE = "locate"
    """Find out where in the map the robot is."""
    FLOOR = "be on floor"
    """One that a user has named. The name is the task's `words`."""


@dataclass(frozen=True)
class Landmark:
    """A thing, room or opening that an instruction names, with its qualifiers."""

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
    named: bool = False
    """The text is one of the users' own place names that the reader was given."""

    @property
    def is_familiar(self) -> bool:
        """Whether the text is known to mean a place. Any other text may still be one."""
        return self.named or self.kind != "thing" or nouns.is_in(nouns.head(self.text), nouns.KNOWN)

    @property
    def is_loose(self) -> bool:
        """Whether it is small or moves about, as keys and cats do."""
        return (
            not self.named
            and self.kind == "thing"
            and nouns.is_in(nouns.head(self.text), nouns.LOOSE)
        )

    @property
    def is_small(self) -> bool:
        """Whether it is loose, and no fixture such as a light."""
        return self.is_loose and not nouns.is_in(nouns.head(self.text), nouns.FIXTURES)

    @property
    def is_alive(self) -> bool:
        """Whether it is a person or a pet, about whom no map can be trusted."""
        return not self.named and nouns.is_in(nouns.head(self.text), nouns.CREATURES)

    @property
    def owner(self) -> str:
        """The "manager" of "manager's desk", which no camera can see. Empty for a named place."""
        return "" if self.named else self.text.rpartition("'s ")[0]

    @property
    def is_fixed(self) -> bool:
        """Whether it is surely a place to go to, as a sofa or a kitchen is."""
        return self.is_familiar and not self.is_loose

    @property
    def is_bulky(self) -> bool:
        """Whether it is surely large enough to be seen from across a room."""
        return self.is_fixed and not nouns.is_in(nouns.head(self.text), nouns.PORTABLE)

    @property
    def is_featureless(self) -> bool:
        return self.text in FEATURELESS and not self.named

    def __str__(self) -> str:
        rank = {None: "", -1: "last ", 1: "first ", 2: "second ", 3: "third "}
        name = "other " * self.other + rank.get(self.ordinal, f"{self.ordinal}th ") + self.text
        name = name.replace("other first ", "next ")
        parts = [f'the place for "{name}"' if self.kind == "purpose" else name]
        if self.side:
            parts.append(f"on the {self.side}" if self.side in ("left", "right") else self.side)
        for relation, places in (("near", self.near), ("not near", self.not_near)):
            if places:
                parts.append(f"{relation} {' and '.join(place.text for place in places)}")
        return ", ".join(parts)


@dataclass(frozen=True)
class Question:
    """Something to find out. If it names a place to look at, a visit there comes before it."""

    kind: Literal["where", "presence", "count", "photo", "recap", "open"]
    """`recap` is "what did you see". `open` is any other, for a vision-language model."""
    text: str
    """As it was worded, as in "is the TV on" or "if the door is open"."""
    subject: Landmark | None = None
    """What it is about. "Anyone" is a "person", and the place that was named is in its `near`."""


@dataclass(frozen=True)
class Task:
    """One thing to do. Its verb chooses the skill that does it."""

    verb: Verb | str
    """Any other text is the verb of a user's own skill."""
    phrase: int
    """Which of the instruction's phrases asked for it."""
    landmark: Landmark | None = None
    """`TURN` (to face it), `LEAVE`, `AVOID` and `ALLOW` may go with or without one."""
    between: Landmark | None = None
    """With `GO_TO` or `PASS`: the place is the gap between the landmark and this."""
    turn_deg: float = 0.0
    """Of `TURN`. Positive is to the left."""
    distance_m: float | None = None
    """Of `MOVE`. If unset, on as far as the next task needs."""
    words: tuple[str, ...] = ()
    """Of `FOLLOW`, the phrases. Of a user's skill, the groups that its pattern matched."""
    pose: Pose | None = None
    point: Point | None = None
    """`REACH` has one of these two."""
    sought: Landmark | None = None
    """A small thing to look for at the landmark, so as to say whether it is there."""
    seconds: float = 0.0
    """Of `WAIT`."""
    question: Question | None = None
    """Of `ASK`."""
    only_if: bool | None = None
    """It is done only if the answer to the latest `ASK` was this: yes or no."""
    avoid: tuple[Landmark, ...] = ()
    """What to keep off or out of during this task."""
    otherwise: tuple[Landmark, ...] = ()
    """The Y of "X or Y": these will do as well as the landmark."""
    each: bool = False
    """Visit every match of the landmark."""

    @property
    def needs_pose(self) -> bool:
        """Whether the robot must know where in its map it is."""
        is_here = self.question and self.question.kind in ("photo", "open")
        is_relative = self.verb in (Verb.MOVE, Verb.TURN, Verb.WAIT) or is_here
        return not is_relative or bool(self.landmark or self.avoid)

    def __str__(self) -> str:
        parts = [" or ".join([self._order, *map(str, self.otherwise)])]
        if self.avoid:
            parts.append(f"avoiding {' and '.join(map(str, self.avoid))}")
        condition = {None: "", True: "if so, ", False: "if not, "}[self.only_if]
        return condition + ", ".join(parts)

    @property
    def _order(self) -> str:
        if self.words or not isinstance(self.verb, Verb):
            return f"{self.verb}: {' '.join(self.words)}".rstrip(": ")
        if self.pose:
            return f"{self.verb}: {self.pose}"
        if self.point:
            return f"{self.verb}: x = {self.point[0]:g}, y = {self.point[1]:g}"
        if self.question:
            return f"{self.verb}: {self.question.text}"
        if self.between:
            return f"{self.verb}: between {self.landmark} and {self.between}"
        if self.sought:
            return f"{self.verb}: {self.landmark}, to look for {self.sought}"
        if self.landmark:
            lead = "to face " * (self.verb is Verb.TURN) + "each " * self.each
            return f"{self.verb}: {lead}{self.landmark}"
        if self.verb is Verb.TURN:
            way = "left" if self.turn_deg > 0 else "right"
            return f"turn: {way} {abs(self.turn_deg):g} degrees"
        if self.verb is Verb.MOVE:
            return "move: ahead" if self.distance_m is None else f"move: {self.distance_m:.3g} m"
        if self.verb is Verb.WAIT:
            return f"wait: {self.seconds:g} s"
        goals: dict[str, str] = {
            Verb.EXPLORE: "the home",
            Verb.RETURN: "to the start",
            Verb.DOCK: "go home",
            Verb.LOCATE: "the robot",
        }
        return f"{self.verb}: {goals.get(self.verb, 'this room')}"


@dataclass(frozen=True)
class Itinerary:
    """What `read_tasks` returns: the tasks in order, and what is declined."""

    tasks: tuple[Task, ...]
    declined: tuple[str, ...] = ()
    """What was asked and cannot be done, each as a short sentence for the user."""
    schedule: Schedule | None = None
    """When to do it, if not now."""
    endless: bool = False
    """The tasks begin again after the last, until the robot is stopped."""
    stairs_at: int | None = None
    """The first task beyond the stairs that a route climbs. It and the rest are not to be done."""
