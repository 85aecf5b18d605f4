"""Work out which tasks each prohibition covers, and which prohibitions last."""

import re
from dataclasses import dataclass, replace

from seqwalker.language import nouns
from seqwalker.language.embedded import refusals
from seqwalker.language.embedded.clauses import Clause, Span
from seqwalker.language.embedded.landmarks import IT, ONE, PROHIBITIONS, repeats
from seqwalker.language.embedded.refusals import DeclinedError, Loss
from seqwalker.language.embedded.route import Route
from seqwalker.language.embedded.tags import Role
from seqwalker.language.tasks import Landmark, Task, Verb

_HERE = frozenset(["here", "this", "this room", "this area", "this place", "this spot"])
_FOR_GOOD = re.compile(
    r"\bnever(?! \w+ing)|(?<!without )\bever\b|always (?!\w+ing)|(?:now|here) on\b|from today"
    r"|future|permanent|for good|further notice|going forward|any ?more|as a rule"
    r"|no.go\b|keep.out (?:zone|area)|off.limits|out of bounds|forbid|prohibited|restricted"
    r"|not allowed(?! to)|\bban(?:ned)?\b|^block"
)


@dataclass(frozen=True)
class _Prohibition:
    place: Landmark
    phrase: int
    tasks: slice


class Prohibitions:
    """The prohibitions of one instruction, gathered as its route is built."""

    def __init__(self) -> None:
        self._passing: list[_Prohibition] = []
        self._lasting: list[Task] = []
        self._noted: set[Clause] = set()

    def note(self, clause: Clause, route: Route) -> None:
        self._noted.add(clause)
        for span in clause.with_role(*PROHIBITIONS, Role.ALLOW):
            verb, at = Verb.ALLOW if span.role is Role.ALLOW else Verb.AVOID, len(route.tasks)
            # A zone is made before any motion, so it would bar a visit that was asked for.
            is_visited = any(repeats(task.landmark, span.landmark) for task in route.tasks)
            lasts = span.role is Role.ALLOW or (_lasts(clause, span) and not is_visited)
            if not route.tasks and "anywhere" in clause.text.split()[:2]:
                raise DeclinedError(refusals.UNCLEAR, clause, Loss.ALL)
            if lasts and clause.only_if is not None:
                raise DeclinedError(refusals.UNKEPT, clause, Loss.ALL)
            if span.text in _HERE:
                route.tasks.append(Task(verb, clause.phrase))
            elif lasts:
                self._lasting += [Task(verb, clause.phrase, one) for one in _places(clause, span)]
            else:
                before = slice(at)
                covered = {Role.UNTIL: before, Role.DEFER: before, Role.HENCE: slice(at, None)}
                for place in _places(clause, span):
                    # "Not the bed until later" puts a visit off, and forbids no floor.
                    if not (span.role is Role.DEFER and place.kind == "thing" and place.is_fixed):
                        tasks = covered.get(span.role, slice(None))
                        self._passing.append(_Prohibition(place, clause.phrase, tasks))
                if span.role is Role.DEFER:
                    route.visit(clause, span)

    def note_late(self, clause: Clause) -> None:
        """What is forbidden in the part of a route that was cut off still covers the part kept."""
        for span in [] if clause in self._noted else clause.with_role(*PROHIBITIONS):
            for place in [] if span.text in _HERE else _places(clause, span):
                self._passing.append(_Prohibition(place, clause.phrase, slice(None)))

    def applied(self, tasks: list[Task], is_partial: bool) -> tuple[list[Task], list[Task]]:
        """The tasks with what each avoids, and the lasting zones, which go before any motion."""
        tasks, lasting = list(tasks), list(self._lasting)
        for rule in self._passing:
            if not (tasks or is_partial):
                lasting.append(Task(Verb.AVOID, rule.phrase, rule.place))
            for at in range(len(tasks))[rule.tasks] or range(len(tasks)):
                task = tasks[at]
                goals = (task.landmark, *task.landmark.near) if task.landmark else ()
                is_goal = any(
                    repeats(goal, rule.place)
                    for goal in goals
                    if goal is task.landmark or goal.kind == "room"
                )
                if (task.each or not is_goal) and rule.place not in task.avoid:
                    tasks[at] = replace(task, avoid=(*task.avoid, rule.place))
        return tasks, lasting


def _lasts(clause: Clause, span: Span) -> bool:
    """A zone outlives the instruction, so it takes words that plainly say so."""
    is_for_now = re.search(r"today|for now|this time|on the way", clause.text)
    return span.role in (Role.BAN, Role.AVOID) and bool(
        _FOR_GOOD.search(clause.text) and not is_for_now
    )


def _places(clause: Clause, span: Span) -> list[Landmark]:
    """In "a room that is not red", what is avoided is a red room."""
    if not span.landmark or span.landmark.text in (IT.text, ONE):
        raise DeclinedError(refusals.UNCLEAR, clause, Loss.ALL)
    places = [span.landmark, *span.otherwise]
    return [
        Landmark(f"{one.text} room", "room")
        if one.text in nouns.ADJECTIVES and "room" in clause.text
        else one
        for one in places
    ]
