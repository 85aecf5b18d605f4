"""Instruction parsers: from a person's text to phrases and tasks."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import filterfalse
from typing import Protocol

from seqwalker.errors import InputError
from seqwalker.language.reader import read_tasks
from seqwalker.language.schedule import Schedule
from seqwalker.language.storeys import as_naming, with_floors_first
from seqwalker.language.tasks import Itinerary, Task, Verb

CLAUSE_END = r"(?=\s*(?:[,.;!?]|$|\b(?:and|then|before|after|please)\b))"


@dataclass(frozen=True)
class Instruction:
    """A parsed instruction: its phrases, its tasks in order, and what is declined.

    One with no tasks only stops the robot.
    """

    phrases: list[str]
    tasks: tuple[Task, ...] = ()
    declined: tuple[str, ...] = ()
    schedule: Schedule | None = None
    endless: bool = False
    """These two are as in an `Itinerary`."""

    @property
    def task_lines(self) -> list[str]:
        """The tasks as people are shown them. A route has none: its phrases stand for it."""
        return [str(task) for task in self.tasks if task.verb is not Verb.FOLLOW]


STOP = Instruction(["Stop."])
LOCATE = Instruction(["Find out where you are."], (Task(Verb.LOCATE, 0),))


class InstructionParser(Protocol):
    """Reads phrases as tasks, and raises `InputError` if there is nothing to do."""

    def __call__(
        self, phrases: list[str], names: Collection[str], patterns: Mapping[str, str]
    ) -> Instruction:
        """`names` are users' place names. `patterns` are the wordings of their skills, by verb."""


def parse_route(
    phrases: list[str], names: Collection[str], patterns: Mapping[str, str]
) -> Instruction:
    """The whole text as one route, whose phrases the policy reads for itself."""
    if patterns:
        raise InputError(f"planner.skills: a route is not read as tasks, such as {min(patterns)!r}")
    if not (read := read_tasks(phrases)).tasks:  # The policy would drive on any text at all.
        raise InputError(f"there is no route to follow: {' '.join(read.declined)}".rstrip(": "))
    return Instruction(phrases, (Task(Verb.FOLLOW, 0, words=tuple(phrases)),))


def parse_errand(
    phrases: list[str],
    names: Collection[str],
    patterns: Mapping[str, str],
    read: Callable[[Sequence[str], Collection[str]], Itinerary] = read_tasks,
) -> Instruction:
    """The text as separate tasks, by the embedded parser or another reader.

    The reader sees what a user's pattern matches, and a named floor, as a visit to a named place.
    So "don't", "before that" and corrections apply to it as they do to any task.
    """
    claimed: dict[str, tuple[str, tuple[str, ...]]] = {}

    def claim(verb: str, *words: str) -> str:
        claimed[name := f"skill {len(claimed)}"] = verb, words
        return f"go to {name}"

    def claim_match(verb: str, match: re.Match[str]) -> str:
        return claim(verb, *match.groups(""))

    def is_ruled_out(task: Task) -> bool:
        """To forbid a skill's task makes no keep-out zone."""
        return task.verb in (Verb.AVOID, Verb.ALLOW) and str(task.landmark) in claimed

    def restored(task: Task) -> Task:
        task = replace(task, avoid=tuple(one for one in task.avoid if one.text not in claimed))
        if not (task.landmark and task.landmark.text in claimed):
            return task
        verb, words = claimed[task.landmark.text]
        return replace(task, verb=verb, landmark=None, words=words)

    texts = phrases
    for verb, pattern in patterns.items():
        wording = re.compile(rf"\b(?:{pattern}){CLAUSE_END}", re.I)
        texts = [wording.sub(partial(claim_match, verb), text) for text in texts]
    namings = [as_naming(text) for text in texts]
    names = [*names, *(name for _, given in namings for name in given)]
    texts = [with_floors_first(text, names, partial(claim, Verb.FLOOR)) for text, _ in namings]
    itinerary = read(texts, [*names, *claimed])
    tasks = tuple(map(restored, filterfalse(is_ruled_out, itinerary.tasks[: itinerary.stairs_at])))
    if not tasks and (itinerary.tasks or itinerary.declined):
        raise InputError(f"there is nothing to do: {' '.join(itinerary.declined)}".rstrip(": "))
    return Instruction(phrases, tasks, itinerary.declined, itinerary.schedule, itinerary.endless)
