"""Jobs, routines and the agenda that lists them. Their times are Unix times."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime
from enum import StrEnum
from typing import Annotated

from pydantic import AfterValidator, Field

from seqwalker.actions import Status, TaskResult
from seqwalker.geometry import Point
from seqwalker.language.instruction import Instruction
from seqwalker.language.tasks import Verb


def with_verbs(instruction: Instruction) -> Instruction:
    """A file or a message holds each verb as text. This makes the built-in ones `Verb`s again."""
    verbs: dict[str, Verb] = {verb.value: verb for verb in Verb}
    tasks = (replace(task, verb=verbs.get(task.verb, task.verb)) for task in instruction.tasks)
    return replace(instruction, tasks=tuple(tasks))


StoredInstruction = Annotated[Instruction, AfterValidator(with_verbs)]


class JobState(StrEnum):
    """Where a job stands until it ends with a `Status`."""

    QUEUED = "queued"
    """It starts when its turn comes."""
    HELD = "held"
    """It is queued again only when someone says to resume."""
    RUNNING = "running"
    PAUSED = "paused"
    """Held, after it has begun."""


class Source(StrEnum):
    """Who asked for a job."""

    USER = "user"
    ROUTINE = "routine"
    BATTERY = "battery"


@dataclass(frozen=True)
class Job:
    """One carrying-out of an instruction: waiting, running or ended."""

    number: int
    """By which the queue and the history know it."""
    id: int
    """Its instruction's id in the graph. No other launch has the same."""
    text: str
    instruction: StoredInstruction
    due_s: float
    """When it was asked for, or its routine's time."""
    source: Source = Source.USER
    routine: int = 0
    max_steps: int = 0
    state: JobState | Status = JobState.QUEUED
    message: str = ""
    """Why it is held, or how it ended."""
    began_s: float | None = None
    ended_s: float | None = None
    times: int = 1
    """How many of a routine's times in a row a skipped job stands for."""
    results: tuple[TaskResult, ...] = ()
    path: Annotated[tuple[Point, ...], Field(exclude=True)] = ()
    """The way that the robot went, in the map. It comes only with the photos."""

    @property
    def has_ended(self) -> bool:
        return isinstance(self.state, Status)


@dataclass(frozen=True)
class Routine:
    """A saved instruction with a schedule. Its tasks stay as they were first read and shown."""

    number: int
    text: str
    instruction: StoredInstruction
    made_s: float
    next_s: float

    def time_after(self, moment_s: float) -> float | None:
        assert self.instruction.schedule
        moment, made = (datetime.fromtimestamp(s, UTC) for s in (moment_s, self.made_s))
        due = self.instruction.schedule.next_after(moment, made)
        return due.timestamp() if due else None


@dataclass(frozen=True)
class Agenda:
    """What the robot is doing, and what it will do."""

    state: str
    """`starting`, `unavailable`, `idle`, `running` or `paused`."""
    message: str = ""
    running: Job | None = None
    queue: tuple[Job, ...] = ()
    routines: tuple[Routine, ...] = ()
    battery: float | None = None
    """Its charge from 0 to 1, if that is known."""
    problems: tuple[str, ...] = ()
    """Stored files that are damaged, or could not be saved."""


def local_time(time_s: float) -> str:
    """As people are shown it."""
    return f"{datetime.fromtimestamp(time_s):%a %Y-%m-%d %H:%M}"
