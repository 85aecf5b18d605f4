"""The planning stage: it runs an instruction's tasks in order, each by its skill."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from seqwalker.actions import (
    Action,
    Decision,
    Mode,
    Motion,
    MotionResult,
    Outcome,
    Status,
    TaskResult,
    TaskStatus,
)
from seqwalker.config import Config
from seqwalker.language.instruction import Instruction
from seqwalker.language.tasks import Task
from seqwalker.mapping.snapshot import MapSnapshot
from seqwalker.navigation.goals import Goals
from seqwalker.navigation.lockstep import LockstepNavigator
from seqwalker.navigation.navigator import Motions, NavigatorFactory
from seqwalker.perception.features import PhraseSelection, Reply
from seqwalker.perception.needs import Needs
from seqwalker.planning.prohibitions import run_keeping_prohibitions
from seqwalker.planning.skills.skill import Finding, Skill, SkillContext, TaskError

TASKS_AHEAD = 3
"""Landmarks are looked up for this many tasks, so that a new task need not wait for its own."""
LOGITS_AN_ODD = 1.5
"""A score that is this much higher multiplies the odds of a result's confidence by e."""
STOPPED = Outcome(Status.SUCCEEDED, "stopped")
FAILURES = {Status.NOT_FOUND: TaskStatus.NOT_FOUND, Status.BLOCKED: TaskStatus.BLOCKED}


class TaskExecutor:
    """Runs tasks in order: hands each to its skill, and the skill's goals to the navigator."""

    needs: Needs
    """What to ask of perception and mapping for the next `step`."""

    def __init__(
        self,
        skills: Sequence[Skill],
        config: Config,
        navigator: NavigatorFactory = LockstepNavigator,
    ) -> None:
        self._skills = {verb: skill for skill in skills for verb in skill.verbs}
        self._config, self._make_navigator = config, navigator

    def forget_scene(self) -> None:
        for skill in self._skills.values():
            skill.forget_scene()

    def begin(self, instruction: Instruction) -> None:
        """Take an instruction, in the place of any in progress."""
        navigator = self._make_navigator(self._config)
        self.context = SkillContext(instruction.tasks, navigator, self._config)
        self.context.notes += instruction.declined
        self.results: list[TaskResult] = []
        self._lists_tasks, self._motions = bool(instruction.task_lines), self._run()
        self._snapshot: MapSnapshot | None = None
        self._result = MotionResult()
        if instruction.tasks:
            self._take_up(0)
        self.needs = self._next_needs()

    def hear(self, result: MotionResult) -> None:
        """Take a base's word on the latest motion. A simulator in lockstep has none."""
        self._result = result

    def step(
        self, snapshot: MapSnapshot, selection: PhraseSelection | None, reply: Reply | None = None
    ) -> Decision:
        """Decide on the answers to `needs`."""
        context, self._snapshot, outcome = self.context, snapshot, None
        context.navigator.sense(snapshot, self._result)
        self._result = MotionResult()
        context.matches = dict(zip(self.needs.landmarks, snapshot.matches, strict=True))
        context.selection, context.local_map = selection, snapshot.local_map
        context.snapshot, context.reply = snapshot, reply
        if self.needs.aim is not None:
            context.views |= {view.keyframe: view for view in snapshot.views}
            context.sightings += snapshot.sightings
        try:
            motion = next(self._motions)
        except StopIteration as end:
            motion, outcome = Motion(Action.STOP), self.abort(end.value)
            if context.notes:
                outcome = replace(outcome, message=f"{outcome.message}. {' '.join(context.notes)}")
        self.needs = self._next_needs()
        number = context.number if self._lists_tasks else None
        return Decision(motion, context.phrase, context.mode, outcome, number)

    def abort(self, outcome: Outcome) -> Outcome:
        """End the instruction here. Returns the outcome with a result for every task."""
        left = list(self.context.tasks[len(self.results) :])
        if left and self._snapshot:
            status = FAILURES.get(outcome.status, TaskStatus.UNFINISHED)
            self._record(left.pop(0), status, outcome.message)
        self.results += (TaskResult(str(task), TaskStatus.SKIPPED, "never begun") for task in left)
        return replace(outcome, results=tuple(self.results))

    def _run(self) -> Motions[Outcome]:
        """A route's waypoint that cannot be found is left out. A destination never is."""
        context = self.context
        if not context.tasks:
            return STOPPED
        context.start = context.navigator.pose
        for number, task in enumerate(context.tasks):
            skill, began_s = self._take_up(number), context.navigator.elapsed_s
            try:
                for motion in self._pursue(run_keeping_prohibitions(skill, task, context)):
                    if (spent_s := context.navigator.elapsed_s - began_s) >= skill.time_limit_s:
                        return Outcome(Status.STEP_LIMIT, f"not done in {spent_s:g} s: {task}")
                    yield motion
                status = TaskStatus.DONE if context.finding.is_sure else TaskStatus.UNSURE
                self._record(task, status, context.finding.remark)
                context.notes += filter(None, [context.finding.answer, context.finding.remark])
            except TaskError as error:
                if not context.is_waypoint:
                    return error.outcome
                context.notes.append(f"Left out a step: {error.outcome.message}.")
                self._record(task, TaskStatus.SKIPPED, error.outcome.message)
        if unsure := [one.task for one in self.results if one.status is TaskStatus.UNSURE]:
            return Outcome(Status.UNSURE, f"not sure of: {'; '.join(unsure)}")
        count = len(context.tasks) * self._lists_tasks
        done = f"did {count} task{'s' * (count > 1)}"
        return Outcome(Status.SUCCEEDED, done if count else "stopped at the end of the instruction")

    def _pursue(self, goals: Goals[None]) -> Motions[None]:
        """Have the navigator meet each of a skill's goals, and tell the skill whether it did."""
        with suppress(StopIteration):
            goal = next(goals)
            while True:
                goal = goals.send((yield from self.context.navigator.pursue(goal)))

    def _take_up(self, number: int) -> Skill:
        context, task = self.context, self.context.tasks[number]
        context.number, context.phrase, context.mode = number, task.phrase, Mode.EXPLORE
        context.needs, context.finding = self._skills[task.verb].needs(task), Finding()
        return self._skills[task.verb]

    def _next_needs(self) -> Needs:
        context = self.context
        ahead = [self._skills[one.verb].needs(one) for one in context.later[: TASKS_AHEAD - 1]]
        asked = dict.fromkeys(one for needs in (context.needs, *ahead) for one in needs.landmarks)
        avoid = context.tasks[context.number].avoid if context.tasks else ()
        look = context.navigator.wants_look and bool(context.tasks)
        landmarks, bump = tuple(asked | dict.fromkeys(avoid)), context.navigator.bump
        needs = replace(context.needs, look=look, landmarks=landmarks, bump=bump, avoid=avoid)
        # What mapping has offered goes to the detector, while the same thing is being looked for.
        if self._snapshot and needs.detect and needs.detect == self.needs.detect:
            return replace(needs, views=self._snapshot.views)
        return needs

    def _record(self, task: Task, status: TaskStatus, reason: str = "") -> None:
        finding, pose = self.context.finding, self.context.navigator.pose
        jpeg = finding.jpeg if self._config.map.keep_colour else b""
        result = TaskResult(str(task), status, reason, pose, jpeg=jpeg, answer=finding.answer)
        if place := finding.place:
            odds = math.exp((place.score - self._config.lookup.trusted) / LOGITS_AN_ODD)
            result = replace(
                result,
                room=place.room,
                position=tuple(round(value, 3) for value in place.points[0].tolist()),
                confidence=round(odds / (1 + odds), 3),
            )
        self.results.append(result)
