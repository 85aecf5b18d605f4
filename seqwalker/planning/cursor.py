"""One instruction under way: it runs the tasks in order, and holds a result for each."""

import math
from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime, timedelta

from seqwalker.actions import Mode, Outcome, Status, TaskResult, TaskStatus, never_begun
from seqwalker.language.instruction import Instruction
from seqwalker.language.schedule import Schedule
from seqwalker.language.tasks import Task, Verb
from seqwalker.navigation.navigator import Motions
from seqwalker.planning.prohibitions import run_keeping_prohibitions
from seqwalker.planning.pursuit import Pursuit
from seqwalker.planning.skills.skill import Finding, Skill, SkillContext, TaskError
from seqwalker.planning.skills.wait import rest

LOGITS_AN_ODD = 1.5
"""A score that is this much higher multiplies the odds of a result's confidence by e."""
BETWEEN_ROUNDS_S = 1.0
"""Even a round with nothing to do takes a step, in which the robot can be stopped."""
NO_CONDITIONS = "photo", "recap", "where"
"""These questions have no yes or no, so a condition goes by the one before them."""
NO_VERDICT = "could not tell whether its condition holds"
STOPPED = Outcome(Status.SUCCEEDED, "stopped")
FINAL = Status.STEP_LIMIT, Status.LOST
"""These end an instruction even at a waypoint."""
FAILURES = {Status.NOT_FOUND: TaskStatus.NOT_FOUND, Status.BLOCKED: TaskStatus.BLOCKED}


class Cursor:
    """An instruction's progress through its tasks. One that is set aside can be taken up again."""

    def __init__(
        self, instruction: Instruction, skills: Mapping[str, Skill], context: SkillContext
    ) -> None:
        self.context, self.pursuit = context, Pursuit(context)
        self.results: list[TaskResult] = []
        """Of the tasks that have ended. An endless instruction keeps only its latest round's."""
        self.rounds = 0
        """How often an endless instruction has been through all its tasks."""
        self.has_begun = False
        self.lists_tasks = bool(instruction.task_lines)
        self.motions = self._run()
        """Ends with the outcome."""
        self._instruction, self._skills = instruction, skills
        self._verdict: bool | None = None
        context.notes += instruction.declined
        if instruction.tasks:
            self._take_up(0)

    def close(self, outcome: Outcome) -> Outcome:
        """End the instruction here. Returns the outcome with a result for every task."""
        left = list(self.context.tasks[len(self.results) :])
        if left and self.has_begun:
            status = FAILURES.get(outcome.status, TaskStatus.UNFINISHED)
            self._record(left.pop(0), status, outcome.message)
        self.results += map(never_begun, left)
        return replace(outcome, results=tuple(self.results))

    def _run(self) -> Motions[Outcome]:
        context = self.context
        if not context.tasks:
            return STOPPED
        self.has_begun = True
        try:
            return (yield from self._all_rounds())
        except TaskError as error:  # It is lost, outside any task.
            return error.outcome

    def _all_rounds(self) -> Motions[Outcome]:
        context = self.context
        yield from self.pursuit.find_place(context.tasks)
        context.start = context.navigator.pose
        if self._instruction.schedule:
            yield from self._wait_for(self._instruction.schedule)
        while not (failure := (yield from self._round())) and self._instruction.endless:
            yield from self.pursuit.meet(rest(BETWEEN_ROUNDS_S))
            for gathered in self.results, context.notes, context.visited, context.sightings:
                gathered.clear()
            context.views.clear()
            self.rounds += 1
        return failure or self._summary()

    def _wait_for(self, schedule: Schedule) -> Motions[None]:
        """Only `Missions` keeps routines. Without it, the robot waits for the first time."""
        now, context = datetime.now().astimezone(), self.context
        due = schedule.next_after(now - timedelta(seconds=1), now) or now
        when = f"{due:%A %H:%M} ({schedule})"
        context.notes.append(f"The simulation skipped ahead to {when}, for one run.")
        yield from self.pursuit.meet(rest((due - now).total_seconds()))

    def _round(self) -> Motions[Outcome | None]:
        """Each task once. Returns the failure that ends the instruction, if there is one.

        A route's waypoint that cannot be found is left out. A destination never is.
        """
        context = self.context
        for number, task in enumerate(context.tasks):
            if task.only_if not in (None, self._verdict):
                self._skip(task)
                continue
            try:
                yield from self._do(task, self._take_up(number))
            except TaskError as error:
                if not context.is_waypoint or error.outcome.status in FINAL:
                    return error.outcome
                context.notes.append(f"Left out a step: {error.outcome.message}.")
                self._record(task, TaskStatus.SKIPPED, error.outcome.message)
        return None

    def _do(self, task: Task, skill: Skill) -> Motions[None]:
        context, began_s = self.context, self.context.navigator.elapsed_s
        for motion in self.pursuit.follow(run_keeping_prohibitions(skill, task, context)):
            if (spent_s := context.navigator.elapsed_s - began_s) >= skill.time_limit_s:
                raise TaskError(Status.STEP_LIMIT, f"not done in {spent_s:g} s: {task}")
            yield motion
        finding = context.finding
        self._record(
            task, TaskStatus.DONE if finding.is_sure else TaskStatus.UNSURE, finding.remark
        )
        context.notes += filter(None, [finding.answer, finding.remark])
        if _is_condition(task):
            self._verdict = finding.verdict

    def _skip(self, task: Task) -> None:
        """For a task whose condition is false or unknown. A skipped question has no answer."""
        answer = "yes" if self._verdict else "no"
        reason = NO_VERDICT if self._verdict is None else f"the answer was {answer}"
        self.results.append(TaskResult(str(task), TaskStatus.SKIPPED, reason))
        self.context.notes.append(f'Skipped "{task}": {reason}.')
        if _is_condition(task):
            self._verdict = None

    def _summary(self) -> Outcome:
        doubtful = [
            one.task
            for one in self.results
            if one.status is TaskStatus.UNSURE or one.reason == NO_VERDICT
        ]
        if doubtful:
            return Outcome(Status.UNSURE, f"not sure of: {'; '.join(doubtful)}")
        count = sum(one.pose is not None for one in self.results) * self.lists_tasks
        done = f"did {count} task{'s' * (count > 1)}"
        return Outcome(Status.SUCCEEDED, done if count else "stopped at the end of the instruction")

    def _take_up(self, number: int) -> Skill:
        context, task = self.context, self.context.tasks[number]
        context.number, context.phrase, context.mode = number, task.phrase, Mode.EXPLORE
        context.needs, context.finding = self._skills[task.verb].needs(task), Finding()
        return self._skills[task.verb]

    def _record(self, task: Task, status: TaskStatus, reason: str = "") -> None:
        finding, config = self.context.finding, self.context.config
        jpeg, pose = finding.jpeg if config.map.keep_colour else b"", self.context.navigator.pose
        result = TaskResult(str(task), status, reason, pose, jpeg=jpeg, answer=finding.answer)
        if place := finding.place:
            odds = math.exp((place.score - config.lookup.trusted) / LOGITS_AN_ODD)
            result = replace(
                result,
                room=place.room,
                position=tuple(round(value, 3) for value in place.points[0].tolist()),
                confidence=round(odds / (1 + odds), 3),
            )
        self.results.append(result)


def _is_condition(task: Task) -> bool:
    """Whether later tasks' `only_if` goes by this one's answer."""
    return task.verb is Verb.ASK and not (task.question and task.question.kind in NO_CONDITIONS)
