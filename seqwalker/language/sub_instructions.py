"""Cut a route's tasks into sub-instructions: the stretches that the policy drives in one go.

A sub-instruction leads to one thing or through one doorway. Its text is in a fixed wording, with
"the landmark" for every name, so the policy is spared both people's wording and their nouns.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from seqwalker.language.tasks import Landmark, Task, Verb

TURNS = {45: "bear {}", 90: "turn {}", 180: "turn around"}
"""The angles that words for a turn are read as. Any other was stated, and is turned exactly."""
SIDES = {
    "left": " on your left",
    "right": " on your right",
    "ahead": " straight ahead",
    "behind": " behind you",
    None: "",
}
ORDINALS = {1: "first ", 2: "second ", 3: "third "}
STRAIGHT = "go straight"
VISITS = Verb.GO_TO, Verb.ENTER


@dataclass(frozen=True)
class SubInstruction:
    """Some tasks that show the way, and the last, which says where the way ends."""

    tasks: tuple[Task, ...]

    @property
    def destination(self) -> Landmark | None:
        """The thing that it ends at, if it does."""
        last = self.tasks[-1]
        return last.landmark if last.verb in VISITS and _is_thing(last.landmark) else None

    @property
    def passed(self) -> tuple[Landmark, ...]:
        passing = (task for task in self.tasks if task.verb is Verb.PASS)
        named = (one for task in passing for one in (task.landmark, task.between))
        return tuple(one for one in named if one and _is_thing(one))

    @property
    def doorway(self) -> Landmark | None:
        """The doorway that it names. It may lead through one without naming it."""
        return next((task.landmark for task in self.tasks if _is_doorway(task)), None)

    @property
    def beside(self) -> tuple[Landmark, ...]:
        """The things by which its doorway is known."""
        return tuple(filter(_is_thing, self.doorway.near if self.doorway else ()))

    @property
    def room(self) -> Landmark | None:
        """The room that it ends in, if it says."""
        return self.tasks[-1].landmark if _enters(self.tasks[-1]) else None

    @property
    def rooms(self) -> tuple[Landmark, ...]:
        """That room, or else any by which its doorway is known. Those may be on either side."""
        near = self.doorway.near if self.doorway else ()
        return (self.room,) if self.room else tuple(one for one in near if one.kind == "room")

    @property
    def changes_room(self) -> bool:
        return bool(self.doorway or self.room) or self.tasks[-1].verb is Verb.LEAVE

    @property
    def things(self) -> tuple[Landmark, ...]:
        """All that the map is to mark for the policy."""
        return *self.beside, *self.passed, *filter(None, [self.destination])

    @property
    def text(self) -> str:
        """What the policy reads."""
        clauses = [_lead(task) for task in self.tasks]
        if self.destination:
            clauses.append(f"go to the landmark{SIDES[self.destination.side]}")
        elif self.changes_room:
            clauses.append(self._way_through)
        *leading, last = [clause for clause, _ in groupby(filter(None, clauses))] or [STRAIGHT]
        return f"{', '.join(leading)} and {last}" if leading else last

    @property
    def _way_through(self) -> str:
        door, room = self.doorway, self.room
        entered = room and ("the hallway" if _is_hallway(room) else "the room")
        if room and not door:
            return f"enter {entered}{SIDES[room.side]}"
        door = door or Landmark("door")
        where = " at the end" if door.ordinal == -1 else SIDES[door.side]
        where += " next to the landmark" * bool(self.beside) + f" into {entered}" * bool(room)
        return f"go through the {ORDINALS.get(door.ordinal or 0, '')}door{where}"


def first_sub_instruction(tasks: Sequence[Task]) -> SubInstruction | None:
    """The one that the tasks begin with. None if the first is for another skill."""
    first = tasks[0]
    for number, task in enumerate(tasks):
        following = tasks[number + 1] if number + 1 < len(tasks) else None
        if following and not (_is_step(following) and _rules(following) == _rules(first)):
            following = None
        if not _is_step(task) or (not number and _is_lone_turn(task, following)):
            return None
        if _is_end(task, following):
            return SubInstruction(tuple(tasks[: number + 1]))
        if not following:
            return None
    return None


def is_route(tasks: Sequence[Task]) -> bool:
    """Whether the tasks give a way to go, and not only places to go to."""
    return any(_is_step(task) and task.verb not in VISITS for task in tasks)


def _is_step(task: Task) -> bool:
    landmark = task.landmark
    if task.each or task.otherwise or (landmark and (landmark.named or landmark.is_small)):
        return False
    match task.verb:
        case Verb.TURN:
            return not landmark and abs(task.turn_deg) in TURNS
        case Verb.MOVE:
            return task.distance_m is None
        case Verb.GO_TO:
            return bool(landmark and not (landmark.is_featureless or task.between))
    return task.verb in (Verb.PASS, Verb.GO_THROUGH, Verb.ENTER, Verb.LEAVE)


def _rules(task: Task) -> object:
    return task.only_if, task.avoid


def _is_lone_turn(task: Task, following: Task | None) -> bool:
    """A turn that ends its sentence is made on the spot. Any other only says which way to go."""
    goes_on = following and following.phrase == task.phrase and following.verb is not Verb.TURN
    return task.verb is Verb.TURN and not goes_on


def _is_end(task: Task, following: Task | None) -> bool:
    joined = following if following and following.phrase == task.phrase else None
    if task.verb is Verb.LEAVE:
        return not (joined and (_is_doorway(joined) or _enters(joined)))
    if _is_doorway(task):
        return not (joined and _enters(joined))
    if task.verb is Verb.PASS and _is_thing(task.landmark):
        return not joined or joined.verb is Verb.TURN
    return task.verb in VISITS


def _lead(task: Task) -> str:
    """The clause of a task that only shows the way."""
    landmark = task.landmark
    if task.verb is Verb.TURN:
        wording = TURNS.get(round(abs(task.turn_deg)), TURNS[90])
        return wording.format("left" if task.turn_deg > 0 else "right")
    if task.verb is Verb.PASS and landmark and _is_thing(landmark):
        if task.between:
            return f"pass the landmark{SIDES['left']}, pass the landmark{SIDES['right']}"
        return f"pass the landmark{SIDES[landmark.side]}"
    is_onward = task.verb in (Verb.MOVE, Verb.PASS, Verb.GO_THROUGH) and not _is_doorway(task)
    return STRAIGHT * is_onward


def _is_thing(landmark: Landmark | None) -> bool:
    return bool(landmark and landmark.kind in ("thing", "purpose") and not landmark.is_featureless)


def _is_doorway(task: Task) -> bool:
    """Whether it leads to or through one."""
    return bool(task.verb is not Verb.PASS and task.landmark and task.landmark.kind == "opening")


def _enters(task: Task) -> bool:
    return bool(task.verb in VISITS and task.landmark and task.landmark.kind == "room")


def _is_hallway(room: Landmark) -> bool:
    return room.text.split()[-1] in ("hallway", "hall", "corridor", "passage", "passageway")
