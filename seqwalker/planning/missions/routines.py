"""The saved routines, and their times as they come."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated

from pydantic import AfterValidator

from seqwalker.errors import InputError
from seqwalker.language.instruction import Instruction
from seqwalker.planning.missions.folder import MissionsFolder, StoredFile
from seqwalker.planning.missions.job import Routine

FILE = "routines.json"
MOST_ROUTINES = 100
LEAST_PERIOD_S = 1.0
SLACK_S = 0.5
"""A time that has passed by less than this is still now."""
MOST_MISSED = 10_000
"""No more of a routine's missed times are counted, so that a clock that leaps holds up nothing."""


def _scheduled(routine: Routine) -> Routine:
    schedule = routine.instruction.schedule
    if not (schedule and routine.instruction.tasks):
        raise ValueError("a routine has tasks and a schedule")
    routine.time_after(routine.next_s)  # Its times are on the calendar.
    return routine


class RoutinesFile(StoredFile):
    last_number: int
    routines: list[Annotated[Routine, AfterValidator(_scheduled)]]


class Routines:
    """The routines of one robot. Each is kept until it is deleted, or has no time left."""

    def __init__(self, folder: MissionsFolder) -> None:
        self._folder, file = folder, folder.read(FILE, RoutinesFile)
        self.all = tuple(file.routines if file else ())
        self._last_number = file.last_number if file else 0

    def add(self, text: str, instruction: Instruction, now_s: float) -> Routine:
        """Raises `InputError` if it has no time to come, or cannot be saved."""
        if not (schedule := instruction.schedule):
            raise InputError('a routine needs a time, such as "at 6 pm" or "every hour"')
        if not instruction.tasks:
            raise InputError("a routine needs something to do")
        if 0 < schedule.every_s < LEAST_PERIOD_S:
            raise InputError(f"a routine repeats every {LEAST_PERIOD_S:g} s at the most")
        if len(self.all) >= MOST_ROUTINES:
            raise InputError(f"there are {MOST_ROUTINES} routines already: delete one")
        routine = Routine(self._last_number + 1, text, instruction, now_s, now_s)
        if (first_s := routine.time_after(now_s - SLACK_S)) is None:
            raise InputError(f"that time never comes: {schedule}")
        self._last_number += 1
        self._save((*self.all, replace(routine, next_s=first_s)))
        return self.all[-1]

    def delete(self, number: int) -> None:
        if all(one.number != number for one in self.all):
            raise InputError(f"there is no routine {number}")
        self._save(tuple(one for one in self.all if one.number != number))

    def due(self, now_s: float) -> Iterator[tuple[Routine, list[float]]]:
        """Each routine whose time has come, with all such times. None is given twice."""
        for routine in [one for one in self.all if one.next_s <= now_s]:
            times_s = [routine.next_s]
            while (next_s := routine.time_after(times_s[-1])) and next_s <= now_s:
                if len(times_s) == MOST_MISSED:
                    next_s = routine.time_after(now_s)
                    break
                times_s.append(next_s)
            yield routine, times_s
            moved = (replace(routine, next_s=next_s),) if next_s else ()
            at = self.all.index(routine)
            self.all = (*self.all[:at], *moved, *self.all[at + 1 :])
            with self._folder.reporting():
                self._save(self.all)

    def _save(self, routines: tuple[Routine, ...]) -> None:
        file = RoutinesFile(last_number=self._last_number, routines=list(routines))
        self._folder.write(FILE, file)
        self.all = routines
